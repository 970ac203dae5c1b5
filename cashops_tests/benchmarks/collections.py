"""The collections benchmarks. Each is given an empty folder."""

import sys
import time
from datetime import UTC, datetime

from cashops.core import versions
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.demo import billing_story
from cashops.domains.collections.pipeline import PIPELINE
from cashops.engine.inbox import SETTLE_SECONDS
from cashops.orchestration import changes
from cashops_tests.benchmarks import billing_data
from cashops_tests.benchmarks.measuring import CASHOPS, Cost, measure, median, query, report, wait_for
from cashops_tests.benchmarks.waiting import answers, serving

ACCOUNTS, BILLS, DEBTORS = 921_000, 19_700_000, 1_917
MANY, MOST_GIGABYTES = 100_000, 4
TODAY = datetime.now(UTC).astimezone().date()


def _run(project, domain="collections"):
    time.sleep(SETTLE_SECONDS)
    return measure(CASHOPS, "-C", project.root, "run", domain)


def _count(project, rows):
    return query(project.root, f"select count(*) as n from {rows}")[0]["n"]


def _entered(project):
    return _count(project, "collections.collection_records where follows_record_id is null")


def _first_sweep(folder, debtors, target=None):
    project = billing_data.project_with(folder / "project", ACCOUNTS, BILLS, debtors, TODAY)
    # Bare DuckDB has no limit. This one leaves room for the rest of the run within `MOST_GIGABYTES`.
    with (project.rules / "settings.yaml").open("a") as settings:
        settings.write("memory_limit: 2500MB\n")
    bare = measure(sys.executable, "-m", "cashops_tests.benchmarks.bare_billing", project.inbox, folder)
    report(f"Bare DuckDB on {BILLS:,} bills", bare)
    report(f"The first sweep, which opens {debtors:,} records", cost := _run(project), bare, target)
    assert (_count(project, "collections.bills"), _entered(project)) == (BILLS, debtors)
    print(f"    {_count(project, 'collections.collection_actions'):,} actions", flush=True)
    return project, cost


def _against(aim, figure, unit):
    print(f"    {figure:.1f} {unit}, target {aim}: {'met' if figure <= aim else 'MISSED'}", flush=True)


def _drops(project, name, baseline=None, target=None):
    drops, before = [], _entered(project)
    for _ in range(3):
        billing_data.drop_changes(project, ACCOUNTS, BILLS, TODAY)
        drops.append(_run(project))
    assert _entered(project) == before + 300
    report(name, median(drops), baseline, target)
    return median(drops)


def _demo(root):
    """The demo's collections, without its other domains."""
    project = billing_data.project_without_bills(root)
    billing_story.stage(project, TODAY, seed=1)
    billing_story.play(project, TODAY)
    _run(project)
    return project


def _small_drops(project):
    """From the drop of one new bill to its published version, under `up`."""
    waits = []
    with serving("-C", project.root, "up") as (_, _, dagster_port):
        wait_for(lambda: answers(dagster_port, "/server_info"), 120)
        for number in range(3):
            time.sleep(30)  # for the outlook, which follows each version
            before, started = versions.current(project, DOMAIN).tables["bills"].rows, time.monotonic()
            billing_data.drop_one_bill(project, number, TODAY)
            wait_for(lambda: versions.current(project, DOMAIN).tables["bills"].rows > before, 120)  # noqa: B023
            waits.append(Cost(time.monotonic() - started, 0))
    return median(waits)


def _idle_sensor(project):
    """Counts the files under the inbox and bronze that one look opens."""
    opened, folders = [], (str(project.inbox), str(project.bronze))
    sys.addaudithook(lambda event, given: event == "open" and str(given[0]).startswith(folders) and opened.append(1))
    started = time.monotonic()
    assert changes.pending_run(PIPELINE, project) is None
    print(f"{'One look by the idle sensor':<52}{time.monotonic() - started:7.1f} s  and {len(opened)} files opened")
    assert not opened


def sweep(folder):
    project, cost = _first_sweep(folder, DEBTORS, target=2)
    _against(MOST_GIGABYTES, cost.gigabytes, "GB")
    drop = _drops(project, "A drop of 1,000 changes")
    report("The outlook on those bills", _run(project, "outlook"))
    report("A small drop on the demo, under `up`", small := _small_drops(_demo(folder / "demo")))
    report(f"The same on {BILLS:,} bills", _small_drops(project), small, 2)
    billing_data.drop_many_files(project, MANY, TODAY)
    report(f"Taking in {MANY:,} change files at once", _run(project))
    _drops(project, f"A drop of 1,000 changes, beside {MANY:,} files", drop)
    _idle_sensor(project)
    billing_data.clear_many_files(project)
    _drops(project, "The same, once they have left the inbox", drop)


def entries(folder):
    project, cost = _first_sweep(folder, MANY)
    _against(60, cost.seconds, "s")
    _drops(project, f"A drop of 1,000 changes, beside {MANY:,} records")
    # With few bills, so that the time is the records' own.
    few = billing_data.project_with(folder / "few", 2 * MANY, 6 * MANY, MANY, TODAY)
    report(f"Opening {MANY:,} records, among {6 * MANY:,} bills", cost := _run(few))
    _against(60, cost.seconds, "s")
    assert _entered(few) == MANY


def attachments(folder):
    for name, notices in (("alone", billing_data.PLAIN_NOTICES), ("with statements", {"days_before_due": None})):
        project = billing_data.project_with(folder / name, 4 * DEBTORS, 12 * DEBTORS, DEBTORS, TODAY, notices=notices)
        report(f"Writing {DEBTORS:,} notices, {name}", _run(project))


def tenfold(folder):
    tenth, whole = (
        _run(billing_data.project_with(folder / str(part), ACCOUNTS // part, BILLS // part, DEBTORS // part, TODAY))
        for part in (10, 1)
    )
    report(f"The first sweep of {BILLS // 10:,} bills", tenth)
    report(f"Of {BILLS:,}", whole, tenth)


BENCHMARKS = (sweep, entries, attachments, tenfold)
