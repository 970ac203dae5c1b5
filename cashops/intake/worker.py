"""Reads files in a child process, so that one which hangs or exhausts memory can be stopped and named."""

import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import Any, Self, TypeVar

from cashops.storage.problems import Problem, Refused

T = TypeVar("T")


class Worker:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        if self._child:
            process, pipe = self._child
            process.kill()
            process.wait()
            pipe.close()
            self._child = None

    def call(self, file: str, function: Callable[..., T], *arguments: Any) -> T:
        if not self._child:
            ours, theirs = Pipe()
            # -P keeps the current folder, which may hold anything, off the import path.
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            self._child = subprocess.Popen(command, pass_fds=[theirs.fileno()], start_new_session=True), ours
            theirs.close()
        pipe = self._child[1]
        try:
            pipe.send((function, arguments))
            if pipe.poll(self._timeout):
                outcome: T | BaseException = pipe.recv()
                if isinstance(outcome, BaseException):
                    raise outcome
                return outcome
            message = (
                f"Reading it timed out after {self._timeout:g} seconds. Split the file, or raise "
                "`read_timeout_seconds` in rules/settings.yaml."
            )
        except (EOFError, ConnectionError):
            message = "The reader stopped, probably for lack of memory. Split the file, or save it as CSV."
        self._stop()
        raise Refused(Problem(message, file))


def _serve(pipe: Connection) -> None:
    while True:
        try:
            function, arguments = pipe.recv()
        except EOFError:
            return
        try:
            outcome = function(*arguments)
        except Exception as error:
            outcome = error
        pipe.send(outcome)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
