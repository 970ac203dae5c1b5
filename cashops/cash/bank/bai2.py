"""BAI2. The `bai2` library fails on continuations after a slash and on several records in a line, which banks send."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from cashops.cash.bank.model import CUT_SHORT, Line, Parsed, Statement, date_of, reference_of, tidy, unreadable
from cashops.storage.problems import Problem, Refused

_START = re.compile(r"(01|02|03|16|49|88|98|99),")
_NEXT_IN_LINE = re.compile(
    r"(?<=/)\s+(?=(?:0[23]|16|49|88|9[89]),)|(?<=/)(?=16,\d{3},|0[23],\w+,|(?:49|9[89]),[-+]?\d+,\d)"
)
# Amounts are in a currency's smallest unit, which is a hundredth but for these.
_DECIMALS = dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND"), 0)
_DECIMALS |= dict.fromkeys(("VUV", "XAF", "XOF", "XPF"), 0)
_DECIMALS |= dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3)
_OPENING_LEDGER, _CLOSING_LEDGER, _INFORMATION = "010", "015", 890
_NOT_REAL = {"2": "deletes an earlier one", "4": "is a test"}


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


def _account(record: _Record, day: date, currency: str) -> tuple[Statement, int]:
    fields = record.fields()
    account, currency = next(fields), next(fields).upper() or currency
    if not account:
        raise unreadable(record.row, "account", account, "an account number")
    statement, total = Statement(record.row, account, currency, day, day), 0
    while code := next(fields):
        amount, _ = next(fields), next(fields)
        _funds(record, fields)
        units = record.number(amount, "amount") if amount else 0
        total += units
        if amount and code == _OPENING_LEDGER:
            statement.opening = _money(units, currency)
        elif amount and code == _CLOSING_LEDGER:
            statement.closing = _money(units, currency)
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
    )
    statement.lines.append(line)
    return units


def parse(text: str) -> Parsed:
    records = _records(text)
    if records[-1].code != "99":
        raise Refused(CUT_SHORT)
    parsed, statement, total = Parsed(), None, 0
    group: tuple[date, str, bool] | None = None
    for record in records:
        if (record.code in ("16", "49")) != (statement is not None) or (record.code == "03" and not group):
            message = f"A record {record.code} cannot stand here, so part of the file is missing. Download it again."
            raise Refused(Problem(message, row=record.row))
        if record.code == "02":
            _, _, status, day, _, currency = (each for each, _ in zip(record.fields(), range(6), strict=False))
            group = record.day(day, "as-of date"), currency.upper() or "USD", status not in _NOT_REAL
            if status in _NOT_REAL:
                parsed.notes.append(f"the group at row {record.row} {_NOT_REAL[status]}, and was not loaded.")
        elif record.code == "03" and group:
            statement, total = _account(record, *group[:2])
        elif record.code == "16" and statement:
            total += _detail(record, statement)
        elif record.code == "49" and statement and group:
            printed = record.number(next(record.fields()), "control total")
            if group[2]:
                parsed.totals.append(
                    (record.row, _money(printed, statement.currency), _money(total, statement.currency))
                )
                parsed.statements.append(statement)
            statement = None
    return parsed
