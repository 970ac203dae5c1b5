"""The cash benchmarks. Each is given an empty folder."""

import sys
from datetime import UTC, datetime

from cashops.core import versions
from cashops_tests.benchmarks import cash_data
from cashops_tests.benchmarks.measuring import (
    CASHOPS,
    empty_chain,
    measure,
    median,
    query,
    report,
)

MILLION = 1_000_000
TODAY = datetime.now(UTC).astimezone().date()


def run_cash(root):
    return measure(CASHOPS, "-C", root, "run", "cash", "--no-train")


def first_load_and_edits(project, transactions, targets):
    first = run_cash(project.root)
    empty, edits = [], []
    for _ in range(3):  # in turn, so that a slow minute falls on both
        empty.append(empty_chain(project, "cash"))
        cash_data.edit_a_rule(project)
        edits.append(run_cash(project.root))
    report("The empty chain", median(empty))
    report(f"First load of {transactions:,} transactions", first, median(empty), targets[0])
    report("A rule edit on them", median(edits), median(empty), targets[1])
    return first


def chain(folder):
    project = cash_data.demo_ledger(folder, MILLION, TODAY)
    first = first_load_and_edits(project, MILLION, (4, 1.5))
    rows = "select unique_id, cash_date, amount, cash_code, gl_account, description, counterparty, reference"
    with versions.connect(project, [("cash", versions.current(project, "cash"))]) as con:
        con.sql(f"{rows} from cash.merged_transactions").pl().write_csv(project.root / "plain.csv")
    bare = measure(sys.executable, "-m", "cashops_tests.benchmarks.bare_cash", project.root)
    report("Bare DuckDB: read, categorise, sum and write", bare)
    report("The first load beside that", first, bare, 3)


def large(folder):
    first_load_and_edits(cash_data.demo_ledger(folder, 10 * MILLION, TODAY), 10 * MILLION, (None, None))


def messy(folder):
    costs, totals = [], []
    for is_messy in (False, True):
        project = cash_data.twin(folder / str(is_messy), MILLION, is_messy)
        costs.append(run_cash(project.root))
        totals.append(query(project.root, "select count(*), sum(signed_amount) from cash.categorized_transactions"))
    assert totals[0] == totals[1]
    report("A clean CSV of a million rows", costs[0])
    report("Its messy twin", costs[1], costs[0], 2)


def importing(folder):
    costs = {}
    for kind in ("given", "proved", "journal"):
        project = cash_data.export(folder / kind, MILLION, kind)
        costs[kind] = run_cash(project.root)
        print(" ", query(project.root, "select count(*) n, sum(signed_amount) net from cash.categorized_transactions"))
    report("A cash book of a million rows, its reading given", costs["given"])
    report("The same, proved by its running balance", costs["proved"], costs["given"], 1.1)
    report("A journal of a million lines", costs["journal"], costs["given"], 2)


def reconcile(folder):
    whole, alone = [], []
    for lines in (MILLION // 10, MILLION):
        project = cash_data.two_sides(folder / str(lines), lines)
        whole.append(run_cash(project.root))
        assert query(project.root, "select max(abs(unexplained)) as most from cash.proof_of_cash") == [{"most": "0.00"}]
        print(" ", query(project.root, "select histogram(state) as rows from cash.reconciliation")[0]["rows"])
        alone.append(measure(sys.executable, "-m", "cashops_tests.benchmarks.reconciling_alone", project.root))
    report("Load and reconcile 100,000 lines a side", whole[0])
    report("Load and reconcile a million a side", whole[1], whole[0], 12)
    report("Reconcile alone, 100,000 a side", alone[0])
    report("Reconcile alone, a million a side", alone[1], alone[0], 12)


BENCHMARKS = (chain, messy, importing, reconcile, large)
