"""The cash demo, which also gives the golden statement."""

import csv
from collections import Counter
from datetime import date
from pathlib import Path

import duckdb
import pytest

from cashops.admin import demo, starter
from cashops.core.errors import Refused
from cashops.core.files import file_hash, visible_files
from cashops.core.project import Project
from cashops.domains.cash.demo import rules
from cashops.domains.cash.demo.chart import Span
from cashops.engine.builder import Builder
from cashops.engine.pipeline import tables_named
from cashops_tests.snapshots import CHECKOUT, assert_current
from cashops_tests.support import TODAY


def filled(project, seed=1):
    demo.fill(project, TODAY, 5_000, seed)
    demo.catch_up(project)
    return {path.name: file_hash(path) for path in visible_files(project.inbox / "cash") if path.suffix != ".xlsx"}


def test_snapshot_of_the_demos_statement_and_its_planted_differences(books, cashops):
    filled(books.project)
    version = books.publish(TODAY.isoformat()).version
    statement = cashops("statement", "--from", "2025-12", "--to", "2026-08", "--format", "csv").out
    assert_current("cashops_tests/domains/cash/demo/statement.csv", statement)
    assert_current("cashops_tests/domains/cash/demo/proof-of-cash.csv", cashops("reconcile", "--format", "csv").out)
    planted = " ".join(version.warnings["open_items_are_recent"])
    assert "OPERATING has 2 items (-501,284.50) in the bank and not the ledger" in planted
    assert books.published("select max(abs(unexplained)) from cash.proof_of_cash") == [(0,)]
    streams = {stream for (stream,) in books.published("select stream from cash.categorized_transactions")}
    assert {"PER_LEG", "GL_SPLIT", "GL_ONLY", "AP_BANK", "CLEARING"} <= streams
    assert "CLINIC is forecast to fall below 300,000.00 CAD" in str(version.warnings)
    assert "CAD from OPERATING by" in str(version.warnings)
    proposed = Counter(row["pay"] for row in csv.DictReader(cashops("payment-run", "--format", "csv").out.splitlines()))
    assert proposed["true"] > proposed["false"] > 0
    assert books.published("select bill_id from cash.payables where duplicate_of is not null") != []


def test_the_seed_decides_the_data(tmp_path):
    first, again, other = (filled(Project(tmp_path / str(n)), seed) for n, seed in enumerate((1, 1, 2)))
    assert first == again != other


def test_the_checkouts_rules_are_the_demos():
    made = rules.files(Span(date(2026, 12, 1)))
    assert {name: (CHECKOUT / "rules" / name).read_text() for name in made} == made
    starters = set(map(Path, starter.rule_files()))
    assert [name for name in starters if not (CHECKOUT / "rules" / name).exists()] == []
    types = Counter(row["type"] for row in csv.DictReader(made["cash/rules.csv"].splitlines()))
    assert (types["GL_EXACT"], len(types)) == (513, 5)


@pytest.mark.parametrize("real", ["data/inbox/cash/transactions/ours.csv", "rules/cash/rules.csv"])
def test_the_demo_refuses_a_project_with_anything_real(books, real):
    path = books.write(real, "ours")
    with pytest.raises(Refused, match="holds real inputs"):
        filled(books.project)
    assert path.read_text() == "ours\n"


def test_no_step_or_check_queries_a_table_that_it_does_not_declare(books, monkeypatch):
    """It would be left stale when that table changed, and those that it declares came out the same."""
    undeclared, queried, call = set(), [], Builder._call

    def noting(method):
        return lambda con, sql, *more, **named: queried.append(str(sql)) or method(con, sql, *more, **named)

    def checked_call(builder, work, *more, **named):
        queried.clear()
        rows = call(builder, work, *more, **named)
        assert queried or not work.sql or not work.takes(duckdb.DuckDBPyConnection) or not len(rows), work.table.name
        read = tables_named("\n;".join(queried), "cash") - {*work.reads, work.table.name}
        undeclared.update((work.table.name, name) for name in read)
        return rows

    for name in ("execute", "sql", "table"):
        monkeypatch.setattr(duckdb.DuckDBPyConnection, name, noting(getattr(duckdb.DuckDBPyConnection, name)))
    monkeypatch.setattr(Builder, "_call", checked_call)
    filled(books.project)
    books.publish(TODAY.isoformat())
    assert undeclared == set()
