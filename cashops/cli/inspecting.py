"""`inspect`: how a file would be read, and the `feeds.yaml` entry that it needs."""

import shutil
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cashops.actions import audit
from cashops.actions.audit import Change
from cashops.cli import rows, terminal
from cashops.cli.options import actor_of, project_of
from cashops.storage import operations
from cashops.storage.files import write_text
from cashops.storage.problems import Refused, counted
from cashops.storage.project import Project

if TYPE_CHECKING:
    from cashops.intake.inspection import Inspection

SAMPLE_ROWS = 5


def _pairs(given: list[str] | None, option: str) -> dict[str, str]:
    if any("=" not in pair for pair in given or ()):
        raise typer.BadParameter("Write each as NAME=VALUE.", param_hint=option)
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in given or ())}


def inspect(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Any export, in the inbox or not.")],
    feed: Annotated[str | None, typer.Option(help="Its folder under data/inbox, such as cash/history.")] = None,
    column: Annotated[list[str] | None, typer.Option(metavar="OURS=THEIRS", help="Map a column yourself.")] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Such as date_order=dmy or cash_code=OPS.")
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Save the entry, and copy the file to the inbox if it is not there.")
    ] = False,
) -> None:
    """Show how a file would be read, and propose its entry in rules/feeds.yaml."""
    from cashops.actions.inspecting import INSPECTORS, domain_of

    project = project_of(context)
    path = file.parent.resolve() / file.name
    inbox = project.inbox.resolve()
    in_inbox = path.is_relative_to(inbox)
    folder = feed or (path.parent.relative_to(inbox).as_posix() if in_inbox else None)
    chosen: dict[str, Any] = _pairs(setting, "--set") | ({"columns": _pairs(column, "--column")} if column else {})
    found = INSPECTORS[domain_of(folder)](project).inspect(path, folder, chosen)
    _show(found)
    if found.problems:
        terminal.problems(map(str, found.problems))
        terminal.note("Try a setting with `--set`, such as `--set date_order=dmy`, or a column with `--column`.")
        raise typer.Exit(1)
    target = inbox / found.folder / path.name
    if write:
        _write(context, project, found, path, target)
    elif found.entry or path != target:
        todo = ["save this entry"] * bool(found.entry) + [f"copy the file to {found.folder}"] * (path != target)
        terminal.result(f"If that is right, add --write to {' and '.join(todo)}.")


def _write(context: typer.Context, project: Project, found: "Inspection", path: Path, target: Path) -> None:
    if found.disturbs:
        subfolder = PurePosixPath(found.folder, "NAME")
        raise Refused(
            f"That entry would change how {found.disturbs} is read, which is already loaded. "
            f"Give this source a folder of its own, with `--feed {subfolder}`."
        )
    if path != target and target.exists() and target.read_bytes() != path.read_bytes():
        raise Refused(f"{target} exists and is a different file. Rename yours.")
    if found.entry:
        write_text(project.rules / "feeds.yaml", found.feeds_yaml)
        with operations.transaction(project) as db:
            change = Change("rules", "edit", "rules/feeds.yaml", f"inspect {path.name}", {"entry": found.entry})
            audit.record(db, actor_of(context), change, datetime.now(UTC))
        terminal.result("Saved in rules/feeds.yaml.")
    if path != target:
        target.parent.mkdir(parents=True, exist_ok=True)
        moves = path.is_relative_to(project.inbox.resolve())
        (shutil.move if moves else shutil.copyfile)(path, target)
        terminal.result(f"{'Moved' if moves else 'Copied'} to data/inbox/{found.folder}.")
    terminal.result(f"Next: `cashops run`{', then `cashops statement`' * found.folder.startswith('cash/')}.")


def _show(found: "Inspection") -> None:
    terminal.result(f"{found.name}, as {found.folder}", "bold")
    if reading := found.reading:
        for topic, decision in reading.decisions.items():
            terminal.result(f"  {topic}: {decision}")
        loaded = reading.frames["rows"]
        terminal.result(
            f"  {counted(reading.all_rows, 'row')}: {loaded.height:,} loaded, {reading.duplicate_rows:,} duplicate, "
            f"{reading.furniture_rows:,} furniture, {reading.rejected_rows:,} rejected"
        )
        for line in found.totals:
            terminal.result(f"  {line}")
        sample = loaded.head(SAMPLE_ROWS)
        filled = [name for name in sample.columns if sample[name].count() and name != "statement_no"]
        terminal.result()
        rows.show(filled, sample.select(filled).rows())
        terminal.warnings(found.warnings)
    if found.entry:
        terminal.result("\nProposed for rules/feeds.yaml:\n")
        terminal.result(found.entry)
