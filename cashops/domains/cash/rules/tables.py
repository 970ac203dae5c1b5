"""The rule files, as they were understood."""

from cashops.domains.cash.columns import (
    BRANCHES,
    CASH_CODE,
    CURRENCY,
    DIRECTION,
    ENTITY,
    GL_ACCOUNT,
    MONTH,
    OVERRIDE_TYPES,
    PARAMETER,
    RULE_TYPES,
    SECTION,
    SOURCE_FILE,
    SOURCE_ROW,
    table,
)
from cashops.engine.tables import Column, Kind, day, flag, integer, money, text

PRIORITY = integer("priority", "Of the rules and overrides that match a row, the lowest wins.")
RATE = Column("rate", Kind.RATE, "The value of one unit in the reporting currency.")

PARAMETERS = table(
    "parameters",
    "The lines of the statement, the two built-in ones included.",
    PARAMETER,
    SECTION,
    text("forecast", "How the line is forecast.", *BRANCHES),
    text("formerly", "Its earlier names, and those of lines that were merged into it, with | between them.").optional,
    integer("terms_days", "For a line that is forecast from the budget, the days until its cash moves.").optional,
    integer("priority", "Its place in the file, and so within its section."),
    key=("parameter",),
)
RULES = table(
    "rules",
    "The categorisation rules, in the order in which they are tried.",
    text("rule_id", "Its name in the file."),
    text("type", "What it looks at.", *RULE_TYPES),
    GL_ACCOUNT.optional,
    text("gl_to", "The last account of a range.").optional,
    text("cash_code", "The bank account.").optional,
    text("pattern", "A substring of the description, or a regular expression after `re:`.").optional,
    PARAMETER,
    day("valid_from", "The first cash date to which it applies.").optional,
    day("valid_to", "The last cash date to which it applies.").optional,
    text("entity", "The only entity to which it applies.").optional,
    PRIORITY,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("rule_id",),
)
OVERRIDES = table(
    "overrides",
    "Exceptions, which beat every rule.",
    text("override_id", "Its name in the file."),
    text("type", "What it looks at.", *OVERRIDE_TYPES),
    text("unique_id", "A transaction, or one leg of it.").optional,
    text("ledger", "The ledger; blank is any.").optional,
    text("cash_code", "The bank account.").optional,
    GL_ACCOUNT.optional,
    MONTH.optional,
    money("amount", "Money moved into investments that the ledger does not show.").optional,
    PARAMETER,
    text("reason", "Why it was made.").optional,
    text("entity", "Whose monthly amount it is.").optional,
    PRIORITY,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("override_id",),
)
SCHEDULES = table(
    "schedules",
    "Payments and receipts whose dates and amounts are known ahead.",
    text("schedule_id", "Its name in the file."),
    PARAMETER,
    money("amount", "Each time; inflows are positive."),
    day("first_date", "When it first falls due."),
    integer("every_months", "The months between two; blank is once.").optional,
    day("last_date", "None falls due after this.").optional,
    text("on_holiday", "Which business day it moves to.", "next", "previous", "stay"),
    text("cash_code", "The bank account that it moves through.").optional,
    key=("schedule_id",),
)
ONE_OFFS = table(
    "one_offs",
    "Flows that will not recur. They stay in the statement, and no forecast learns from them.",
    text("one_off_id", "Its name in the file."),
    text("unique_id", "A transaction, or one leg of it.").optional,
    text("ledger", "The ledger; blank is any.").optional,
    PARAMETER.optional,
    day("date", "The cash date.").optional,
    money("amount", "The part of that day's flow; blank is all of it. Inflows are positive.").optional,
    text("reason", "What it was.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("one_off_id",),
)
RECURRING = table(
    "recurring",
    "What people have said of the payments that seem to recur.",
    text("payee", "As `recurring_payments` has it."),
    text("gl_account", "The account; blank is all of the payee's.").optional,
    text("status", "It goes on, it has ended, or it is to be left to the models.", "confirmed", "ended", "ignored"),
    text("reason", "Why.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
)
ADJUSTMENTS = table(
    "adjustments",
    "People's own figures, which replace the forecast's.",
    PARAMETER,
    MONTH,
    DIRECTION,
    money("amount", "For the whole month; inflows are positive."),
    text("reason", "Why it was made."),
    SOURCE_FILE,
    SOURCE_ROW,
    key=("parameter", "direction", "month"),
)
_RATE = (day("date", "The day from which it holds."), CURRENCY, RATE)
LISTED_RATES = table("listed_rates", "Your own exchange rates.", *_RATE, key=("currency", "date"), published=False)
RATES = table("rates", "Exchange rates: your own, and on other days the ECB's.", *_RATE, key=("currency", "date"))
ACCOUNT_FACTS = (
    ENTITY.optional,
    text("bank", "The bank that keeps it.").optional,
    flag("restricted", "Whether its cash may not be spent freely, and so counts towards no limit and no days."),
    money("minimum_balance", "The least that it should hold, in its own currency.").optional,
    text("funded_from", "The account that evens it out each day.").optional,
)
LISTED_ACCOUNTS = table(
    "listed_accounts",
    "What is known of bank accounts beyond their cash codes.",
    CASH_CODE,
    text("name", "What people call it.").optional,
    CURRENCY.optional,
    text("bank_account", "Its number in bank statements.").optional,
    text("transactions", "Where its transactions come from.", "ledger", "bank"),
    *ACCOUNT_FACTS,
    key=("cash_code",),
    published=False,
)
OUTSTANDING = table(
    "outstanding",
    "Items that the opening balance includes and the bank had not yet cleared.",
    text("item_id", "Its name in the file."),
    CASH_CODE,
    day("date", "When it was booked."),
    money("amount", "In the account's currency; a payment is negative."),
    text("reference", "Its check number.").optional,
    text("description", "What it was.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("item_id",),
    published=False,
)
BANK_ENTRIES = table(
    "bank_entries",
    "Which of the bank's lines count, such as fees and interest, until the ledger has them.",
    text("entry_id", "Its name in the file."),
    text("line_id", "One line of a bank statement.").optional,
    text("pattern", "Or a substring of the bank's text, or a regular expression after `re:`.").optional,
    text("cash_code", "The bank account; blank is any.").optional,
    PARAMETER,
    text("reason", "What it is.").optional,
    PRIORITY,
    key=("entry_id",),
)
