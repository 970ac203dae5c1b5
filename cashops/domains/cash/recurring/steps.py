"""How recurring payments are found, and taken out of the models' hands."""

from cashops.domains.cash import sql
from cashops.domains.cash.recurring import finding, tables
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="recurring",
    silver=(
        sql.computed(tables.RECURRING_DAYS, finding.recurring_days, "payee_days"),
        *sql.queried(tables.RECURRING_FLOWS, tables.RECURRING_DUES, empty_without="recurring_days"),
    ),
    gold=(*sql.queried(tables.RECURRING_PAYMENTS, empty_without="recurring_days"),),
    checks=(
        sql.should(
            tables.RECURRING_PAYMENTS, "recurring_payments_are_as_usual", "None is missing, or has lately changed."
        ),
    ),
)
