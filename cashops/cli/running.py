"""`run` and `check`."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cashops.cli import published, summary, terminal
from cashops.cli.options import AsOf, project_of, today
from cashops.cli.published import CASH
from cashops.intake import fingerprints
from cashops.storage import operations, runs, versions
from cashops.storage.files import visible_files
from cashops.storage.problems import Refused, counted
from cashops.storage.project import Project
from cashops.storage.runs import Outcome

NO_INPUTS = "Cash has no inputs yet, and was skipped. Drop an export in data/inbox/cash/transactions."


class Domain(StrEnum):
    CASH = "cash"
    COLLECTIONS = "collections"
    COUNTERPARTIES = "counterparties"


_INBOXES_OF_DOMAINS_TO_COME = {Domain.COLLECTIONS: "billing", Domain.COUNTERPARTIES: "counterparties"}


def has_inputs(project: Project) -> bool:
    with operations.reading(project) as db:
        return fingerprints.State.now(project, db, CASH).has_inputs(db, CASH)


def launch(project: Project, job: str, as_of: date) -> None:
    from cashops.graph import launching  # Dagster takes seconds to import, and most commands do not need it

    finished = launching.launch(project, job, as_of)
    if finished.error:
        with operations.reading(project) as db:
            attempt = runs.latest(db, job, finished.run_id)
        if attempt and attempt.outcome == Outcome.REFUSED:
            raise Refused(*attempt.problems)
        raise Refused(f"The {job} run {finished.run_id} failed: {finished.error}")


def run_cash(project: Project, as_of: date, train: bool = True) -> None:
    from cashops.cash import training

    started = time.monotonic()
    known_files = summary.last_file(project, versions.current(project, CASH))
    try:
        with terminal.progress("Running cash"):
            launch(project, CASH, as_of)
            if train and training.wanted(project):
                terminal.note("The actuals are published. The forecast follows once the models are trained.")
                launch(project, "cash_training", as_of)
                launch(project, CASH, as_of)
    except Refused as refusal:
        terminal.problems(map(str, refusal.problems))
        standing = versions.current(project, CASH)
        terminal.note(
            f"Version {standing.number}, as of {standing.as_of}, is still being served, marked stale."
            if standing
            else "Nothing was published."
        )
        raise typer.Exit(1) from None
    version = published.require(project)
    summary.warn(version)
    summary.show(project, version, known_files)
    terminal.note(f"Done in {time.monotonic() - started:.0f} s.")


def run(
    context: typer.Context,
    domain: Annotated[Domain | None, typer.Argument(help="By default, every domain that has inputs.")] = None,
    as_of: AsOf = None,
    train: Annotated[bool, typer.Option(help="Without training, the last trained forecast stands in.")] = True,
) -> None:
    """Run the graph to the end, training included, and publish. Safe beside `up`."""
    project = project_of(context)
    if domain in (None, Domain.CASH):
        if has_inputs(project):
            run_cash(project, as_of or today(project), train)
        else:
            terminal.note(NO_INPUTS)
    for other, folder in _INBOXES_OF_DOMAINS_TO_COME.items():
        if domain in (None, other) and visible_files(project.inbox / folder):
            raise Refused(f"This version of cashops has no {other} domain, so data/inbox/{folder} was not read.")
        if domain == other:
            terminal.note(f"{other.title()} has no inputs, and was skipped.")


def _scratch_copy(project: Project, folder: Path) -> Project:
    """Shares what is only read, and copies or leaves out what is written."""
    scratch = Project(folder)
    shutil.copytree(project.rules, scratch.rules)
    scratch.data.mkdir()
    scratch.inbox.symlink_to(project.inbox)
    if project.operations.exists():
        with closing(sqlite3.connect(project.operations)) as real, closing(sqlite3.connect(scratch.operations)) as copy:
            real.backup(copy)
    for shared in (project.bronze, project.models(CASH)):
        for path in visible_files(shared):
            link = folder / path.relative_to(project.root)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return scratch


def check(
    context: typer.Context,
    as_of: AsOf = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
) -> None:
    """Build a scratch copy with the rules on disk, and run every asset check. Publishes nothing."""
    project = project_of(context)
    with tempfile.TemporaryDirectory(prefix="cashops-check-") as folder:
        scratch = _scratch_copy(project, Path(folder))
        with terminal.progress("Checking a scratch copy"):
            launch(scratch, CASH, as_of or today(project))
        version = published.require(scratch)
    # A check trains nothing, so it cannot hold that against the rules.
    version.warnings.pop("forecast_is_trained", None)
    summary.warn(version, most_each=None)
    warned = len(version.warnings)
    terminal.result(f"{counted(version.checks_run - warned, 'check')} passed, {warned} warned, and none failed.")
    if strict and warned:
        raise typer.Exit(1)
