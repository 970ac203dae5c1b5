"""BAI2. The `bai2` library fails on continuations after a slash and on several records in a line, which banks send."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice, pairwise
from typing import Literal

from cashops.core.errors import Problem, Refused
from cashops.domains.cash.bank.formats.model import (
    CUT_SHORT,
    Line,
    Parsed,
    Statement,
    date_of,
    reference_of,
    tidy,
    unreadable,
)

_START = re.compile(r"(01|02|03|16|49|88|98|99),")
_NEXT_IN_LINE = re.compile(
    r"(?<=/)\s+(?=(?:0[23]|16|49|88|9[89]),)|(?<=/)(?=16,\d{3},|0[23],\w+,|(?:49|9[89]),[-+]?\d+,\d)"
)
# Amounts are in a currency's smallest unit, which is a hundredth but for these.
_DECIMALS = dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND"), 0)
_DECIMALS |= dict.fromkeys(("VUV", "XAF", "XOF", "XPF"), 0)
_DECIMALS |= dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3)
_OPENING_LEDGER, _CLOSING_LEDGER, _INFORMATION = "010", "015", 890
# Reversals and returned items: of a payment that was made, and of one that was received.
_RETURNS = (252, 255, 257, 258, 266, 552, 555, 557, 558, 566)
# A group's status. A deletion or correction withdraws all that was reported before for its accounts and day.
_ACTIONS: dict[str, Literal["add", "replace", "delete"]] = {"2": "delete", "3": "replace"}
_TEST = "4"
# The as-of-date modifiers of the interim previous-day and same-day reports.
_INTERIM = ("1", "3")


@dataclass
class _Record:
    row: int
    code: str
    # The record's own text, then that of each continuation.
    parts: list[str] = field(default_factory=list)

    def fields(self) -> Iterator[str]:
        """Endless, since a record may stop early where the rest is blank."""
        yield from (each.strip() for part in self.parts for each in part.rstrip().removesuffix("/").split(","))
        while True:
            yield ""

    def text_from(self, index: int) -> str | None:
        """The free text, which may hold commas of its own."""
        pieces = []
        for part in self.parts:
            cells = part.rstrip().removesuffix("/").split(",")
            pieces.append(",".join(cells[max(index, 0) :]))
            index -= len(cells)
        return tidy(*pieces)

    def number(self, text: str, column: str) -> int:
        if not re.fullmatch(r"[-+]?0*[0-9]{1,16}", text):
            raise unreadable(self.row, column, text, "a whole number")
        return int(text)

    def day(self, text: str, column: str) -> date:
        if not re.fullmatch("[0-9]{6}", text):
            raise unreadable(self.row, column, text, "a date")
        return date_of(("19" if text >= "69" else "20") + text, self.row, column)


def _records(text: str) -> list[_Record]:
    records: list[_Record] = []
    for row, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        for piece in filter(str.strip, _NEXT_IN_LINE.split(line.strip("\x1a\ufeff"))):
            start = _START.match(piece.lstrip())
            if not start:  # text that was wrapped without a continuation record
                records[-1].parts[-1] += f" {piece}"
            elif start[1] == "88":
                records[-1].parts.append(piece.lstrip()[3:])
            else:
                records.append(_Record(row, start[1], [piece.lstrip()[3:]]))
    return records


def _funds(record: _Record, fields: Iterator[str]) -> tuple[date | None, int]:
    """The value date, and how many fields the funds type took up."""
    kind = next(fields).upper()
    if kind == "V":
        day, _ = next(fields), next(fields)
        return (record.day(day, "value date") if day else None), 3
    if kind == "D":
        count = 2 * min(record.number(next(fields), "number of distributions"), 1000)
        return None, 2 + len([next(fields) for _ in range(count)])
    return None, 1 + len([next(fields) for _ in range(3 if kind == "S" else 0)])


def _account(record: _Record, group: Statement) -> tuple[Statement, int]:
    fields = record.fields()
    account, currency = next(fields), next(fields).upper() or group.currency
    if not account:
        raise unreadable(record.row, "account", account, "an account number")
    statement, total = replace(group, row=record.row, account=account, currency=currency, lines=[]), 0
    while code := next(fields):
        amount, _ = next(fields), next(fields)
        _funds(record, fields)
        units = record.number(amount, "amount") if amount else 0
        total += units
        if amount and code == _OPENING_LEDGER:
            statement.opening = _money(units, currency)
        elif amount and code == _CLOSING_LEDGER:
            statement.closing = _money(units, currency)
    if statement.action == "delete":
        statement.opening = statement.closing = None
    return statement, total


def _money(units: int, currency: str) -> Decimal:
    return Decimal(units).scaleb(-_DECIMALS.get(currency, 2))


def _detail(record: _Record, statement: Statement) -> int:
    fields = record.fields()
    code, amount = record.number(next(fields), "type code"), next(fields)
    if code == _INFORMATION:
        return 0
    is_credit = 100 <= code < 400 or 720 <= code < 730 or 920 <= code < 960
    if not (is_credit or 400 <= code < 700 or 960 <= code < 1000):
        raise unreadable(record.row, "type code", str(code), "the code of a credit or a debit")
    units = record.number(amount, "amount")
    value_date, taken = _funds(record, fields)
    bank_id, reference = next(fields), next(fields)
    signed = _money(units if is_credit else -units, statement.currency)
    description = record.text_from(4 + taken)
    line = Line(
        record.row,
        statement.closing_date,
        signed,
        value_date,
        reference_of(reference),
        tidy(bank_id),
        None,
        description,
        is_return=code in _RETURNS,
    )
    if statement.action != "delete":
        statement.lines.append(line)
    return units


def _group(record: _Record, header: _Record) -> tuple[Statement, bool]:
    """What the statements of a group share, and whether it is real."""
    _, _, status, as_of, _, currency, modifier = islice(record.fields(), 7)
    _, _, made_on, made_at, number = islice(header.fields(), 5)
    day, issued_at = record.day(as_of, "as-of date"), None
    if re.fullmatch("[0-9]{6}", made_on):
        hours, minutes = divmod(int(re.sub("[^0-9]", "", made_at)[:4] or 0), 100)
        with suppress(ValueError):  # it only orders corrections, and arrival does so without it
            issued_at = datetime.fromisoformat(f"20{made_on}") + timedelta(hours=hours, minutes=minutes)
    shared = Statement(record.row, "", currency.upper() or "USD", day, day, is_interim=modifier in _INTERIM)
    issue_no = int(number) if re.fullmatch("[0-9]{1,18}", number) else 0
    return replace(shared, action=_ACTIONS.get(status, "add"), issued_at=issued_at, issue_no=issue_no), status != _TEST


# The records that may follow each: file, group and account headers, details, and the three trailers. A group that
# lacks its trailer still has whole accounts.
_MAY_FOLLOW = {
    "01": ("02", "99"),
    "02": ("03", "98"),
    "03": ("16", "49"),
    "16": ("16", "49"),
    "49": ("03", "98", "02", "99"),
    "98": ("02", "99"),
    "99": ("01",),
}


def parse(text: str) -> Parsed:
    records = _records(text)
    if records[-1].code != "99":
        raise Refused(CUT_SHORT)
    for before, record in pairwise(records):
        if record.code not in _MAY_FOLLOW[before.code]:
            message = f"A record {record.code} cannot stand here, so part of the file is missing. Download it again."
            raise Refused(Problem(message, row=record.row))
    parsed, currency = Parsed(), "USD"
    # By trailer, what its control total should be: the account's amounts, or the totals printed for the accounts.
    sums = {"49": 0, "98": 0, "99": 0}
    for record in records:
        if record.code == "01":
            header, is_real, document = record, True, len(parsed.statements)
        elif record.code == "02":
            (group, is_real), sums["98"] = _group(record, header), 0
            if not is_real:
                parsed.notes.append(f"the group at row {record.row} is a test, and was not loaded.")
        elif record.code == "03":
            statement, sums["49"] = _account(record, group)
            currency, statement.document = statement.currency, document
            if is_real:
                parsed.statements.append(statement)
        elif record.code == "16":
            sums["49"] += _detail(record, statement)
        else:
            printed = record.number(next(record.fields()), "control total")
            if is_real or record.code == "99":
                parsed.totals.append((record.row, _money(printed, currency), _money(sums[record.code], currency)))
            sums[record.code] = 0
            if record.code == "49":
                sums["98"] += printed
                sums["99"] += printed
    return parsed
