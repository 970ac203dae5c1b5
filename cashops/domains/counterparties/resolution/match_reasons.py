"""Why two records were merged or were not, in plain words, field by field."""

import polars as pl

from cashops.domains.counterparties.conforming.identifiers import TITLES

# Of each record. A pair has them with the prefixes `left_` and `right_`.
FIELDS = ("legal_name", "jurisdiction", "address", "incorporation_date", "legal_form")

_HELD = {
    "no_name": "a name is only a legal form or a placeholder",
    "other_marks": "the names differ in a number, a letter, a direction or a word such as Holdings",
    "other_word": "the names differ by a word, as those of related companies do",
    "weak_name": "the names do not agree enough to merge without a person",
    "common_name": "the name is one that others may have too, and nothing else speaks for a merge",
    "too_little": "they have too little in common to ask about",
    "decision": "a person has ruled that their counterparties are different",
    "ambiguous": "one fits another counterparty just as well",
    "address": "it would join look-alikes that have different addresses",
    "date": "their counterparties have different dates of incorporation",
    "country": "their counterparties are in different countries",
    "region": "their counterparties are in different states",
    "register": "their counterparties are in different courts' registers",
    "marks": "their counterparties' names differ in a number or a direction",
    "legal_form": "their counterparties have different legal forms",
    **{name: f"their counterparties have different {title}s" for name, title in TITLES.items()},
}
_SHARED = {
    "people": "They share an owner or a director",
    "phone": "They share a phone number",
    "email": "They share an e-mail address",
    "domain": "They share a domain",
    "account": "They share an account",
}


def _figure(value: pl.Expr) -> pl.Expr:
    return value.abs().cast(pl.Float64).round(2).cast(pl.Decimal(4, 2)).cast(pl.String)


def _said(field: str, words: pl.Expr) -> pl.Expr:
    points = pl.col(f"{field}_points")
    sign = pl.when(points < 0).then(pl.lit("-")).otherwise(pl.lit("+"))
    return pl.format("{} ({}{}).", words, sign, _figure(points))


def _both(field: str, template: str) -> pl.Expr:
    return pl.format(template, f"left_{field}", f"right_{field}")


def _graded(value: str, *grades: tuple[float, str]) -> pl.Expr:
    return pl.coalesce(pl.when(pl.col(value) >= least).then(pl.lit(words)) for least, words in grades)


def _verdict() -> pl.Expr:
    title = pl.col("identifier").replace_strict(TITLES, default=None)
    held = pl.col("held_by").replace_strict(_HELD, default=None)
    is_merged = pl.col("outcome") == "merged"
    start = pl.when(pl.col("outcome") == "review").then(pl.lit("For review")).otherwise(pl.lit("Kept apart"))
    shared = pl.format(" They have the same {}", title) + pl.when(pl.col("basis") == "identifier").then(
        pl.lit(".")
    ).otherwise(pl.lit(", which different companies can share."))
    return (
        pl.when(is_merged & (pl.col("basis") == "decision"))
        .then(pl.format("Merged by a person, in decision {}.", "decision_id"))
        .when(is_merged & (pl.col("basis") == "identifier"))
        .then(pl.format("Merged: they have the same {}.", title))
        .when(is_merged)
        .then(pl.format("Merged on a score of {}.", _figure(pl.col("score"))))
        .otherwise(
            pl.concat_str(
                start,
                pl.format(" at a score of {}", _figure(pl.col("score"))),
                ": " + held,
                pl.lit("."),
                shared,
                ignore_nulls=True,
            )
        )
    )


def sentences() -> list[pl.Expr]:
    """The verdict, then a sentence for each field that both records have. The points add up to the score."""
    names = _graded(
        "name_similarity",
        *((0.995, "are the same"), (0.85, "are nearly the same"), (0.55, "are alike")),
        *((0.2, "have something in common"), (0, "are unrelated")),
    )
    names = pl.when("by_other_name").then(pl.lit("share a trading or former name")).otherwise(names)
    addresses = _graded(
        "address_similarity", (0.995, "are the same"), (0.75, "agree"), (0.55, "partly agree"), (0, "differ")
    )
    days = (pl.col("left_incorporation_date") - pl.col("right_incorporation_date")).dt.total_days().abs()
    dates = pl.when(days == 0).then(pl.format("Both were incorporated on {}", "left_incorporation_date"))
    same_country = pl.col("left_jurisdiction") == pl.col("right_jurisdiction")
    countries = (
        pl.when(same_country & (pl.col("country_points") >= 0))
        .then(pl.format("Both are in {}", "left_jurisdiction"))
        .when(same_country)
        .then(pl.format("They are in different states of {}", "left_jurisdiction"))
        .otherwise(_both("jurisdiction", "One is in {} and the other in {}"))
    )

    def counting(field: str, words: pl.Expr) -> pl.Expr:
        return pl.when(pl.col(f"{field}_points") != 0).then(_said(field, words))

    kinds = pl.when(pl.col("type_points") > 0).then(pl.lit("They are of the same type"))
    return [
        _verdict(),
        _said("name", _both("legal_name", 'The names "{}" and "{}" ') + names),
        counting("legal_form", _both("legal_form", "The legal forms are of different kinds, {} and {}")),
        _said("address", _both("address", 'The addresses "{}" and "{}" ') + addresses),
        _said("country", countries),
        _said("date", dates.otherwise(_both("incorporation_date", "They were incorporated on {} and {}"))),
        counting("type", kinds.otherwise(pl.lit("Only one is a person"))),
        *(counting(field, pl.lit(words)) for field, words in _SHARED.items()),
    ]


def explanation(separator: str = " ") -> pl.Expr:
    return pl.concat_str(sentences(), separator=separator, ignore_nulls=True).alias("explanation")
