"""How each list's present version is chosen and checked."""

from cashops.domains.counterparties import sql
from cashops.domains.counterparties.watchlists import tables
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="watchlists",
    bronze=sql.queried(tables.WATCHLIST_FILES),
    silver=sql.queried(tables.WATCHLIST_ENTRIES, tables.WATCHLISTS),
    checks=(
        sql.should(tables.WATCHLISTS, "watchlists_are_fresh", "No list is older than `screening.stale_after_days`."),
        sql.must(
            tables.WATCHLISTS,
            "watchlists_are_whole",
            "None of OFAC's files ends before the others. It only warns where one is missing or older.",
        ),
    ),
)
