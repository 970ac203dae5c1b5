"""The settings and rules in the shapes that the steps read. Each is its own input, so an edit rebuilds little."""

import polars as pl

from cashops.domains.cash.calendar import Calendar
from cashops.domains.cash.categories import patterns
from cashops.domains.cash.rules.settings import CashSettings, Prefilter
from cashops.engine.tables import Kind

_NOTHING = r"[^\s\S]"


def _filters(settings: CashSettings) -> list[Prefilter]:
    """The prefilters, then what moves money between the organisation's own accounts."""
    transfers = settings.transfers
    by_account = {
        "A/P bank funding": settings.ap_bank.transfer_accounts,
        "Clearing settlement": settings.clearing.transfer_accounts,
        "Own transfer": transfers.gl_accounts,
    }
    return [
        *settings.prefilters,
        *(Prefilter(name=name, gl_accounts=accounts) for name, accounts in by_account.items() if accounts),
        *([Prefilter(name="Own transfer", pattern=transfers.pattern)] if transfers.pattern else []),
    ]


def _account_lists(lists: dict[str, tuple[str, ...]]) -> pl.DataFrame:
    """An account is given as `5100`, a range `5000..5999`, or a prefix `51*`."""
    rows = []
    for role, specs in lists.items():
        for spec in specs:
            low, _, high = (part.strip() for part in spec.partition(".."))
            rows.append((role, low.removesuffix("*"), high or None, low.endswith("*")))
    schema = {"role": pl.String, "low": pl.String, "high": pl.String, "is_prefix": pl.Boolean}
    return pl.DataFrame(rows, schema, orient="row")


def _capitals(codes: tuple[str, ...]) -> list[str]:
    return [code.upper() for code in codes]


def _cleaning(settings: CashSettings) -> dict[str, object]:
    legs, filters = settings.legs, _filters(settings)
    lists = {"shared": legs.shared_accounts, "gl_only": legs.gl_only_accounts, "cash": legs.cash_accounts}
    lists |= {f"filter {number}": each.gl_accounts for number, each in enumerate(filters)}
    regexes = [each.pattern and patterns.as_regex(each.pattern) for each in filters]
    streams = dict.fromkeys(_capitals(settings.clearing.cash_codes), "CLEARING")
    streams |= dict.fromkeys(_capitals(settings.ap_bank.cash_codes), "AP_BANK")
    return {
        "account_lists": _account_lists(lists),
        "filters": [
            {
                "reason": each.name,
                "role": f"filter {number}" if each.gl_accounts else None,
                "cash_codes": _capitals(each.cash_codes),
                "except_cash_codes": _capitals(each.except_cash_codes),
                "regex": regex,
                "nets_to_zero": each.nets_to_zero,
            }
            for number, (each, regex) in enumerate(zip(filters, regexes, strict=True))
        ],
        "any_filter_cash_code": [code for each in filters for code in _capitals(each.cash_codes)],
        "any_filter_pattern": "|".join(f"(?:{regex})" for regex in regexes if regex) or _NOTHING,
        "pass_through": pl.DataFrame(
            list(streams.items()), {"cash_code": pl.String, "stream": pl.String}, orient="row"
        ),
        "void_statuses": [status.lower() for status in settings.statuses.void],
        "legs_must_add_up": legs.differences == "fail",
        "transfer_days": settings.transfers.window_days,
        "rate_age_days": settings.rate_age_days,
    }


def of_settings(settings: CashSettings) -> dict[str, object]:
    opening = settings.opening_balance
    by_code = [(code.upper(), amount) for code, amount in opening.cash_codes.items()] if opening else []
    days = [(whose.upper(), day) for whose, day in opening.dates.items()] if opening else []
    return _cleaning(settings) | {
        "currency": settings.currency,
        "calendar": Calendar(settings.calendar, settings.extra_holidays),
        "fiscal_year_start": settings.fiscal_year_start,
        "opening_date": opening and opening.date,
        "opening_total": opening and opening.amount,
        "opening_investments": opening and opening.investments,
        "opening_amounts": pl.DataFrame(by_code, {"cash_code": pl.String, "amount": Kind.TOTAL.polars}, orient="row"),
        "empty_months": list(settings.empty_months),
        "opening_dates": pl.DataFrame(days, {"whose": pl.String, "stated_on": pl.Date}, orient="row"),
        "unmatched_warning_share": settings.unmatched_warning_share,
        "reconciliation_settings": settings.reconciliation,
        "bank_window_days": settings.reconciliation.window_days,
        "bank_tolerance": settings.reconciliation.tolerance_amount,
        "duplicate_days": settings.duplicate_days,
        "forecast_settings": settings.forecast,
        "model_precedence": list(settings.forecast.precedence),
        "error_limit": settings.forecast.error_limit,
        "forecast_budget": settings.forecast.budget,
        "payables_parameter": settings.payables.parameter,
        "terms_days": settings.payables.terms_days,
        "minimum_balance": settings.minimum_balance,
        "minimum_dcoh": settings.minimum_dcoh,
        "has_limits": settings.minimum_balance is not None or bool(settings.minimum_dcoh),
    }


def patterns_of(rules: pl.DataFrame) -> pl.DataFrame:
    sought = rules.filter(pl.col("pattern").is_not_null()).select("pattern", pl.col("gl_account").str.to_uppercase())
    return sought.unique().sort(pl.all())
