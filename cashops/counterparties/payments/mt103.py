"""SWIFT MT103, singly or in bulk, with or without the envelope."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from cashops.counterparties.payments.model import Party, Payment, bank, between
from cashops.storage.problems import Problem, Refused

SIGN = r"(?s)(\A|[\r\n]|\{4:):20:.*?:32A:|\{2:[IO]103"
_START = re.compile(r"(?m)(?:^|(?<=\{4:)):20:")
_FIELD = re.compile(r"(?ms)^:(\d\d)([A-Z]?):(.*?)(?=^:\d\d[A-Z]?:|\Z)")
_END = re.compile(r"(?m)^-\}|^-?\$?$(?!\n+:\d\d)|^\$|\{1:")


def _lines(value: str) -> tuple[str | None, list[str]]:
    """A party's account, and the rest."""
    lines = [line.strip() for line in value.splitlines() if line.strip()]
    if lines and lines[0].startswith("/"):
        return re.sub("^/([CD]/)?", "", lines[0]), lines[1:]
    return None, lines


def _bank(fields: dict[str, tuple[str, str]], tag: str) -> str | None:
    _, lines = _lines(fields.get(tag, ("", ""))[1])
    return bank(lines[0]) if lines else None


def _party(option: str, value: str, at: str | None) -> Party:
    account, lines = _lines(value)
    if option == "F":  # numbered lines, of which 1 is the name
        lines = [" ".join(line[2:] for line in lines if line.startswith("1/"))]
    return Party(next(iter(lines), None) or None, account, at)


def _route(envelope: str) -> tuple[str | None, str | None]:
    """The sender and the receiver. Block 1 names the file's owner, who is one or the other."""
    found = re.search(r"\{1:F01(\w{8})[^}]*\}\s*\{2:(?:I103(\w{8})|O103\d{10}(\w{8}))", envelope)
    if not found:
        return None, None
    return (found[1], found[2]) if found[2] else (found[3], found[1])


def _payment(row: int, envelope: str, body: str) -> Payment:
    fields = {tag: (option, value.strip()) for tag, option, value in _FIELD.findall(body)}
    if missing := [tag for tag in ("32", "50", "59") if tag not in fields]:
        raise Refused(Problem(f"This MT103 has no field {missing[0]}, or is cut short. Export it again.", row=row))
    settled = re.fullmatch(r"(\d\d)(\d\d)(\d\d)([A-Z]{3})(\d{1,14},\d{0,4})", fields["32"][1])
    try:
        if not settled:
            raise ValueError
        day = date(2000 + int(settled[1]) - 100 * (settled[1] > "79"), int(settled[2]), int(settled[3]))
    except ValueError:
        message = "is not a date, currency and amount, like 240131USD1250,50."
        raise Refused(Problem(message, row=row, column="32A", value=fields["32"][1])) from None
    sender, receiver = _route(envelope)
    payer = _party(*fields["50"], _bank(fields, "52") or sender)
    payee = _party(*fields["59"], _bank(fields, "57") or receiver)
    tracker = re.search(r"\{121:([\w-]+)\}", envelope)
    return Payment(
        row=row,
        id=tracker[1].lower() if tracker else "/".join(filter(None, (sender, str(day), fields["20"][1]))),
        day=day,
        amount=Decimal(settled[5].replace(",", ".")),
        currency=settled[4],
        payer=payer,
        payee=payee,
        correspondents=between(payer, payee, sender, *(_bank(fields, str(tag)) for tag in range(53, 57)), receiver),
        description=" ".join(fields.get("70", ("", ""))[1].split()) or None,
    )


def parse(text: str) -> Iterator[Payment]:
    text = "\n".join(line.rstrip() for line in text.splitlines())
    starts = [found.start() for found in _START.finditer(text)]
    row, counted_to, last_end = 1, 0, 0
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        row, counted_to = row + text.count("\n", counted_to, start), start
        envelope, ending = text[last_end:start], _END.search(text, start, following)
        last_end = ending.start() if ending else following
        kind = re.findall(r"\{2:[IO](\d{3})", envelope)
        if kind and kind[-1] != "103":
            raise Refused(Problem(f"This is an MT{kind[-1]}, and only MT103 is read. Export those alone.", row=row))
        if "{4:" in envelope and not (ending and ending[0] == "-}"):
            raise Refused(Problem("This MT103 is cut short: it does not end with -}. Export it again.", row=row))
        yield _payment(row, envelope, text[start:last_end])
    if "{1:F01" in text[last_end:]:
        raise Refused("The last message is cut short. Export the file again.")
