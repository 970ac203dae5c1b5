"""Runs a function in a process of its own, which is killed as a power cut would: with no chance to tidy up."""

import multiprocessing
import os
import signal
import sys
import threading

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    ["cashops_tests.support", "cashops.domains.connectors.extracting", "cashops_tests.faults.trials"]
)


def _work(environment, point, function, arguments):
    os.environ.update(environment)
    if point:
        when, place, *nth = point.split()
        file, name = place.split(":")
        event, left = {"before": "call", "after": "return"}[when], int(nth[0]) if nth else 1

        def watch(frame, happened, _):
            nonlocal left
            if happened == event and frame.f_code.co_name == name and frame.f_code.co_filename.endswith(f"/{file}.py"):
                left -= 1
                if left <= 0:
                    os.kill(os.getpid(), signal.SIGKILL)

        sys.setprofile(watch)
        threading.setprofile(watch)
    function(*arguments)


def started(function, *arguments, point=None):
    process = _CONTEXT.Process(target=_work, args=(dict(os.environ), point, function, arguments), daemon=True)
    process.start()
    return process


def killed_at(point, function, *arguments):
    """`point` is like "after bronze:keep_file 2": on the second return from that function of that file."""
    process = started(function, *arguments, point=point)
    process.join(120)
    assert process.exitcode == -signal.SIGKILL, f"It never reached {point}"
