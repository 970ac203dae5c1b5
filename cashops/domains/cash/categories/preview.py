"""What an edit of the rules would move, found by running the pipeline's own steps on a published version."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.core import versions
from cashops.core.project import Project
from cashops.core.versions import Version
from cashops.domains.cash import input_values, sql
from cashops.domains.cash.bank.tables import BOOKED_LINES
from cashops.domains.cash.pipeline import PIPELINE
from cashops.domains.cash.rates.tables import ECB_RATES
from cashops.domains.cash.rules.parsing import Rules
from cashops.domains.cash.rules.rule_tables import RULE_TABLES
from cashops.engine.pipeline import WORDING_MACROS
from cashops.engine.statements import query, run_sql

Values = Mapping[str, Any]

MOST_ROWS_SHOWN = 200
_CLEANING = (
    "rates",
    "gl_account_roles",
    "transaction_legs",
    "orphan_legs",
    "offset_voids",
    "placed_journal_legs",
    "cleaned_transactions",
)
_MATCHING = ("pattern_matches", "rule_matches")
# What categorising reads of a row. The rest is left in the Parquet file.
_NEEDED = """entry_no, ledger, unique_id, transaction_id, cash_date, original_date, signed_amount, cash_code,
    gl_account, description, counterparty, is_reversal, excluded_reason, null as status, null as recon_date, moves_cash,
    is_transfer"""
_SPELLINGS = """with used as materialized (select distinct gl_account from published.cleaned_transactions)
    from used where account_key(gl_account) in (select account_key(unnest) from unnest($accounts::varchar[]))"""


@dataclass(frozen=True)
class Preview:
    # How many rows would move, the sum of their sizes, and the largest of them.
    count: int
    amount: Decimal
    moves: pl.DataFrame
    # The change in each line of the statement: in each month, and over all of them.
    by_month: pl.DataFrame
    by_line: pl.DataFrame


def values_of(rules: Rules) -> dict[str, Any]:
    assert rules.settings
    frames = {f"{name}_rows": frame for name, frame in rules.tables.items()}
    return (
        input_values.of_settings(rules.settings)
        | frames
        | {"patterns": input_values.patterns_of(rules.tables["rules"])}
    )


def _differ(one: object, other: object) -> bool:
    if isinstance(one, pl.DataFrame) and isinstance(other, pl.DataFrame):
        return not one.equals(other)
    return one != other


def differing(one: Values, other: Values) -> set[str]:
    return {name for name in one if _differ(one[name], other[name])}


def _reads(names: tuple[str, ...]) -> set[str]:
    return {read for name in names for read in PIPELINE.steps[name].reads}


def _is_rule_table(name: str) -> bool:
    return name in (each.table.name for each in RULE_TABLES)


def _make(con: DuckDBPyConnection, names: tuple[str, ...], values: Values) -> None:
    """Rule tables come from `values`, and any other table that is missing is the published one."""
    for read in filter(_is_rule_table, _reads(names)):
        con.register("rule_rows", values[f"{read}_rows"])
        con.execute(f"create or replace table cash.{read} as from rule_rows")
    for name in names:
        step = PIPELINE.steps[name]
        for read in PIPELINE.tables_read_by(step):
            if PIPELINE.steps[read].table.published and not _is_rule_table(read):
                con.execute(f"create view if not exists cash.{read} as from published.{read}")
        con.execute(step.table.ddl)
        if step.function:
            con.register("new_rows", step.function(con=con, patterns=values["patterns"]))
        run_sql(con, f"insert into cash.{name} by name\n{'from new_rows' if step.function else step.sql}", values)


def _edited(before: Values, after: Values, table: str) -> pl.DataFrame:
    """The rows that were added, removed, changed or moved, or whose parameter has changed its section."""
    frames = [side[f"{table}_rows"].sort("priority") for side in (before, after)]
    meanings = []
    for frame, side in zip(frames, (before, after), strict=True):
        sections = dict(side["parameters_rows"].select("parameter", "section").rows())
        rows = frame.drop("priority", "source_file", "source_row").rows()
        meanings.append([(*row, sections[name]) for row, name in zip(rows, frame["parameter"], strict=True)])
    edited: list[pl.DataFrame] = [frames[0].clear()]
    for tag, start, end, new_start, new_end in SequenceMatcher(None, meanings[0], meanings[1], False).get_opcodes():
        edited += [frames[0][start:end], frames[1][new_start:new_end]] if tag != "equal" else []
    rank = pl.int_range(1, pl.len() + 1, dtype=pl.Int64)
    return pl.concat(edited).with_columns(priority=rank if table == "rules" else -rank)


def _narrow(con: DuckDBPyConnection, before: Values, after: Values) -> None:
    """Only a row that an edited rule matches can move, so only those are categorised."""
    rules, overrides = _edited(before, after, "rules"), _edited(before, after, "overrides")
    spellings: list[str] = []
    if overrides.is_empty() and rules["type"].is_in(["GL_EXACT", "GL_AND_DESC"]).all():
        # The commonest edit. Given the accounts as the rows spell them, the scan itself passes over all others.
        spellings = query(con, _SPELLINGS, {"accounts": rules["gl_account"].to_list()})["gl_account"].to_list()
        reached = f"where gl_account in ({', '.join('?' * len(spellings)) or 'null'})"
    else:
        edited = {"rules_rows": rules, "overrides_rows": overrides, "patterns": input_values.patterns_of(rules)}
        _make(con, _MATCHING, {**after, **edited})
        con.execute("drop view cash.cleaned_transactions")
        reached = "semi join cash.rule_matches using (entry_no)"
    rows = f"create table cash.cleaned_transactions as select {_NEEDED} from published.cleaned_transactions {reached}"
    con.execute(rows, spellings)


def _categorise(con: DuckDBPyConnection, into: str, values: Values, has_patterns: bool) -> None:
    """`has_patterns` if these rows have just been searched for the same patterns."""
    _make(con, _MATCHING[has_patterns:], values)
    con.register("rule_rows", values["parameters_rows"])
    con.execute("create or replace table cash.parameters as from rule_rows")
    kept = "ledger, unique_id, cash_date, signed_amount, gl_account, description, parameter, section"
    rows = PIPELINE.steps["categorized_transactions"].sql
    run_sql(con, f"create temp table {into} as select {kept} from (\n{rows}\n) where section != 'excluded'", values)


def reaches_rows(changed: set[str]) -> bool:
    """Whether any of these inputs bears on which line a transaction is on, or whether it is on any."""
    read = _reads((*_CLEANING, *_MATCHING, "categorized_transactions")) - {"currency"}
    return any(name.removesuffix("_rows") in read for name in changed)


def of_edit(project: Project, version: Version, published: Values, before: Values, after: Values) -> Preview:
    """`published` are the rules of the version. Changes that wait for a run are taken in on both sides."""

    def cleans_otherwise(values: Values, than: Values) -> bool:
        return any(name.removesuffix("_rows") in _reads(_CLEANING) for name in differing(values, than))

    is_narrow = not (cleans_otherwise(before, published) or cleans_otherwise(after, before))
    only = ("cleaned_transactions", *{"booked_lines"} & version.tables.keys()) if is_narrow else ()
    with versions.connect(project, [("published", version)], only) as con:
        con.execute(f"create schema cash; {WORDING_MACROS}{sql.read('macros')}")
        is_booking = "booked_lines" in version.tables
        con.execute("create view cash.booked_lines as from published.booked_lines" if is_booking else BOOKED_LINES.ddl)
        if "ecb_rates" not in version.tables:
            con.execute(ECB_RATES.ddl)
        if is_narrow:
            _narrow(con, before, after)
        for name, values in (("before_edit", before), ("after_edit", after)):
            if not is_narrow:
                _make(con, ("leg_sections", *_CLEANING), values)  # the first is not published
            _categorise(
                con, name, values, is_narrow and name == "after_edit" and before["patterns"].equals(after["patterns"])
            )
        con.execute(sql.read("queries/moves"))
        by_month = query(con, sql.read("queries/moved_totals"), {})
        by_line = by_month.group_by("section", "parameter").agg(pl.sum("change"), months=pl.len())
        [(count, amount)] = con.execute("select count(*), coalesce(sum(abs(amount)), 0) from moves").fetchall()
        return Preview(
            count,
            amount,
            query(con, f"from moves order by abs(amount) desc, ledger, unique_id limit {MOST_ROWS_SHOWN}", {}),
            by_month,
            by_line.sort(pl.col("change").abs(), "parameter", "section", descending=[True, False, False]),
        )
