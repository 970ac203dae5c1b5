"""The operations database: everything that cannot be rebuilt from files."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path

import sqlalchemy as sa

from cashops.storage.locks import holding
from cashops.storage.problems import Refused
from cashops.storage.project import Project

MIGRATIONS = Path(__file__).with_name("migrations")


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
def _open(project: Project, begin: str) -> Iterator[sa.Connection]:
    engine = _engine(project, begin)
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
