"""The rule tables under `rules/cash/`: their columns, and what makes a row valid."""

import re

from cashops.domains.cash.categories import patterns
from cashops.domains.cash.columns import BRANCHES, DIRECTION, EXCHANGE_EFFECTS, RULE_TYPES, SECTIONS, UNCATEGORIZED
from cashops.domains.cash.rules import group_tables, tables
from cashops.domains.cash.rules.entries import (
    Entry,
    RuleTable,
    capitals,
    currency_code,
    named_parameter,
    scheduled_parameter,
    whole_number,
    yes_or_no,
)
from cashops.intake.layouts import Content

TEXT, ID, DATE, MONTH, MONEY = Content.TEXT, Content.IDENTIFIER, Content.DATE, Content.MONTH, Content.MONEY

CONDITIONS = ("gl_account", "gl_to", "cash_code", "pattern")
NEEDED_BY_TYPE = {
    "GL_AND_DESC": ("gl_account", "pattern"),
    "GL_EXACT": ("gl_account",),
    "GL_RANGE": ("gl_account", "gl_to"),
    "CASHCODE": ("cash_code",),
    "DESCRIPTION": ("pattern",),
}


def _parameter(entry: Entry) -> None:
    entry.choose("section", SECTIONS)
    entry.choose("forecast", BRANCHES, default="none" if entry["section"] in ("excluded", "investments") else "auto")
    whole_number(entry, "terms_days", range(366), "is not a number of days. Write one such as 30, or leave it blank.")
    if entry["parameter"].lower() == EXCHANGE_EFFECTS.lower():
        entry.refuse("parameter", "is a line that cashops makes itself. Choose another name.")
    if entry["parameter"].lower() == UNCATEGORIZED.lower():
        entry.values["parameter"] = UNCATEGORIZED
        if entry["section"] != "operating":
            entry.refuse("section", f"cannot be used: {UNCATEGORIZED} always counts as operating.")


def _account_order(account: str) -> str:
    """As `account_order` in cash's macros.sql."""
    if re.fullmatch(r"\d+[.,]00?|\d{1,3}([,'’\s]\d{3})+([.,]00?)?", account):
        account = re.sub(r"[.,]00?$|\D", "", account)
    return re.sub(r"\d+", lambda digits: digits[0].zfill(30), account.upper())


def _pattern(entry: Entry) -> None:
    if entry["pattern"] and (fault := patterns.fault(entry["pattern"])):
        entry.refuse("pattern", f"is not a valid regular expression: {fault}. Correct it, or drop the `re:`.")


def _rule(entry: Entry) -> None:
    named_parameter(entry)
    entry.in_order("valid_from", "valid_to")
    if not entry.choose("type", RULE_TYPES):
        return
    for column in CONDITIONS:
        if column in NEEDED_BY_TYPE[entry["type"]] and entry[column] is None:
            entry.refuse(column, f"A {entry['type']} rule needs this. Fill it in, or change the type.")
        elif column not in NEEDED_BY_TYPE[entry["type"]] and entry[column] is not None:
            entry.refuse(column, f"would be ignored by a {entry['type']} rule. Clear it, or change the type.")
    _pattern(entry)
    if (
        entry["gl_account"]
        and entry["gl_to"]
        and _account_order(entry["gl_account"]) > _account_order(entry["gl_to"]) + "~"
    ):
        entry.refuse("gl_to", "is below gl_account. Swap them.")


def _override(entry: Entry) -> None:
    given = {
        column for column in ("unique_id", "cash_code", "gl_account", "month", "amount") if entry[column] is not None
    }
    if given == {"month", "amount"}:
        entry.values["type"] = "OVERRIDE_MONTH"
        investments = [known for known in (entry.known or {}).values() if known["section"] == "investments"]
        if entry["parameter"] is None and len(investments) == 1:
            entry.values["parameter"] = investments[0]["parameter"]
        if (known := named_parameter(entry)) and known["section"] != "investments":
            entry.refuse("parameter", "is not in the investments section, as a monthly amount's must be.")
        return
    if entry["entity"]:
        entry.refuse("entity", "is only for a monthly amount, since a transaction has its bank account's. Clear it.")
    entry.values["type"] = "OVERRIDE_TRANSACTION" if "unique_id" in given else "OVERRIDE_PAIR"
    named_parameter(entry)
    if given != {"unique_id"} and given - {"month"} != {"cash_code", "gl_account"}:
        remedy = "Give unique_id alone; or cash_code and gl_account, with a month if you wish; or month and amount."
        entry.refuse("override_id", f"has {' and '.join(sorted(given)) or 'no condition'}. {remedy}")


def _schedule(entry: Entry) -> None:
    scheduled_parameter(entry)
    capitals(entry, "cash_code")
    entry.choose("on_holiday", ("next", "previous", "stay"), default="next")
    entry.in_order("first_date", "last_date")
    remedy = "is not a number of months. Write one such as 6, or leave it blank for once."
    whole_number(entry, "every_months", range(1, 1200), remedy)


def _one_off(entry: Entry) -> None:
    given = {column for column in ("unique_id", "parameter", "date", "amount") if entry[column] is not None}
    if given - {"amount"} == {"parameter", "date"}:
        named_parameter(entry)
    elif given != {"unique_id"}:
        remedy = "Give unique_id alone; or parameter and date, with an amount if only a part was a one-off."
        entry.refuse("one_off_id", f"has {' and '.join(sorted(given)) or 'no condition'}. {remedy}")


