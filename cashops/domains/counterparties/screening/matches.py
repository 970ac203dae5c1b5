"""Screens parties against the lists' entries: by name and by identifier, and then by all else that is known."""

import hashlib

import polars as pl

from cashops.domains.counterparties.conforming import identifiers, other_names, text
from cashops.domains.counterparties.conforming.vocabulary import Vocabulary
from cashops.domains.counterparties.screening import comparing, evidence, spelling
from cashops.domains.counterparties.watchlists.entries import INDIVIDUAL, SEPARATOR

# One row for each name of each party. `is_person` is null where that is not known.
PARTIES = pl.Schema(
    {
        "party_id": pl.String(),
        "written": pl.String(),
        "is_former": pl.Boolean(),
        "is_person": pl.Boolean(),
        "born": pl.Date(),
        "countries": pl.List(pl.String()),
        "numbers": pl.List(pl.String()),
    }
)
MATCHES = pl.Schema(
    {
        **dict.fromkeys(("hit_id", "party_id", "party_name", "list", "entry_id", "entry_name"), pl.String()),
        "score": pl.Float64(),
        **dict.fromkeys(("explanation", "evidence"), pl.String()),
    }
)
_ENTRY = ["list", "entry_id"]
# What a decision on a hit is bound to.
_SEEN = ("written", "is_person", "born", "countries", "numbers")
_LISTED = ("name", "entry_type", "aliases", "weak_aliases", "date_of_birth", "country", "identifiers")
# A shorter number is some other party's in another register.
_SHORTEST_IDENTIFIER = 7
# Legal forms that are people's names too.
_FAMILY_NAMES = r"(?i)\b(?:ao|ou|oy|pao|s[aá]|sal|sas|sau|se|sia|too|zao|ike|doo|taa)\b"
_NUMBER, _DATE = r"[A-Z]*\d[\dA-Z./-]*", r"^\d\d?[./-]\d\d?[./-]\d{4}\.?$|^\d{4}-\d\d-\d\d\.?$"


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _each(entries: pl.DataFrame, column: str) -> pl.DataFrame:
    return entries.select(*_ENTRY, value=pl.col(column).str.split(SEPARATOR)).explode("value").drop_nulls("value")


def _listed_names(entries: pl.DataFrame) -> pl.DataFrame:
    named = pl.concat(
        [
            entries.select(*_ENTRY, value="name", is_weak=False),
            _each(entries, "aliases").with_columns(is_weak=False),
            _each(entries, "weak_aliases").with_columns(is_weak=True),
        ]
    )
    named = named.group_by(*_ENTRY, listed="value").agg(pl.col("is_weak").all())
    return named.join(entries.select(*_ENTRY, "entry_type"), on=_ENTRY).with_columns(party=pl.struct(_ENTRY).hash())


