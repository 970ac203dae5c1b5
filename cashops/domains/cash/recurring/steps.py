"""How recurring payments are found, and taken out of the models' hands."""

from cashops.domains.cash import sql
from cashops.domains.cash.recurring import finding, tables
from cashops.engine.pipeline import Step, Topic

TOPIC = Topic(
    name="recurring",
    silver=(
        Step(
            table=tables.PAYEE_DAYS,
            sql=sql.read("payee_days", **finding.CANDIDATES),
            files=(sql.FILES.paths["payee_days"],),
        ),
        *sql.queried(tables.ONE_OFF_DAYS, empty_without="one_offs"),
        Step(table=tables.RECURRING_DAYS, function=finding.recurring_days),
        *sql.queried(tables.RECURRING_FLOWS, tables.RECURRING_DUES, empty_without="recurring_days"),
    ),
    gold=(*sql.queried(tables.RECURRING_PAYMENTS, empty_without="recurring_days"),),
    checks=(
        sql.should(
            tables.RECURRING_PAYMENTS, "recurring_payments_are_as_usual", "None is missing, or has lately changed."
        ),
    ),
)
