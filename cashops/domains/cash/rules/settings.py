"""`rules/cash/settings.yaml`."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from cashops.core.yaml_files import Settings
from cashops.domains.cash.calendar import Calendar, Roll
from cashops.domains.cash.categories import patterns
from cashops.intake.options import OneOrMore

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


def _iso(given: object) -> object:
    if isinstance(given, str) and not re.fullmatch(r"\d{4}-\d\d-\d\d", given):
        raise ValueError("Write a date like 2024-01-31")
    return given


def _month(given: object) -> object:
    if not (found := re.fullmatch(r"(\d{4}-\d\d)(-01)?", str(given))):
        raise ValueError("Write a month like 2024-07")
    return f"{found[1]}-01"


def _plain_number(given: object) -> object:
    if isinstance(given, str) and not re.fullmatch(r"[-+]?\d{1,14}(\.\d{1,4})?", given):
        raise ValueError("Write an amount like -1234.56, with no separators or symbols")
    return given


def _usable_pattern(pattern: str) -> str:
    if fault := patterns.fault(pattern):
        raise ValueError(f"The pattern is not valid: {fault}")
    return pattern


def _known_calendar(code: str) -> str:
    try:
        Calendar(code).is_business_day(date(2020, 1, 1))
    except NotImplementedError:
        raise ValueError("Give a country's code such as US, one with a subdivision such as GB-ENG, or none") from None
    return code


def _currency_code(code: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", code):
        raise ValueError("Give a three-letter code, like USD")
    return code.upper()


Day = Annotated[date, BeforeValidator(_iso)]
Month = Annotated[date, BeforeValidator(_month)]
Amount = Annotated[Decimal, BeforeValidator(_plain_number)]
Pattern = Annotated[str, AfterValidator(_usable_pattern)]


class OpeningBalance(Settings):
    date: Day
    amount: Amount | None = None
    cash_codes: dict[str, Amount] = Field(default_factory=dict)
    dates: dict[str, Day] = Field(default_factory=dict)
    investments: Amount = Decimal(0)

    @model_validator(mode="after")
    def _given_one_way(self) -> Self:
        if (self.amount is None) == (not self.cash_codes):
            raise ValueError("Give either `amount` for the total, or `cash_codes` with an amount for each")
        if self.dates and not self.cash_codes:
            raise ValueError("`dates` needs `cash_codes` with an amount for each account, and not a total")
        return self


class Statuses(Settings):
    void: OneOrMore = ("3",)
    no_cash: OneOrMore = ()


class Legs(Settings):
    shared_accounts: OneOrMore = ()
    gl_only_accounts: OneOrMore = ()
    cash_accounts: OneOrMore = ()
    differences: Literal["fail", "keep"] = "fail"


class Prefilter(Settings):
    name: str
    gl_accounts: OneOrMore = ()
    cash_codes: OneOrMore = ()
    pattern: Pattern | None = None
    except_cash_codes: OneOrMore = ()
    nets_to_zero: bool = True

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not (self.gl_accounts or self.cash_codes or self.pattern):
            raise ValueError("Give `gl_accounts`, `cash_codes` or `pattern`, or this would leave out everything")
        return self


class PassThrough(Settings):
    cash_codes: OneOrMore = ()
    transfer_accounts: OneOrMore = ()


class Transfers(Settings):
    gl_accounts: OneOrMore = ()
    pattern: Pattern | None = None
    window_days: Annotated[int, Field(ge=0, le=31)] = 5


class Reconciliation(Settings):
    window_days: Annotated[int, Field(ge=0, le=366)] = 5
    reference_days: Annotated[int, Field(ge=0, le=3660)] = 366
    # The two sides of a match may differ by what is within both limits.
    tolerance_amount: Annotated[Decimal, Field(ge=0, le=10**9, decimal_places=4)] = Decimal(0)
    tolerance_percent: Annotated[Decimal, Field(ge=0, le=50, decimal_places=4)] = Decimal(3)

    def tolerance(self, booked: Decimal) -> Decimal:
        return min(self.tolerance_amount, abs(booked) * self.tolerance_percent / 100)


class Payables(Settings):
    parameter: str | None = None
    terms_days: Annotated[int, Field(ge=0, le=365)] = 30


class Cycle(Settings):
    weekday: Annotated[Weekday, BeforeValidator(lambda given: str(given).lower())] = "tuesday"
    every_weeks: Annotated[int, Field(ge=1, le=4)] = 1
    anchor: Day | None = None
    on_holiday: Roll = "next"
    lookback_months: Annotated[int, Field(ge=1, le=60)] = 12

    @property
    def weekday_number(self) -> int:
        return get_args(Weekday).index(self.weekday)

    @model_validator(mode="after")
    def _anchor_is_on_the_weekday(self) -> Self:
        if self.anchor and "weekday" in self.model_fields_set and self.anchor.weekday() != self.weekday_number:
            raise ValueError(f"The anchor {self.anchor} is a {self.anchor:%A}, not a {self.weekday.title()}")
        return self

    def over(self, base: "Cycle") -> "Cycle":
        """These settings where they were given, and the base's elsewhere."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        if self.anchor:
            given["weekday"] = get_args(Weekday)[self.anchor.weekday()]
        elif "weekday" in given:
            given["anchor"] = None
        return base.model_copy(update=given)


_DEFAULT_CYCLES = {
    "ap": Cycle(),
    "payroll": Cycle(weekday="wednesday", every_weeks=2, on_holiday="previous", lookback_months=3),
}


class Forecast(Settings):
    precedence: tuple[Literal["ensemble", "weekly", "monthly"], ...] = ("ensemble",)
    weekly_months: Annotated[int, Field(ge=1, le=12)] = 3
    chronos: Annotated[str, Field(min_length=1)] = "amazon/chronos-2"
    backtest_months: Annotated[int, Field(ge=0, le=96)] = 24
    error_limit: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1.5
    budget: str | None = None
    ap: Cycle = Cycle()
    payroll: Cycle = _DEFAULT_CYCLES["payroll"]
    cycles: dict[str, Cycle] = Field(default_factory=dict)

    def cycle(self, branch: str, parameter: str) -> Cycle:
        shared: Cycle = getattr(self, branch).over(_DEFAULT_CYCLES[branch])
        return self.cycles.get(parameter, Cycle()).over(shared)


class CashSettings(Settings):
    currency: Annotated[str, AfterValidator(_currency_code)] = "USD"
    calendar: Annotated[str, AfterValidator(_known_calendar)] = "US"
    extra_holidays: tuple[Day, ...] = ()
    fiscal_year_start: Annotated[int, Field(ge=1, le=12)] = 1
    opening_balance: OpeningBalance | None = None
    empty_months: tuple[Month, ...] = ()
    statuses: Statuses = Statuses()
    legs: Legs = Legs()
    prefilters: tuple[Prefilter, ...] = ()
    ap_bank: PassThrough = PassThrough()
    clearing: PassThrough = PassThrough()
    transfers: Transfers = Transfers()
    reconciliation: Reconciliation = Reconciliation()
    duplicate_days: Annotated[int, Field(ge=0, le=366)] = 7
    rate_age_days: Annotated[int, Field(ge=0, le=3660)] = 35
    unmatched_warning_share: Annotated[Decimal, Field(ge=0, le=1)] = Decimal("0.05")
    minimum_balance: Amount | None = None
    minimum_dcoh: Annotated[int, Field(ge=1, le=36500)] | None = None
    payables: Payables = Payables()
    forecast: Forecast = Forecast()
