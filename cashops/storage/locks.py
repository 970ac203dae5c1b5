"""File locks, which the operating system frees when their holder dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from cashops.storage.project import Project

log = logging.getLogger(__name__)


def _lock(project: Project, name: str) -> FileLock:
    folder = project.data / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / f"{name}.lock", thread_local=False)


@contextmanager
def holding(project: Project, name: str) -> Iterator[None]:
    lock = _lock(project, name)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        log.info("Waiting for another %s run to finish", name.replace("_", " "))
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def trying(project: Project, name: str) -> Iterator[bool]:
    """Holds the lock if it is free, and says whether it was."""
    lock = _lock(project, name)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def is_held(project: Project, name: str) -> bool:
    with trying(project, name) as was_free:
        return not was_free
