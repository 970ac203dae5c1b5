"""The console under `cashops up`, with ten people using it while runs follow one another."""

import os
import random
import signal
import subprocess
import time
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from cashops.access.actors import Role
from cashops.core import locks, versions
from cashops.domains.cash.calendar import add_months
from cashops_tests.benchmarks import billing_data, cash_data
from cashops_tests.benchmarks.cash import MILLION, TODAY
from cashops_tests.benchmarks.collections import ACCOUNTS, BILLS, DEBTORS
from cashops_tests.benchmarks.measuring import CASHOPS, free_port, measure, query, wait_for
from cashops_tests.console import serving
from cashops_tests.console.support import secret_for

USERS, SECONDS = 10, 150
# Each reads for this long, at random, before asking for something else. An open page also asks how fresh it is.
PAUSE, POLL = (1, 5), 1.5
TARGETS = {"Pages": 0.3, "API reads": 0.3, "Rule previews": 1}
PAGES = """
    /  /upload  /statement  /statement?first={month}  /statement/position  /statement/variance  /statement/metrics
    /statement/figure?month={month}&parameter={parameter}  /statement/transactions  /statement/transaction?id={id}
    /forecast  /forecast/months  /forecast/line?parameter={parameter}  /forecast/accuracy  /forecast/receipts
    /scenarios  /rules  /rules/rules  /bank  /bank/close
    /collections  /collections/worklist  /collections/accounts  /collections/unit?id=U{unit}  /collections/exceptions
    /counterparties  /counterparties/card?id={who}  /counterparties/review  /counterparties/exposure  /approvals
    /cash  /cash/account?account=OPERATING  /cash/borrowing  /cash/bills  /cash/payment-run  /cash/entities
    /statement/budget  /statement/budget/line?parameter={parameter}  /forecast/week?week=2
    /start  /search?text={id}  /rules/start  /rules/parameters  /settings  /settings/form?name=limits  /audit
    /collections/notices  /collections/receipts  /collections/policy  /collections/templates
    /counterparties/screening  /counterparties/bank-details  /counterparties/payments  /counterparties/investigations
    /counterparties/groups  /counterparties/drift  /bank/account?account=OPERATING
"""
READS = """
    /cash/summary  /cash/statement  /cash/position  /cash/forecast/weeks  /cash/mapping-queue  /attention
    /cash/transactions?month={month}&parameter={parameter}  /cash/transactions?month={month}&sort=-amount
    /cash/transactions?filter={id}  /collections/ageing  /collections/worklist
    /collections/accounts?search=Customer+{unit}  /collections/unit?unit=U{unit}  /collections/timeline?unit=U{unit}
    /counterparties/card?who={who}
"""


def prepared(root):
    project = cash_data.demo_ledger(root, MILLION, TODAY)
    billing_data.project_with(root, ACCOUNTS, BILLS, DEBTORS, TODAY, "parquet")
    with (project.rules / "cash/settings.yaml").open("a") as settings:
        settings.write("  precedence: []\n")  # no training
    measure(CASHOPS, "-C", root, "run")
    return project


def choices(project):
    """What an address may name."""

    def column(name, table):
        return [row[name] for row in query(project.root, f"select distinct {name} from {table} order by hash({name})")]

    return {
        "month": [f"{add_months(TODAY, -back):%Y-%m}" for back in range(1, 49)],
        "parameter": column("parameter", "cash.cashflow_monthly group by parameter having count(distinct month) > 48"),
        "id": column("unique_id", "cash.categorized_transactions where hash(unique_id) % 1000 = 0"),
        "unit": range(ACCOUNTS),
        "who": column("counterparty_id", "counterparties.counterparties"),
    }