def _adjustment(entry: Entry) -> None:
    if (known := named_parameter(entry)) and known["section"] == "excluded":
        entry.refuse("parameter", "is excluded from the statement, so it has no forecast to adjust.")
    by_sign = "outflow" if entry["amount"] < 0 else "inflow"
    if entry["direction"] is None and not entry["amount"]:
        entry.refuse("direction", "An amount of zero needs this. Write inflow or outflow.")
    elif entry.choose("direction", DIRECTION.values, by_sign) and entry["amount"] and entry["direction"] != by_sign:
        entry.refuse("amount", f"has the wrong sign for an {entry['direction']}. Inflows are positive.")


def _rate(entry: Entry) -> None:
    currency_code(entry)
    if entry["rate"] <= 0:
        entry.refuse("rate", "is not above zero. Give the value of one unit in the reporting currency.")


def _recurring(entry: Entry) -> None:
    entry.choose("status", ("confirmed", "ended", "ignored"))


def _cash_code(entry: Entry) -> None:
    entry.values["cash_code"] = entry["cash_code"].upper()


def _account(entry: Entry) -> None:
    currency_code(entry)
    _cash_code(entry)
    capitals(entry, "funded_from")
    entry.choose("transactions", ("ledger", "bank"), default="ledger")
    yes_or_no(entry, "restricted")


def _bank_entry(entry: Entry) -> None:
    named_parameter(entry)
    _pattern(entry)
    entry.values["cash_code"] = entry["cash_code"] and entry["cash_code"].upper()
    if (entry["line_id"] is None) == (entry["pattern"] is None):
        entry.refuse("entry_id", "must name either one line of a statement, or the words to look for.")


PARAMETERS = RuleTable(
    tables.PARAMETERS,
    {"parameter": TEXT, "section": TEXT, "forecast": TEXT, "formerly": TEXT, "terms_days": ID},
    ("parameter", "section"),
    _parameter,
    (("parameter",),),
)
RULES = RuleTable(
    tables.RULES,
    {"rule_id": ID, "type": TEXT, "gl_account": ID, "gl_to": ID, "cash_code": ID, "pattern": TEXT, "parameter": TEXT}
    | {"valid_from": DATE, "valid_to": DATE, "entity": TEXT},
    ("rule_id", "type", "parameter"),
    _rule,
    (("rule_id",),),
)
OVERRIDES = RuleTable(
    tables.OVERRIDES,
    {"override_id": ID, "unique_id": ID, "ledger": TEXT, "cash_code": ID, "gl_account": ID, "month": MONTH}
    | {"amount": MONEY, "parameter": TEXT, "reason": TEXT, "entity": TEXT},
    ("override_id",),
    _override,
    (("override_id",), ("ledger", "unique_id"), ("ledger", "month", "cash_code", "gl_account")),
)
SCHEDULES = RuleTable(
    tables.SCHEDULES,
    {"schedule_id": ID, "parameter": TEXT, "amount": MONEY, "first_date": DATE, "every_months": ID}
    | {"last_date": DATE, "on_holiday": TEXT, "cash_code": ID},
    ("schedule_id", "parameter", "amount", "first_date"),
    _schedule,
    (("schedule_id",),),
)
ONE_OFFS = RuleTable(
    tables.ONE_OFFS,
    {"one_off_id": ID, "unique_id": ID, "ledger": TEXT, "parameter": TEXT, "date": DATE, "amount": MONEY}
    | {"reason": TEXT},
    ("one_off_id",),
    _one_off,
    (("one_off_id",), ("ledger", "unique_id")),
)
RECURRING = RuleTable(
    tables.RECURRING,
    {"payee": TEXT, "gl_account": ID, "status": TEXT, "reason": TEXT},
    ("payee", "status"),
    _recurring,
    (("gl_account", "payee"),),
)
ADJUSTMENTS = RuleTable(
    tables.ADJUSTMENTS,
    {"parameter": TEXT, "month": MONTH, "direction": TEXT, "amount": MONEY, "reason": TEXT},
    ("parameter", "month", "amount", "reason"),
    _adjustment,
    (("parameter", "direction", "month"),),
)
RATES = RuleTable(
    tables.LISTED_RATES,
    {"date": DATE, "currency": TEXT, "rate": Content.RATE},
    ("date", "currency", "rate"),
    _rate,
    (("currency", "date"),),
)
ACCOUNTS = RuleTable(
    tables.LISTED_ACCOUNTS,
    {"cash_code": ID, "name": TEXT, "currency": TEXT, "bank_account": ID, "transactions": TEXT}
    | {"entity": TEXT, "bank": TEXT, "restricted": TEXT, "minimum_balance": MONEY, "funded_from": ID},
    ("cash_code",),
    _account,
    (("cash_code",), ("currency", "bank_account")),
)
OUTSTANDING = RuleTable(
    tables.OUTSTANDING,
    {"item_id": ID, "cash_code": ID, "date": DATE, "amount": MONEY, "reference": TEXT, "description": TEXT},
    ("item_id", "cash_code", "date", "amount"),
    _cash_code,
    (("item_id",),),
)
BANK_ENTRIES = RuleTable(
    tables.BANK_ENTRIES,
    {"entry_id": ID, "line_id": ID, "pattern": TEXT, "cash_code": ID, "parameter": TEXT, "reason": TEXT},
    ("entry_id", "parameter"),
    _bank_entry,
    (("entry_id",), ("line_id",)),
)

# Parameters come first, because the others refer to them.
RULE_TABLES = (
    PARAMETERS,
    RULES,
    OVERRIDES,
    SCHEDULES,
    ONE_OFFS,
    RECURRING,
    ADJUSTMENTS,
    RATES,
    ACCOUNTS,
    OUTSTANDING,
    BANK_ENTRIES,
    *group_tables.RULE_TABLES,
)
