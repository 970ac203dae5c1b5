"""Who each payee may be, among the counterparties and on the watchlists. Unlike a link, a doubt counts here."""

from typing import Annotated

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.counterparties.conforming import vocabulary
from cashops.domains.counterparties.screening import comparing, hits, matches
from cashops.domains.outlook import sql
from cashops.domains.outlook.alerts import payee_names
from cashops.domains.outlook.alerts.tables import PAYEE_HITS, PAYEE_LIKENESSES, PAYEES
from cashops.domains.outlook.links.tables import LINKS
from cashops.engine.pipeline import SqlValues
from cashops.engine.statements import query

_MAY_BE = 0.8


def payees(con: DuckDBPyConnection, values: SqlValues) -> pl.DataFrame:
    return payee_names.names(query(con, sql.read("payees"), values))


def payee_candidates(
    con: DuckDBPyConnection,
    values: SqlValues,
    payees: Annotated[pl.DataFrame, PAYEES],
    links: Annotated[pl.DataFrame, LINKS],
) -> pl.DataFrame:
    """Only counterparties that are held matter, so only their names are compared. A slip rules none of them out."""
    links = links.filter(kind="payee").rename({"key": "payee"})
    linked = links.select("payee", "counterparty_id", is_linked=True).drop_nulls()
    unsettled = payees.join(links.filter(pl.col("basis").is_in(["listed", "name"])), on="payee", how="anti")
    held, words = query(con, sql.read("held_names"), values), vocabulary.build({})
    found = [linked]
    for is_person in (True, False):
        theirs = held.filter(pl.col("is_person") == is_person)
        alike = comparing.likenesses(unsettled["name"], theirs, words, _MAY_BE, is_person=is_person)
        alike = alike.join(theirs, on="listed").join(unsettled, left_on="written", right_on="name")
        found.append(alike.select("payee", counterparty_id="party", is_linked=False))
    return pl.concat(found).group_by("payee", "counterparty_id").agg(pl.col("is_linked").any())


def payee_likenesses(
    con: DuckDBPyConnection, values: SqlValues, payees: Annotated[pl.DataFrame, PAYEES]
) -> pl.DataFrame:
    """A payee's hit is on the barest of its names, so that one decision serves whatever the reference."""
    entries = query(con, sql.read("listed_entries"), values)
    if entries.is_empty() or payees.is_empty():
        return PAYEE_LIKENESSES.frame([])
    named = payees.select(party_id="payee " + pl.col("name"), written="name", is_former=False).unique()
    parties = pl.concat([pl.DataFrame(schema=matches.PARTIES), named], how="diagonal")
    found = matches.find(parties, entries, vocabulary.build({}), entries["least_score"][0])
    key = ["payee", "list", "entry_id"]
    found = found.join(payees, left_on="party_name", right_on="name")
    found = found.join(query(con, sql.read("known_hits"), values), on=key, how="anti")
    barest = found.sort(pl.col("party_name").str.len_chars(), "party_name").unique(key, keep="first")
    return barest.select(PAYEE_LIKENESSES.schema.names())


def payee_hits(
    con: DuckDBPyConnection, values: SqlValues, likenesses: Annotated[pl.DataFrame, PAYEE_LIKENESSES]
) -> pl.DataFrame:
    decided = hits.with_states(likenesses.drop("payee").unique(), query(con, sql.read("decided_hits"), values))
    return decided.join(query(con, sql.read("list_versions"), values), on="list").select(PAYEE_HITS.schema.names())
