"""OFX, as SGML or XML. Both close their aggregates, so each field can be found within its own.

`ofxparse` is unmaintained, and moves dates to UTC, which can put a line in another month.
"""

import html
import re
from decimal import Decimal

from cashops.cash.bank.model import (
    CUT_SHORT,
    Line,
    Parsed,
    Statement,
    amount_of,
    date_of,
    reference_of,
    tidy,
    unreadable,
)
from cashops.storage.problems import Refused

_FIELD = re.compile(r"<([\w.]+)>\s*(?:<!\[CDATA\[(.{0,5000}?)\]\]>|([^<]*))", re.DOTALL)


def _aggregates(name: str, text: str) -> list[str]:
    found = [re.split(f"(?i)</{name}>", part, maxsplit=1) for part in re.split(f"(?i)<{name}>", text)[1:]]
    if any(len(parts) == 1 for parts in found):
        raise Refused(CUT_SHORT)
    return [parts[0] for parts in found]


def _fields(text: str) -> dict[str, str]:
    """The first of each name."""
    return {name.upper(): (raw or html.unescape(value)).strip() for name, raw, value in reversed(_FIELD.findall(text))}


def _amount(fields: dict[str, str], name: str, row: int) -> Decimal:
    """The format allows either decimal mark, and no thousands."""
    return amount_of(fields.get(name, "").replace(",", "."), row, name)


def _line(text: str, row: int, currency: str) -> Line:
    fields = _fields(text)
    amount = _amount(fields, "TRNAMT", row)
    if "CURRENCY" in fields and fields.get("CURSYM", currency).upper() != currency:  # not yet converted
        amount = round(amount * _amount(fields, "CURRATE", row), 2)
    name, memo = fields.get("NAME"), fields.get("MEMO")
    return Line(
        row=row,
        booking_date=date_of(fields.get("DTPOSTED"), row, "DTPOSTED"),
        amount=amount,
        reference=reference_of(fields.get("CHECKNUM"), fields.get("REFNUM")),
        bank_id=tidy(fields.get("FITID")),
        counterparty=tidy(name),
        description=tidy(memo) if name and memo and name in memo else tidy(name, memo),
    )


def _statement(text: str, row: int) -> Statement:
    fields = _fields(re.split("(?i)<STMTTRN>", text, maxsplit=1)[0])
    if not fields.get("ACCTID") or not fields.get("CURDEF"):
        raise unreadable(row, "ACCTID", None, "an account and its currency")
    currency = fields["CURDEF"].upper()
    balance = _fields("".join(_aggregates("LEDGERBAL", text)))
    return Statement(
        row=row,
        account=fields["ACCTID"],
        currency=currency,
        closing_date=date_of(balance.get("DTASOF") or fields.get("DTEND"), row, "DTASOF"),
        first_date=date_of(fields["DTSTART"], row, "DTSTART") if fields.get("DTSTART") else None,
        closing=_amount(balance, "BALAMT", row) if balance.get("BALAMT") else None,
        lines=[_line(each, number, currency) for number, each in enumerate(_aggregates("STMTTRN", text), row)],
    )


def parse(text: str) -> Parsed:
    parsed, row = Parsed(), 1
    for document in _aggregates("OFX", text):
        for each in _aggregates("(?:CC)?STMTRS", document):
            parsed.statements.append(_statement(each, row))
            row += len(parsed.statements[-1].lines)
    return parsed
