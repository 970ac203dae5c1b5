"""Countries and enumerated values. One that cannot be conformed is kept as it was written."""

import polars as pl

from cashops.domains.counterparties.conforming import text
from cashops.domains.counterparties.conforming.vocabulary import EVERY_SOURCE, Vocabulary


def _looked_up(rows: pl.DataFrame, field: str, meanings: dict[tuple[str, str], str], blanks: list[str]) -> pl.DataFrame:
    """`meant` and `unknown` for each row. Only the distinct values are worked on."""
    distinct = rows.select("source", field).unique().drop_nulls()
    found = []
    for (source, given), written in zip(distinct.rows(), text.plain(distinct[field]), strict=True):
        meant = meanings.get((source, written)) or meanings.get((EVERY_SOURCE, written))
        found.append((source, given, meant, None if meant or written in blanks else given))
    known = pl.DataFrame(found, dict.fromkeys(("source", field, "meant", "unknown"), pl.String), orient="row")
    return rows.select("source", field).join(known, on=["source", field], how="left", maintain_order="left")


def enumerated(rows: pl.DataFrame, field: str, vocabulary: Vocabulary, like: str | None = None) -> pl.DataFrame:
    """`like` names the field whose values this one shares."""
    return _looked_up(rows, field, vocabulary.values[like or field], [*vocabulary.placeholders, "na", "none"])


def places(rows: pl.DataFrame, field: str, vocabulary: Vocabulary) -> pl.DataFrame:
    meanings = {(EVERY_SOURCE, name): code for name, code in vocabulary.places.items()}
    return _looked_up(rows, field, meanings, [*vocabulary.placeholders, "none"])


def kept(found: pl.DataFrame) -> pl.Series:
    return found["meant"].fill_null(found["unknown"])


def kept_country(found: pl.DataFrame) -> pl.Series:
    return found["meant"].str.head(2).fill_null(found["unknown"])


def percentages(given: pl.Series) -> pl.Series:
    """`25`, `25 %` and `25,5` are percentages. A band, or anything above 100, gives nothing."""
    found = given.str.extract(r"^(\d{1,3}(?:[.,]\d+)?)\s*%?$").str.replace(",", ".", literal=True).cast(pl.Float64)
    return pl.select(pl.when(found <= 100).then(found)).to_series()


def band_starts(given: pl.Series) -> pl.Series:
    """The least that `50-75%`, `more than 50%`, `75% or more` or `ownership-of-shares-75-to-100-percent` can be."""
    number, words = r"(\d{1,3}(?:[.,]\d+)?)", given.str.to_lowercase().str.replace_all(r"[-–_]", " ")
    forms = (
        rf"^(?:ownership of shares |between )?{number}\s*%?(?:\s+|\s*(?:to|and|bis|à)\s*)\d{{1,3}}\b",
        rf"^(?:>=?|≥|more than|over|above|at least)\s*{number}",
        rf"^{number}\s*%?\s*(?:\+|or more|or above)",
    )
    return percentages(pl.select(pl.coalesce(words.str.extract(form) for form in forms)).to_series())


def shares(rows: pl.DataFrame) -> pl.Series:
    """Each holding's percentage. A workbook stores the cell that it shows as 25% as 0.25.

    So in a source with no share above 1, and no % sign, they are fractions if some company's add up to 1. If none do,
    it cannot be told, and they are not known.
    """
    share, written = pl.col("share"), pl.col("ownership_percent")
    may_be_fractions = (share.max() <= 1) & (share % 1 > 0).any() & ~written.str.contains("%").any()
    rows = rows.with_columns(share=percentages(rows["ownership_percent"]))
    rows = rows.with_columns(is_whole=(share.sum().over("source", "record_id", "role") - 1).abs() <= 0.011)
    scaled = pl.when(pl.col("is_whole").any().over("source")).then((100 * share).round(10))
    return rows.select(pl.when(may_be_fractions.over("source")).then(scaled).otherwise(share)).to_series()
