"""CAMT.053, of any version."""

from datetime import date
from decimal import Decimal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cashops.cash.bank.model import Line, Parsed, Statement, amount_of, date_of, reference_of, tidy, unreadable
from cashops.intake import limits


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


def _line(entry: Element, row: int) -> Line:
    amount, value_date = _signed(entry, row), _day(entry, "ValDt", row)
    booking_date = _day(entry, "BookgDt", row) or value_date
    if not booking_date:
        raise unreadable(row, "BookgDt", None, "a date")
    details = entry.findall("NtryDtls/TxDtls")
    # A batch has many payees and references, and none of them is the entry's.
    only = details[0] if len(details) == 1 else Element("TxDtls")
    party = f"RltdPties/{'Dbtr' if amount > 0 else 'Cdtr'}"
    references = [_text(only, f"Refs/{name}") for name in ("ChqNb", "EndToEndId", "InstrId", "PmtInfId")]
    remittance = [each.text for path in ("RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref") for each in only.findall(path)]
    return Line(
        row=row,
        booking_date=booking_date,
        amount=amount,
        value_date=value_date,
        reference=reference_of(*references, _text(entry, "NtryDtls/Btch/PmtInfId")),
        bank_id=_text(entry, "AcctSvcrRef", "NtryRef"),
        counterparty=_text(only, f"{party}/Nm", f"{party}/Pty/Nm"),
        description=tidy(*remittance, _text(only, "AddtlTxInf"), _text(entry, "AddtlNtryInf")),
    )


def _statement(element: Element, first_row: int) -> Statement:
    balances = {_text(each, "Tp/CdOrPrtry/Cd"): each for each in element.findall("Bal")}
    opening, closing = balances.get("OPBD", balances.get("PRCD")), balances.get("CLBD")
    account = _text(element, "Acct/Id/IBAN", "Acct/Id/Othr/Id")
    stated = [each.get("Ccy") for path in ("Ntry/Amt", "Bal/Amt") for each in element.findall(path)]
    currency = _text(element, "Acct/Ccy") or next(filter(None, stated), None)
    if not account or not currency:
        raise unreadable(first_row, "Acct", None, "an account and its currency")
    lines = []
    for row, entry in enumerate(element.findall("Ntry"), first_row):
        if _text(entry, "Sts/Cd", "Sts") in ("BOOK", None):  # a pending entry is not in the balance
            lines.append(_line(entry, row))
            if (own := entry.findall("Amt")[0].get("Ccy", currency)) != currency:
                raise unreadable(row, "Amt", own, f"the account's currency, {currency}")
    closing_date = None if closing is None else _day(closing, "Dt", first_row)
    return Statement(
        row=first_row,
        account=account,
        currency=currency,
        closing_date=closing_date or date_of(_text(element, "FrToDt/ToDtTm", "CreDtTm"), first_row, "CreDtTm"),
        first_date=None if opening is None else _day(opening, "Dt", first_row),
        opening=None if opening is None else _signed(opening, first_row),
        closing=None if closing is None else _signed(closing, first_row),
        lines=lines,
    )


def parse(text: str) -> Parsed:
    text = text.strip()
    limits.check_xml(text)
    root = ElementTree.fromstring(text)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    parsed, row = Parsed(), 1
    for element in root.iter("Stmt"):
        parsed.statements.append(_statement(element, row))
        row += len(element.findall("Ntry"))
    return parsed
