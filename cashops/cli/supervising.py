"""The processes that `up` keeps running, each with a log of bounded size."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from math import inf
from pathlib import Path

from cashops.core import backoff, events, odd_paths, postgres, run_slots
from cashops.core.project import Project
from cashops.terminal import output

STOP_SECONDS, ONE_SIGNAL_SECONDS = 20, 1
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1, 60
LARGEST_LOG_BYTES = 5_000_000


def environment(project: Project) -> dict[str, str]:
    places = {"DAGSTER_HOME": str(odd_paths.dagster_home(project)), "CASHOPS_PROJECT": str(project.root)}
    return run_slots.environment(project) | os.environ | postgres.environment(project) | places


def interrupt_on_signals() -> None:
    """Signals that come together count as one, or the second would break off the stopping of the children."""
    heard_at = -inf

    def interrupt(*_: object) -> None:
        nonlocal heard_at
        if time.monotonic() > heard_at + ONE_SIGNAL_SECONDS:
            heard_at = time.monotonic()
            raise KeyboardInterrupt

    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, interrupt)


class Child:
    def __init__(self, project: Project, name: str, *command: str | Path, niceness: int = 0) -> None:
        self.project, self.name, self._command, self._niceness = project, name, command, niceness
        self._log = project.data / "logs" / f"{name}.log"
        self._stops_in_a_row, self._restart_at = 0, 0.0
        self._start()

    def _start(self) -> None:
        self._log.parent.mkdir(exist_ok=True)
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command,
                cwd=self.project.dagster_home,
                env=environment(self.project),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + self._niceness)
        self._started_at, self._restart_at = time.monotonic(), 0.0

    @property
    def _pause(self) -> float:
        return backoff.wait_after(self._stops_in_a_row, FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)

    def tend(self) -> None:
        """One that keeps dying is started less and less often, but never given up: its database may come back."""
        now = time.monotonic()
        with suppress(OSError):  # a full disk
            self._trim_log()
        if (status := self.process.poll()) is None:
            return
        if not self._restart_at:
            was_steady = now - self._started_at > LONGEST_PAUSE_SECONDS
            self._stops_in_a_row = 1 if was_steady else self._stops_in_a_row + 1
            self._restart_at = now + self._pause
            events.write(self.project, "child_stopped", ok=False, child=self.name, status=status)
            output.note(f"The {self.name} stopped, and is being started again. See data/logs/{self._log.name}.")
        elif now >= self._restart_at:
            self._restart_at = now + self._pause
            self._start()

    def _trim_log(self) -> None:
        """The child appends, so it can go on with a file that has been emptied."""
        if self._log.stat().st_size > LARGEST_LOG_BYTES:
            try:
                shutil.copyfile(self._log, self._log.with_suffix(".old.log"))
            finally:
                os.truncate(self._log, 0)

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(STOP_SECONDS)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            self.process.kill()
            self.process.wait()
