"""Lets one domain read another's published tables. One that is not published is empty."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cashops import registry
from cashops.core import versions
from cashops.core.project import Project
from cashops.engine.tables import Source, Table

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class UpstreamTable:
    """An input that SQL reads as it would a frame. Its files never change, so their names identify it."""

    files: tuple[str, ...]
    sql: str = field(repr=False)


def declaration(domain: str, name: str) -> Table:
    """Of a table of a domain that the caller may not import."""
    return next(table for table in registry.get(domain).parts("shared_tables", Table) if table.name == name)


def source(table: Table) -> Source:
    return Source((table.domain, table.name), table.doc, "parquet")


def table(project: Project, version: versions.Version | None, table: Table) -> "UpstreamTable | pl.DataFrame":
    published = version and version.tables.get(table.name)
    if not (published and published.rows):
        return table.frame([])
    return UpstreamTable(tuple(published.files), versions.select(project, table.domain, published))


def upstream_versions(project: Project, domain: str) -> dict[str, versions.Version]:
    """The current version of each domain that this one follows."""
    return {name: version for name in registry.get(domain).upstream if (version := versions.current(project, name))}


def followed_files(domain: str, current: Mapping[str, versions.Version]) -> dict[str, list[str]]:
    """An empty table is left out, since it reads the same as none."""
    found = {}
    for name, version in current.items():
        followed = registry.get(domain).upstream[name]
        tables = [table for each in followed if (table := version.tables.get(each)) and table.rows]
        if tables:
            found[name] = [file for table in tables for file in table.files]
    return found
