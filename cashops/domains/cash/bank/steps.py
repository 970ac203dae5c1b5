"""How bank statements become tables, and are reconciled and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.bank import booking, matching, overlaps, sequences, tables
from cashops.domains.cash.shared_tables import BANK_RECEIPTS
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="bank",
    bronze=(
        sql.computed(tables.BANK_STATEMENTS, sequences.bank_statements, "bank_statements"),
        sql.computed(tables.BANK_OVERLAPS, overlaps.bank_overlaps, *overlaps.QUERIES),
        *sql.queried(tables.BANK_LINE_IDS, tables.BANK_TRANSACTIONS, tables.BANK_BALANCES),
    ),
    silver=(
        sql.computed(tables.BOOKED_LINES, booking.booked_lines, *booking.QUERIES),
        *sql.queried(tables.RECONCILED_ACCOUNTS, tables.RECONCILIATION_ITEMS),
        sql.computed(tables.BANK_MATCHES, matching.bank_matches, *matching.QUERIES),
    ),
    gold=(*sql.queried(tables.RECONCILIATION, tables.PROOF_OF_CASH, BANK_RECEIPTS),),
    checks=(
        sql.should(
            tables.BANK_STATEMENTS,
            "statements_roll_forward",
            "Each statement's lines lead from its opening to its closing.",
        ),
        sql.should(tables.BANK_BALANCES, "statements_have_no_gaps", "Each statement follows on from the one before."),
        sql.should(
            tables.RECONCILED_ACCOUNTS,
            "bank_accounts_are_mapped",
            "Each bank account is one of the ledger's, in its currency.",
        ),
        sql.must(
            tables.RECONCILIATION, "matches_balance", "The two sides of each match are equal, within the tolerance."
        ),
        sql.should(tables.RECONCILIATION, "decisions_still_apply", "Each match that a person made still holds."),
        sql.should(
            tables.RECONCILIATION, "open_items_are_recent", "Nothing is only in the bank, long uncleared, or proposed."
        ),
        sql.should(
            tables.PROOF_OF_CASH,
            "anchor_agrees_with_bank",
            "Each opening balance and its outstanding items give the bank's.",
        ),
        sql.should(
            tables.PROOF_OF_CASH,
            "month_ends_agree_with_bank",
            "No month's proof of cash adds an unexplained difference.",
        ),
    ),
)