def _listed_countries(entries: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """`Korea, North` and `Iran (Islamic Republic of)` are countries too."""
    places = _each(entries, "country")
    written = places["value"]
    forms = (written, written.str.replace(r"^(.+), (.+)$", "$2 $1"), written.str.replace(r"\s*[(,].*", ""))
    codes = (text.plain(form).replace_strict(vocabulary.places, default=None, return_dtype=pl.String) for form in forms)
    places = places.with_columns(code=pl.coalesce(*map(pl.lit, codes)).str.head(2)).drop_nulls("code")
    return places.group_by(_ENTRY).agg(listed_countries=pl.col("code").unique())


def _by_name(parties: pl.DataFrame, entries: pl.DataFrame, vocabulary: Vocabulary, least: float) -> pl.DataFrame:
    """A sole trader is often filed as a company, so any name without a legal form is also compared as a person's."""
    listed, kind = _listed_names(entries), pl.col("entry_type")
    as_people = (kind == INDIVIDUAL).fill_null(True), ~pl.col("has_form")
    as_companies = (kind != INDIVIDUAL).fill_null(True), pl.lit(True)
    # A name may fall short of a hit by as much as the rest could add.
    parties = parties.with_columns(has_birthday=pl.col("born").is_not_null())
    found = []
    for has_birthday in (True, False):
        enough = least - evidence.SAME_COUNTRY - evidence.SAME_BIRTHDAY * has_birthday
        for is_person, (of_entries, of_parties) in ((True, as_people), (False, as_companies)):
            ours, theirs = parties.filter(of_parties, has_birthday=has_birthday), listed.filter(of_entries)
            alike = comparing.likenesses(ours["written"], theirs, vocabulary, enough, is_person=is_person)
            found.append(alike.join(ours.select("row", "written"), on="written").join(theirs, on="listed"))
    return pl.concat(found).select("row", *_ENTRY, "listed", "is_weak", "name_score")


def _by_identifier(parties: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """A person's number is kept only as a hash, so each listed number is tried as one too."""
    listed = _each(entries, "identifiers")
    # The lists write numbers among words, as in `INN: 7700000001 OGRN: 1020000000001`.
    among_words = listed.with_columns(pl.col("value").str.extract_all(_NUMBER)).explode("value")
    listed = pl.concat([listed, among_words.filter(~pl.col("value").str.contains(_DATE))]).unique()
    listed = listed.with_columns(value=identifiers.compact(listed["value"])).filter(
        pl.col("value").str.len_chars() >= _SHORTEST_IDENTIFIER, ~pl.col("value").str.contains(identifiers.DOUBTFUL)
    )
    hashed = pl.Series([identifiers.person_key(each) for each in listed["value"]], dtype=pl.String)
    forms = pl.concat(
        listed.with_columns(value=each) for each in (identifiers.without_leading_zeros(listed["value"]), hashed)
    )
    held = parties.select("row", value="numbers").explode("value")
    return held.join(forms, on="value").select("row", *_ENTRY, shared_identifier=True).unique()


def _with_each_name(parties: pl.DataFrame) -> pl.DataFrame:
    """An owner, too, may be written as one name `aka` another."""
    written = parties["written"]
    compound = parties.with_columns(other_names.split(written, written.clear(len(written)))["other_names"])
    compound = compound.drop_nulls("other_names").with_columns(written=pl.col("other_names").str.split(SEPARATOR))
    return pl.concat([parties, compound.drop("other_names").explode("written").drop_nulls("written")])


def _with_types(parties: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """A legal form shows a company, unless the record says that it is a person, or it is a family name too."""
    has_form = spelling.company_words(parties["written"], vocabulary)["legal_form"].is_not_null()
    has_form &= ~parties["written"].str.contains(_FAMILY_NAMES)
    parties = parties.with_columns(has_form=pl.lit(has_form) & ~pl.col("is_person").fill_null(False))
    return parties.with_columns(pl.col("is_person").fill_null(pl.when("has_form").then(False))).with_row_index("row")


def find(parties: pl.DataFrame, entries: pl.DataFrame, vocabulary: Vocabulary, least: float) -> pl.DataFrame:
    """One row for each party and each entry that it may be, with the best of its names."""
    parties = _with_types(_with_each_name(parties), vocabulary)
    named = _by_name(parties, entries, vocabulary, least)
    pairs = named.join(_by_identifier(parties, entries), on=["row", *_ENTRY], how="full", coalesce=True)
    pairs = pairs.join(parties, on="row").join(entries, on=_ENTRY)
    pairs = pairs.join(_listed_countries(entries, vocabulary), on=_ENTRY, how="left")
    pairs = pairs.with_columns(pl.col("listed").fill_null(pl.col("name")), pl.col("name_score").fill_null(0))
    hits: dict[tuple[str, str, str], list[tuple[float, str, dict[str, object]]]] = {}
    for pair in pairs.iter_rows(named=True):
        score, explanation = evidence.weighed(pair)
        if score >= least:
            hits.setdefault((pair["party_id"], pair["list"], pair["entry_id"]), []).append((score, explanation, pair))
    rows = []
    for key, found in sorted(hits.items()):
        score, explanation, best = min(found, key=lambda each: (-each[0], each[2]["is_former"], each[1]))
        seen = sorted({repr([pair[name] for name in _SEEN]) for _, _, pair in found})
        bound_to = _hash(seen, [best[name] for name in _LISTED])[:16]
        names = key[0], best["written"], *key[1:], best["name"]
        rows.append((f"H-{_hash(*key)[:10].upper()}", *names, score, explanation, bound_to))
    return pl.DataFrame(rows, MATCHES, orient="row")
