"""From parties' likenesses to each counterparty's hits."""

from typing import Annotated

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.counterparties import sql
from cashops.domains.counterparties.resolution.resolving import put_in
from cashops.domains.counterparties.screening import cascade, matches
from cashops.domains.counterparties.screening.tables import CLEARED, CONFIRMED, HIT_DECISIONS, OPEN, PARTY_HITS
from cashops.domains.counterparties.step_inputs import KnownWords
from cashops.domains.counterparties.watchlists.tables import WATCHLIST_ENTRIES
from cashops.engine.incremental import Patch
from cashops.engine.pipeline import Input
from cashops.engine.statements import query

_REACHES = pl.Schema(
    {
        **dict.fromkeys(("counterparty_id", "hit_id", "relation"), pl.String()),
        "is_blocking": pl.Boolean(),
        "words": pl.String(),
    }
)


def party_hits(
    patch: Patch,
    entries: Annotated[pl.DataFrame, WATCHLIST_ENTRIES],
    vocabulary: KnownWords,
    least: Annotated[float, Input("least_hit_score")],
) -> None:
    """A party's hits depend on it and the lists alone. So until a list changes, only changed parties are screened."""
    if entries.is_empty():
        return
    con = patch.con
    if patch.is_whole:
        con.execute("create or replace table journal.screened (party_id varchar, seen hugeint)")
    con.execute(f"create or replace temp table parties as {sql.read('screened_parties')}")
    con.execute(sql.read("changed_parties"))
    patch.take_out("party_id", "changed_parties")
    changed = query(con, "from parties semi join changed_parties using (party_id)", {})
    con.execute("drop table parties")
    if len(changed):
        put_in(patch, matches.find(changed, entries, vocabulary, least))


def with_states(hits: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """The latest decision on a hit holds while the party and the entry are as its maker saw them."""
    latest = decisions.sort("decision_id").unique("hit_id", keep="last")
    hits = hits.join(
        latest.select("hit_id", "verdict", "decided_by", "reason", seen="evidence"), on="hit_id", how="left"
    )
    is_decided = pl.col("verdict").is_in([CLEARED, CONFIRMED])
    holds = is_decided & (pl.col("seen") == pl.col("evidence"))
    lapsed = pl.format("It was {} before, and the party or the entry has changed since.", "verdict")
    return hits.with_columns(
        pl.when(holds).then(pl.col("decided_by", "reason")),
        state=pl.when(holds).then("verdict").otherwise(pl.lit(OPEN)),
        explanation=pl.concat_str(
            "explanation", pl.when(is_decided & ~holds).then(lapsed), separator=" ", ignore_nulls=True
        ),
    ).drop("verdict", "seen")


def screening_hits(
    con: DuckDBPyConnection,
    party_hits: Annotated[pl.DataFrame, PARTY_HITS],
    decisions: Annotated[pl.DataFrame, HIT_DECISIONS],
) -> pl.DataFrame:
    decided = with_states(party_hits, decisions)

    def by_party(rows: pl.DataFrame) -> dict[str, set[str]]:
        return {party: set(hits) for party, hits in rows.group_by("party_id").agg("hit_id").rows()}

    ties = [cascade.Tie(*row) for row in query(con, sql.read("ties_of_hits"), {}).rows()]
    is_cleared = pl.col("state") == CLEARED
    found = cascade.reaches(by_party(decided.filter(~is_cleared)), by_party(decided.filter(is_cleared)), ties)
    reaches = pl.DataFrame(list(map(vars, found)), _REACHES)
    return query(con, sql.read("described_hits"), {"reaches": reaches, "decided": decided})
