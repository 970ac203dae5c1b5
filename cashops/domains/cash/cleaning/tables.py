"""From the merged ledger to daily and monthly cash flows."""

from cashops.domains.cash.columns import (
    CASH_CODE,
    CASH_DATE,
    COUNTERPARTY,
    CURRENCY,
    DESCRIPTION,
    DIRECTION,
    FILE_ID,
    GL_ACCOUNT,
    LEDGER,
    REFERENCE,
    SOURCE,
    table,
)
from cashops.domains.cash.ledger.tables import JOURNAL_LEGS, LINE, RECON_DATE, SIGNED, STATUS, UNIQUE_ID
from cashops.domains.cash.rules.tables import ACCOUNT_FACTS
from cashops.engine.tables import day, flag, integer, money, text, total

STREAMS = ("DIRECT", "PER_LEG", "GL_SPLIT", "GL_ONLY", "AP_BANK", "CLEARING", "MANUAL")
ENTRY_NO = integer("entry_no", "A number for the row, made from its file and line.")
TRANSACTION_ID = text("transaction_id", "The id of the source transaction.")
ENTRY = (
    LEDGER,
    text("unique_id", "The transaction's id; then `/` and the leg's id for a leg, and `:void` for a mirror."),
    TRANSACTION_ID,
    CASH_DATE,
    money("signed_amount", "In the reporting currency; inflows are positive."),
    DIRECTION,
    money("original_amount", "In the row's own currency."),
    CURRENCY,
    CASH_CODE.optional,
    GL_ACCOUNT.optional,
    DESCRIPTION,
    COUNTERPARTY,
    REFERENCE,
    text("stream", "How the row came about.", *STREAMS),
    flag("is_reversal", "Whether it is the mirror of a void."),
    *SOURCE,
)

GL_ACCOUNT_ROLES = table(
    "gl_account_roles",
    "The GL accounts in the data that each list in the settings takes in.",
    GL_ACCOUNT,
    text("role", "`shared`, `gl_only`, `cash`, or `filter` and the number of a prefilter."),
    key=("gl_account", "role"),
    published=False,
)
TRANSACTION_LEGS = table(
    "transaction_legs",
    "For each transaction with legs, what they add up to and how it is split.",
    LEDGER,
    TRANSACTION_ID,
    flag("touches_shared_account", "Whether it does, itself or through a leg."),
    flag("is_split", "Whether it does that, or has legs in several sections."),
    text("largest_account", "The account of its largest leg."),
    money("difference", "The transaction's amount, less its legs."),
    published=False,
)
ORPHAN_LEGS = table(
    "orphan_legs",
    "Legs that have no transaction. Those on GL-only accounts count as cash, and the others wait.",
    LEDGER,
    UNIQUE_ID,
    TRANSACTION_ID.optional,
    day("post_date", "When it was posted.").optional,
    SIGNED,
    CURRENCY,
    CASH_CODE.optional,
    GL_ACCOUNT,
    DESCRIPTION,
    flag("is_counted", "Whether it counts as cash."),
    *SOURCE,
    FILE_ID,
    LINE,
    key=("ledger", "unique_id"),
)
OFFSET_VOIDS = table(
    "offset_voids",
    "Void rows with no void date that count all the same, since a row that does count is their reversal or original.",
    LEDGER,
    UNIQUE_ID,
    published=False,
)
PLACED_JOURNAL_LEGS = table(
    "placed_journal_legs",
    "The journals' legs, each with a place among its file's rows.",
    *(column for column in JOURNAL_LEGS.columns if column not in SOURCE and column.name != "is_from_bill"),
    integer("line", "It is past the lines of any file, so that `entry_no` stays unique."),
    published=False,
)
CLEANED_TRANSACTIONS = table(
    "cleaned_transactions",
    "The ledger as movements of cash: split by legs, converted, prefiltered, and with voids mirrored.",
    ENTRY_NO,
    *ENTRY,
    day("original_date", "The date that rules go by: for a mirror, its original's."),
    STATUS,
    RECON_DATE,
    text("excluded_reason", "Why it is left out of the statement.").optional,
    flag("moves_cash", "False if its status says that no money moved."),
    flag("is_transfer", "Whether it is left out as one side of a move between own accounts."),
    key=("ledger", "unique_id"),
)
ACCOUNTS = table(
    "accounts",
    "Every bank account that the ledger or the rules name.",
    CASH_CODE,
    text("name", "What people call it.").optional,
    text("currency", "As listed; or else that of all its rows; or else the reporting currency."),
    text("bank_account", "Its number in bank statements.").optional,
    total("opening_amount", "Its opening balance, in its own currency.").optional,
    total("opening_value", "The same in the reporting currency.").optional,
    *ACCOUNT_FACTS,
    key=("cash_code",),
)
