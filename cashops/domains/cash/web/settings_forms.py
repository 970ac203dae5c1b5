"""The forms of `rules/cash/settings.yaml`."""

import calendar
from dataclasses import replace
from typing import Any, get_args

from cashops.access import permissions
from cashops.domains.cash.rules.parsing import SETTINGS_FILE
from cashops.domains.cash.rules.rule_tables import PARAMETERS
from cashops.domains.cash.rules.settings import CashSettings, Weekday
from cashops.domains.cash.web import choices
from cashops.domains.cash.web.rule_files import ON_HOLIDAY
from cashops.web.declarations import Setting, SettingsForm
from cashops.web.rules import cells
from cashops.web.rules.settings import written
from cashops.web.site import RequestContext

_WEEKDAYS = {day: day.title() for day in get_args(Weekday)}
_MODELS = {"ensemble": "The blend of models", "weekly": "Trained by week", "monthly": "Trained by month"}
_ACCOUNTS = "Each an account, a range like 5000..5999, or a start like 51*."


def _opening_amounts(context: RequestContext) -> list[Setting]:
    """One for each bank account if there are several, and otherwise the total."""
    given = written(context, SETTINGS_FILE).get("opening_balance")
    given = given if isinstance(given, dict) else {}
    listed = list(given["cash_codes"]) if isinstance(given.get("cash_codes"), dict) else []
    codes = [*listed, *(code for code in choices.cash_codes(context) if code not in map(str.upper, listed))]
    by_account = [
        Setting(("opening_balance.cash_codes", code), code, "amount", "By your books, in the account's own currency.")
        for code in (codes if listed or len(codes) > 1 else ())
    ]
    hint = "Clear it to give each account its own." if by_account else "By your books."
    total = [Setting("opening_balance.amount", "Cash", "amount", hint)] * bool(given.get("amount") or not by_account)
    return [*total, *by_account, Setting("opening_balance.investments", "Investments", "amount", "Optional.")]


def _under(group: str, *settings: Setting) -> list[Setting]:
    return [replace(each, group=group) for each in settings]


def _cycle(name: str, *keys: str, of: str = "") -> list[Setting]:
    return _under(
        f"{name.capitalize()}s{of}",
        Setting((*keys, "weekday"), "Day of the week", options=_WEEKDAYS),
        Setting((*keys, "every_weeks"), "Weeks between them", "number"),
        Setting((*keys, "anchor"), f"The date of one {name}", "date", "It says which weeks."),
        Setting((*keys, "on_holiday"), "On a holiday it", options=ON_HOLIDAY),
        Setting((*keys, "lookback_months"), "Months to learn from", "number"),
    )


def _own_cycles(context: RequestContext) -> list[Setting]:
    """A line may keep other days than the rest."""
    names = {"ap": "payment run", "payroll": "pay day"}
    return [
        setting
        for line in cells.values(context, PARAMETERS)
        if (name := names.get((line["forecast"] or "").lower()))
        for setting in _cycle(name, "forecast.cycles", line["parameter"], of=f" for {line['parameter']}")
    ]


def _form(name: str, title: str, about: str, *settings: Setting, **more: Any) -> SettingsForm:
    return SettingsForm(name, title, about, SETTINGS_FILE, CashSettings, permissions.TREASURER, settings, **more)


