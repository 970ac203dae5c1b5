"""Guesses the `feeds.yaml` entry for a file that does not yet have one. A person confirms; a run never guesses."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ruamel.yaml import YAML

from cashops.intake.dates import readings
from cashops.intake.layouts import HeaderMatcher, Layout, simplified
from cashops.intake.options import FeedOptions
from cashops.intake.sheets import GAP, Sheet, read_sheets
from cashops.storage.text import decode

# What each field is often called, likeliest first. A name after a ~ may be only part of the header.
_NAMES = {
    "post_date": "postingdate posteddate posted paymentdate datepaid paiddate bookingdate transactiondate date txndate "
    "gldate effectivedate buchungstag buchungsdatum datum fecha ~paymentdate ~postdate ~valuedate",
    "issue_date": "checkdate chequedate issued documentdate",
    "debit": "debitamount withdrawal withdrawals paidout moneyout soll ~debit",
    "credit": "creditamount deposit deposits paidin moneyin haben ~credit",
    "debit_credit": "drcr crdr dc creditdebit debitcreditindicator sollhaben",
    "amount": "amountpaid paymentamount grossamount transactionamount checkamount amt betrag umsatz montant importe "
    "~amount value total gross net ~betrag",
    "unique_id": "id uid transactionid txnid lineid",
    "transaction_id": "txnid cashtransaction cashtransactionid",
    "currency": "ccy currencycode curr währung",
    "cash_code": "cashaccount bankaccount bank",
    "gl_account": "gl glcode account accountcode accountnumber nominal nominalcode sachkonto expensetype category "
    "~expensetype",
    "counterparty": "supplier suppliername vendorname vendor payee payeename beneficiary customer name empfänger "
    "~suppliername",
    "description": "memo narrative details particulars purpose verwendungszweck libellé concepto ~description",
    "reference": "ref checknumber checkno chequenumber chequeno checknum transactionnumber documentnumber "
    "invoicenumber num ~transactionnumber ~reference",
    "void_date": "voideddate voided",
    "recon_date": "cleareddate reconciliationdate reconciled cleared",
    "bill_id": "invoiceid invoicenumber invoiceno invoice billnumber billno documentnumber num",
    "bill_unit_id": "customerid customernumber customerno customercode accountnumber customer client",
    "due_date": "due datedue paymentdue netduedate",
    "amount_due": "balance openbalance balancedue outstanding openamount amountoutstanding remaining ~amountdue",
    "bill_date": "invoicedate documentdate date",
    "record_id": "id customerid companyid entityid vendorid supplierid",
    "legal_name": "name companyname entityname customername company",
    "jurisdiction": "country countrycode countryofincorporation",
}
_PAYEES = re.compile("supplier|vendor|payee|expense|check|cheque|paid")
_NUMBER = re.compile(r"\W{0,4}\d[\d.,' ]*\W{0,3}(CR|DR)?")


def _is_date(cell: str) -> bool:
    return not cell.isdigit() and any(readings(re.split(r"[T ]\d\d?:", cell)[0]).values())


def _wordiness(cells: list[str]) -> int:
    return sum(bool(re.search(r"[^\W\d]{2}", cell)) and not _is_date(cell.strip()) for cell in cells)


def _table(sheets: list[Sheet]) -> tuple[list[str], list[list[str]]]:
    """The header and some rows: the header is the wordiest row above the first that has a date and a number."""
    for sheet in sorted(sheets, key=lambda each: -len(each.lines)):
        rows = [[cell.strip() for cell in cells] for _, cells in sheet.top()]
        for index, cells in enumerate(rows):
            others = [cell for cell in cells if not _is_date(cell)]
            is_data = len(others) < len(cells) and any(map(_NUMBER.fullmatch, others))
            if index and is_data and _wordiness(header := max(reversed(rows[:index]), key=_wordiness)) > 1:
                return header, rows[index:]
    return max((cells for sheet in sheets for _, cells in sheet.top()), key=_wordiness, default=[]), []


def _by_name(field: str, free: Mapping[int, str]) -> int | None:
    for name in _NAMES.get(field, "").split():
        for position, header in free.items():
            if name == header or (name.startswith("~") and name[1:] in header):
                return position
    return None


def _by_content(field: str, free: Mapping[int, str], rows: list[list[str]]) -> int | None:
    def fits(cell: str) -> bool:
        if field == "post_date":
            return _is_date(cell)
        return bool(_NUMBER.fullmatch(cell) and re.search(r"[.,]\d", cell)) and not _is_date(cell)

    counts = {position: sum(fits(row[position]) for row in rows if position < len(row)) for position in free}
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best is not None and counts[best] * 3 > len(rows) else None


@dataclass(frozen=True)
class Mapped:
    """One of a file's columns, and which of ours it is read as."""

    header: str
    column: str | None
    example: str


