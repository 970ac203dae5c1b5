"""How the entities' tables are made and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.entities import late, tables
from cashops.domains.cash.statement.tables import ENTITY_LEDGERS
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="entities",
    silver=(
        *sql.queried(tables.ENTITY_AMOUNTS, empty_without="entities"),
        sql.computed(ENTITY_LEDGERS, late.entity_ledgers, "entity_activity", empty_without="entities"),
    ),
    gold=(
        *sql.queried(
            tables.ENTITY_CASHFLOW_DAILY,
            tables.ENTITY_CASHFLOW_MONTHLY,
            tables.ENTITY_CASHFLOW_ENRICHED,
            tables.ENTITY_POSITION_MONTHLY,
            tables.ENTITY_POSITION_DAILY,
            empty_without="entities",
        ),
    ),
    checks=(
        sql.must(tables.ENTITY_AMOUNTS, "rows_have_their_entity", "Each row is of a known entity, which has a rate."),
        sql.must(
            tables.ENTITY_CASHFLOW_MONTHLY,
            "entities_add_up_to_the_group",
            "The entities and the eliminations equal the group, on every line and to the cent.",
        ),
        sql.should(
            tables.ENTITY_CASHFLOW_DAILY, "flows_between_entities_have_two_sides", "No older transfer lacks a side."
        ),
    ),
)
