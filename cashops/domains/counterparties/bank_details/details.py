"""From every version of the accounts that sources have sent, to each account's standing."""

from typing import Annotated

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.counterparties import sql
from cashops.domains.counterparties.bank_details import validity
from cashops.domains.counterparties.conforming import identifiers, values
from cashops.domains.counterparties.step_inputs import AccountsFiles, KnownWords
from cashops.engine.pipeline import Input
from cashops.engine.statements import query

_IBAN = r"^[A-Z]{2}\d\d[A-Z\d]{11,}$"


def bank_details(
    con: DuckDBPyConnection,
    accounts_files: AccountsFiles,
    vocabulary: KnownWords,
    reverted_within_days: Annotated[int, Input("reverted_within_days")],
) -> pl.DataFrame:
    versions = accounts_files.scan().drop_nulls("record_id").collect()
    is_closed = values.enumerated(versions, "account_status", vocabulary)["meant"] == "closed"
    versions = versions.with_columns(
        account_key=identifiers.account_number(versions["account_number"]),
        routing_key=identifiers.account_number(versions["routing_number"]),
        is_open=~pl.col("is_delete") & ~is_closed.fill_null(False),
    )
    # An IBAN names its bank, so a BIC beside it neither changes it nor tells it from another.
    versions = versions.with_columns(pl.when(~pl.col("account_key").str.contains(_IBAN)).then("routing_key"))
    given = {"versions": versions.drop_nulls("account_key"), "listing": accounts_files.listing}
    spells = query(con, sql.read("account_spells"), given)
    judged = {"spells": spells.with_columns(validity.faults(spells)), "reverted_within_days": reverted_within_days}
    return query(con, sql.read("judged_details"), given | judged)
