"""The rule tables of entities, borrowing and covenants: their columns, and what makes a row valid."""

import re
from decimal import Decimal

from cashops.domains.cash.columns import ELIMINATIONS
from cashops.domains.cash.entities import tables as entities
from cashops.domains.cash.liquidity import tables as liquidity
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
from cashops.intake import lexicon
from cashops.intake.layouts import Content

TEXT, ID, DATE, MONEY = Content.TEXT, Content.IDENTIFIER, Content.DATE, Content.MONEY
LONGEST_LOAN_YEARS = 100


def _not_negative(entry: Entry, *columns: str) -> None:
    for column in columns:
        if entry[column] is not None and entry[column] < 0:
            entry.refuse(column, "is negative. Write it as a positive amount.")


def _no_total(entry: Entry, column: str) -> None:
    if re.fullmatch(rf"{lexicon.phrases('total')}:?", entry[column]):
        entry.refuse(column, "adds up the other rows, which would then count twice. Remove the row.")


def _entity(entry: Entry) -> None:
    _no_total(entry, "entity")
    currency_code(entry)
    if entry["entity"].lower() == ELIMINATIONS.lower():
        entry.refuse("entity", "is a name that cashops uses itself. Choose another.")


def _credit_line(entry: Entry) -> None:
    _no_total(entry, "credit_line")
    capitals(entry, "cash_code")
    _not_negative(entry, "limit", "drawn")
    if entry["parameter"]:
        named_parameter(entry)
        if entry["drawn"] and not entry["drawn_on"]:
            entry.refuse("drawn_on", "It is blank. Give the day at whose end that much was drawn.")


def _loan(entry: Entry) -> None:
    capitals(entry, "cash_code")
    _not_negative(entry, "balance")
    scheduled_parameter(entry)
    if entry["interest_parameter"]:
        scheduled_parameter(entry, "interest_parameter")
    entry.in_order("first_date", "last_date")
    if entry["last_date"].year - entry["first_date"].year > LONGEST_LOAN_YEARS:
        entry.refuse("last_date", f"is more than {LONGEST_LOAN_YEARS} years after first_date. Correct it.")
    entry.choose("repayment", liquidity.REPAYMENTS)
    whole_number(entry, "every_months", range(1, 121), "is not a number of months. Write one such as 3.")
    entry.values["every_months"] = entry["every_months"] or 1
    if not (found := re.fullmatch(r"(\d{1,2}(?:[.,]\d{1,10})?) ?(%?)", entry["interest_percent"])):
        entry.refuse("interest_percent", "is not a yearly percentage. Write one such as 6.25.")
    elif 0 < (percent := Decimal(found[1].replace(",", "."))) < Decimal("0.25") and not found[2]:
        # A spreadsheet stores a cell that shows 6% as 0.06.
        entry.refuse("interest_percent", f"could be {100 * percent:g}% or {percent}%. Write it as text, with the sign.")
    else:
        entry.values["interest_percent"] = percent


def _covenant(entry: Entry) -> None:
    entry.choose("measure", liquidity.MEASURES)
    entry.choose("tested", liquidity.TESTED, default="month_end")
    yes_or_no(entry, "with_investments", default=entry["measure"] == "days_cash_on_hand")
    yes_or_no(entry, "with_headroom")


def _expenses(entry: Entry) -> None:
    entry.in_order("first_date", "last_date")
    _not_negative(entry, "operating_expenses", "non_cash_expenses")
    if (entry["non_cash_expenses"] or 0) >= entry["operating_expenses"] >= 0:
        entry.refuse("operating_expenses", "is no more than the non-cash expenses, which it should include.")


ENTITIES = RuleTable(
    entities.ENTITIES,
    {"entity": TEXT, "name": TEXT, "currency": TEXT, "investments": MONEY},
    ("entity",),
    _entity,
    (("entity",), ("name",)),
)
CREDIT_LINES = RuleTable(
    liquidity.CREDIT_LINES,
    {"credit_line": TEXT, "cash_code": ID, "limit": MONEY, "drawn": MONEY, "drawn_on": DATE, "parameter": TEXT}
    | {"expires": DATE},
    ("credit_line", "limit"),
    _credit_line,
    (("credit_line",), ("cash_code", "parameter")),
)
LOANS = RuleTable(
    liquidity.LOANS,
    {"loan_id": TEXT, "cash_code": ID, "balance": MONEY, "interest_percent": TEXT, "first_date": DATE}
    | {"every_months": ID, "last_date": DATE, "repayment": TEXT, "parameter": TEXT, "interest_parameter": TEXT},
    ("loan_id", "balance", "interest_percent", "first_date", "last_date", "repayment", "parameter"),
    _loan,
    (("loan_id",),),
)
COVENANTS = RuleTable(
    liquidity.COVENANTS,
    {"covenant": TEXT, "measure": TEXT, "minimum": MONEY, "entity": TEXT, "tested": TEXT}
    | {"with_investments": TEXT, "with_headroom": TEXT},
    ("covenant", "measure", "minimum"),
    _covenant,
    (("covenant",),),
)
EXPENSES = RuleTable(
    liquidity.EXPENSES,
    {"first_date": DATE, "last_date": DATE, "operating_expenses": MONEY, "non_cash_expenses": MONEY, "entity": TEXT},
    ("first_date", "last_date", "operating_expenses"),
    _expenses,
    (("entity", "last_date"),),
)
RULE_TABLES = (ENTITIES, CREDIT_LINES, LOANS, COVENANTS, EXPENSES)
