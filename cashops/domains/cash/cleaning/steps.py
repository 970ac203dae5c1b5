"""How the cleaned ledger is made and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.cleaning import tables
from cashops.engine.pipeline import Topic

_LEDGER = {"merged_transactions": "unique_id", "merged_gl_distributions": "transaction_id"}

TOPIC = Topic(
    name="cleaning",
    silver=(
        *sql.queried(tables.GL_ACCOUNT_ROLES),
        sql.grouped(tables.TRANSACTION_LEGS, "transaction_id", **_LEDGER),
        sql.grouped(tables.ORPHAN_LEGS, "transaction_id", **_LEDGER),
        *sql.compared(tables.OFFSET_VOIDS, tables.PLACED_JOURNAL_LEGS),
        sql.grouped(
            tables.CLEANED_TRANSACTIONS,
            "transaction_id",
            **_LEDGER,
            transaction_legs="transaction_id",
            orphan_legs="coalesce(transaction_id, 'gl/' || unique_id)",
            offset_voids="unique_id",
            placed_journal_legs="transaction_id",
        ),
        *sql.queried(tables.ACCOUNTS),
    ),
    checks=(
        sql.must(
            tables.TRANSACTION_LEGS,
            "legs_add_up",
            "A transaction's legs add up to it. It only warns where the transaction is not split.",
        ),
        sql.should(
            tables.ORPHAN_LEGS, "no_legs_are_waiting", "Each leg has its transaction, or is on a GL-only account."
        ),
        sql.must(tables.ORPHAN_LEGS, "every_currency_has_a_rate", "Each row in a foreign currency has a recent rate."),
    ),
)
