"""How payees are screened, and payments flagged."""

from cashops.domains.outlook import sql
from cashops.domains.outlook.alerts import screening, tables
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="alerts",
    silver=(
        sql.computed(tables.PAYEES, screening.payees, "payees"),
        sql.computed(tables.PAYEE_CANDIDATES, screening.payee_candidates, "held_names"),
        sql.computed(tables.PAYEE_LIKENESSES, screening.payee_likenesses, "listed_entries", "known_hits"),
        sql.computed(tables.PAYEE_HITS, screening.payee_hits, "decided_hits", "list_versions"),
        *sql.queried(tables.PAYEE_HOLDS),
    ),
    gold=sql.queried(tables.PAYMENT_ALERTS, tables.BILL_ALERTS),
    checks=(
        sql.should(tables.PAYEE_HITS, "no_payee_hit_is_open", "Every payee's hit has been cleared or confirmed."),
        sql.should(tables.PAYMENT_ALERTS, "no_recent_payment_is_flagged", "None was made in the last 30 days."),
        sql.should(tables.BILL_ALERTS, "no_open_bill_is_flagged", "Every open supplier bill may be paid."),
    ),
)
