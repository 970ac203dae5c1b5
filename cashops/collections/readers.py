"""Reads a published version of collections."""

from duckdb import DuckDBPyConnection

from cashops.collections import sql
from cashops.collections.tables.common import DOMAIN
from cashops.storage import versions
from cashops.storage.problems import Refused
from cashops.storage.project import Project
from cashops.storage.versions import Version


def current(project: Project) -> Version:
    if not (version := versions.current(project, DOMAIN)):
        raise Refused("Collections has published nothing yet. `cashops run collections` first.")
    return version


def connect(project: Project, version: Version | None = None) -> DuckDBPyConnection:
    return versions.connect(project, [(DOMAIN, version or current(project))])


def on_old_ladders(con: DuckDBPyConnection) -> list[str]:
    """The units whose live record has other steps than the rules would now give it."""
    return sorted(unit for unit, _ in con.execute(sql.read("old_ladders")).fetchall())
