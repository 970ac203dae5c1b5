"""The most that each of many pairs of names could score, so that few need scoring one by one.

It goes by lengths and sets of letters, which an edit changes by at most one and two. So it never underrates a pair.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from cashops.domains.counterparties.resolution.arrays import Array
from cashops.domains.counterparties.screening import name_scores, spelling
from cashops.domains.counterparties.screening.spelling import MOST_WORDS

_AT_ONCE = 20_000


def _letters(words: pl.Series) -> Array:
    """A bit for each letter that a word has."""
    lengths = words.str.len_bytes().to_numpy().astype(np.int64)
    bits = np.uint32(1) << (np.frombuffer(words.str.join().item().encode(), np.uint8) & 31)
    return np.asarray(np.bitwise_or.reduceat(bits, np.cumsum(lengths) - lengths))


class Outlines:
    """Of names with `words` and `lacks_vowels`, by their position. `weights` has the words that are not rare."""

    def __init__(self, names: pl.DataFrame, weights: Mapping[str, float]) -> None:
        split = names["words"].str.split(" ").list.head(MOST_WORDS)
        uses = split.explode()
        plain = uses.unique()
        sound = spelling.sounds(plain)
        self.size: Array = split.list.len().to_numpy().astype(np.int64)
        self.lacks_vowels: Array = names["lacks_vowels"].to_numpy()
        self._start = np.cumsum(self.size) - self.size
        self._word = uses.replace_strict(plain, pl.int_range(len(plain), eager=True)).to_numpy()
        self._traits = {
            "weight": plain.replace_strict(weights, default=1, return_dtype=pl.Float64).to_numpy(),
            "initial": _letters(plain.str.head(1)),
            "head": plain.str.head(name_scores.SHORTEST_CUT).hash().to_numpy(),
            "skeleton": spelling.skeletons(sound).hash().to_numpy(),
        }
        for form, words in (("plain", plain), ("sound", sound)):
            self._traits[f"{form}_letters"] = _letters(words)
            self._traits[f"{form}_length"] = words.str.len_bytes().to_numpy().astype(np.int32)

    def of(self, names: Array) -> dict[str, Array]:
        """Each trait, with a row for each word and a column for each name. The names are all of one size."""
        words = self._word[self._start[names] + np.arange(self.size[names[0]])[:, None]]
        return {name: values[words] for name, values in self._traits.items()}


def _within(edits: int, one: Mapping[str, Array], other: Mapping[str, Array]) -> Array:
    """Whether each word of `one` may be so few edits from each of `other`."""
    plain, sound = (
        (np.bitwise_count(one[f"{form}_letters"][:, None] ^ other[f"{form}_letters"]) <= 2 * edits)
        & (np.abs(one[f"{form}_length"][:, None] - other[f"{form}_length"]) <= edits)
        for form in ("plain", "sound")
    )
    return np.asarray(plain | sound)


def _run(words: Mapping[str, Array], span: range) -> dict[str, Array]:
    joining = {"letters": np.bitwise_or, "length": np.add}
    return {
        f"{form}_{trait}": join.reduce(words[f"{form}_{trait}"][span.start : span.stop], keepdims=True)
        for form in ("plain", "sound")
        for trait, join in joining.items()
    }


def _linkable(
    one: Mapping[str, Array], other: Mapping[str, Array], by_consonants: Array, is_person: bool
) -> tuple[Array, Array, Array]:
    """Which words of each name may have a counterpart in the other, and the most credit that one could get."""

    def same(trait: str) -> Array:
        return np.asarray(one[trait][:, None] == other[trait])

    shorter = np.minimum(one["plain_length"][:, None], other["plain_length"])
    two_edits = _within(2, one, other)
    close = _within(1, one, other) | (same("skeleton") & (by_consonants | (two_edits & (shorter >= 5))))
    is_cut = same("head") & (shorter >= name_scores.SHORTEST_CUT)
    close[-1] |= is_cut[-1] & (len(close) > 1)
    close[:, -1] |= is_cut[:, -1] & (close.shape[1] > 1)
    links = close | (two_edits & (shorter >= spelling.SHORTEST_WITH_TWO_SLIPS))
    links |= is_person & (shorter == 1) & same("initial")
    is_close = close.any(axis=(0, 1))
    ours, theirs = np.asarray(links.any(axis=1)), np.asarray(links.any(axis=0))
    for runs, words, in_runs, in_words in ((one, other, ours, theirs), (other, one, theirs, ours)):
        for span in name_scores.spans(len(in_runs)):
            linked = _within(1, _run(runs, span), words)[0] | by_consonants
            in_words |= linked
            in_runs[span.start : span.stop] |= linked.any(axis=0)
            is_close |= linked.any(axis=0)
    return ours, theirs, np.where(is_close, 1, spelling.TWO_SLIPS)


def _ceiling(one: Mapping[str, Array], other: Mapping[str, Array], by_consonants: Array, is_person: bool) -> Array:
    ours, theirs, credit = _linkable(one, other, by_consonants, is_person)
    weights, is_linked = np.concatenate([one["weight"], other["weight"]]), np.concatenate([ours, theirs])
    # A link counts the heavier of its two sides.
    agreed = (weights * is_linked).sum(axis=0) - np.where(is_linked, weights, 1).min(axis=0) * is_linked.any(axis=0)
    left = (weights * ~is_linked).sum(axis=0)
    found = credit - left / (agreed + left) * name_scores.DROPPED[is_person]
    found -= name_scores.CONTRADICTION * ~(ours.all(axis=0) | theirs.all(axis=0))
    found -= name_scores.ONE_WORD * (is_person & (is_linked.sum(axis=0) <= 2) & (left > 0))
    whole, its_whole = (_run(words, range(MOST_WORDS)) for words in (one, other))
    is_respaced = (whole["plain_letters"] == its_whole["plain_letters"]) & (
        whole["plain_length"] == its_whole["plain_length"]
    )
    return np.where(is_respaced[0], 1, found * is_linked.any(axis=0))


def ceilings(ours: Outlines, theirs: Outlines, left: Array, right: Array, is_person: bool) -> Array:
    """For each pair of the name at `left` among ours, and the one at `right` among theirs."""
    found = np.zeros(len(left))
    sizes = ours.size[left] * (MOST_WORDS + 1) + theirs.size[right]
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for pairs in np.split(alike, range(_AT_ONCE, len(alike), _AT_ONCE)):
            by_consonants = ours.lacks_vowels[left[pairs]] != theirs.lacks_vowels[right[pairs]]
            found[pairs] = _ceiling(ours.of(left[pairs]), theirs.of(right[pairs]), by_consonants, is_person)
    return found + 1e-9  # for rounding
