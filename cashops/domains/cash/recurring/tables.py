"""Recurring payments, from the days that they fall due to what the forecast expects of them."""

from cashops.domains.cash.columns import AMOUNT, CASH_CODE, DIRECTION, GL_ACCOUNT, PARAMETER, table
from cashops.engine.tables import day, flag, integer, text, total

STATES = ("as_usual", "changed", "missing", "stopped", "lapsed", "ended", "ignored")
_ID = integer("recurring_id", "Its number in this version.")
_PAYEE = text("payee", "The counterparty, or else the description, as last written.")
_KEY = text("payee_key", "The payee without case, punctuation or legal form; a description also without dates.")
_EVERY = text("pattern", "When it falls due, in words.")
_DUE = day("due_date", "After holidays have moved it.")

PAYEE_DAYS = table(
    "payee_days",
    "What was paid on each day to the payees that may be recurring.",
    *(_KEY, GL_ACCOUNT.optional, day("cash_date", "The day."), AMOUNT, _PAYEE, CASH_CODE.optional),
    published=False,
)
ONE_OFF_DAYS = table(
    "one_off_days",
    "The days on which some of an account's payments are marked as a one-off.",
    *(day("cash_date", "The day."), GL_ACCOUNT.optional),
    published=False,
)
RECURRING_DAYS = table(
    "recurring_days",
    "Each day, past or coming, on which a payee who is paid like amounts at a steady interval falls due.",
    *(_ID, _PAYEE, _KEY, GL_ACCOUNT.optional, CASH_CODE.optional, _EVERY, _DUE),
    day("late_after", "The last day on which a payment would still be on time."),
    total("amount", "What the latest amount before it, the payee's growth and its peaks lead one to expect.").optional,
    day("paid_on", "The day of the payment that is taken to be it.").optional,
    total("paid", "What was paid to the payee on that day.").optional,
    flag("is_changed", "Whether that is further from the expected amount than is usual for this payee."),
    key=("recurring_id", "due_date"),
)
RECURRING_FLOWS = table(
    "recurring_flows",
    "Those payments by line, where the line is left to the models.",
    *(_ID, day("cash_date", "The day."), PARAMETER, DIRECTION, AMOUNT),
    key=("recurring_id", "cash_date", "parameter"),
    published=False,
)
RECURRING_PAYMENTS = table(
    "recurring_payments",
    "The payments that recur. Those that go on are forecast on their own days, and no model learns from them.",
    *(_ID, _PAYEE, PARAMETER, GL_ACCOUNT.optional, _EVERY),
    text(
        "state",
        "A stopped or ignored one is left to the models. A lapsed or ended one is forecast by nothing.",
        *STATES,
    ),
    flag("is_confirmed", "Whether a person has said that it goes on."),
    integer("payments", "How many have been made."),
    day("last_paid_on", "The latest one's day."),
    total("last_paid", "Its amount."),
    total("last_expected", "What it was expected to be."),
    day("next_due", "The first day since then on which one fell or falls due.").optional,
    total("next_amount", "What that is expected to be.").optional,
    key=("recurring_id",),
)
RECURRING_DUES = table(
    "recurring_dues",
    "What the recurring payments add to the forecast.",
    *(_ID, PARAMETER, DIRECTION, CASH_CODE.optional, _DUE, AMOUNT),
    day("expected_on", "If it is still to come: its due date, or the first day ahead if it is overdue.").optional,
    key=("recurring_id", "due_date"),
    published=False,
)