FORMS = (
    _form(
        "currency-and-calendar",
        "Currency and calendar",
        "What you report in, and on which days banks are open.",
        Setting("currency", "Reporting currency", hint="Three letters, like EUR."),
        Setting("calendar", "Bank holidays of", hint="A country like DE, a part of one like GB-ENG, or none."),
        Setting("extra_holidays", "Other holidays", "several", "Each like 2026-12-24."),
        Setting(
            "fiscal_year_start",
            "The financial year starts in",
            options={str(number): calendar.month_name[number] for number in range(1, 13)},
        ),
    ),
    _form(
        "opening-balance",
        "Opening balance",
        "Cash at the start of one day. Every other balance follows from it.",
        Setting("opening_balance.date", "At the start of", "date", "Any day that your ledger covers."),
        Setting("empty_months", "Months in which an account really was idle", "several", "Each like 2026-07."),
        more=_opening_amounts,
    ),
    _form(
        "limits",
        "Limits",
        "What you want to be warned of.",
        Setting("minimum_balance", "Minimum balance", "amount", "For the chance that cash falls below it."),
        Setting("minimum_dcoh", "Minimum Days Cash on Hand", "number", "As a covenant has it, like 60."),
        Setting("unmatched_warning_share", "Most money with no line", "share"),
        Setting("duplicate_days", "Days within which a payment may be a repeat", "number"),
        Setting("rate_age_days", "Days for which an exchange rate holds", "number"),
    ),
    _form(
        "transfers",
        "Transfers and matching",
        "How moves between your own accounts are told, and how the bank's lines are matched with the ledger's.",
        Setting("transfers.gl_accounts", "GL accounts of transfers", "several", _ACCOUNTS),
        Setting("transfers.pattern", "Words that mark a transfer", hint="In its description, like sweep."),
        Setting("transfers.window_days", "Days that a transfer may take", "number"),
        Setting(
            "reconciliation.window_days", "Days between the ledger and the bank", "number", "For a match by amount."
        ),
        Setting(
            "reconciliation.tolerance_amount", "A match may be out by", "amount", "As with a fee that is deducted."
        ),
        Setting("reconciliation.tolerance_percent", "And by at most this percentage", "number"),
        Setting("reconciliation.reference_days", "Days that a check may take to clear", "number"),
    ),
    _form(
        "sweeps",
        "Sweeps",
        "Moves that are not cash flow, such as a zero-balance sweep. What meets all of one entry is left out.",
        Setting("name", "Name", hint="Like Overnight sweep."),
        Setting("gl_accounts", "GL accounts", "several", _ACCOUNTS),
        Setting("pattern", "Words", hint="In the description, like ZBA."),
        Setting("cash_codes", "Only in bank accounts", "several", offers="cash_code"),
        Setting("except_cash_codes", "Except in bank accounts", "several", offers="cash_code"),
        Setting("nets_to_zero", "Warn unless it nets to zero", "flag", default=True),
        listed_under="prefilters",
    ),
    _form(
        "cleaning",
        "Voids and split payments",
        "How the ledger's statuses, GL distributions and clearing accounts are read.",
        Setting("statuses.void", "Statuses that mean void", "several"),
        Setting("statuses.no_cash", "Statuses that are not cash", "several"),
        Setting("legs.cash_accounts", "GL accounts that are the bank's side", "several", _ACCOUNTS),
        Setting("legs.shared_accounts", "GL accounts that are always split out", "several", _ACCOUNTS),
        Setting("legs.gl_only_accounts", "GL accounts that count with no transaction", "several", _ACCOUNTS),
        Setting(
            "legs.differences",
            "Distributions that do not add up",
            options={"fail": "Stop the update", "keep": "Leave the rest on the payment's account"},
        ),
        Setting("ap_bank.cash_codes", "Bank accounts that only pay suppliers", "several", offers="cash_code"),
        Setting("ap_bank.transfer_accounts", "GL accounts that fund them", "several", _ACCOUNTS),
        Setting("clearing.cash_codes", "Clearing bank accounts", "several", offers="cash_code"),
        Setting("clearing.transfer_accounts", "GL accounts that settle them", "several", _ACCOUNTS),
    ),
    _form(
        "forecast",
        "Payment runs and pay days",
        "For the lines that are forecast by them. A line's own days, where they are given, beat the shared ones.",
        *_cycle("payment run", "forecast.ap"),
        *_cycle("pay day", "forecast.payroll"),
        *_under(
            "Suppliers",
            Setting(
                "payables.parameter",
                "The line that suppliers are paid on",
                hint="For supplier bills that nothing else places.",
                offers="parameter",
            ),
            Setting(
                "payables.terms_days", "Suppliers' usual terms, in days", "number", "For those that have no due date."
            ),
        ),
        *_under(
            "Models",
            Setting("forecast.budget", "The budget that lines are forecast from", hint="If there are several."),
            Setting(
                "forecast.error_limit",
                "Most error that a model may have",
                "number",
                "As a multiple of last year's figure's.",
            ),
            Setting(
                "forecast.precedence", "Models to use", "several", "The first that can answer does.", options=_MODELS
            ),
            Setting("forecast.chronos", "Pretrained model", hint="Write none to do without it."),
        ),
        more=_own_cycles,
    ),
)