def _head(content: bytes, name: str, matcher: HeaderMatcher) -> tuple[list[str], list[list[str]]]:
    sheets = read_sheets(content, name, lambda cells: 100 * matcher.score(cells) + _wordiness(cells))
    if not matcher.layout.is_ledger:  # its rows need not have a date and a number
        rows = [[cell.strip() for cell in cells] for _, cells in max(sheets, key=lambda each: len(each.lines)).top()]
        if rows:
            index = max(range(len(rows)), key=lambda at: (matcher.score(rows[at]), _wordiness(rows[at])))
            return rows[index], rows[index + 1 :]
    return _table(sheets)


def mapping(content: bytes, name: str, layout: Layout, options: FeedOptions) -> list[Mapped]:
    matcher = HeaderMatcher(layout, options)
    cells, rows = _head(content, name, matcher)
    ours = {position: field for field, positions in matcher.match(cells).positions.items() for position in positions}
    return [
        Mapped(" ".join(cell.split()), ours.get(at), next((row[at] for row in rows if "".join(row[at : at + 1])), ""))
        for at, cell in enumerate(cells)
        if cell
    ]


def cells_of_row(content: bytes, name: str, sheet_name: str | None, row: int) -> list[tuple[str, str]]:
    """A row as it was written, each cell beside its header."""
    sheet = next(each for each in read_sheets(content, name, _wordiness) if each.name == sheet_name)
    pairs = zip_longest(_table([sheet])[0], sheet.lines[row - 1].split(GAP), fillvalue="")
    return [(header, cell) for header, cell in pairs if header or cell]


def propose(content: bytes, name: str, layout: Layout, options: FeedOptions) -> dict[str, Any]:
    """What to add to the options in force. Empty if they already cover the file."""
    matcher = HeaderMatcher(layout, options)
    cells, rows = _head(content, name, matcher)
    header = matcher.match(cells)
    free = {i: simplified(cell) for i, cell in enumerate(cells) if " ".join(cell.split()) in header.unknown}
    found = {field: positions[0] for field, positions in header.positions.items()}
    columns = {}

    def take(field: str, position: int | None) -> None:
        if position is not None:
            found[field], columns[field] = position, " ".join(cells[position].split())
            for repeat in [each for each, text in free.items() if text == free[position]]:
                del free[repeat]

    # Whole names go first, so that "Debit/Credit" is not taken for the debit column.
    for field in sorted(_NAMES, key=lambda each: each != "debit_credit"):
        has_its_amount = "amount" in found if field in ("debit", "credit") else field == "amount" and "debit" in found
        if field in layout.fields and field not in found and not has_its_amount:
            take(field, _by_name(field, free))
    for group in layout.required:
        if not found.keys() & set(group) and group[0] in ("post_date", "amount"):
            take(group[0], _by_content(group[0], free, rows))
    proposal: dict[str, Any] = {"columns": columns} if columns else {}
    if layout.is_ledger and "sign" not in options.model_fields_set and _lists_payments(cells, rows, found):
        proposal["sign"] = "outflow_positive"
    ignored = list(dict.fromkeys(" ".join(cells[position].split()) for position in free))
    return proposal | ({"ignore": ignored} if ignored else {})


def _lists_payments(cells: list[str], rows: list[list[str]], found: Mapping[str, int]) -> bool:
    if "amount" not in found or found.keys() & {"debit", "credit", "debit_credit"}:
        return False
    amounts = [row[found["amount"]] for row in rows if found["amount"] < len(row)]
    negative = sum(bool(re.search(r"[-−(]|DR", amount)) for amount in amounts)
    return negative * 10 < len(amounts) and bool(_PAYEES.search(simplified("".join(cells))))


def with_entry(feeds_yaml: bytes, folder: str, proposal: Mapping[str, Any], in_force: FeedOptions) -> str:
    """The text of feeds.yaml with a proposal merged in. It keeps its comments and the headers already mapped."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.default_flow_style, yaml.width = True, False, 120
    yaml.indent(sequence=4, offset=2)
    text = decode(feeds_yaml)
    document = yaml.load(text)
    entries = document or {}
    entry = entries[folder] = entries.get(folder) or {}
    for key, value in proposal.items():
        if key == "columns":
            columns = entry[key] = entry.get(key) or {}
            for field, header in value.items():
                headers = list(dict.fromkeys([*in_force.columns.get(field, ()), header]))
                columns[field] = headers if len(headers) > 1 else header
        elif key == "constants":
            entry[key] = {**(entry.get(key) or {}), **value}
        else:
            entry[key] = list(dict.fromkeys([*in_force.ignore, *value])) if key == "ignore" else value
    yaml.dump(entries, written := io.StringIO())
    # A file of nothing but comments loads as nothing, so its comments are put back by hand.
    return (f"{text.rstrip()}\n\n" if not document and text.strip(" \r\n{}") else "") + written.getvalue()
