"""The operations database: everything that cannot be rebuilt from files."""

import importlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from cashops.storage import records, versions
from cashops.storage.locks import holding
from cashops.storage.problems import Refused
from cashops.storage.project import Project

MIGRATIONS = Path(__file__).with_name("migrations")


class Unavailable(OSError):
    """Like a full disk and unlike a refusal, it may pass, so the run that met it is tried again."""


@cache
def _revisions() -> list[str]:
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


# An engine holds no connection. It is kept for the statements that it has compiled.
@lru_cache(maxsize=8)
def _engine(project: Project, begin: str) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(project.operations)), poolclass=sa.NullPool, connect_args={"timeout": 60}
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # or the driver begins late, and never before DDL
        connection.execute("pragma foreign_keys = on")

    sa.event.listen(engine, "begin", lambda db: db.exec_driver_sql(begin))
    return engine


def _revision(db: sa.Connection) -> str | None:
    if not sa.inspect(db).has_table("alembic_version"):
        return None
    return db.exec_driver_sql("select version_num from alembic_version").scalar()


def _migrate(project: Project) -> None:
    from alembic import command  # slow to import, and needed once for each upgrade
    from alembic.config import Config

    with holding(project, "migration"):
        if versions.domains(project) and not (project.operations.exists() and project.operations.stat().st_size):
            raise Refused(
                f"{project.operations} is missing or empty, though this project has published. A new one would know "
                "nothing of what was decided or sent. Put it back, or use `cashops restore`."
            )
        plain = sqlite3.connect(project.operations, timeout=60)
        plain.execute("pragma journal_mode = wal")
        plain.close()
        with _engine(project, "begin immediate").begin() as db:
            if _revision(db) not in (None, *_revisions()):
                raise Refused(f"{project.operations} was written by a newer cashops. Upgrade to open it.")
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


@contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        if type(cause) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        advice = " Use `cashops restore`." if type(cause) is sqlite3.DatabaseError else ""
        raise Unavailable(f"The operations database cannot be used: {cause}.{advice}") from error


@contextmanager
def _open(project: Project, begin: str) -> Iterator[sa.Connection]:
    engine = _engine(project, begin)
    with _reporting_faults():
        if project.operations.exists():
            with engine.begin() as db:
                if _revision(db) == _revisions()[-1]:
                    yield db
                    return
        _migrate(project)
        with engine.begin() as db:
            yield db


@contextmanager
def reading(project: Project) -> Iterator[sa.Connection]:
    """One consistent view, which waits for no writer."""
    with _open(project, "begin") as db:
        yield db


@contextmanager
def transaction(project: Project) -> Iterator[sa.Connection]:
    """Takes the write lock at once, so what it reads still holds when it writes."""
    with _open(project, "begin immediate") as db:
        yield db


def snapshot(project: Project, copy: Project) -> None:
    """Gives another project folder the database as it stands at one instant."""
    copy.data.mkdir(exist_ok=True)
    with reading(project) as db, closing(sqlite3.connect(copy.operations)) as target:
        cast(sqlite3.Connection, db.connection.driver_connection).backup(target)


def faults(db: sa.Connection) -> Iterator[str]:
    """Damage, and any difference between its tables and those that the migrations make."""
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    found = [line for line in db.exec_driver_sql("pragma integrity_check(3)").scalars() if line != "ok"]
    found += {f"rows of {row[0]} name no row of {row[2]}" for row in db.exec_driver_sql("pragma foreign_key_check")}
    for difference in compare_metadata(MigrationContext.configure(db), declared()):
        kind, *_, subject = difference if isinstance(difference, tuple) else difference[0][:4]
        if not kind.startswith("remove_"):  # someone's own index or table does no harm
            found.append(f"{getattr(subject, 'name', subject)} is not as the migrations left it")
    for fault in found:
        yield f"The operations database is damaged: {fault}. Use `cashops restore`."


def declared() -> sa.MetaData:
    """Every table. Each is declared in a module of this package whose name ends in `records`."""
    for path in Path(__file__).parent.glob("*_records.py"):
        importlib.import_module(f"{__package__}.{path.stem}")
    return records.metadata
