"""How long a person waits, and what `up` costs while nobody does."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import psutil

from cashops.core import versions
from cashops.core.project import Project
from cashops_tests.benchmarks import cash_data
from cashops_tests.benchmarks.cash import MILLION, TODAY, run_cash
from cashops_tests.benchmarks.measuring import CASHOPS, Cost, free_port, measure, median, report, wait_for

IDLE_SECONDS = 60


def imports():
    cost = median(measure(sys.executable, "-c", "import dagster, duckdb, polars") for _ in range(3))
    report("Importing Dagster, DuckDB and Polars", cost)
    return cost


def answers(port, path):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}{path}").is_success


@contextmanager
def serving(*command):
    ports = free_port(), free_port()
    options = "--port", str(ports[0]), "--dagster-port", str(ports[1])
    with psutil.Popen([CASHOPS, *command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            yield server, *ports
        finally:
            server.send_signal(signal.SIGINT)


def _waits(project, change, pauses):
    waits = []
    for pause in pauses:
        time.sleep(pause)
        before, started = versions.numbers(project, "cash"), time.monotonic()
        change(project)
        wait_for(lambda: versions.numbers(project, "cash") != before, 120)  # noqa: B023
        waits.append(Cost(time.monotonic() - started, 0))
    return median(waits)


def _drop(project):
    name = f"late-{time.monotonic_ns()}"
    folder = project.inbox / "cash/transactions/late"
    folder.mkdir(exist_ok=True)
    row = f"{name},{TODAY.replace(day=1)},-{time.monotonic_ns() % 9973}.17,OPERATING,{name}"
    (folder / f"{name}.csv").write_text(f"unique_id,post_date,amount,cash_code,description\n{row}\n")


def _idle(server):
    family = [server, *server.children(recursive=True)]
    before = sum(sum(each.cpu_times()[:2]) for each in family)
    time.sleep(IDLE_SECONDS)
    cores = (sum(sum(each.cpu_times()[:2]) for each in family) - before) / IDLE_SECONDS
    held, own = (sum(getattr(each.memory_full_info(), kind) for each in family) / 1e9 for kind in ("rss", "pss"))
    print(f"Idle: {cores:.3f} of a core (the aim is 0.05)")
    print(f"Idle: {held:.2f} GB resident, or {own:.2f} GB with shared pages counted once (the aim is 0.8)", flush=True)


def up(folder):
    baseline, small = imports(), None
    for transactions in (40_000, MILLION):
        project = cash_data.demo_ledger(folder / str(transactions), transactions, TODAY)
        with (project.rules / "cash/settings.yaml").open("a") as settings:
            settings.write("  precedence: []\n")  # no training
        run_cash(project.root)
        with serving("-C", project.root, "up") as (server, _, dagster_port):
            wait_for(lambda: answers(dagster_port, "/server_info"), 120)
            time.sleep(15)
            if not small:
                _idle(server)
            costs = {
                "A saved rule": _waits(project, cash_data.edit_a_rule, (0, 7, 8)),
                "One saved at once after the last": _waits(project, cash_data.edit_a_rule, (0, 0, 0)),
                "A small drop": _waits(project, _drop, (7, 7, 7)),
            }
        for name, cost in costs.items():
            against = (small[name], 2) if small else (baseline, 1.5)
            report(f"{name}, on {transactions:,}", cost, *against)
        small = small or costs


def demo(folder):
    started, project = time.monotonic(), Project(folder / "demo")
    with serving("demo", project.root) as (_, port, dagster_port):
        wait_for(lambda: answers(port, "/healthz") and versions.numbers(project, "cash"), 300)
        print(f"{'The demo, to a console with figures':<52}{time.monotonic() - started:7.1f} s  (the aim is 30)")
        wait_for(lambda: answers(dagster_port, "/server_info"), 900)
        print(f"{'The whole demo, before training':<52}{time.monotonic() - started:7.1f} s", flush=True)
    baseline = imports()
    for command in (["status"], ["query", "from cash.cashflow_monthly limit 5"], ["statement"]):
        report(command[0], median(measure(CASHOPS, "-C", project.root, *command) for _ in range(3)), baseline, 0.75)


BENCHMARKS = (up, demo)
