"""Runs a command as a user would, and takes its time and the peak memory of all its processes."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

CASHOPS = str(Path(sys.executable).with_name("cashops"))


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    gigabytes: float


def measure(*command):
    with tempfile.TemporaryFile() as output:
        started = time.monotonic()
        child = psutil.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT)
        peak = 0
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (child, *child.children(recursive=True))))
            time.sleep(0.05)
        seconds = time.monotonic() - started
        if child.returncode:
            output.seek(0)
            raise RuntimeError(output.read().decode()[-3000:])
    return Cost(seconds, peak / 1e9)


def report(name, cost, baseline=None, target=None):
    ratio = f"{cost.seconds / baseline.seconds:5.2f} times" if baseline else ""
    verdict = f", target {target}: {'met' if cost.seconds <= target * baseline.seconds else 'MISSED'}" if target else ""
    print(f"{name:<52}{cost.seconds:7.1f} s {cost.gigabytes:5.2f} GB  {ratio}{verdict}", flush=True)


def empty_chain(project, domain):
    return measure(sys.executable, "-m", "cashops_tests.benchmarks.empty_chain", project.root, domain)


def query(root, sql):
    done = subprocess.run([CASHOPS, "-C", root, "query", sql, "--format", "json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def median(costs):
    costs = sorted(costs)
    return Cost(costs[len(costs) // 2].seconds, max(cost.gigabytes for cost in costs))


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_for(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)
