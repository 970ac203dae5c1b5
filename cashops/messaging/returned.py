"""Tells what kind of mail has come back: a person's reply, or a machine's. What is in doubt is taken for a person's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from itertools import islice

from bs4 import BeautifulSoup

from cashops.core.text import decode

KINDS = ("reply", "automatic", "bounce", "delay", "delivered", "complaint", "unreadable")
LONGEST_TEXT = 20_000
# What is looked at of a larger message, and of a line.
_LARGEST, _MOST_PARTS, _MOST_IDS = 2_000_000, 200, 100
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_IDS = re.compile(r"(?im)^[ >]{0,8}(?:(?:original-)?message-id|in-reply-to|references):((?:\s*<[^<>\s]{1,250}>){1,50})")
# A server's mailbox, or the whole of its name. A customer may well be called Bounce Fitness, or Mail Delivery Ltd.
_SERVERS = re.compile(
    r"(?i)mailer.?daemon|(^|[<\s])(post.?master|mail.?delivery[\w.-]*)(@|>|$)"
    r"|^\W*(post.?master|mail.?delivery ?(sub.?system|system|service)?)\W*(<|$)"
)
_FAILED = re.compile(
    r"(?i)\W*(undeliver|returned mail|mail (delivery|system error|failure|could not)|failure notice"
    r"|delivery (status|fail|has fail|report|notif|error)|message (not delivered|delivery fail)|non.?delivery"
    r"|unzustellbar|nicht zustellbar"
    r"|non remis|échec de (la )?(remise|distribution)|no se puede entregar|no entregado|onbestelbaar|non recapitabile)"
)
_DELAYED = re.compile(
    r"(?i)\bdelay(ed)?\b|warning: (could not send|message)|will (keep|continue) (trying|to try)|will be retried"
    r"|only a warning|warning (message )?only|not need to resend|verzöger"
)
_GIVEN_UP = re.compile(r"(?i)\b(have|has) given up|\bgiving up|this is a permanent (error|failure)|failed permanently")
_ARRIVED = re.compile(
    r"(?i)\W*(delivered:|relayed:|successful mail delivery|delivery status notification \((success|relay))"
)
# What mail programs put before the subject, perhaps after a gateway's tag. "Absence de facture" is a person's.
_AWAY = re.compile(
    r"(?i)(\[[^\]]{1,30}\] ?)?\W*(auto(matic|mated)?[ -]?(reply|response)|auto:.*out of|out.of.(the.)?office"
    r"|abwesenheits(notiz|nachricht|meldung)|(abwesend|abwesenheit|absence|absente?) ?(:|$)|automatische antwort"
    r"|réponse automatique|(respuesta|resposta) automática|fuera de la oficina|automatisch antwoord|risposta automatica"
    r"|odpowiedź automatyczna|automatická odpověď|autosvar|automati(skt?|c) svar"
    r"|автоматический ответ|自動応答|自动答复)"
)
_ACTIONS = {"failed": "bounce", "expired": "bounce", "delayed": "delay", "delivered": "delivered"}


@dataclass
class Returned:
    kind: str
    sender: str | None = None
    sent_at: datetime | None = None
    subject: str | None = None
    text: str | None = None
    # The addresses that a report is about, or the others that a person's message may be from.
    addresses: list[str] = field(default_factory=list)
    # What the server said, or why it cannot be read.
    diagnosis: str | None = None
    # The ids of the messages that it answers or quotes.
    message_ids: list[str] = field(default_factory=list)


def _decoded(content: bytes, charset: str | None) -> str:
    with suppress(LookupError, ValueError):
        return content.decode(charset or "ascii")
    return decode(content)


def _printable(text: str) -> str:
    return re.sub("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]", "", text)


def _header(message: Message, name: str) -> str:
    parts = decode_header(message.get(name, ""))
    text = "".join(_decoded(part, charset) if isinstance(part, bytes) else part for part, charset in parts)
    return _printable(" ".join(text.split()))[:1000]


def _own_parts(message: Message) -> Iterator[Message]:
    """Without what is inside an attached message, since a person may forward a bounce."""
    waiting = [message]
    for _ in range(_MOST_PARTS):
        if not waiting:
            return
        yield (part := waiting.pop())
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            waiting += reversed(part.get_payload())  # type: ignore[arg-type]


def _text_of(part: Message) -> str:
    if part.is_multipart():
        blocks = (block.items() for block in part.walk())
        return "\n".join(f"{name}: {' '.join(str(value).split())}" for block in blocks for name, value in block)
    content = part.get_payload(decode=True)
    return _decoded(content, part.get_content_charset()) if isinstance(content, bytes) else ""


def _body(parts: dict[str, Message]) -> str:
    if "text/plain" not in parts and "text/html" in parts:
        page = BeautifulSoup(f"<html>{_text_of(parts['text/html'])[: 10 * LONGEST_TEXT]}", "html.parser")
        return "\n".join(page.stripped_strings)
    return _text_of(parts.get("text/plain") or next(iter(parts.values())))


def _fields(report: str, name: str) -> list[str]:
    return re.findall(rf"(?im)^{name}:[ \t]*(.*\S)", report)


def _addresses(*texts: str) -> list[str]:
    return list(dict.fromkeys(each.lower() for text in texts for each in _ADDRESS.findall(text[:1000])))


def _of_delivery(report: str) -> Returned | None:
    """RFC 3464. Of several recipients, the worst outcome is the report's."""
    blocks = re.split(r"(?im)^(?=final-recipient:)", report)
    outcomes = [(action.split()[0].lower(), block) for block in blocks for action in _fields(block, "action")]
    for action, kind in _ACTIONS.items():
        if about := "\n".join(block for each, block in outcomes if each == action):
            addresses = _addresses(
                *_fields(about, "final-recipient"), *_fields(report, "original-recipient")[:1] * (len(outcomes) == 1)
            )
            said = " ".join([*_fields(about, "status")[:1], *_fields(about, "diagnostic-code")[:1]])
            return Returned(kind, addresses=addresses, diagnosis=said[:300] or None)
    # It was passed on to a server that gives no reports.
    return Returned("automatic") if outcomes else None


