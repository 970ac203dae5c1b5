"""CAMT.053 statements, CAMT.052 reports and CAMT.054 notifications, of any version."""

import re
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cashops.domains.cash.bank.formats.model import (
    NO_CURRENCY,
    Line,
    Parsed,
    Part,
    Statement,
    amount_of,
    date_of,
    reference_of,
    tidy,
    time_of,
    unreadable,
)
from cashops.intake import limits

_FORMATS = {"Stmt": "CAMT.053", "Rpt": "CAMT.052", "Ntfctn": "CAMT.054"}
_PAGINATIONS = ("StmtPgntn", "RptPgntn", "NtfctnPgntn")
# The bank transaction codes of an unpaid direct debit, check or card payment, and of a payment returned or reversed.
_RETURNS = ("UPDD", "UPCQ", "UPCT", "RRTN", "XRTN", "PRDD", "RCDD")


def _text(element: Element, *paths: str) -> str | None:
    return next(filter(None, (tidy(element.findtext(path)) for path in paths)), None)


def _signed(element: Element, row: int) -> Decimal:
    """The entry's own amount is what moved. Its details may leave out charges, or be in another currency."""
    side, amount = _text(element, "CdtDbtInd"), amount_of(_text(element, "Amt"), row, "Amt")
    if side not in ("CRDT", "DBIT"):
        raise unreadable(row, "CdtDbtInd", side, "CRDT or DBIT")
    return amount if side == "CRDT" else -amount


def _day(element: Element, name: str, row: int) -> date | None:
    text = _text(element, f"{name}/Dt", f"{name}/DtTm")
    return date_of(text, row, name) if text else None


def _name(details: Element, role: str) -> str | None:
    return _text(details, f"RltdPties/{role}/Nm", f"RltdPties/{role}/Pty/Nm")


def _account(details: Element, role: str) -> str | None:
    return _text(details, f"RltdPties/{role}Acct/Id/IBAN", f"RltdPties/{role}Acct/Id/Othr/Id")


def _is_undoing(entry: Element, details: Element) -> bool:
    is_coded = _text(entry, "BkTxCd/Domn/Fmly/SubFmlyCd") in _RETURNS
    return is_coded or _text(entry, "RvslInd") in ("true", "1") or details.find("RtrInf") is not None


def _parts(details: list[Element], amount: Decimal, row: int) -> list[Part] | None:
    """A batch's payments, if they add up to it or to a little more, which is the bank's charge.

    A lone payment is given too if it lists invoices, since a line's description has no place for those.
    """
    documents = "RmtInf/Strd/RfrdDocInf/Nb"
    stated = [_text(each, "Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/InstdAmt/Amt") for each in details]
    if len(details) == 1:
        sums = [amount] if details[0].find(documents) is not None else []
    else:
        sums = [amount_of(text, row, "Amt").copy_sign(amount) for text in stated] if all(stated) else []
    if not abs(amount) <= abs(sum(sums, Decimal(0))) <= abs(amount) * Decimal("1.05") or not sums:
        return None
    texts = ("RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref", documents, "RmtInf/Strd/AddtlRmtInf", "AddtlTxInf")
    return [
        Part(
            amount=part,
            payer=_name(each, "Dbtr"),
            account=_account(each, "Dbtr"),
            text=tidy(*(found.text for path in texts for found in each.findall(path))),
            reference=reference_of(*(_text(each, f"Refs/{name}") for name in ("ChqNb", "EndToEndId", "InstrId"))),
        )
        for each, part in zip(details, sums, strict=True)
    ]


def _counterparty(entry: Element, details: Element, account: Element, is_credit: bool) -> str | None:
    """The party that is not the account's owner. A reversal or return keeps the roles of the payment that it undoes."""
    number, owner = _text(account, "Id/IBAN", "Id/Othr/Id"), (_text(account, "Ownr/Nm") or "").casefold()
    other, own = ("Dbtr", "Cdtr") if is_credit != _is_undoing(entry, details) else ("Cdtr", "Dbtr")

    def is_owner(role: str) -> bool:
        held = _account(details, role)
        return held == number if held else (_name(details, role) or "?").casefold() == owner

    return _name(details, own if is_owner(other) and not is_owner(own) else other)


def _line(entry: Element, row: int, account: Element) -> Line:
    amount, value_date = _signed(entry, row), _day(entry, "ValDt", row)
    booking_date = _day(entry, "BookgDt", row) or value_date
    if not booking_date:
        raise unreadable(row, "BookgDt", None, "a date")
    details = entry.findall("NtryDtls/TxDtls")
    # A batch has many payees and references, and none of them is the entry's.
    only = details[0] if len(details) == 1 else Element("TxDtls")
    references = [_text(only, f"Refs/{name}") for name in ("ChqNb", "EndToEndId", "InstrId", "PmtInfId")]
    remittance = [each.text for path in ("RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref") for each in only.findall(path)]
    is_return = _is_undoing(entry, next(iter(details), only))
    return Line(
        row=row,
        booking_date=booking_date,
        amount=amount,
        value_date=value_date,
        reference=reference_of(*references, _text(entry, "NtryDtls/Btch/PmtInfId")),
        bank_id=_text(entry, "AcctSvcrRef", "NtryRef"),
        counterparty=_counterparty(entry, only, account, amount > 0),
        name_in_id=_name(only, "Dbtr" if amount > 0 else "Cdtr") or "",
        booked_at=time_of(_text(entry, "BookgDt/DtTm")),
        description=tidy(*remittance, _text(only, "AddtlTxInf"), _text(entry, "AddtlNtryInf")),
        counterparty_account=_account(only, "Dbtr") if amount > 0 or is_return else None,
        is_return=is_return,
        parts=_parts(details, amount, row) if amount > 0 or is_return else None,
    )


