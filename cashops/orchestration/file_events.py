"""Tells a sensor when to look for work: when a file changes, and now and then for what no file shows."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf

import watchfiles

from cashops.core.project import Project
from cashops.engine.inbox import SETTLE_SECONDS

# For midnight, a network drive, and a run that has died. A decision in PostgreSQL touches no file either.
POLL_SECONDS, SERVER_POLL_SECONDS = 5.0, 1.0
# A look that costs more, such as at a very full inbox, is taken less often: so much of a core if files keep changing,
# and so much if none does.
MOST_OF_A_CORE, MOST_WHEN_IDLE = 0.05, 0.005
_BEAT_MS, _QUIET_MS = 400, 40


def _beats(project: Project) -> Iterator[bool]:
    """Several times a second, and at once after a change, whether there has been one."""
    database = (project.operations, project.operations.with_name(f"{project.operations.name}-wal"))
    places = (project.rules, project.inbox, project.data / "published", project.data / "models", *database)
    with suppress(OSError):  # the machine has no watches left, or a folder went meanwhile
        yield from map(
            bool,
            watchfiles.watch(
                *filter(lambda place: place.exists(), places),
                watch_filter=None,
                debounce=_BEAT_MS,
                step=_QUIET_MS,
                rust_timeout=_BEAT_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ),
        )
    while True:
        time.sleep(_BEAT_MS / 1000)
        yield False


def moments(project: Project, goes_on: Callable[[], bool]) -> Iterator[bool]:
    """Each moment for a look, the first at once, for as long as the watch goes on."""
    poll = SERVER_POLL_SECONDS if project.server_note.exists() else POLL_SECONDS
    # Whatever changes before the watch begins is found by one more look.
    beats, is_changed, settled_at, rested_at = _beats(project), False, time.monotonic(), 0.0
    while True:
        began = time.thread_time()
        yield True
        cost, now = time.thread_time() - began, time.monotonic()
        rested_at = now + cost / MOST_OF_A_CORE if is_changed else 0.0
        polled_at, is_changed = now + max(poll, cost / MOST_WHEN_IDLE), False
        while goes_on():
            if next(beats):
                is_changed, settled_at = True, time.monotonic() + SETTLE_SECONDS
            now = time.monotonic()
            if now >= polled_at or (now >= rested_at and (is_changed or now >= settled_at)):
                settled_at = settled_at if now < settled_at else inf
                break
        else:
            return
