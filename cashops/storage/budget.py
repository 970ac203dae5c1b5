"""One machine's memory and threads, shared among runs. Each run takes one of `runs_at_once` places, or waits.

The first place is kept for collections, and the second from training, so slow work never holds up a payment or an edit.
"""

import hashlib
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from cashops.storage import locks, settings
from cashops.storage.project import CONNECTORS, Project

FIRST, TRAINING = "collections", "cash_training"


def environment(project: Project) -> dict[str, str]:
    """Polars and PyTorch size their pools once, when a process starts."""
    threads = settings.load_or_default(project).threads
    return dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS"), str(threads)) if threads else {}


@contextmanager
def place(project: Project, work: str) -> Iterator[int | None]:
    """Yields how many threads the work may use, if that is fewer than all. Take it after any other lock."""
    if work == CONNECTORS:  # it only copies a few rows
        yield None
        return
    chosen, machine = settings.load_or_default(project), hashlib.sha256(socket.gethostname().encode()).hexdigest()[:8]
    first, *rest = places = [f"place-{machine}-{number}" for number in range(chosen.runs_at_once)]
    allowed = {FIRST: [first], TRAINING: rest[-1:]}.get(work, rest)
    with locks.holding_any(project, allowed, "Waiting for room: `runs_at_once` in rules/settings.yaml is reached"):
        # Training gives way by its priority, and so is not counted.
        counted = places[:-1] if locks.is_held(project, TRAINING) and len(places) > 2 else places
        busy = 1 if work == FIRST else sum(locks.is_held(project, each) for each in counted)
        yield max(1, (chosen.threads or os.cpu_count() or 1) // busy) if busy > 1 else None
