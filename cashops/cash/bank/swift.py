"""MT940, through the `mt-940` library."""

import io
import logging
import re
from datetime import date
from typing import Any

import mt940

from cashops.cash.bank.model import CUT_SHORT, Line, Parsed, Statement, reference_of, tidy
from cashops.storage.problems import Problem, Refused

# It logs each fault before raising it, and the refusal says the same once.
logging.getLogger("mt940").setLevel(logging.CRITICAL)
# The library takes the digits before a stray character, such as a decimal point, for the whole amount.
_DAMAGED_AMOUNT = re.compile(r"(?m)^:61:\d{6}(\d{4})?R?[CD][A-Z]?\d+[^\d,NSF\s]")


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
    )


def _statement(text: str, first_row: int) -> Statement:
    try:
        # All its corrections are switched on; without them, reversals get the wrong sign.
        found = mt940.parse(io.StringIO(text), options=mt940.Options.all())
    except (RuntimeError, ValueError, ArithmeticError) as error:
        detail = str(error.args[0] if error.args else error)[:160]
        raise Refused(Problem(f"This statement cannot be read ({detail}). Download it again.", row=first_row)) from None
    data: dict[str, Any] = found.data
    opening, closing = (
        next(filter(None, (data.get(f"{kind}{end}_balance") for kind in ("final_", "intermediate_", ""))), None)
        for end in ("opening", "closing")
    )
    rows = [first_row + number for number, line in enumerate(text.split("\n")) if line.startswith(":61:")]
    if not closing:
        raise Refused(Problem(f"{CUT_SHORT} An interim report (MT942) is not read.", row=first_row))
    if len(rows) != len(found) or _DAMAGED_AMOUNT.search(text) or not data.get("account_identification"):
        raise Refused(
            Problem("This statement lacks its account or has a damaged entry. Download it again.", row=first_row)
        )
    return Statement(
        row=first_row,
        account=data["account_identification"].strip(),
        currency=closing.amount.currency,
        closing_date=_day(closing.date),
        first_date=opening and _day(opening.date),
        opening=opening and opening.amount.amount,
        closing=closing.amount.amount,
        lines=[_line(row, entry.data) for row, entry in zip(rows, found, strict=True)],
    )


def parse(text: str) -> Parsed:
    before, *blocks = re.split(r"(?m)(?:^|(?<=\{4:))(?=:20:)", re.sub(r"\r\n?|@@", "\n", text))
    parsed, row = Parsed(), before.count("\n") + 1
    for block in blocks:
        parsed.statements.append(_statement(block, row))
        row += block.count("\n")
    return parsed
