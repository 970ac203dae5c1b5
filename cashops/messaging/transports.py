"""What every transport is given, and what it can answer."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

if TYPE_CHECKING:
    import httpx

# Parcels are made so many at a time, since each may hold megabytes of attachments.
_PARCELS_HELD = 50


class Result(Enum):
    SENT = auto()
    # It clearly did not leave, and may work later.
    NOT_SENT = auto()
    # It clearly did not leave, and never will.
    FAILED = auto()
    BOUNCED = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Outcome:
    result: Result
    remark: str = ""
    provider_id: str | None = None
    # The fault is the service's, not this message's, so the others should wait too.
    is_outage: bool = False


@dataclass(frozen=True)
class Parcel:
    """A message as it leaves. A notice has a recipient, subject and body, and a hand-off a payload."""

    name: str
    token: str
    at: datetime
    recipient: str
    subject: str
    body: str
    payload: dict[str, Any]
    html: str = ""
    # Who else it goes to. Only what becomes of it at `recipient` counts.
    also_to: tuple[str, ...] = ()
    cc: tuple[str, ...] = ()
    # PDFs, by file name.
    attachments: dict[str, bytes] = field(default_factory=dict)
    # In place of the settings' own.
    sender: str | None = None


class Transport(Protocol):
    name: str
    # How many messages may be in doubt after a crash. Only a transport that can look them up takes several.
    at_a_time: int

    def send(self, parcel: Parcel) -> Outcome: ...


@runtime_checkable
class Batching(Protocol):
    """A transport that is quicker with many at once."""

    def send_together(self, parcels: Sequence[Parcel]) -> list[Outcome]: ...


def send_all(transport: Transport, makers: Collection[Callable[[], Parcel]]) -> list[Outcome]:
    """Makes up to `at_a_time` parcels and sends them."""
    if not isinstance(transport, Batching):
        return [transport.send(make()) for make in makers]
    outcomes, left = list[Outcome](), iter(makers)
    while parcels := [make() for make in islice(left, _PARCELS_HELD)]:
        outcomes += transport.send_together(parcels)
    return outcomes


class NoSecret(Exception):
    """Its argument says which is missing, as a clause."""


SECRETS = SMTP_PASSWORD, IMAP_PASSWORD, OAUTH_SECRET, MAILGUN_KEY, MAILGUN_SIGNING_KEY, HANDOFF_SECRET = (
    "CASHOPS_SMTP_PASSWORD",
    "CASHOPS_IMAP_PASSWORD",
    "CASHOPS_MAIL_CLIENT_SECRET",
    "CASHOPS_MAILGUN_API_KEY",
    "CASHOPS_MAILGUN_SIGNING_KEY",
    "CASHOPS_HANDOFF_SECRET",
)


def secret(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise NoSecret(f"the environment variable {name} is not set")
    return value


def brief(text: object) -> str:
    return " ".join(str(text.decode(errors="replace") if isinstance(text, bytes) else text).split())[:200]


def post(url: str, timeout: float, **request: Any) -> "httpx.Response | Outcome":
    """One attempt. Gives the response if it was a success or blames the request, and otherwise the outcome."""
    import httpx  # slow to import, and `status` does not need it

    try:
        response = httpx.post(url, timeout=timeout, **request)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        return Outcome(Result.NOT_SENT, f"no connection ({brief(error)})", is_outage=True)
    except httpx.HTTPError as error:
        return Outcome(Result.UNKNOWN, f"no answer ({brief(error) or type(error).__name__})", is_outage=True)
    if response.is_success or response.status_code in (400, 413, 422):
        return response
    result = Result.UNKNOWN if response.is_server_error else Result.NOT_SENT
    return Outcome(result, f"HTTP {response.status_code}: {brief(response.text)}", is_outage=True)
