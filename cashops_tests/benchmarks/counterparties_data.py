"""Seeded synthetic companies, each spelled in one to three systems, with the truth beside them."""

import numpy as np
import polars as pl

SOURCES = ("core", "kyc", "crm")
_TRADES = "Trading Shipping Capital Logistics Foods Energy Media Mining Software Consulting Partners Property Metals "
_TRADES += "Textiles Pharma Marine Freight Agri Motors Timber Holdings Services Engineering Group International"
_FORMS = {
    "GB": ("Ltd", "Limited"),
    "US": ("Inc", "Inc."),
    "DE": ("GmbH", "G.m.b.H."),
    "FR": ("SARL", "S.A.R.L."),
    "NL": ("BV", "B.V."),
    "CY": ("Ltd", "Limited"),
    "SG": ("Pte Ltd", "Pte. Ltd."),
    "AE": ("LLC", "L.L.C."),
}
_STREETS = (("Street", "St"), ("Road", "Rd"), ("Avenue", "Ave"), ("Lane", "Ln"))
AGENT = "14 Harbour Street, Limassol 3025"


def _words(random, count):
    syllables = pl.Series(
        [c + v + e for c in "bcdfghklmnprstvwz" for v in "aeiou" for e in ("", "", "n", "r", "l", "s")]
    )
    parts = [syllables.gather(random.integers(len(syllables), size=count)) for _ in range(3)]
    return (parts[0] + parts[1] + _some(random, parts[2], 0.8).fill_null("")).str.to_titlecase()


def _some(random, values, share):
    return pl.select(pl.when(pl.Series(random.random(len(values)) < share)).then(values)).to_series()


def _drawn(random, values, count, skew=1.0):
    """With a skew above 1, the first values are much the commonest, as words are."""
    return pl.Series(values).gather((random.random(count) ** skew * len(values)).astype(int))


def _digits(random, count, low, high):
    return pl.Series(random.integers(low, high, count)).cast(pl.String)


def _addresses(random, count):
    streets, towns = _words(random, max(200, count // 20)), _words(random, max(20, count // 500))
    street = _digits(random, count, 1, 400) + " " + _drawn(random, streets, count, 2) + " "
    street += _drawn(random, [long for long, _ in _STREETS], count) + ", " + _drawn(random, towns, count, 3)
    return street + " " + _digits(random, count, 10_000, 99_999)


def _companies(random, count):
    words = _words(random, max(500, count // 3))
    second = _some(random, _drawn(random, words, count, 4), 0.6)
    companies = pl.DataFrame(
        {
            "true_entity": np.arange(count),
            "stem": _drawn(random, words, count, 2) + (" " + second).fill_null(""),
            "trade": _drawn(random, _TRADES.split(), count, 2),
            "jurisdiction": _drawn(random, list(_FORMS), count, 2),
            "incorporation_date": pl.Series(random.integers(3_000, 20_000, count)).cast(pl.Date),
            "address": _addresses(random, count),
            "registration_number": pl.Series(random.permutation(count) + 10_000_000).cast(pl.String),
            "phone": "+" + _digits(random, count, 10**10, 10**11),
        }
    )
    # One in twenty is at an agent's address, and one in twenty is the sister of another, on the same premises.
    is_sister = pl.Series(random.random(count) < 0.05) & (companies["true_entity"] > 0)
    family = ("stem", "jurisdiction", "address")
    return companies.with_columns(
        address=pl.when(pl.Series(random.random(count) < 0.05)).then(pl.lit(AGENT)).otherwise("address")
    ).with_columns(pl.when(is_sister).then(pl.col(name).shift()).otherwise(name).alias(name) for name in family)


def _mistyped(random, texts, share):
    at = pl.Series((1 + random.random(len(texts)) * (texts.str.len_chars().to_numpy() - 2)).astype(int))
    letter = _some(random, _drawn(random, list("aeinorst"), len(texts)), 0.6).fill_null("")
    slipped = pl.select(pl.lit(texts).str.head(at) + letter + pl.lit(texts).str.slice(at + 1)).to_series()
    return _some(random, slipped, share).fill_null(texts)


def records(count, seed=1):
    """In random order, so that any slice of them overlaps the rest."""
    random = np.random.default_rng(seed)
    companies = _companies(random, int(count / 1.75))
    rows = pl.concat(
        companies.filter(random.random(len(companies)) < share).with_columns(source=pl.lit(source))
        for source, share in zip(SOURCES, (0.8, 0.55, 0.45), strict=True)
    )
    rows = rows[random.permutation(len(rows))[:count]]
    size = len(rows)
    long, short = (rows["jurisdiction"].replace_strict({c: f[i] for c, f in _FORMS.items()}) for i in (1, 0))
    form = _some(random, _some(random, long, 0.4).fill_null(short), 0.8)
    name = _mistyped(random, rows["stem"], 0.12) + (" " + _some(random, rows["trade"], 0.93)).fill_null("")
    name += (" " + form).fill_null("")
    address = _some(random, _addresses(random, size), 0.05).fill_null(rows["address"])
    address = _some(random, address.str.replace_many(dict(_STREETS)), 0.5).fill_null(address)
    address = _some(random, address.str.replace(r" \d+$", ""), 0.25).fill_null(address)
    return rows.select(
        "source",
        record_id=pl.format("R{}", pl.int_range(pl.len())),
        legal_name=_some(random, name.str.to_uppercase(), 0.3).fill_null(name),
        jurisdiction=_some(random, rows["jurisdiction"], 0.95),
        incorporation_date=_some(random, rows["incorporation_date"], 0.55),
        address=_some(random, _mistyped(random, address, 0.08), 0.85),
        registration_number=_some(random, rows["registration_number"], 0.3),
        phone=_some(random, rows["phone"], 0.25),
        risk_rating=_drawn(random, ["low", "medium", "high"], size, 2),
        true_entity="true_entity",
    )