class Load:
    def __init__(self, project, url):
        self.project, self.url, self.choices = project, url, choices(project)
        self.clients = [self._client(f"user{number}") for number in range(USERS)]
        # By kind and then by address, how long each answer took; and whether a run was under way, at each look.
        self.times, self.was_running = defaultdict(lambda: defaultdict(list)), []

    def _client(self, name):
        cookies = serving.session_cookie(self.project, name, *Role)
        headers = {"Authorization": f"Bearer {secret_for(self.project, name)}"}
        return httpx.Client(base_url=self.url, cookies=cookies, headers=headers, timeout=120, trust_env=False)

    def _goes_on(self, pause):
        time.sleep(pause)
        return time.monotonic() < self.end

    def _is_running(self):
        return any(locks.is_held(self.project, name) for name in ("cash", "collections", "outlook"))

    def _timed(self, kind, name, answer):
        self.times[kind][name].append(answer.raise_for_status().elapsed.total_seconds())
        return answer

    def browse(self, number):
        chance = random.Random(number)
        mix = [("Pages", each) for each in PAGES.split()] + [("API reads", f"/api/v1{each}") for each in READS.split()]
        while self._goes_on(chance.uniform(*PAUSE)):
            kind, address = chance.choice(mix)
            named = {name: chance.choice(values) for name, values in self.choices.items()}
            self._timed(kind, address, self.clients[number].get(address.format(**named)))

    def poll(self, number):
        domain = ("cash", "cash", "collections")[number % 3]
        time.sleep(POLL * number / USERS)
        while self._goes_on(POLL):
            self.clients[number].get(f"/api/v1/freshness?domain={domain}").raise_for_status()

    def edit(self):
        """Previews moving another account each time, and saves that if the last edit has been published."""
        http, path, chance = self.clients[0], "cash/rules.csv", random.Random(0)
        while self._goes_on(PAUSE[1]):
            now = http.get("/api/v1/rules/file", params={"path": path}).json()
            rule = chance.choice([line for line in now["text"].splitlines() if ",,,,Medicare" in line])
            text = now["text"].replace(rule, rule.replace(",,,,Medicare", ",,,,Medicaid"))
            edit = {"path": path, "based_on": now["version"], "text": text}
            assert self._timed("Rule previews", path, http.post("/api/v1/rules/preview", json=edit)).json()["moved"]
            if http.get("/api/v1/freshness").json()["state"] == "current":
                http.post("/api/v1/rules/save", json=edit, headers={"Idempotency-Key": uuid.uuid4().hex})

    def feed(self):
        """Drops a thousand changes to the bills whenever the last have been published."""
        seen = versions.numbers(self.project, "collections")[-1]
        while self._goes_on(0.5):
            self.was_running.append(self._is_running())
            if (latest := versions.numbers(self.project, "collections")[-1]) != seen:
                seen = latest
                billing_data.drop_changes(self.project, ACCOUNTS, BILLS, TODAY)

    def run(self, seconds):
        billing_data.drop_changes(self.project, ACCOUNTS, BILLS, TODAY)
        wait_for(self._is_running, 120)
        self.end = time.monotonic() + seconds
        with ThreadPoolExecutor(2 * USERS + 2) as pool:
            people = [pool.submit(task, number) for task in (self.browse, self.poll) for number in range(USERS)]
            for each in (*people, pool.submit(self.edit), pool.submit(self.feed)):
                each.result()

    def report(self):
        print(f"A run was under way for {np.mean(self.was_running):.0%} of the time")
        for kind, target in TARGETS.items():
            every = np.concatenate(list(self.times[kind].values()))
            middle, high = np.percentile(every, (50, 95))
            print(
                f"{f'{kind}, {len(every)} of them':<52}{high:7.2f} s  at the 95th percentile and {middle:.2f} s at the "
                f"median, target {target}: {'met' if high <= target else 'MISSED'}"
            )
            for address, own in sorted(self.times[kind].items(), key=lambda each: -max(each[1])):
                if max(own) > target:
                    print(f"    {address}: {np.median(own):.2f} s at the median, {max(own):.2f} s at worst", flush=True)


def under_load(project, seconds=SECONDS):
    port, dagster_port = free_port(), free_port()
    url = f"http://127.0.0.1:{port}"
    command = [CASHOPS, "-C", project.root, "up", "--port", str(port), "--dagster-port", str(dagster_port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, process_group=0) as server:
        try:
            assert b"The console is at" in server.stdout.readline()
            load = Load(project, url)
            load.run(seconds)
        finally:
            os.killpg(server.pid, signal.SIGINT)
            server.communicate()
    load.report()


def console(folder):
    under_load(prepared(folder / "project"))


BENCHMARKS = (console,)