def _of_server(message: Message, subject: str, body: str) -> Returned:
    """A notice in a server's own words."""
    from flufl.bounce import all_failures

    temporary: frozenset[bytes] = frozenset()
    permanent: frozenset[bytes] = frozenset()
    with suppress(Exception):  # its detectors raise on shapes that they do not expect
        temporary, permanent = all_failures(message)
    named = (each.decode(errors="replace") if isinstance(each, bytes) else each for each in (*permanent, *temporary))
    addresses = _addresses(_header(message, "X-Failed-Recipients"), *sorted(named))
    # After the server's own words comes the notice's subject, which may itself speak of a delay.
    own_words = re.sub(r"(?i)^(\W*(undeliverable|unzustellbar|non remis|no se puede entregar) ?:).*", r"\1", subject)
    may_be_delay = not (permanent or _GIVEN_UP.search(body[:2000])) and (temporary or _DELAYED.search(body[:1000]))
    is_delay = _DELAYED.search(own_words) or may_be_delay
    said = re.search(r"\b[45]\d\d[ -].{5,200}", body)
    return Returned("delay" if is_delay else "bounce", addresses=addresses, diagnosis=said and said[0].strip())


def _classified(message: Message, parts: dict[str, Message], subject: str, body: str) -> Returned:
    if "message/feedback-report" in parts:
        report = _text_of(parts["message/feedback-report"])
        is_complaint = not {"not-spam", "auth-failure"} & set(map(str.lower, _fields(report, "feedback-type")))
        addresses = _addresses(*_fields(report, "original-rcpt-to"), *_fields(report, "removal-recipient"))
        return Returned("complaint" if is_complaint else "automatic", addresses=addresses)
    for kind in ("message/delivery-status", "message/global-delivery-status"):
        if kind in parts and (found := _of_delivery(_text_of(parts[kind]))):
            return found
    sender, submitted = _header(message, "From"), _header(message, "Auto-Submitted").lower()
    # Outlook.com's complaints have no report, only the message with a header added.
    attached = parts.get("message/rfc822") if subject.lower().startswith("complaint about message from") else None
    if attached and (named := _fields(_text_of(attached), "x-hmxmroriginalrecipient")):
        return Returned("complaint", addresses=_addresses(*named))
    is_server = bool(_SERVERS.search(sender))
    if "message/disposition-notification" in parts or (_ARRIVED if is_server else _AWAY).match(subject):
        return Returned("automatic")
    # A list marks all that it passes on as bulk, a member's answer included.
    is_listed_answer = "List-Id" in message and "In-Reply-To" in message
    is_machine = bool(
        submitted.partition(";")[0].strip() not in ("", "no", "auto-forwarded")
        or _header(message, "Return-Path") == "<>"
        or _header(message, "Precedence").lower() in ("auto_reply", "junk", *["bulk"] * (not is_listed_answer))
        or any(name in message for name in ("X-Autoreply", "X-Autorespond"))
        or re.search(r"(?i)\b(no|do.?not).?reply@", sender)
    )
    if is_server or "X-Failed-Recipients" in message or _FAILED.match(subject):
        found = _of_server(message, subject, body)
        # A person may well head a message "Delivery failure", about goods.
        if found.addresses or is_machine or is_server:
            found.addresses = found.addresses or _addresses(*body.splitlines()[:20])
            return found
    if is_machine:
        return Returned("automatic")
    # A list or a helpdesk puts its own address in place of the writer's.
    return Returned("reply", addresses=_addresses(_header(message, "Reply-To")))


