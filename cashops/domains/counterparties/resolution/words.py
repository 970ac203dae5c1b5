"""Texts as rows of weighted words, and how far two rows agree. Rare words weigh more than common ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from cashops.domains.counterparties.resolution.arrays import Array, codes, distinct, numbered, unpacked
from cashops.domains.counterparties.resolution.runs import Runs

# A small list says little of what is rare, so it is weighed as if it were part of one this long.
SMALLEST_CORPUS = 2048
COMMON_WEIGHT, LEAST_WEIGHT = 0.3, 0.1
# Less shared weight than this is no more than a common word.
DISTINCTIVE = 0.5
# Spellings that transliterations swap.
_SOUNDS = {"shch": "sh", "sch": "sh", "ph": "f", "kh": "h", "ck": "k", "ts": "s", "x": "ks"}
_SOUNDS |= {"c": "k", "q": "k", "w": "v", "y": "i", "j": "i", "z": "s"}
# A word in this many texts is a word in its own right, and not a slip for its neighbour.
_ESTABLISHED = 8


def sounds(words: pl.Series) -> pl.Series:
    folded = words.str.replace_many(list(_SOUNDS), list(_SOUNDS.values()), leftmost=True)
    return folded.str.replace_many([letter * 2 for letter in ascii_lowercase], list(ascii_lowercase))


@dataclass(frozen=True)
class Agreement:
    """For each pair of texts."""

    # The share of both texts' weight that agrees, and the share of the text that is better covered.
    overall: Array
    contained: Array
    # The weight that agrees. One rare word gives 1.
    shared: Array
    # How many words have no counterpart, in each text.
    left_over: Array
    right_over: Array


def consonants(sound: pl.Series) -> pl.Series:
    return sound.str.head(1) + sound.str.slice(1).str.replace_all("[aeiou]", "")


def rarities(texts: pl.Series, common: Sequence[str] = ()) -> pl.DataFrame:
    """The `weight` of each `word` that is not rare, by the number of different texts that have it.

    Counts are rounded to powers of two, so that a few new records move few scores.
    """
    distinct = texts.drop_nulls().unique()
    counts = distinct.str.split(" ").explode().alias("word").value_counts().filter(pl.col("count") >= 4)
    listed = pl.DataFrame({"word": common}, {"word": pl.String}).unique().with_columns(is_common=True)
    counts = counts.join(listed, on="word", how="full", coalesce=True).fill_null(False).fill_null(2)
    corpus = max(len(distinct), SMALLEST_CORPUS).bit_length() - 1
    rarity = (corpus - np.floor(np.log2(counts["count"].to_numpy()))) / (corpus - 1)
    weight = np.clip(rarity, LEAST_WEIGHT, np.where(counts["is_common"].to_numpy(), COMMON_WEIGHT, 1))
    is_established = (pl.col("count") >= _ESTABLISHED) | pl.col("is_common")
    return counts.select("word", weight=weight.astype(np.float32), is_established=is_established)


class Words:
    """`ids[row]` holds a text's rarest words, rarest first, padded with 0. `weights` is as `rarities` gives it."""

    def __init__(self, texts: pl.Series, width: int, weights: pl.DataFrame, *, with_runs: bool = False) -> None:
        uses = texts.str.split(" ").to_frame("word").with_row_index("row").explode("word").drop_nulls()
        listed = uses.select(pl.col("word").unique()).join(weights, on="word", how="left")
        listed = listed.fill_null(False).fill_null(1).sort("weight", "word", descending=[True, False])
        known = listed.select("word").with_row_index("id", 1)
        ids = uses.join(known, on="word", maintain_order="left")
        self._runs = Runs(ids, known, len(texts)) if with_runs else None
        rows, words_used = unpacked(distinct(ids["row"].to_numpy().astype(np.int64) << 32 | ids["id"].to_numpy()))
        sizes = np.bincount(rows, minlength=len(texts))
        position = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
        fits = position < width
        self.ids: Array = np.zeros((len(texts), width), np.int32)
        self.ids[rows[fits], position[fits]] = words_used[fits]
        self.size: Array = np.minimum(sizes, width).astype(np.int8)

        words = pl.concat([pl.Series([""]), listed["word"]])
        sound = sounds(words)
        self.weight = np.r_[0, listed["weight"].to_numpy()].astype(np.float32)
        self._is_established = np.r_[False, listed["is_established"].to_numpy()]
        self._sounds = sound.to_numpy()
        self._skeleton = numbered(consonants(sound))
        self._length = sound.str.len_bytes().to_numpy().astype(np.int32)
        self._tiny = (words.str.len_bytes() < 4).to_numpy()
        is_spelt = (self._length >= 3) & ~words.str.contains("[0-9]").to_numpy()
        self._head = codes(sound.str.head(1)) * is_spelt
        self._tail = codes(sound.str.tail(3)) * is_spelt

    def compare(self, left: Array, right: Array) -> Agreement:
        found = np.zeros((5, len(left)), np.float32)
        widths = np.maximum(self.size[left], self.size[right]) * (np.minimum(self.size[left], self.size[right]) > 0)
        for width in np.unique(widths[widths > 0]):  # most texts are short, and the work grows with the square
            pairs = np.flatnonzero(widths == width)
            found[:, pairs] = self._compare(self.ids[left[pairs], :width].T, self.ids[right[pairs], :width].T)
        if runs := self._runs:
            # Initials alone are a coincidence too often, so the names must have something else in common.
            is_open = (found[2] >= DISTINCTIVE) & (found[3] + found[4] > 0)
            pairs = np.flatnonzero(is_open & (runs.count[left] + runs.count[right] > 0))
            ours, theirs = self.ids[left[pairs]], self.ids[right[pairs]]
            joined = runs.joined(left[pairs], ours, theirs), runs.joined(right[pairs], theirs, ours)
            differs = ((joined[0] != ours) | (joined[1] != theirs)).any(axis=1)
            found[:, pairs[differs]] = self._compare(joined[0][differs].T, joined[1][differs].T)
        return Agreement(*found)

    def _compare(self, ours: Array, theirs: Array) -> list[Array]:
        """Each array has a row for each word position, and a column for each pair."""
        ours, theirs = np.ascontiguousarray(ours), np.ascontiguousarray(theirs)
        same = ours[:, None] == theirs[None]
        found, found_back = same.any(axis=1), same.any(axis=0)
        could_be = np.zeros_like(same)
        for part in (self._head, self._tail):
            ends, other_ends = part[ours] * ~found, part[theirs] * ~found_back
            could_be |= np.where(ends == 0, -1, ends)[:, None] == other_ends[None]
        here, there, pair = np.nonzero(could_be)
        near = self._nearness(ours[here, pair], theirs[there, pair])
        credit, credit_back = found.astype(np.float32), found_back.astype(np.float32)
        np.maximum.at(credit, (here, pair), near)
        np.maximum.at(credit_back, (there, pair), near)
        weights, weights_back = self.weight[ours], self.weight[theirs]
        agreed, agreed_back = (credit * weights).sum(axis=0), (credit_back * weights_back).sum(axis=0)
        total, total_back = weights.sum(axis=0), weights_back.sum(axis=0)
        return [
            (agreed + agreed_back) / (total + total_back),
            np.maximum(agreed / total, agreed_back / total_back),
            np.minimum(agreed, agreed_back),
            ((credit == 0) & (ours > 0)).sum(axis=0),
            ((credit_back == 0) & (theirs > 0)).sum(axis=0),
        ]

    def _nearness(self, ours: Array, theirs: Array) -> Array:
        """Credit for a slip, another transliteration or a word cut short; otherwise 0."""
        if not len(ours):
            return np.zeros(0, np.float32)
        first, second = self._sounds[ours], self._sounds[theirs]
        edits = cpdist(first, second, scorer=OSA.distance, dtype=np.float32)
        start = cpdist(first, second, scorer=Prefix.similarity, dtype=np.int32)
        shorter = np.minimum(self._length[ours], self._length[theirs])
        longer = np.maximum(self._length[ours], self._length[theirs])
        # Transliterations differ most in their vowels, and a long word's consonants say enough.
        edits = np.where((self._skeleton[ours] == self._skeleton[theirs]) & (longer >= 7), edits / 2, edits)
        likeness = np.minimum(1 - 0.7 * edits / longer, np.where(longer > 4, 0.97, 0.8)) * (4 * edits <= longer)
        # Ind is short for Industrial, but Sun need not be for Sunova.
        is_known = self._is_established[np.where(self._tiny[ours], theirs, ours)] & (longer >= 6)
        is_cut_short = (start == shorter) & (is_known | ~(self._tiny[ours] | self._tiny[theirs]))
        stem = is_cut_short | ((start >= 5) & (start >= 0.7 * shorter))
        credit = np.maximum(likeness, 0.75 * stem)
        both_words = self._is_established[ours] & self._is_established[theirs]
        return np.asarray(np.where(both_words, 0.8 * credit, credit), np.float32)
