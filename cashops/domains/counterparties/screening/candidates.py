"""Finds, among many names, the few that are worth comparing with each listed one.

Names are candidates if two words of one are near two of the other, or one word where a name has no more to go by.
Of a name of two words, it is enough that one sounds the same and the other starts the same.
"""

from collections.abc import Collection

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from cashops.domains.counterparties.screening import spelling
from cashops.domains.counterparties.screening.name_scores import SHORTEST_CUT

_LONGEST_SLIPPED = 24


def _tokens(names: pl.DataFrame, common: Collection[str]) -> pl.DataFrame:
    """Each name's words, each two neighbours run together, and the whole run together."""
    word = pl.col("word")
    split = names.select("row", word=pl.col("words").str.split(" ").list.head(spelling.MOST_WORDS))
    words = split.explode("word").drop_nulls().with_row_index("place")
    words = words.with_columns(is_telling=~word.is_in(list(common)) & (word.str.len_bytes() > 1))
    words = words.with_columns(is_alone=pl.col("is_telling") & (pl.col("is_telling").sum().over("row") == 1))
    neighbours = words.with_columns(word + word.shift(-1)).filter(pl.col("row") == pl.col("row").shift(-1))
    whole = names.select("row", word=pl.col("words").str.replace_all(" ", "", literal=True)).drop_nulls()
    whole = whole.join(words.group_by("row").agg(pl.col("place").min(), size=pl.len()), on="row")
    columns = ("row", "place", "word", "is_telling", "is_alone", "is_joined")
    return pl.concat(
        [
            words.filter(word.str.len_bytes() > 1).with_columns(is_joined=False).select(columns),
            neighbours.with_columns(is_alone=False, is_joined=True).select(columns),
            whole.filter(pl.col("size") > 1)
            .with_columns(is_telling=True, is_alone=True, is_joined=True)
            .select(columns),
        ]
    )


def _spelt(tokens: pl.DataFrame) -> pl.DataFrame:
    words = tokens.group_by("word").agg(pl.col("is_joined").all())
    sound = spelling.sounds(words["word"])
    return words.with_columns(sound=sound, skeleton=spelling.skeletons(sound))


def _slips(words: pl.DataFrame) -> pl.DataFrame:
    """Two words that are one slip apart share a `key`: what is left of each when one letter is dropped, or none."""
    found = []
    for form in ("sound", "word"):
        spelt = pl.col(form)
        own = words.filter(pl.col("word") != pl.col("sound")) if form == "word" else words
        found.append(own.select("word", key=spelt.hash()))
        own = own.filter(spelt.str.len_bytes().is_between(4, _LONGEST_SLIPPED))
        for place in range(_LONGEST_SLIPPED):
            own = own.filter(spelt.str.len_bytes() > place)
            found.append(own.select("word", key=(spelt.str.head(place) + spelt.str.slice(place + 1)).hash()))
    return pl.concat(found)


def _pairs_of_words(tokens: pl.DataFrame) -> pl.DataFrame:
    both = tokens.select("row", "place", "id").join(tokens.select("row", "place", "id"), on="row")
    both = both.filter(pl.col("place") < pl.col("place_right"))
    ids = pl.col("id").cast(pl.UInt64), pl.col("id_right").cast(pl.UInt64)
    return both.select("row", key=pl.min_horizontal(ids) * 2**32 + pl.max_horizontal(ids)).unique()


def _words_with_starts(tokens: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """A `key` for each telling word's sound with the start of each other word. `is_short` marks names of two."""
    single = tokens.filter(~pl.col("is_joined")).join(words.select("word", "sound"), on="word")
    single = single.with_columns(is_short=pl.len().over("row") == 2)
    starts = single.filter(pl.col("word").str.len_bytes() >= SHORTEST_CUT)
    both = single.filter("is_telling").select("row", "place", "is_short", key=pl.col("sound").hash())
    both = both.join(starts.select("row", "place", start=pl.col("sound").str.head(2).hash(1)), on="row")
    return both.filter(pl.col("place") != pl.col("place_right")).select(
        "row", "is_short", pl.col("key").xor(pl.col("start"))
    )


class Index:
    """Of the listed names. Each frame of names has `row`, `words` and `lacks_vowels`."""

    def __init__(self, listed: pl.DataFrame, common: Collection[str]) -> None:
        self._common = common
        tokens = _tokens(listed, common)
        self._words = _spelt(tokens).with_row_index("id")
        self._tokens = tokens.join(self._words.select("word", "id"), on="word")
        self._vowelless = self._tokens.join(listed.filter("lacks_vowels"), on="row", how="semi")["id"].unique()
        self._slips = _slips(self._words).join(self._words.select("word", "id"), on="word").select("key", "id")
        self._pairs = _pairs_of_words(self._tokens).rename({"row": "listed_row"})
        self._starts = _words_with_starts(tokens, self._words).rename({"row": "listed_row"})

    def _near(self, words: pl.DataFrame, vowelless: pl.Series) -> pl.DataFrame:
        """Each `word`, with the `id` of every listed word that it may be a spelling of."""
        single = words.filter(~pl.col("is_joined"))
        alike = single.join(self._words, on="skeleton")
        is_near = pl.col("word").is_in(vowelless.implode()) | pl.col("id").is_in(self._vowelless.implode())
        if len(alike):
            edits = cpdist(alike["sound"].to_numpy(), alike["sound_right"].to_numpy(), scorer=OSA.distance)
            is_near |= pl.lit(pl.Series(np.asarray(edits) <= 2)) & ~pl.col("is_joined_right")
        found = (
            words.join(self._words, on="sound"),
            _slips(single).join(self._slips, on="key"),
            words.filter("is_joined").with_columns(key=pl.col("sound").hash()).join(self._slips, on="key"),
            alike.filter(is_near),
        )
        return pl.concat(each.select("word", "id") for each in found).unique()

    def candidates(self, names: pl.DataFrame) -> pl.DataFrame:
        """`row` and `listed_row`."""
        tokens = _tokens(names, self._common)
        vowelless = tokens.join(names.filter("lacks_vowels"), on="row", how="semi")["word"]
        words = _spelt(tokens)
        near = tokens.join(self._near(words, vowelless), on="word")
        started = _words_with_starts(tokens, words).join(self._starts, on="key")
        listed = self._tokens.select("id", "is_alone", listed_row="row")
        found = (
            _pairs_of_words(near).join(self._pairs, on="key"),
            started.filter(pl.col("is_short") | pl.col("is_short_right")),
            near.filter("is_alone").join(listed, on="id"),
            near.filter(~pl.col("is_alone")).join(listed.filter("is_alone"), on="id"),
        )
        return pl.concat(each.select("row", "listed_row") for each in found).unique()
