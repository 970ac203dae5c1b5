"""Notices as `.eml` files, and by SMTP."""

import binascii
import re
import smtplib
import ssl
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.policy import Compat32
from email.utils import format_datetime, formataddr, parseaddr
from functools import lru_cache
from pathlib import Path

from cashops.core.files import write_together
from cashops.core.project import Project
from cashops.messaging import credentials, refusals
from cashops.messaging.refusals import Fault
from cashops.messaging.settings import Mail
from cashops.messaging.transports import Outcome, Parcel, Result, brief

# Well within the life of any provider's token.
_TOKEN_SECONDS = 240


class _Policy(Compat32):
    """The older of the standard library's two ways to write a message, which is five times as quick."""

    def fold_binary(self, name: str, value: str) -> bytes:
        """Most headers need neither encoding nor folding, and to find that out is most of the work."""
        line = f"{name}: {value}"
        if len(line) <= 78 and line.isascii() and line.isprintable():
            return f"{line}{self.linesep}".encode()
        return super().fold_binary(name, value)


_POLICY = _Policy(linesep="\r\n")


def _text_part(form: str, text: str) -> Message:
    part = Message()
    part["Content-Type"] = f'text/{form}; charset="utf-8"'
    part["MIME-Version"], part["Content-Transfer-Encoding"] = "1.0", "quoted-printable"
    part.set_payload(binascii.b2a_qp(re.sub("\r\n?", "\n", text).encode()).decode())
    return part


def _content(parcel: Parcel) -> Message:
    content = _text_part("plain", parcel.body)
    if parcel.html:
        content = MIMEMultipart("alternative", f"=_a{parcel.token}", [content, _text_part("html", parcel.html)])
    if parcel.attachments:
        content = MIMEMultipart("mixed", f"=_m{parcel.token}", [content])
    for name, document in parcel.attachments.items():
        content.attach(part := MIMEApplication(document, "pdf"))
        part.add_header("Content-Disposition", "attachment", filename=name)
    return content


@lru_cache
def _mailbox(address: str) -> str:
    return formataddr(parseaddr(address))


def _as_bytes(parcel: Parcel, settings: Mail) -> bytes:
    message = _content(parcel)
    domain = parseaddr(settings.sender or "")[1].partition("@")[2] or "cashops.invalid"
    ours = {"From": parcel.sender or settings.sender, "Reply-To": settings.reply_to}
    headers = {name: _mailbox(address) for name, address in ours.items() if address}
    headers |= {
        "To": ", ".join([parcel.recipient, *parcel.also_to]),
        **({"Cc": ", ".join(parcel.cc)} if parcel.cc else {}),
        "Subject": parcel.subject.replace("=?", "= ?"),  # or a customer's name could be read as an encoded word
        "Date": format_datetime(parcel.at),
        "Message-ID": f"<{parcel.token}@{domain}>",
    }
    # This has a mail program open the file as a draft.
    headers |= {"Auto-Submitted": "auto-generated"} if settings.is_configured else {"X-Unsent": "1"}
    for name, value in headers.items():
        message[name] = value
    return message.as_bytes(policy=_POLICY)


def _write_all(contents: Mapping[Path, bytes]) -> list[Outcome]:
    outcomes = []
    try:
        for _ in write_together(contents):
            outcomes.append(Outcome(Result.SENT))
    except OSError as error:
        remark = f"{next(iter(contents)).parent} cannot be written ({error.strerror})"
        outcomes += [Outcome(Result.NOT_SENT, remark, is_outage=True)] * (len(contents) - len(outcomes))
    return outcomes


def write(path: Path, content: bytes) -> Outcome:
    return _write_all({path: content})[0]


def eml_path(project: Project, name: str) -> Path:
    return project.outbox / "notices" / f"{name}.eml"


def aside_path(project: Project, name: str) -> Path:
    """Where a notice is put that must no longer be sent."""
    return project.outbox / "do-not-send" / f"{name}.eml"


