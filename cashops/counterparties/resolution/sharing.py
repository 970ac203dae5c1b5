"""Pairs of records that share an identifier."""

import polars as pl

from cashops.counterparties.conforming.identifiers import DOUBTFUL, IDENTIFIERS
from cashops.counterparties.resolution.arrays import Array, packed
from cashops.counterparties.settings import Resolution

# The columns of the records that it reads.
COLUMNS = ("name_key", "place", "vat_country", *(f"{name}_key" for name in IDENTIFIERS))


def scope(identifier: str) -> pl.Expr:
    """Where a value is unique: a prefix of the ISO 3166-2 code, which is empty if that is everywhere or unknown."""
    scopes = {
        "registration_number": pl.col("place"),
        "vat": pl.coalesce("vat_country", pl.col("place").str.head(2)),
    }
    return scopes.get(identifier, pl.lit(None, pl.String)).fill_null("").alias("scope")


def usable_identifiers(records: pl.DataFrame, resolution: Resolution) -> pl.DataFrame:
    """Blanks the keys that are not configured, and those on so many names that they must be placeholders."""
    for identifier in IDENTIFIERS:
        key = f"{identifier}_key"
        counts = records.select(key, "name_key").drop_nulls(key).unique().group_by(key).len()
        overused = counts.filter(pl.col("len") > resolution.most_names_per_identifier)[key]
        is_usable = ~pl.col(key).is_in(overused.implode()) & (identifier in resolution.identifiers)
        records = records.with_columns(pl.when(is_usable).then(key))
    return records


def _sharing(records: pl.DataFrame, identifier: str, decided: Array) -> pl.DataFrame:
    """Each holder of a value is linked to the first holder and to the one before, so none is cut off by another."""
    others = [f"{name}_key" for name in IDENTIFIERS if name != identifier]
    holders = (
        records.select(scope(identifier), *others, value=f"{identifier}_key")
        .with_row_index("node")
        .with_columns(is_decided=decided)
        .filter(pl.col("value").is_not_null())
        .filter(pl.col("value").is_duplicated())
        .sort("value", "scope", "is_decided", *others, "node")
    )
    is_first = (pl.col("value") != pl.col("value").shift()) | (pl.col("scope") != pl.col("scope").shift())
    holders = holders.with_columns(is_first=is_first.fill_null(True), before=pl.col("node").shift())
    holders = holders.with_columns(first=pl.when("is_first").then("node").forward_fill())
    later, firsts = holders.filter(~pl.col("is_first")), holders.filter("is_first").select("value", "scope", "node")
    vaguer = firsts.join(firsts, on="value").filter(
        pl.col("scope_right").str.starts_with(pl.col("scope")), pl.col("scope") != pl.col("scope_right")
    )
    links = pl.concat(
        rows.select("value", "node", other=other)
        for rows, other in ((later, "first"), (later, "before"), (vaguer, "node_right"))
    )
    return links.select(
        pair=packed(links["node"].to_numpy(), links["other"].to_numpy()),
        identifier=pl.lit(identifier),
        is_doubtful=pl.col("value").str.contains(DOUBTFUL),
    )


def links(records: pl.DataFrame, resolution: Resolution, decided: Array) -> pl.DataFrame:
    """`pair`, with the best `identifier` that it shares, and whether that `needs_name` to agree as well."""
    records = usable_identifiers(records.select(COLUMNS), resolution)
    found = pl.concat(_sharing(records, name, decided) for name in resolution.identifiers or IDENTIFIERS)
    needs_name = pl.col("is_doubtful") | pl.col("identifier").is_in(resolution.shared_identifiers)
    found = found.select("pair", "identifier", needs_name=needs_name).sort("needs_name", maintain_order=True)
    return found.unique("pair", keep="first")
