"""Opens a published version of cash."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from cashops.cash import readers
from cashops.cli import published
from cashops.cli.cash.summary import FRONT
from cashops.storage.project import Project
from cashops.storage.versions import Version

CASH = FRONT.domain


def require(project: Project, number: int | None = None) -> Version:
    return published.require(project, FRONT, number)


@contextmanager
def opened(project: Project, number: int | None = None, *, quietly: bool = False) -> Iterator[DuckDBPyConnection]:
    version = require(project, number)
    if number is None and not quietly:
        published.warn_if_stale(project, version)
    with readers.connect(project, version) as con:
        yield con
