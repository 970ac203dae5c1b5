"""Whether an IBAN or a US routing number can be real."""

import re

import polars as pl
from stdnum import iban, numdb
from stdnum.us import rtn


def _is_bad_iban(written: str) -> bool:
    """Any other kind of account number has no check that is the same at every bank."""
    compact = re.sub(r"^IBAN|[^A-Z0-9]", "", written.strip().upper())
    is_iban = len(compact) >= 12 and compact[2:4].isdigit() and "bban" in numdb.get("iban").info(compact)[0][1]
    return is_iban and not iban.is_valid(compact, check_country=False)


def _is_bad_routing_number(written: str) -> bool:
    """Only one of nine digits can be American: other countries have bank codes of six and eight."""
    digits = re.sub(r"[ -]", "", written)
    return bool(re.fullmatch(r"\d{9}", digits)) and not rtn.is_valid(digits)


def faults(accounts: pl.DataFrame) -> pl.Series:
    """For each row: `IBAN`, `routing number`, or null. Each distinct number is tested once."""
    numbers = accounts["account_number"]
    ibans = numbers.filter(numbers.str.contains(r"^(?i:iban)?\W*[A-Za-z]{2} ?\d\d")).unique()
    bad_ibans = list(filter(_is_bad_iban, ibans))
    bad_routing = list(filter(_is_bad_routing_number, accounts["routing_number"].drop_nulls().unique()))
    return accounts.select(
        fault=pl.when(pl.col("account_number").is_in(bad_ibans))
        .then(pl.lit("IBAN"))
        .when(pl.col("routing_number").is_in(bad_routing))
        .then(pl.lit("routing number"))
    ).to_series()
