"""Tells a ledger's titles, notes and totals from its payments, and checks each printed total."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import polars as pl

from cashops.intake.sheets import GAP

_TOTAL_WORD = r"(sub[- ]?|grand |report |page |sous-)?(totals?|totale?|totaal|sum|summe|gesamt(summe)?|zwischensumme)"
_TOTAL = re.compile(rf"(?i)\b{_TOTAL_WORD}\b")
_BALANCE_LABEL = (
    r"(opening|closing|beginning|starting|ending) balance|(balance )?(brought|carried) forward|balance [bc]/f"
)
_BALANCE = re.compile(rf"(?i)^({_BALANCE_LABEL}|balance)\b")
_SUSPECT = rf"(?i)(^|\x00)\s*({_TOTAL_WORD}|{_BALANCE_LABEL}):?\s*($|\x00)"
_WHOLE_ROW = re.compile(r"\d[-/.]\w+[-/.]\d.*[,;|\t].*\d|\d.*[,;|\t].*\d[-/.]\w+[-/.]\d+[,;|\t]")
_NOTE = re.compile(r"(?i)^([*#†]|(notes?|source|generated|printed|exported|page|end of)\b)|:$")


@dataclass
class Findings:
    """Rows are named by their index in the frame that was given."""

    furniture: list[int] = field(default_factory=list)
    # Each printed total: its index, the printed amount, and what its rows add up to.
    totals: list[tuple[int, Decimal, Decimal]] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)


def _cells(row: dict[str, Any]) -> list[str]:
    return [cell.strip() for cell in row["line"].split(GAP) if cell.strip()]


def _is_note(row: dict[str, Any]) -> bool:
    """Whether a row with no readable amount is prose rather than a damaged payment."""
    cells = _cells(row)
    if any(map(_BALANCE.match, cells)) and not row["has_amount_text"]:
        return True
    if _NOTE.search(cells[0]) and not re.match(r"#(\d|[A-Z/]+[!?0]|N/A|#)", cells[0]):
        return not row["dated"] or cells[0].endswith(":")
    if row["dated"]:
        return False
    if len(cells) == 1:
        return not _WHOLE_ROW.search(cells[0]) and (" " in cells[0] or not re.search(r"\d", cells[0]))
    if _TOTAL.search(cells[0]):
        return not row["has_amount_text"]
    # A sentence that its commas cut into cells.
    unbroken = row["line"].rstrip(GAP).count(GAP) == len(cells) - 1
    return unbroken and len(cells[0].split()) > 2 and all(re.search(r"[a-z]{2}|^\d{4}$", cell) for cell in cells)


def sort_out(rows: pl.DataFrame) -> Findings:
    """`rows` has `index`, `line`, `starts_section`, `amount`, `dated`, `has_amount_text`, `detail` and `key_is_label`.

    `dated` says that the row has what a payment needs besides its amount, `detail` counts its other filled fields,
    and `key_is_label` says that "Total" stands where an identifier should.
    """
    findings = Findings()
    whole = pl.col("dated") & pl.col("amount").is_not_null()
    printed: dict[int, dict[str, Any]] = {}
    for row in rows.filter(~whole | pl.col("line").str.contains(_SUSPECT)).iter_rows(named=True):
        cells = _cells(row)
        if row["amount"] is None:
            if _is_note(row):
                findings.furniture.append(row["index"])
        elif any(map(_BALANCE.match, cells)) and not row["dated"]:
            findings.furniture.append(row["index"])
        elif any(map(_BALANCE.match, cells)):
            findings.notes.append((row["index"], "This looks like a balance, but it was loaded as a transaction."))
        elif any(map(_TOTAL.search, cells)) or row["detail"] == 0:
            printed[row["index"]] = row | {"labelled": any(map(_TOTAL.search, cells))}
    if printed:
        _check_totals(rows, printed, findings)
    return findings


def _check_totals(rows: pl.DataFrame, printed: dict[int, dict[str, Any]], findings: Findings) -> None:
    """A total is right if it equals the rows between it and any header, total or end of the file."""
    dated = [index for index, row in printed.items() if row["dated"]]
    payments = rows.filter(pl.col("dated") & ~pl.col("index").is_in(dated))
    least_detail = min(payments["detail"].unique(), default=0)
    # With a date, a row is a payment to someone called Total, unless it lacks something that every payment has.
    payees = {index for index in dated if printed[index]["detail"] - printed[index]["key_is_label"] >= least_detail}
    left_out = [*(printed.keys() - payees), *findings.furniture]
    counted = pl.when(~pl.col("index").is_in(left_out)).then("amount").fill_null(0).cast(pl.Decimal(38, 4))
    running = rows.select("index", "starts_section", before=counted.cum_sum() - counted, after=counted.cum_sum())
    marks = running.filter(pl.col("starts_section") | pl.col("index").is_in(list(printed)))
    bounds = Counter([Decimal(0), running["after"][-1], *marks.filter(~pl.col("index").is_in(payees))["before"]])
    start = Decimal(0)
    for index, _, here, _ in marks.iter_rows():
        row = printed.get(index)
        if row and index in payees:
            if row["amount"] == here - start and (payments["index"] < index).sum() > 1:
                findings.notes.append((index, "This equals the rows above it, but it was loaded as a transaction."))
            continue
        if row:
            amount = row["amount"]
            ties = amount == here - start or (amount != 0 and (here - amount in bounds or here + amount in bounds))
            if ties or row["key_is_label"] or (row["labelled"] and not row["dated"] and row["detail"] <= 2):
                findings.furniture.append(index)
                findings.totals.append((index, amount, amount if ties else here - start or here))
        start = here
