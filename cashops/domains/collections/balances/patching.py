"""The steps that keep large tables up to date by working only on the keys that changed."""

import re
from collections.abc import Callable
from typing import Annotated, Any

import duckdb
import polars as pl

from cashops.core.errors import Refused
from cashops.domains.collections import sql
from cashops.domains.collections.balances import tables as balances
from cashops.domains.collections.billing import merging
from cashops.domains.collections.billing import tables as sources
from cashops.domains.collections.billing.feeds import Mirrored
from cashops.domains.collections.lifecycle.copying import Copier
from cashops.engine.incremental import Patch
from cashops.engine.pipeline import Input, SqlValues, Step
from cashops.engine.statements import run_sql
from cashops.engine.tables import Table


def _step(table: Table, text: str, function: Callable[..., None], **more: Any) -> Step:
    files = tuple(path for name, path in sql.FILES.paths.items() if name in (table.name, f"{table.name}_keys"))
    return Step(table=table, sql=text, function=function, files=files, **more)


def merged(feed: Mirrored) -> Step:
    own = Input(f"{feed.table}_files"), Input(f"{feed.table}_decisions")

    def work(
        patch: Patch,
        files: Annotated[pl.DataFrame, own[0]],
        decisions: Annotated[pl.DataFrame, own[1]],
        parsed: Annotated[str, Input("parsed_folder")],
    ) -> None:
        merging.merge(patch, feed, files, decisions, parsed)

    return _step(sources.MIRRORS[feed], "", work, follows=tuple(each.name for each in own))


def compared(table: Table, *follows: str) -> Step:
    """Worked out whole, but its readers are told only of the rows that differ."""
    text = sql.read(table.name)

    def work(patch: Patch, values: SqlValues) -> None:
        patch.match(text, values)

    return _step(table, text, work, follows=follows)


def open_bills() -> Step:
    def work(patch: Patch, values: SqlValues) -> None:
        if not patch.is_whole:
            patch.take_out("bill_id", "changed_bills")
        patch.put_in(sql.read("open_bills", only="" if patch.is_whole else "changed_bills"), values)

    return _step(balances.OPEN_BILLS, sql.read("open_bills", only=""), work)


def by_unit(table: Table, *follows: str) -> Step:
    """Its `_keys` query lists the units to work out again."""

    def work(patch: Patch, values: SqlValues) -> None:
        day = str(values.get("as_of", ""))
        if day < patch.memo.get("day", ""):  # a later run was refused, and the calendar has gone back
            patch.start_afresh()
        if not patch.is_whole:
            run_sql(patch.con, f"create or replace temp table patch_keys as\n{sql.read(f'{table.name}_keys')}", values)
            patch.take_out("bill_unit_id", "patch_keys")
        only = "" if patch.is_whole else "semi join patch_keys using (bill_unit_id)"
        try:
            # In order, so that a page reads only the part of the published file that has its customer.
            patch.put_in(f"from (\n{sql.read(table.name, only=only)}\n) order by bill_unit_id", values)
        except duckdb.InvalidInputException as error:
            if not (whose := re.search("Too large: (.*)", str(error))):
                raise
            raise Refused(
                f"The invoices or payments of {whose[1]} add up to more than 14 digits, which is the most that cashops "
                "holds for one customer. If an id or a date was read as an amount, correct `columns` in feeds.yaml, or "
                "`cashops retract` the file."
            ) from None
        patch.memo["day"] = day

    return _step(table, sql.read(table.name, only=""), work, follows=follows)


def unreflected_payments() -> Step:
    """Worked out again for the payers whose bills or payments changed, and for all on a new day."""
    table = balances.UNREFLECTED_PAYMENTS

    def work(patch: Patch, values: SqlValues) -> None:
        if not patch.is_whole:
            patch.con.execute(f"create or replace temp table patch_keys as\n{sql.read(f'{table.name}_keys')}")
            patch.take_out("payer_unit_id", "patch_keys")
        patch.put_in(sql.read(table.name, is_whole=patch.is_whole), values)

    files = "bills_files", "payments_files"
    return _step(table, sql.read(table.name, is_whole=True), work, after=files, follows=files)


def copied(table: Table) -> Step:
    def work(patch: Patch, copier: Annotated[Copier, Input("lifecycle")]) -> None:
        copier.copy(patch)

    return _step(table, "", work, after=("monitor_log",), follows=("monitor_log",))
