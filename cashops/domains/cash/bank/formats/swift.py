"""MT940 statements and MT942 interim reports, through the `mt-940` library."""

import io
import logging
import re
from datetime import date
from typing import Any

import mt940

from cashops.core.errors import Problem, Refused
from cashops.domains.cash.bank.formats.model import (
    CUT_SHORT,
    Line,
    Parsed,
    Statement,
    date_of,
    reference_of,
    tidy,
    time_of,
)

# It logs each fault before raising it, and the refusal says the same once.
logging.getLogger("mt940").setLevel(logging.CRITICAL)
# The library takes the digits before a stray character, such as a decimal point, for the whole amount.
_DAMAGED_AMOUNT = re.compile(r"(?m)^:61:\d{6}(\d{4})?R?[CD][A-Z]?\d+[^\d,NSF\s]")
_STATEMENT_NUMBER = re.compile(r"(?m)^:28C?:(\d+)/(\d{1,5})\s*$")
_REPORTED_AT = re.compile(r"(?m)^:13D?:(\d{6})(\d{4}(?:[-+]\d{4})?)")
_LONGEST_REFERENCE = 16


class _Entry(mt940.tags.StatementGLS):
    """Takes references of any length, since banks put IBANs and ids of their own where the format has 16 characters."""

    pattern = mt940.tags.StatementGLS.pattern.replace(".{0,23}", r"[^\n]*")

    def __call__(self, transactions: mt940.models.Transactions, value: dict[str, Any]) -> dict[str, object]:
        # Some banks pad the reference to its 16 characters, and go on with a name.
        if " " in (reference := value["customer_reference"])[_LONGEST_REFERENCE - 1 :]:
            value = value | {"customer_reference": reference[:_LONGEST_REFERENCE]}
        return super().__call__(transactions, value)


def _day(day: date) -> date:
    return date(day.year - 100 * (day.year >= 2069), day.month, day.day)


def _line(row: int, data: dict[str, Any]) -> Line:
    return Line(
        row=row,
        booking_date=_day(data.get("guessed_entry_date") or data["date"]),
        amount=data["amount"].amount,
        value_date=_day(data["date"]),
        reference=reference_of(data.get("end_to_end_reference"), data.get("customer_reference")),
        bank_id=tidy(data.get("bank_reference")),
        counterparty=tidy(data.get("applicant_name")),
        description=tidy(data.get("posting_text"), data.get("purpose"), data.get("transaction_details")),
        counterparty_account=tidy(data.get("applicant_iban") or data.get("gvc_applicant_iban")),
        # A reversal's mark is RC or RD, and RTI is the type of a returned item.
        is_return=data["status"].upper().startswith("R") or (data.get("id") or "")[1:].upper() == "RTI",
    )


def _statement(text: str, first_row: int) -> Statement:
    try:
        # All its corrections are switched on; without them, reversals get the wrong sign.
        found = mt940.parse(io.StringIO(text), tags={_Entry.id: _Entry()}, options=mt940.Options.all())
    except (RuntimeError, ValueError, ArithmeticError) as error:
        detail = str(error.args[0] if error.args else error)[:160]
        raise Refused(Problem(f"This statement cannot be read ({detail}). Download it again.", row=first_row)) from None
    data: dict[str, Any] = found.data
    opening, closing = (
        next(filter(None, (data.get(f"{kind}{end}_balance") for kind in ("final_", "intermediate_", ""))), None)
        for end in ("opening", "closing")
    )
    rows = [first_row + number for number, line in enumerate(text.split("\n")) if line.startswith(":61:")]
    floor, reported = data.get("d_floor_limit") or data.get("c_floor_limit"), _REPORTED_AT.search(text)
    if not closing and (opening or not floor or not reported):
        raise Refused(Problem(CUT_SHORT, row=first_row))
    if len(rows) != len(found) or _DAMAGED_AMOUNT.search(text) or not data.get("account_identification"):
        raise Refused(
            Problem("This statement lacks its account or has a damaged entry. Download it again.", row=first_row)
        )
    account = data["account_identification"].strip()
    lines = [_line(row, entry.data) for row, entry in zip(rows, found, strict=True)]
    if not closing and floor and reported:
        _check_sums(data, lines, first_row)
        day = max((line.booking_date for line in lines), default=date_of(f"20{reported[1]}", first_row, ":13D:"))
        issued_at = time_of(f"20{reported[1]}T{reported[2]}")
        return Statement(
            first_row, account, floor.currency, day, lines=lines, format="MT942", is_interim=True, issued_at=issued_at
        )
    assert closing
    # Only an intermediate balance shows that a statement has other pages, since some banks give them all a number.
    number = _STATEMENT_NUMBER.search(text) if re.search("(?m)^:6[02]M:", text) else None
    return Statement(
        row=first_row,
        account=account,
        currency=closing.amount.currency,
        closing_date=_day(closing.date),
        first_date=opening and _day(opening.date),
        opening=opening and opening.amount.amount,
        closing=closing.amount.amount,
        lines=lines,
        pages_of=number[1] if number else None,
        page=int(number[2]) if number else None,
    )


def _check_sums(data: dict[str, Any], lines: list[Line], row: int) -> None:
    """An interim report has no balance, so only its count of entries can show that some are missing."""
    counts = [data.get(f"sum_{side}_entries") for side in ("debit", "credit")]
    if sum(int(each.number or 0) for each in counts if each) > len(lines):
        message = "This report counts more entries than it lists. Ask the bank for all of them, or use the day's MT940."
        raise Refused(Problem(message, row=row))


def parse(text: str) -> Parsed:
    before, *blocks = re.split(r"(?m)(?:^|(?<=\{4:))(?=:20:)", re.sub(r"\r\n?|@@", "\n", text))
    parsed, row = Parsed(), before.count("\n") + 1
    for block in blocks:
        parsed.statements.append(_statement(block, row))
        row += block.count("\n")
    return parsed
