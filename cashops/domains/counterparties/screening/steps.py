"""How counterparties and their people are screened."""

from cashops.domains.counterparties import sql
from cashops.domains.counterparties.screening import hits, tables
from cashops.engine.pipeline import Figure, Topic
from cashops.engine.sql_files import given

_OF_PARTIES = ("records", "entity_members", "record_changes", "source_people", "people")

TOPIC = Topic(
    name="screening",
    silver=(
        given(tables.HIT_DECISIONS),
        sql.computed(tables.PARTY_HITS, hits.party_hits, "screened_parties", "changed_parties", follows=_OF_PARTIES),
    ),
    gold=(sql.computed(tables.SCREENING_HITS, hits.screening_hits, "ties_of_hits", "described_hits"),),
    checks=(sql.should(tables.SCREENING_HITS, "no_hit_is_open", "Every hit has been cleared or confirmed."),),
    figures=(
        Figure(
            tables.SCREENING_HITS,
            "blocked",
            "select count(distinct counterparty_id) from counterparties.screening_hits where is_blocking",
        ),
    ),
)
