"""Opens what is published, and says when it is stale."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from cashops.cash import readers
from cashops.cli import terminal
from cashops.cli.options import today
from cashops.intake import fingerprints
from cashops.storage import operations, runs, versions
from cashops.storage.problems import Refused
from cashops.storage.project import Project
from cashops.storage.runs import Outcome
from cashops.storage.versions import Version

CASH = "cash"


def require(project: Project, number: int | None = None) -> Version:
    version = versions.current(project, CASH) if number is None else versions.load(project, CASH, number)
    if not version:
        raise Refused("Nothing is published yet. Drop an export in data/inbox/cash/transactions, then `cashops run`.")
    return version


def staleness(project: Project, version: Version) -> tuple[str | None, list[str]]:
    """Why a version is stale, if it is, and the problems that stopped the last attempt to replace it."""
    with operations.reading(project) as db:
        now = fingerprints.State.now(project, db, version.domain).fingerprint(db, version.domain, today(project))
        last = runs.latest(db, version.domain)
    changes = fingerprints.changes(version.fingerprint, now)
    if not changes:
        return None, []
    problems = last.problems if last and last.outcome != Outcome.DONE else []
    advice = "The last run failed; `cashops status` says why." if problems else "`cashops run` brings it up to date."
    return f"Version {version.number}, as of {version.as_of}, is stale: {', '.join(changes)}. {advice}", problems


@contextmanager
def opened(project: Project, number: int | None = None, *, quietly: bool = False) -> Iterator[DuckDBPyConnection]:
    version = require(project, number)
    if number is None and not quietly and (stale := staleness(project, version)[0]):
        terminal.warnings([stale])
    with readers.connect(project, version) as con:
        yield con
