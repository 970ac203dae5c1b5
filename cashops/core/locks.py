"""Locks that are freed when their holder dies: files, or in a project that has moved there, PostgreSQL's own."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass

import sqlalchemy as sa
from filelock import FileLock, Timeout

from cashops.core import postgres as servers
from cashops.core.errors import Unavailable
from cashops.core.postgres import Server
from cashops.core.project import Project

log = logging.getLogger(__name__)

POLL_SECONDS, PATIENT_SECONDS = 0.05, 1
# Their work must go on while the server is away, and they guard nothing that is written there.
_ALWAYS_FILES = ("up", "alerts", "place-")
# While `up` holds this, each sensor keeps watch for long.
LONG_WATCH = "watching"
_HOLDERS = sa.text(
    "select pid from pg_locks where locktype = 'advisory' and granted and objsubid = 1 "
    "and (classid::bigint << 32 | objid::bigint) = :key"
)


@dataclass(frozen=True, eq=False)
class _Held:
    project: Project
    name: str
    # The process of the server's that holds it for us. A file lock has none.
    session: int | None


class _Thread(threading.local):
    def __init__(self) -> None:
        self.held: list[_Held] = []


_thread = _Thread()


@contextmanager
def _noting(held: _Held) -> Iterator[None]:
    own = _thread.held
    own.append(held)
    try:
        yield
    finally:
        own.remove(held)


def _server(project: Project, name: str) -> Server | None:
    return None if name.startswith(_ALWAYS_FILES) else servers.of(project)


@contextmanager
def _file(project: Project, name: str) -> Iterator[bool]:
    folder = project.data / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / f"{name}.lock", thread_local=False)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def _session(server: Server, name: str) -> Iterator[int | None]:
    """The lock lasts as long as its connection, which is therefore never used again."""
    with ExitStack() as stack:
        with servers.reporting_faults():
            db = stack.enter_context(server.engine.connect().execution_options(isolation_level="AUTOCOMMIT"))
            taken = sa.select(sa.func.pg_try_advisory_lock(sa.literal(server.key(name), sa.BigInteger)))
            session = db.scalar(sa.select(sa.func.pg_backend_pid())) if db.scalar(taken) else None
        if session:
            stack.callback(db.invalidate)
            stack.callback(_unlock, db)
        yield session


def _unlock(db: sa.Connection) -> None:
    """Closing would do, but returns before the server has let go."""
    with suppress(sa.exc.DBAPIError):
        db.execute(sa.select(sa.func.pg_advisory_unlock_all()))


@contextmanager
def trying(project: Project, name: str) -> Iterator[bool]:
    """Holds the lock if it is free, and says whether it was."""
    with ExitStack() as stack:
        server = _server(project, name)
        session = stack.enter_context(_session(server, name)) if server else None
        is_ours = bool(session) if server else stack.enter_context(_file(project, name))
        if is_ours and not name.startswith(_ALWAYS_FILES):
            stack.enter_context(_noting(_Held(project, name, session)))
        yield is_ours


@contextmanager
def holding_any(project: Project, names: Sequence[str], waiting: str) -> Iterator[None]:
    tell_at: float | None = time.monotonic() + PATIENT_SECONDS
    while True:
        for name in names:
            with trying(project, name) as is_ours:
                if is_ours:
                    yield
                    return
        if tell_at and time.monotonic() > tell_at:
            log.info(waiting)
            tell_at = None
        time.sleep(POLL_SECONDS)


def holding(project: Project, name: str) -> AbstractContextManager[None]:
    return holding_any(project, [name], f"Waiting for another {name.replace('_', ' ')} run to finish")


def is_held(project: Project, name: str) -> bool:
    if server := _server(project, name):
        with servers.reporting_faults(), server.engine.connect() as db:
            return bool(db.scalar(_HOLDERS, {"key": server.key(name)}))
    with _file(project, name) as was_free:
        return not was_free


def require_still_held(project: Project, server: Server, db: sa.Connection) -> None:
    """A broken connection frees a lock while its holder works on. Every write asks this, so such a holder stops."""
    for held in (each for each in _thread.held if each.project == project):
        if held.session not in db.scalars(_HOLDERS, {"key": server.key(held.name)}).all():
            raise Unavailable(f"The {held.name} lock was lost with its connection to PostgreSQL, so the work stopped.")