def _read(content: bytes) -> Returned:
    message = message_from_bytes(content)
    if not any(name in message for name in ("From", "Subject", "Return-Path")):
        raise ValueError("it is not an email message")
    parts: dict[str, Message] = {}
    for part in _own_parts(message):
        parts.setdefault(part.get_content_type(), part)
    subject, body = _header(message, "Subject"), _printable(_body(parts))[:LONGEST_TEXT]
    found = _classified(message, parts, subject, body)
    found.subject, found.text = subject or None, body.strip() or None
    found.sender = next(iter(_addresses(parseaddr(str(message.get("From", "")))[1], _header(message, "From"))), None)
    with suppress(ValueError, OverflowError):
        at = parsedate_to_datetime(_header(message, "Date"))
        found.sent_at = at.astimezone(UTC).replace(tzinfo=None) if at.tzinfo else at
    found.message_ids = _message_ids(content.decode("latin-1"), *map(_text_of, parts.values()))
    return found


def _message_ids(*texts: str) -> list[str]:
    found = (each for text in texts for listed in _IDS.findall(text) for each in re.findall("<([^<>]+)>", listed))
    return list(dict.fromkeys(map(_printable, found)))[:_MOST_IDS]


def read(content: bytes) -> Returned:
    """Never raises. Of a message that cannot be read, it gives whatever may tell whose it is."""
    content = content[:_LARGEST]
    if content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # as an editor saves it
        content = decode(content).encode()
    content = re.sub(rb"\r(?!\n)", b"\n", content)
    try:
        return _read(content.lstrip())
    except Exception as error:  # anyone can send anything, and the parser fails in many ways
        text = content.replace(b"\0", b"").decode("latin-1")
        named = _addresses(*_fields(text, r"\W{0,3}(?:from|reply-to|return-path)"))
        near_ats = (text[max(found.start() - 64, 0) : found.end() + 255] for found in re.finditer(r"\w@\w", text))
        senders = (named or _addresses(*islice(near_ats, _MOST_IDS)))[:_MOST_IDS]
        why = str(error) if type(error) is ValueError else "it is malformed"
        found = Returned("unreadable", next(iter(senders), None), addresses=senders[1:], diagnosis=_printable(why))
        found.message_ids = _message_ids(text)
        return found
