"""Supplier bills, from the lists that are dropped to their days in the forecast."""

from cashops.domains.cash.columns import (
    CASH_CODE,
    CURRENCY,
    DESCRIPTION,
    ENTITY,
    FILE_ID,
    GL_ACCOUNT,
    PARAMETER,
    SOURCE_FILE,
    SOURCE_ROW,
    table,
)
from cashops.engine.tables import day, flag, integer, money, text, total

AGES = ("not_due", "overdue_1_30", "overdue_31_60", "overdue_61_90", "overdue_over_90")
BILL_KEY = text("bill_key", "Its entity, supplier and number, which together tell it from every other bill.")
_SUPPLIER_KEY = text("supplier_key", "The supplier's name, as it is compared.")
_LISTED_ON = day("listed_on", "The day of its list: as its name or title says, or else when it arrived.")
_GONE_BY = day("gone_by", "The day of the list that replaced its own.").optional
_VALUES = (
    total("value", "The same in the reporting currency, at the latest rate.").optional,
    total("own_value", "The same in its entity's currency.").optional,
)
_BILL = (
    text("bill_id", "Its number, as listed."),
    text("supplier", "As listed."),
    ENTITY.optional,
    day("bill_date", "When it was issued.").optional,
    day("due_date", "When it falls due."),
    money("amount_due", "What is still owed, in its own currency; a credit is negative."),
    CURRENCY,
    GL_ACCOUNT.optional,
    DESCRIPTION,
    _LISTED_ON,
    SOURCE_FILE,
    SOURCE_ROW,
)
_AS_LISTED = (
    _SUPPLIER_KEY,
    day("stated_date", "When its list says that it will be paid.").optional,
    text("status", "What its list says of it."),
)
_PLACED = (
    text("parameter", "The line of the statement that its payment will be on.").optional,
    text("cash_code", "The bank account that will pay it.").optional,
)

BILL_LISTS = table(
    "bill_lists",
    "Each list of supplier bills, in the order of its day.",
    FILE_ID,
    text("folder", "Its folder, which is one source."),
    _LISTED_ON,
    text("report", "Its file's name without dates and numbers, which each issue of one report has in common."),
    flag("is_dated", "Whether it states its day."),
    integer("place", "Its place in that order."),
    published=False,
)
LISTED_BILLS = table(
    "listed_bills",
    "The rows of the latest lists, and the earlier rows of bills that have since dropped out or fallen.",
    *_BILL,
    *_AS_LISTED,
    text("stated_entity", "As listed.").optional,
    CASH_CODE.optional,
    day("paid_date", "When its list says that it was paid.").optional,
    _GONE_BY,
    money("amount_gone", "The part of what was due that no later list has open."),
    flag("is_last", "Whether no later list has the bill."),
)
SUPPLIER_PAYMENTS = table(
    "supplier_payments",
    "The ledger's payments to the suppliers that have been listed.",
    _SUPPLIER_KEY,
    ENTITY.optional,
    CASH_CODE.optional,
    day("cash_date", "The day."),
    text("transaction_id", "The payment."),
    PARAMETER,
    total("amount", "Positive, in its own currency."),
    CURRENCY,
    published=False,
)
OPEN_BILLS = table(
    "open_bills",
    "The bills that the ledger has yet to pay, each with its line and bank account.",
    BILL_KEY,
    *_BILL,
    *_AS_LISTED,
    *_PLACED,
    money("listed_amount", "What was due before the ledger's later payments."),
    _GONE_BY,
    day("paid_on", "If the lists show that it is paid: its day in the forecast.").optional,
    integer("terms", "The days from when it was first known to its due date."),
    key=("bill_key",),
    published=False,
)
PAYMENT_DAYS = table(
    "payment_days",
    "The days on which each line's bills can be paid: those of its payment run, or else every business day.",
    PARAMETER,
    day("cash_date", "The day."),
    flag("is_run", "Whether the line has a payment run."),
    key=("parameter", "cash_date"),
    published=False,
)
PAYABLES = table(
    "payables",
    "The supplier bills that are still owed, and when each is expected to be paid.",
    BILL_KEY,
    *_BILL,
    *_VALUES,
    *_PLACED,
    money("to_pay", "What is due, less the supplier's credits."),
    text("age", "How long it is overdue on the as-of date.", *AGES),
    day(
        "expected_date", "When it, or its first part, will be paid; blank if it is held or nothing is to pay."
    ).optional,
    text(
        "basis",
        "What that day rests on.",
        "moved",
        "split",
        "held",
        "listed",
        "supplier",
        "others",
        "due",
        "overdue",
        "credit",
    ),
    day("usual_date", "When it would be paid if nobody had said otherwise."),
    integer("lead_days", "How long its supplier's bills are known before they are paid."),
    day("run_date", "The next day on which its line's bills can be paid."),
    day("following_run_date", "The first such day a week or more after that."),
    text("duplicate_of", "The bill that it seems to repeat.").optional,
    text("decided_by", "Who moved, split or held it.").optional,
    key=("bill_key",),
)
BILL_PAYMENTS = table(
    "bill_payments",
    "Each payment that the open bills are expected to take, and those of paid bills that the ledger lacks.",
    BILL_KEY,
    day("cash_date", "The day."),
    ENTITY.optional,
    PARAMETER,
    CASH_CODE.optional,
    money("amount", "Positive, in the bill's currency."),
    CURRENCY,
    *_VALUES,
    key=("bill_key", "cash_date"),
)
FORECAST_BILLS = table(
    "forecast_bills",
    "What supplier bills add to the forecast, and the part of it that they stand in for.",
    day("cash_date", "The day. After the thirteen weeks, what is replaced stands at its month's end."),
    PARAMETER,
    ENTITY.optional,
    total("bills", "In the reporting currency; negative."),
    total("replaced", "Positive."),
)
