"""How receipts are matched with invoices, and checked."""

from cashops.domains.collections import sql
from cashops.domains.collections.application import applying, tables
from cashops.domains.collections.balances.tables import HOLDS
from cashops.engine.pipeline import Figure, Topic

TOPIC = Topic(
    name="application",
    bronze=(*sql.queried(tables.REMITTANCES),),
    silver=(
        *sql.queried(tables.RECEIVED),
        sql.computed(tables.RECEIPT_MATCHES, applying.receipt_matches, *applying.QUERIES),
    ),
    gold=(*sql.queried(tables.RECEIPTS, tables.CASH_APPLICATIONS),),
    checks=(
        sql.must(tables.CASH_APPLICATIONS, "applications_add_up", "No receipt is applied for more than it brought."),
        sql.should(tables.RECEIPTS, "returns_find_their_receipts", "No applied receipt may have been returned."),
        sql.should(HOLDS, "receipts_reach_billing", "No customer has been held for over a week by a receipt."),
    ),
    figures=tuple(
        Figure(tables.RECEIPTS, state, f"select count(*) from collections.receipts where state = '{state}'")
        for state in ("applied", "proposed")
    ),
)
