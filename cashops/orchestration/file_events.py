"""Tells a sensor when to look for work: when a file changes, and now and then for what no file shows."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from math import inf
from threading import Condition, Thread

import watchfiles

from cashops.core.project import Project
from cashops.engine.inbox import SETTLE_SECONDS

# For midnight, a network drive, and a run that has died. A decision in PostgreSQL touches no file either.
POLL_SECONDS, SERVER_POLL_SECONDS = 10.0, 1.0
# A look that costs more, such as at a very full inbox, is taken less often: so much of a core if files keep changing,
# and so much if none does.
MOST_OF_A_CORE, MOST_WHEN_IDLE = 0.05, 0.005
# A watch begins again now and then, to take in folders that have been made or replaced. It ends if nobody waits on it.
RENEW_SECONDS, UNWANTED_SECONDS = 45, 2
_BEAT_MS, _QUIET_MS = 400, 40


def _beats(project: Project) -> Iterator[bool]:
    """Several times a second, and at once after a change, whether there may have been one."""
    database = (project.operations, project.operations.with_name(f"{project.operations.name}-wal"))
    places = (project.rules, project.inbox, project.data / "published", project.data / "models", *database)
    with suppress(OSError):  # the machine has no watches left, or a folder went meanwhile
        batches = watchfiles.watch(
            *filter(lambda place: place.exists(), places),
            watch_filter=None,
            debounce=_BEAT_MS,
            step=_QUIET_MS,
            rust_timeout=_BEAT_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        # Anything may have changed before the watch began.
        yield from (bool(batch) or not number for number, batch in enumerate(batches))
    while True:
        time.sleep(_BEAT_MS / 1000)
        yield False


class _Changes:
    """Counts a project's changes, on one thread for all of its sensors."""

    def __init__(self, project: Project) -> None:
        self.count, self._project, self._news = 0, project, Condition()
        self._watcher: Thread | None = None
        self._waited_at = 0.0

    def wait(self, seen: int, seconds: float) -> int:
        with self._news:
            self._waited_at = time.monotonic()
            if not (self._watcher and self._watcher.is_alive()):
                self._watcher = Thread(target=self._watch, daemon=False)
                self._watcher.start()
            self._news.wait_for(lambda: self.count != seen, seconds)
            return self.count

    def _watch(self) -> None:
        renewed_at = time.monotonic() + RENEW_SECONDS
        for is_changed in _beats(self._project):
            if is_changed:
                with self._news:
                    self.count += 1
                    self._news.notify_all()
            if time.monotonic() > min(renewed_at, self._waited_at + UNWANTED_SECONDS):
                return


_changes_of = cache(_Changes)


def moments(project: Project, goes_on: Callable[[], bool]) -> Iterator[bool]:
    """Each moment for a look, the first at once, for as long as the watch goes on."""
    poll = SERVER_POLL_SECONDS if project.server_note.exists() else POLL_SECONDS
    changes, is_changed, settled_at = _changes_of(project), False, time.monotonic() + SETTLE_SECONDS
    seen = changes.count
    while True:
        began = time.thread_time()
        yield True
        cost, now = time.thread_time() - began, time.monotonic()
        rested_at = now + cost / MOST_OF_A_CORE if is_changed else 0.0
        polled_at, is_changed = now + max(poll, cost / MOST_WHEN_IDLE), False
        while goes_on():
            look_at = min(polled_at, max(rested_at, 0 if is_changed else settled_at))
            if (now := time.monotonic()) >= look_at:
                settled_at = settled_at if now < settled_at else inf
                break
            if seen != (seen := changes.wait(seen, min(look_at - now, _BEAT_MS / 1000))):
                is_changed, settled_at = True, time.monotonic() + SETTLE_SECONDS
        else:
            return
