"""`up` on the demo, with every domain and training kept busy. It fails unless memory and disk level off."""

import itertools
import json
import operator
import os
import signal
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import psutil

from cashops import registry
from cashops.core.project import Project
from cashops.orchestration import history, launching
from cashops_tests.benchmarks.measuring import CASHOPS, free_port, query, wait_for

MINUTES = float(os.environ.get("SOAK_MINUTES", 60))
SECONDS_BETWEEN_DROPS, RUNS_KEPT = 20, 5
JOBS = ("collections", "cash", "counterparties", "outlook", registry.get("cash").training_job)
# The last third's median may be this much above the middle third's. The first is for filling caches and histories.
MOST_GROWTH, SLACK_MB = 1.2, 20
BOUNDED = ("servers' memory", "all memory", "dagster", "warehouse", "models", "logs", "published")
BUDGET_MB = 6000
# One whose receipts go, by the account alone, to a line that the models learn from.
TRAINED_ACCOUNT = """select mode(gl_account) from cash.categorized_transactions
    semi join (from cash.forecast_series where is_ensemble) using (parameter, direction)
    where rule_type = 'GL_EXACT' and direction = 'inflow' and cash_code = 'OPERATING'"""


def _drop(project, path, *lines):
    target = project.inbox / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.with_suffix(".part").write_text("\n".join(lines) + "\n")
    target.with_suffix(".part").rename(target)


def _stir(project, turn, unit, account):
    """The transaction is in a month that has ended, so that it calls for a new training."""
    now = datetime.now(UTC)
    past = now.date() - timedelta(days=100)
    ledger = ("unique_id,post_date,amount,gl_account,cash_code", f"soak-{turn},{past},{100 + turn},{account},OPERATING")
    _drop(project, f"cash/transactions/soak-{turn}.csv", *ledger)
    bill = f"soak-{turn},{unit},{past},100,I,{now:%Y-%m-%d %H:%M:%S}"
    _drop(project, f"billing/bills/cdc/soak-{turn}.csv", "bill_id,bill_unit_id,due_date,amount_due,op,updated_at", bill)
    _drop(project, f"counterparties/soak/{turn}.csv", "record_id,legal_name", f"{turn},Soak {turn:04} Ltd")


def _memory(process):
    """Proportional sizes, since forked processes share pages."""
    with suppress(psutil.Error):
        return process.memory_full_info().pss / 1e6
    return 0


def _sample(project, up, samples):
    samples["servers' memory"].append(sum(map(_memory, (up, *up.children()))))
    samples["all memory"].append(sum(map(_memory, (up, *up.children(recursive=True)))))
    for store in ("dagster", "warehouse", "models", "logs", "published", "bronze"):
        used = subprocess.run(["du", "-sk", project.data / store], capture_output=True, text=True).stdout.split()
        samples[store].append(int(used[0]) / 1000 if used else 0)


def _events(project):
    return [
        json.loads(line) for log in sorted(project.data.glob("logs/events-*")) for line in log.read_text().splitlines()
    ]


def _judge(project, samples, events, trainings):
    faults = []
    for name, values in samples.items():
        third = len(values) // 3
        first, middle, last = (statistics.median(values[n * third : (n + 1) * third]) for n in range(3))
        print(f"{name:<18}{first:8.0f}{middle:8.0f}{last:8.0f} MB by thirds, peak {max(values):.0f}")
        faults += [f"{name} keeps growing"] * (name in BOUNDED and last > MOST_GROWTH * middle + SLACK_MB)
    runs_memory = max(map(operator.sub, samples["all memory"], samples["servers' memory"]))
    faults += [f"the runs took {runs_memory:.0f} MB"] * (runs_memory > BUDGET_MB)
    finished = [event for event in events if event["event"] == "run_finished"]
    for domain in JOBS[:-1]:
        seconds = sorted(event["seconds"] for event in finished if event["domain"] == domain) or [0]
        print(f"{domain:<18}{len(seconds)} runs, median {statistics.median(seconds):.1f} s, most {seconds[-1]:.1f} s")
        faults += [f"{domain} never ran"] * (not seconds[-1])
    with launching.open_instance(project) as instance:
        kept = Counter(run.job_name for run in instance.get_runs())
    print(f"{trainings} trainings. Dagster keeps {dict(kept)}")
    faults += ["the drops called for no new training"] * (trainings < 2)
    faults += [f"{job} keeps {count} runs" for job, count in kept.items() if count > RUNS_KEPT + history.MOST_AT_A_TIME]
    return faults + [json.dumps(event) for event in events if event["level"] == "error"]


def soak(folder):
    project, samples, trained = Project(folder / "books"), defaultdict(list), set()
    subprocess.run([CASHOPS, "demo", project.root, "--no-up", "--no-train"], check=True, capture_output=True)
    with (project.rules / "settings.yaml").open("a") as settings:
        settings.write(f"\ndagster_runs_kept: {RUNS_KEPT}\nmemory_budget: {BUDGET_MB}MB\n")
    [unit] = query(project.root, "select min(bill_unit_id) from collections.bill_units")[0].values()
    [account] = query(project.root, TRAINED_ACCOUNT)[0].values()
    before, output = len(_events(project)), folder / "up.log"
    command = [CASHOPS, "-C", project.root, "up", "--port", str(free_port()), "--dagster-port", str(free_port())]
    with output.open("wb") as log:
        up = psutil.Popen(command, stdout=log, stderr=log)
    try:
        wait_for(lambda: "Watching" in output.read_text() or up.poll() is not None, 600)
        end = time.monotonic() + 60 * MINUTES
        for turn in itertools.takewhile(lambda _: time.monotonic() < end and up.poll() is None, itertools.count()):
            assert "published nothing" not in output.read_text(), output.read_text()[-2000:]
            _stir(project, turn, unit, account)
            for _ in range(4):
                time.sleep(SECONDS_BETWEEN_DROPS / 4)
                _sample(project, up, samples)
                trained |= set(project.models("cash").glob("*.parquet"))
        assert up.poll() is None, output.read_text()
    finally:
        up.send_signal(signal.SIGINT)
        up.wait()
    faults = _judge(project, samples, _events(project)[before:], len(trained))
    subprocess.run([CASHOPS, "-C", project.root, "run", "--no-train"], check=True, capture_output=True)
    for table, key in (("cash.cleaned_transactions", "unique_id"), ("collections.bills", "bill_id")):
        [found] = query(project.root, f"select count(*) from {table} where {key} like 'soak-%'")[0].values()
        faults += [f"{table} has {found} of {turn + 1} drops"] * (found != turn + 1)
    faults += ["doctor finds a fault"] * subprocess.run([CASHOPS, "-C", project.root, "doctor"]).returncode
    assert not faults, "\n".join([*faults, output.read_text()[-2000:]])
