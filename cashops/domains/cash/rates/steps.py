"""How the rates are made and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.rates import tables
from cashops.domains.cash.rules.tables import RATES
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="rates",
    bronze=(*sql.queried(tables.ECB_RATES),),
    silver=(*sql.queried(RATES), *sql.queried(tables.LATEST_RATES)),
    checks=(sql.should(RATES, "own_rates_are_near_the_ecbs", "No rate of yours is far from the ECB's for its day."),),
)