def _balances(element: Element, page: int | None) -> tuple[Element | None, Element | None, bool]:
    """The opening and closing booked balances, and whether the day is closed. Interim ones stand between pages."""
    kinds = [(_text(each, "Tp/CdOrPrtry/Cd"), each) for each in element.findall("Bal")]
    interim, last = [each for kind, each in kinds if kind == "ITBD"], dict(kinds)
    opening, closing = last.get("OPBD", last.get("PRCD")), last.get("CLBD")
    if closing is None and interim:
        closing = interim.pop()
    if interim and (opening is None or (page or 1) > 1):
        opening = interim[0]
    return opening, closing, "CLBD" in last


def _booked_lines(element: Element, statement: Statement, notes: list[str]) -> list[Line]:
    """A pending entry is not in the balance. One with a status of the bank's own is, only if the balances show it."""
    booked: list[tuple[int, Element]] = []
    by_status: dict[str, list[tuple[int, Element]]] = {}
    for row, entry in enumerate(element.findall("Ntry"), statement.row):
        status = (_text(entry, "Sts/Cd", "Sts/Prtry", "Sts") or "BOOK").upper()
        if status in ("BOOK", "BOOKED"):
            booked.append((row, entry))
        elif status not in ("PDNG", "INFO", "FUTR"):
            by_status.setdefault(status, []).append((row, entry))

    def is_level(entries: list[tuple[int, Element]]) -> bool:
        moved = sum(_signed(entry, row) for row, entry in entries)
        return statement.opening is not None and statement.opening + moved == statement.closing

    if by_status and not is_level(booked):
        choices = [*by_status.values(), [each for entries in by_status.values() for each in entries]]
        if proved := next((entries for entries in choices if is_level(booked + entries)), None):
            booked = sorted(booked + proved, key=lambda each: each[0])
        else:
            notes.append(
                f"entries with the status {' or '.join(by_status)} are not known to be booked, and were not loaded."
            )
    for row, entry in booked:
        if (amount := entry.find("Amt")) is not None and amount.get("Ccy", statement.currency) != statement.currency:
            raise unreadable(row, "Amt", amount.get("Ccy"), f"the account's currency, {statement.currency}")
    return [_line(entry, row, element.findall("Acct")[0]) for row, entry in booked]


def _statement(element: Element, header: Element, row: int, notes: list[str]) -> Statement:
    if not (account := _text(element, "Acct/Id/IBAN", "Acct/Id/Othr/Id")):
        raise unreadable(row, "Acct", None, "an account")
    stated = [each.get("Ccy") for path in ("Ntry/Amt", "Bal/Amt") for each in element.findall(path)]
    number = _text(element, *(f"{name}/PgNb" for name in _PAGINATIONS)) or _text(header, "MsgPgntn/PgNb") or ""
    page = int(number) if re.fullmatch("[0-9]{1,5}", number) else None
    opening, closing, is_closed = _balances(element, page)
    created = _text(element, "CreDtTm") or _text(header, "CreDtTm")
    end = None if closing is None else _text(closing, "Dt/Dt", "Dt/DtTm")
    end = end or _text(element, "FrToDt/ToDtTm")
    statement = Statement(
        row=row,
        account=account,
        currency=_text(element, "Acct/Ccy") or next(filter(None, stated), NO_CURRENCY),
        closing_date=date.min,
        first_date=None if opening is None else _day(opening, "Dt", row),
        opening=None if opening is None else _signed(opening, row),
        closing=None if closing is None else _signed(closing, row),
        format=_FORMATS[element.tag],
        is_interim=element.tag != "Stmt" and not is_closed,
        issued_at=time_of(created),
        starts_at=time_of(_text(element, "FrToDt/FrDtTm")),
        ends_at=time_of(_text(element, "FrToDt/ToDtTm")),
        pages_of=None if page is None else _text(element, "Id") or "",
        page=page,
    )
    statement.lines = _booked_lines(element, statement, notes)
    # A notification may be sent the morning after, and says nothing of that day.
    if statement.is_interim and statement.lines and not end:
        statement.closing_date = max(line.booking_date for line in statement.lines)
    else:
        statement.closing_date = date_of(end or created, row, "CreDtTm")
    return statement


def parse(text: str) -> Parsed:
    text = text.strip()
    limits.check_xml(text)
    root = ElementTree.fromstring(text)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    parsed, row = Parsed(), 1
    for message in (each for each in root.iter() if each.tag.startswith("BkToCstmr")):
        header = next(message.iter("GrpHdr"), Element("GrpHdr"))
        for element in (each for each in message if each.tag in _FORMATS):
            parsed.statements.append(_statement(element, header, row, parsed.notes))
            row += len(element.findall("Ntry"))
    return parsed
