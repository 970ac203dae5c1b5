"""Compares many names with some listed ones."""

import numpy as np
import polars as pl

from cashops.domains.counterparties.conforming.batches import in_batches
from cashops.domains.counterparties.conforming.vocabulary import Vocabulary
from cashops.domains.counterparties.screening import name_scores, spelling
from cashops.domains.counterparties.screening.candidates import Index
from cashops.domains.counterparties.screening.ceilings import Outlines, ceilings
from cashops.domains.counterparties.screening.name_scores import COMMON, Name
from cashops.domains.counterparties.screening.spelling import Word

LIKENESSES = pl.Schema({"written": pl.String(), "listed": pl.String(), "name_score": pl.Float64()})
_OTHER_LEGAL_FORM = 0.04
# A word is rare while no more than this many listed parties have it, and common in a company's name from the second.
_FEW, _MANY = 4, 40


def _worded(written: pl.Series, vocabulary: Vocabulary, is_person: bool) -> pl.DataFrame:
    def work(batch: pl.DataFrame) -> pl.DataFrame:
        names = batch["written"]
        batch = batch.with_columns(spelling.company_words(names, vocabulary), lacks_vowels=spelling.lacks_vowels(names))
        return batch.with_columns(words=spelling.person_words(names)) if is_person else batch

    distinct = written.drop_nulls().unique().to_frame("written")
    return in_batches(distinct, work).drop_nulls("words").with_row_index("row")


def _weights(listed: pl.DataFrame, vocabulary: Vocabulary, is_person: bool) -> dict[str, float]:
    """By how many of the listed parties have each word, in any of their names."""
    uses = listed.select("party", word=pl.col("words").str.split(" ")).explode("word").drop_nulls().unique()
    counts = uses["word"].value_counts().filter(pl.col("count") > _FEW)
    weights = np.interp(np.log(counts["count"].to_numpy()), np.log([_FEW, _MANY]), [1, 0.5 if is_person else COMMON])
    found = dict(zip(counts["word"], weights.round(3).tolist(), strict=True))
    if is_person:
        return found
    # A word that is a whole name still tells, however many of that company's subsidiaries are listed.
    found |= {word: max(found[word], 0.5) for word in found.keys() & set(listed["words"])}
    return found | dict.fromkeys(vocabulary.common_words, COMMON)


def names_of(worded: pl.DataFrame) -> dict[int, Name]:
    split = worded.select("row", pl.col("words").str.split(" ").list.head(spelling.MOST_WORDS), "lacks_vowels")
    plain = split["words"].explode().drop_nulls().unique()
    sound = spelling.sounds(plain)
    words = {each[0]: Word(*each) for each in zip(plain, sound, spelling.skeletons(sound), strict=True)}
    return {row: Name(tuple(map(words.__getitem__, own)), bare) for row, own, bare in split.iter_rows()}


def likenesses(
    written: pl.Series, listed: pl.DataFrame, vocabulary: Vocabulary, least: float, *, is_person: bool
) -> pl.DataFrame:
    """Each name of `written` with each name of `listed` that scores at least `least`.

    `listed` has `listed`, a name, and `party`, which the names of one party share.
    """
    if written.is_empty() or listed.is_empty():
        return pl.DataFrame(schema=LIKENESSES)
    ours, theirs = (_worded(each, vocabulary, is_person) for each in (written, listed["listed"]))
    if ours.is_empty() or theirs.is_empty():
        return pl.DataFrame(schema=LIKENESSES)
    weights = _weights(listed.join(theirs, left_on="listed", right_on="written"), vocabulary, is_person)
    index = Index(theirs, [word for word, weight in weights.items() if weight <= COMMON])
    outlines = Outlines(theirs, weights)

    def worth_scoring(batch: pl.DataFrame) -> pl.DataFrame:
        pairs = index.candidates(batch)
        left, right = (pairs["row"] - batch["row"][0]).to_numpy(), pairs["listed_row"].to_numpy()
        return pairs.filter(ceilings(Outlines(batch, weights), outlines, left, right, is_person) >= least)

    pairs = in_batches(ours, worth_scoring)
    our_names = names_of(ours[pairs["row"].unique()])
    their_names = names_of(theirs[pairs["listed_row"].unique()])
    scores = [name_scores.score(our_names[row], their_names[its], weights, is_person) for row, its in pairs.iter_rows()]
    found = pairs.with_columns(name_score=pl.Series(scores, dtype=pl.Float64)).join(ours, on="row")
    found = found.join(theirs, left_on="listed_row", right_on="row")
    other_form = (pl.col("legal_form") != pl.col("legal_form_right")).fill_null(False) & (not is_person)
    found = found.select(
        "written", listed="written_right", name_score=pl.col("name_score") - _OTHER_LEGAL_FORM * other_form
    )
    return found.filter(pl.col("name_score") >= least)
