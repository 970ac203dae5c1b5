"""What a step reads, the version of its code, and the types of its rows."""

from dataclasses import replace
from decimal import Decimal

import duckdb
import polars as pl
import pytest

from cashops.domains.cash.pipeline import PIPELINE
from cashops.engine import code_versions, schemas
from cashops.engine.pipeline import Pipeline, Step, Topic, tables_named
from cashops.engine.tables import Table, money, text

SUMS = Table("shop", "sums", "Sums.", (text("way", "Which way.", "in", "out"), money("amount", "How much.")))


def step(name, sql, published=True):
    return Step(table=replace(SUMS, name=name, published=published), sql=sql)


def test_lineage_has_every_table_that_the_code_names_and_none_that_its_text_does():
    sql = "select 'é, from shop.quoted' from shop.a, shop.b /* join shop.noted */ where x in (table shop.c)"
    assert tables_named(sql, "shop") == {"a", "b", "c"}


def test_steps_come_after_what_they_read_and_scratch_tables_belong_to_an_asset():
    steps = step("last", "from shop.work"), step("work", "from shop.first", published=False), step("first", "select 1")
    pipeline = Pipeline("shop", [Topic(name="all", gold=steps)], {})
    assert list(pipeline.steps) == ["first", "work", "last"]
    assert pipeline.assets == {"first": [], "last": ["work"], "published": []}


def test_a_circle_of_tables_is_refused():
    with pytest.raises(ValueError, match="shop.b needs a"):
        _ = Pipeline("shop", [Topic(name="all", gold=(step("a", "from shop.b"), step("b", "from shop.a")))], {}).steps


def test_a_code_version_follows_the_sql_and_not_the_description():
    own = PIPELINE.steps["cashflow_monthly"]
    reworded, rewritten = replace(own, table=replace(own.table, doc="Other words.")), replace(own, sql=f"({own.sql})")
    first, second, third = (code_versions.of_query(PIPELINE, each) for each in (own, reworded, rewritten))
    assert first == second != third


@pytest.mark.parametrize(
    ("edited", "matters"),
    [("web/formatting.py", False), ("intake/amounts.py", True), ("intake/vocabulary/columns/cash.yaml", True)],
)
def test_files_are_parsed_again_only_if_the_code_that_reads_them_changes(monkeypatch, edited, matters):
    version, hashed = code_versions.of_modules.__wrapped__, code_versions._hash
    before = version("cashops.domains.cash.ledger.feeds")
    monkeypatch.setattr(code_versions, "_hash", lambda path: "new" if path.match(edited) else hashed(path))
    assert (version("cashops.domains.cash.ledger.feeds") != before) == matters


@pytest.mark.parametrize(
    "rows",
    [
        "select 'in' as way, 0.1::double as amount",
        pl.DataFrame({"way": ["in"], "amount": [0.1]}),
        SUMS.frame([{"way": "in", "amount": Decimal(1)}]).drop("way"),
    ],
    ids=["a query's float", "a frame's float", "a frame's missing column"],
)
def test_rows_that_only_a_cast_would_fit_are_refused(rows):
    with duckdb.connect() as con:
        schemas.require_fit(con, SUMS, "select 'in' as way, 0.1 as amount", {})
        with pytest.raises(schemas.Misfit, match="shop.sums"):
            schemas.require_fit(con, SUMS, rows, {})
