"""`rules/collections/settings.yaml`."""

import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from cashops.core.yaml_files import Settings, matching
from cashops.domains.collections.outbox import languages
from cashops.intake.options import OneOrMore
from cashops.messaging.settings import Mail, Sender, Url

FILE = "collections/settings.yaml"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _hours(given: str) -> str:
    if given != "off" and given[:5] >= given[6:]:
        raise ValueError("The hours must end after they begin")
    return given


def _weekdays(given: tuple[str, ...]) -> tuple[str, ...]:
    if given == ("off",):
        return WEEKDAYS
    if not given or set(given) - set(WEEKDAYS):
        raise ValueError("List days like [monday, tuesday], or say off")
    return given


Days = Annotated[int, Field(ge=0, le=3650)]
Amount = Annotated[Decimal, matching(r"\d{1,14}(\.\d{1,4})?", "Write an amount like 1234.56, with no separators")]
Percent = Annotated[Decimal, Field(ge=0, le=100)]
Currency = Annotated[str, matching("[A-Za-z]{3}", "Give a three-letter code, like USD"), AfterValidator(str.upper)]
Words = Annotated[OneOrMore, AfterValidator(lambda words: tuple(word.lower() for word in words))]
_CLOCK = r"([01]\d|2[0-3]):[0-5]\d"
Hours = Annotated[
    str, matching(rf"off|{_CLOCK}-({_CLOCK}|24:00)", "Write it like 08:00-18:00, or off"), AfterValidator(_hours)
]
Limit = Annotated[
    Annotated[int, Field(ge=1, le=10**7)] | Literal["off"],
    matching(r"off|[1-9]\d{0,5}", "Give a whole number, or off"),
]


class Company(Settings):
    name: str = "Accounts Receivable"
    how_to_pay: str = ""
    contact: str = ""
    address: str = ""
    # For invoices to which billing gives no link of their own.
    pay_link: Annotated[str, matching(r"(https://\S+)?", "Write it like https://example.com/pay/{number}")] = ""

    def in_language(self, code: str) -> Self:
        """A line of `how_to_pay` that starts like `[de]` begins its wording in that language."""
        usual, *marked = re.split(r"(?m)^[ \t]*\[([a-z]{2})\]", self.how_to_pay)
        wordings = dict(zip(marked[::2], marked[1::2], strict=True))
        choices = (wordings.get(code, ""), usual, wordings.get("en", ""), *wordings.values())
        return self.model_copy(update={"how_to_pay": next(filter(None, map(str.strip, choices)), "")})


class Issuer(Company):
    """One company of a group. It takes nothing from `company`, so its customers never get another's bank details."""

    sender: Sender | None = None


def _language(given: str) -> str:
    if not (locale := languages.locale_of(given)):
        raise ValueError("Give a language like en, de or fr-CH")
    return str(locale)


LanguageCode = Annotated[str, AfterValidator(_language)]


class Notices(Settings):
    language: LanguageCode = "en"
    html: bool = True
    attach_statement: bool = False
    days_before_due: Annotated[int, Field(ge=1, le=60)] | None = None
    statement_day: Annotated[int, Field(ge=1, le=28)] | None = None


class Snapshots(Settings):
    """A complete export needs approval if it closes more than this share of the debt, in at least so many bills."""

    closing_share: Annotated[float, Field(ge=0, le=1)] = 0.5
    closing_bills: PositiveInt = 5


class Guards(Settings):
    """These defaults are for SMTP and Mailgun. For the outbox, a guard is off unless it is set."""

    hours: Hours = "08:00-18:00"
    days: Annotated[Words, AfterValidator(_weekdays)] = WEEKDAYS[:5]
    notices_per_week: Limit = 3
    quiet_hours: Limit = 96
    notices_per_day: Limit = 200


_NO_GUARDS = Guards(hours="off", days=WEEKDAYS, notices_per_week="off", quiet_hours="off", notices_per_day="off")


class Handoffs(Settings):
    transport: Literal["file", "webhook"] = "file"
    url: Url | None = None
    # Applied receipts have an address of their own, and without one are written to files.
    applications_url: Url | None = None
    approval_above: Amount = Decimal(1000)
    approval_above_in: dict[Currency, Amount] = {}  # noqa: RUF012 (pydantic copies defaults)
    acknowledge_days: Days = 3
    timeout_seconds: PositiveFloat = 30

    def needs_approval(self, amount: Decimal, currency: str) -> bool:
        return amount > self.approval_above_in.get(currency, self.approval_above)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.transport == "webhook" and not self.url:
            raise ValueError("A webhook needs `url`")
        return self


class Receipts(Settings):
    """A shortfall is let go if it is within both limits, or is a discount that was taken in time."""

    tolerance_amount: Amount = Decimal(50)
    tolerance_percent: Percent = Decimal(1)
    discount_percent: Percent = Decimal(0)
    discount_days: Days = 10

    def tolerance(self, owed: Decimal) -> Decimal:
        return min(self.tolerance_amount, owed * self.tolerance_percent / 100)


class CollectionsSettings(Settings):
    mode: Literal["live", "shadow"] = "live"
    currency: Currency = "USD"
    company: Company = Company()
    chased_statuses: Words = ("active", "open", "current", "live", "suspended", "10100")
    closed_statuses: Words = ("closed", "cancelled", "canceled", "terminated", "deceased", "bankrupt", "10103")
    subordinate_pay_types: Words = ("subordinate", "nonpaying", "10007")
    child_bills: Literal["auto", "included", "separate"] = "auto"
    payment_hold_days: Days = 30
    notice_days: Days = 3
    promise_grace_days: Days = 2
    call_lapse_days: Days | None = None
    archive_after_days: Days = 90
    snapshots: Snapshots = Snapshots()
    notices: Notices = Notices()
    receipts: Receipts = Receipts()
    mail: Mail = Mail()
    guards: Guards = Guards()
    handoffs: Handoffs = Handoffs()

    @property
    def guards_in_force(self) -> Guards:
        chosen = {name: getattr(self.guards, name) for name in self.guards.model_fields_set}
        return self.guards if self.mail.is_configured else _NO_GUARDS.model_copy(update=chosen)
