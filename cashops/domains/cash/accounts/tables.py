"""The bank accounts, one by one."""

from cashops.domains.cash.columns import (
    AMOUNT,
    CASH_CODE,
    CASH_DATE,
    CURRENCY,
    DESCRIPTION,
    DIRECTION,
    ENTITY,
    LEDGER,
    PARAMETER,
    SOURCE_FILE,
    SOURCE_ROW,
    table,
)
from cashops.engine.tables import day, flag, integer, money, ratio, text, total

_DAY = day("cash_date", "The day.")
OWN_AMOUNT = total("own_amount", "The same in its entity's currency.").optional
_VALUE = total("value", "In the reporting currency, as the statement carries it: revalued at each month's end.")
_OWN_VALUE = total("own_value", "In its entity's currency.").optional
_RESTRICTED = flag("restricted", "Whether its cash counts towards no limit and no days.")
_MINIMUM = money("minimum_balance", "The least that it should hold.").optional
_OTHER_CODE = text("other_code", "The account at the other end.")
_OTHER_ENTITY = text("other_entity", "That account's entity.").optional
_BALANCE = (
    CASH_CODE,
    ENTITY.optional,
    CURRENCY,
    _DAY,
    total("balance", "By the books, at the day's end, in the account's currency."),
    _VALUE,
    _OWN_VALUE,
    flag("is_actual", "Whether the ledger has reached the day."),
    _RESTRICTED,
    _MINIMUM,
)

ACCOUNT_DAYS = table(
    "account_days",
    "What moved in each account on each day, and its balance then. Each account starts with a row of its own.",
    CASH_CODE,
    _DAY,
    total("moved", "In the account's currency."),
    total("transferred", "The part of it that was moved to or from other own accounts."),
    total("own_moved", "What moved, in its entity's currency."),
    total("balance", "Blank without an opening balance of its own.").optional,
    _VALUE.optional,
    published=False,
)
MAIN_ACCOUNTS = table(
    "main_accounts",
    "The accounts, with the busiest unrestricted one first. It takes what no history or rule places.",
    CASH_CODE,
    ENTITY.optional,
    integer("place", "From 1."),
    key=("place",),
    published=False,
)
ACCOUNT_FLOWS = table(
    "account_flows",
    "The last year of each series by account and day, without the days of one-offs.",
    PARAMETER,
    DIRECTION,
    CASH_CODE.optional,
    _DAY,
    total("other_amount", "Without the recurring payments, which are expected one by one."),
    ratio("weight", "Its whole size, halved for every 90 days of its age."),
    ratio("other_weight", "The same without them."),
    published=False,
)
ACCOUNT_SHARES = table(
    "account_shares",
    "Each account's part in each series of late, by which the forecast is divided.",
    PARAMETER,
    DIRECTION,
    CASH_CODE.optional,
    ENTITY.optional,
    ratio("weight", "The money that it moved, with recent days counting for more."),
    ratio("share", "That, as a share of the series'."),
    ratio("other_share", "Its share of what is not a recurring payment."),
    total("so_far", "What it has moved of that in the open month, in the reporting currency."),
    published=False,
)
_SIDE = (
    LEDGER,
    text("unique_id", "The transaction."),
    CASH_DATE,
    CASH_CODE,
    ENTITY.optional,
    text("reason", "The kind of transfer, as the settings name it, or its excluded line."),
    DESCRIPTION,
    money("original_amount", "In its own currency."),
    CURRENCY,
    AMOUNT,
    OWN_AMOUNT,
)
UNPAIRED_SIDES = table(
    "unpaired_sides",
    "The sides of moves between own accounts, before they are paired.",
    integer("side_no", "Its place, by date."),
    *(*_SIDE, SOURCE_FILE, SOURCE_ROW),
    published=False,
)
TRANSFER_SIDES = table(
    "transfer_sides",
    "Each side of a move between own accounts, with the other. Without entities, only those of the last five months.",
    *_SIDE,
    text(
        "state",
        "Within one entity; between two; recent, and with no other side yet; or older, and still with none.",
        *("own", "paired", "in_transit", "one_sided"),
    ),
    _OTHER_CODE.optional,
    _OTHER_ENTITY,
    day("other_date", "The day of the other side.").optional,
    total("difference", "On the later side of a pair, what the two differ by through exchange rates.").optional,
    total("own_difference", "The same in its entity's currency, for a move within one entity.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("ledger", "unique_id"),
)
SWEPT_ACCOUNTS = table(
    "swept_accounts",
    "The accounts that another evens out each day, as the rules say or the last 90 days show.",
    CASH_CODE,
    _OTHER_CODE,
    key=("cash_code",),
)
ACCOUNT_ALLOCATIONS = table(
    "account_allocations",
    "The forecast apart from supplier bills, divided among the accounts.",
    PARAMETER,
    DIRECTION,
    CASH_CODE.optional,
    _DAY,
    AMOUNT,
    flag("is_guessed", "Whether it is on the main account for want of any history or rule."),
    published=False,
)
ACCOUNT_FORECAST = table(
    "account_forecast",
    "The forecast by account. It adds up to the whole, since transfers have two sides.",
    CASH_CODE.optional,
    ENTITY.optional,
    day("cash_date", "The day. Outside the thirteen weeks, a line's usual flows stand at their month's end."),
    integer("week", "Of the thirteen.").optional,
    text(
        "kind",
        "A line's usual flow, supplier bills, a daily sweep, or a transfer that recurs.",
        *("line", "bills", "sweep", "transfer"),
    ),
    PARAMETER.optional,
    DIRECTION,
    _OTHER_CODE.optional,
    _OTHER_ENTITY,
    AMOUNT,
    total("account_amount", "The same in the account's currency, at the latest rate."),
    OWN_AMOUNT,
)
ACCOUNT_POSITION_DAILY = table(
    "account_position_daily",
    "Each account's balance on recent days and in the thirteen weeks. One with no opening balance has no rows.",
    *_BALANCE,
    key=("cash_code", "cash_date"),
)
ACCOUNT_POSITION_MONTHLY = table(
    "account_position_monthly", "The same at the end of every month.", *_BALANCE, key=("cash_code", "cash_date")
)
CASH_BY_ACCOUNT = table(
    "cash_by_account",
    "Today's cash: each account's latest balances, by the books and at the bank.",
    CASH_CODE,
    text("name", "What people call it.").optional,
    text("bank", "The bank that keeps it.").optional,
    ENTITY.optional,
    CURRENCY,
    _RESTRICTED,
    _MINIMUM,
    total("book_balance", "In its own currency; blank without an opening balance of its own.").optional,
    day("book_date", "The day of its latest transaction.").optional,
    integer("book_age", "The days from then to the as-of date.").optional,
    total("bank_balance", "As its latest statement gives it.").optional,
    day("bank_date", "The day of that statement.").optional,
    integer("bank_age", "The days from then to the as-of date.").optional,
    _VALUE.optional,
    _OWN_VALUE,
    key=("cash_code",),
)
