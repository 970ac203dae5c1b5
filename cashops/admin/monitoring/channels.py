"""`rules/alerts/settings.yaml`, and the mail and webhook that it sets up.

It is a file of its own so that a mistake in any other still raises an alert.
"""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, model_validator

from cashops.core import yaml_files
from cashops.core.files import content_of
from cashops.core.project import Project
from cashops.core.yaml_files import Settings
from cashops.domains.connectors.options import WithSecrets
from cashops.domains.connectors.timing import Duration
from cashops.intake.options import OneOrMore
from cashops.messaging import mail
from cashops.messaging.settings import Mail, Sender, Smtp, Url
from cashops.messaging.transports import NoSecret, Parcel, Result, secret

FILE = "alerts/settings.yaml"
TIMEOUT_SECONDS = 10
_Address = Annotated[str, Field(pattern=r"^[^\s@<>]+@[\w.-]+$")]


class AlertMail(Settings):
    to: Annotated[list[_Address], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
    sender: Sender
    smtp: Smtp

    @model_validator(mode="after")
    def _has_a_reader(self) -> Self:
        if not self.to:
            raise ValueError("`to` needs an address")
        return self


class AlertSettings(WithSecrets):
    mail: AlertMail | None = None
    # A chat service's address is itself a secret.
    webhook_env: str | None = None
    details: bool = False
    ignore: OneOrMore = ()
    stale_after: Duration = timedelta(minutes=30)


def load(project: Project) -> AlertSettings:
    path = project.rules / FILE
    return yaml_files.parse(AlertSettings, f"rules/{FILE}", content_of(path))[0]


@dataclass(frozen=True)
class Bulletin:
    at: datetime
    subject: str
    text: str
    alerts: list[dict[str, Any]]


# Returns why the bulletin was not delivered, if it was not.
Channel = Callable[[Bulletin], str | None]


def _mail(chosen: AlertMail, address: str) -> Channel:
    def send(bulletin: Bulletin) -> str | None:
        server = Mail(transport="smtp", sender=chosen.sender, smtp=chosen.smtp, timeout_seconds=TIMEOUT_SECONDS)
        parcel = Parcel("alert", uuid.uuid4().hex, bulletin.at, address, bulletin.subject, bulletin.text, {})
        outcome = mail.Smtp(server).send(parcel)
        return None if outcome.result is Result.SENT else outcome.remark

    return send


def _webhook(variable: str) -> Channel:
    def send(bulletin: Bulletin) -> str | None:
        """No message repeats the address or the answer, either of which may hold the secret."""
        import httpx  # slow to import, and `status` does not need it

        body = {"text": f"{bulletin.subject}\n{bulletin.text}".translate(_AS_TEXT), "alerts": bulletin.alerts}
        try:
            url = TypeAdapter(Url).validate_python(secret(variable))
            answer = httpx.post(url, json=body, timeout=TIMEOUT_SECONDS)
        except (ValidationError, httpx.InvalidURL):
            return f"{variable} must hold an https address with no password in it"
        except httpx.HTTPError as error:
            return f"no answer ({type(error).__name__})"
        return None if answer.is_success else f"HTTP {answer.status_code}"

    return send


# Chat services take what is between angle brackets for a link or a mention.
_AS_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def of(chosen: AlertSettings) -> dict[str, Channel]:
    """By a name that lasts. Each reader is a channel, so that one full mailbox brings nobody else a repeat."""
    found = {f"mail to {address}": _mail(chosen.mail, address) for address in chosen.mail.to} if chosen.mail else {}
    return found | ({"the webhook": _webhook(chosen.webhook_env)} if chosen.webhook_env else {})


def deliver(channel: Channel, bulletin: Bulletin) -> str | None:
    try:
        return channel(bulletin)
    except NoSecret as missing:
        return str(missing)
