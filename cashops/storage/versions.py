"""Published versions: manifests that name immutable Parquet files. Readers open these, never the warehouse."""

import os
from collections.abc import Collection, Iterable
from datetime import date, datetime
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from cashops.storage.problems import Refused
from cashops.storage.project import Project

FORMAT = 1


class PublishedTable(BaseModel):
    file: str
    rows: int


class Version(BaseModel):
    format: int = FORMAT
    domain: str
    number: int
    run_id: str
    published_at: datetime
    as_of: date
    fingerprint: dict[str, str]
    # The hash of each rule file, by its path under rules/.
    rules: dict[str, str]
    tables: dict[str, PublishedTable]
    checks_run: int
    # By the name of the check that raised them.
    warnings: dict[str, list[str]]


def manifest_path(project: Project, domain: str, number: int) -> Path:
    return project.published(domain) / "versions" / f"{number:08}.json"


def table_path(project: Project, domain: str, file: str) -> Path:
    return project.published(domain) / "tables" / file


def numbers(project: Project, domain: str) -> list[int]:
    return sorted(int(path.stem) for path in (project.published(domain) / "versions").glob("[0-9]*.json"))


def load(project: Project, domain: str, number: int) -> Version:
    path = manifest_path(project, domain, number)
    if not path.exists():
        raise Refused(f"There is no version {number} of {domain}. `cashops versions` lists those that are kept.")
    version = Version.model_validate_json(path.read_bytes())
    if version.format > FORMAT:
        raise Refused(f"Version {number} of {domain} was published by a newer cashops. Upgrade to read it.")
    return version


def current(project: Project, domain: str) -> Version | None:
    """The highest-numbered manifest. Each appears by a rename, after all the files that it names."""
    kept = numbers(project, domain)
    return load(project, domain, kept[-1]) if kept else None


def connect(project: Project, schemas: Iterable[tuple[str, Version]], only: Collection[str] = ()) -> DuckDBPyConnection:
    """A connection that sees each version's tables in the schema named, and can touch no other file."""
    con = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": ""})
    paths = []
    for schema, version in schemas:
        con.execute(f"create schema {schema}")
        for name in only or version.tables:
            path = os.fspath(table_path(project, version.domain, version.tables[name].file))
            if not Path(path).exists():
                raise Refused(f"{path} is missing. `cashops run {version.domain}` will publish it again.")
            paths.append(path)
            literal = path.replace("'", "''")
            con.execute(f"create view {schema}.{name} as from read_parquet('{literal}', hive_partitioning = false)")
    con.execute("set allowed_paths = ?", [paths])
    con.execute("set enable_external_access = false")
    con.execute("set lock_configuration = true")
    return con
