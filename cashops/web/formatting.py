"""Columns' titles, and figures as accountants write them."""

import re
from datetime import UTC, date, datetime, tzinfo
from decimal import ROUND_HALF_UP, Decimal

from cashops.core import cells

_WORDS = {
    "dcoh": "DCOH",
    "gl": "GL",
    "dso": "DSO",
    "kyc": "KYC",
    "pep": "PEP",
    "lei": "LEI",
    "ein": "EIN",
    "vat": "VAT",
    "mase": "MASE",
}
_WORDS |= {"parameter": "line", "bill": "invoice", "bills": "invoices", "sanction": "suspension or write-off"}
_TITLES = {"unique_id": "Id", "signed_amount": "Amount", "source_file": "File", "source_row": "Row", "at": "When"}
_TITLES |= {f"overdue_{low}_{high}": f"{low}–{high} days" for low, high in ((1, 30), (31, 60), (61, 90))}
_TITLES |= {"overdue_over_90": "Over 90 days", "overdue_amount": "Overdue", "bill_unit_id": "Customer id"}
_TITLES |= {"is_group": "A group", "cash_code": "Bank account", "furniture_rows": "Header and total rows"}
_TITLES |= {"parameters": "Lines", "bill_units": "Customers billed", "gl_to": "Last GL account", "domain": "Area"}
_TITLES |= {"snapshots": "The file lists", "bad_rows": "A bad row", "date_order": "Dates are", "sign": "Money out is"}
_TITLES |= {"decimal": "The decimal mark is", "post_date": "Date", "counterparty": "Payee or payer"}
_TITLES |= {"replaces": "A new export replaces"}
# Those whose name does not say what they do.
_ACTIONS = {"retract": "Take back a file", "reinstate": "Put back a file", "close": "Close a month"}
_ACTIONS |= {"reopen": "Reopen a month", "match": "Match with the bank", "unmatch": "Undo a bank match"}
_ACTIONS |= {"same": "Merge counterparties", "different": "Keep counterparties apart", "undo": "Undo a match decision"}
_ACTIONS |= {"skip": "Skip a step", "complete": "Complete a step", "approve_drift": "Accept a change of columns"}
_ACTIONS |= {"accept_snapshot": "Believe an export", "unpin": "Release a kept version"}
_ACTIONS |= {"hand_off": "Hand over to billing"}
# Whole numbers that name something, and so have no separators.
_NAMES = re.compile(r"(^|_)(id|row|version|year|request|rank|step)$")
# Columns that hold our own terms, such as in_progress, and never a user's.
_OUR_TERMS = {"kind", "state", "link", "basis", "outcome"}
_METHODS = {"open bills": "open invoices", "ap_cycle": "payment runs", "payroll_cycle": "pay days"}
SHARES = re.compile(r"(^|_)(margin|share|rate|effectiveness|share_kept|error|bias|coverage|weight)$|^chance(_|$)")


def title(column: str) -> str:
    words = " ".join(_WORDS.get(word, word) for word in column.split("_"))
    return _TITLES.get(column, words[:1].upper() + words[1:])


def action(name: str) -> str:
    return _ACTIONS.get(name) or title(name)


def amount(value: Decimal | int, *, whole: bool = False) -> str:
    """A negative is in brackets."""
    figure = Decimal(value).quantize(Decimal(1), ROUND_HALF_UP) if whole else Decimal(value) + Decimal("0.00")
    return f"({cells.money(-figure)})" if figure < 0 else cells.money(figure)


def month(day: date) -> str:
    return f"{day:%b %Y}"


def day_in_year(value: date) -> str:
    return f"{value.day} {value:%b}"


def day(value: date) -> str:
    return f"{day_in_year(value)} {value:%Y}"


def moment(value: datetime, zone: tzinfo | None) -> str:
    local = value.replace(tzinfo=value.tzinfo or UTC).astimezone(zone)
    return f"{day(local)}, {local:%H:%M}"


def cell(column: str, value: object, zone: tzinfo | None = None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, Decimal):
        return amount(value)
    if isinstance(value, float):
        return f"{value:.1%}" if SHARES.search(column) else f"{value:,.2f}"
    if isinstance(value, int):
        return str(value) if _NAMES.search(column) else f"{value:,}"
    if isinstance(value, datetime):
        return moment(value, zone)
    if isinstance(value, date):
        return month(value) if column.endswith("month") else day(value)
    if column == "action":
        return _ACTIONS.get(str(value), str(value).replace("_", " "))
    if column == "forecast_method":
        return re.sub("|".join(_METHODS), lambda found: _METHODS[found[0]], str(value)).replace("_", " ")
    if column == "field":
        return title(str(value))
    return str(value).replace("_", " ") if column in _OUR_TERMS else str(value)