def move(source: Path, target: Path) -> str | None:
    """Move a notice, if nobody has taken it yet. Returns why it could not be moved."""
    try:
        source.stat()
        target.parent.mkdir(exist_ok=True)
        source.replace(target)
    except FileNotFoundError:
        return None
    except OSError as error:  # such as when someone has it open
        return error.strerror
    return None


class Outbox:
    name, at_a_time = "outbox", 1000

    def __init__(self, project: Project, settings: Mail) -> None:
        self._project, self._settings = project, settings

    def send(self, parcel: Parcel) -> Outcome:
        return self.send_together([parcel])[0]

    def send_together(self, parcels: Sequence[Parcel]) -> list[Outcome]:
        return _write_all({eml_path(self._project, each.name): _as_bytes(each, self._settings) for each in parcels})


class Smtp:
    name, at_a_time = "smtp", 1

    def __init__(self, settings: Mail, secret: str | None = None) -> None:
        """By default, its secret is the environment's."""
        assert settings.smtp
        self._settings, self._server = settings, settings.smtp
        self._secret = credentials.secret_for(None, "smtp", settings.smtp) if secret is None else secret
        self._bearer, self._bearer_until = "", 0.0

    def _sign_in(self, client: smtplib.SMTP) -> None:
        if self._server.oauth:
            if time.monotonic() > self._bearer_until:
                self._bearer = credentials.bearer(self._server, self._secret, self._settings.timeout_seconds)
                self._bearer_until = time.monotonic() + _TOKEN_SECONDS
            # A refusal comes as a challenge, which takes an empty answer.
            client.auth("XOAUTH2", lambda challenge=None: "" if challenge else self._bearer)
        elif self._server.username:
            client.login(self._server.username, self._secret)

    def _connect(self) -> smtplib.SMTP:
        server, timeout = self._server, self._settings.timeout_seconds
        if server.security == "tls":
            return smtplib.SMTP_SSL(server.host, server.port, timeout=timeout, context=ssl.create_default_context())
        return smtplib.SMTP(server.host, server.port, timeout=timeout)

    def send(self, parcel: Parcel) -> Outcome:
        client = None
        try:
            client = self._connect()
            if self._server.security == "starttls":
                client.starttls(context=ssl.create_default_context())
            client.ehlo_or_helo_if_needed()
            self._sign_in(client)
            return self._address(client, parcel) or _hand_over(client, _as_bytes(parcel, self._settings))
        except (OSError, UnicodeError) as error:
            return Outcome(Result.NOT_SENT, f"{self._server.host}: {brief(error)}", is_outage=True)
        finally:
            if client:
                with suppress(OSError):
                    client.quit()
                client.close()

    def _address(self, client: smtplib.SMTP, parcel: Parcel) -> Outcome | None:
        code, words = client.mail(parseaddr(self._settings.sender or "")[1])
        if code != 250:
            return Outcome(Result.NOT_SENT, f"the sender was refused: {code} {brief(words)}", is_outage=True)
        code, words = client.rcpt(parcel.recipient)
        if code not in (250, 251):
            return _refused(code, words, Result.NOT_SENT)
        for other in (*parcel.also_to, *parcel.cc):
            client.rcpt(other)
        return None


def _refused(code: int, words: bytes | str, if_unclear: Result) -> Outcome:
    fault = refusals.fault(code, brief(words))
    result = {Fault.ADDRESS: Result.BOUNCED, Fault.OURS: Result.NOT_SENT}.get(fault, if_unclear)
    return Outcome(result, f"{code} {brief(words)}", is_outage=fault is Fault.OURS)


def _hand_over(client: smtplib.SMTP, content: bytes) -> Outcome:
    """Only here can a broken connection hide whether the server took the message."""
    try:
        code, words = client.data(content)
    except smtplib.SMTPDataError as refusal:
        return _refused(refusal.smtp_code, refusal.smtp_error, Result.NOT_SENT)
    except OSError as error:
        return Outcome(Result.UNKNOWN, f"no answer ({brief(error)})", is_outage=True)
    if 400 <= code < 600:
        return _refused(code, words, Result.NOT_SENT if code < 500 else Result.FAILED)
    return Outcome(Result.SENT if code // 100 == 2 else Result.UNKNOWN, f"{code} {brief(words)}")
