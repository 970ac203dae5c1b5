"""Neighbouring words that another name may write as one: Day Care as Daycare, or Child Development Center as CDC."""

import numpy as np
import polars as pl

from cashops.domains.counterparties.resolution.arrays import Array

_LONGEST = 5


class Runs:
    """`uses` has each text's `row` and `word` in order, with its `id`. Only runs that spell a known word are kept."""

    def __init__(self, uses: pl.DataFrame, known: pl.DataFrame, texts: int) -> None:
        word, found = pl.col("word"), []
        uses = uses.with_columns(initial=word.str.head(1))
        for size in range(2, _LONGEST + 1):
            part = word if size == 2 else pl.col("initial")
            first = uses.select(pl.col("row") == pl.col("row").shift(1 - size)).to_series().arg_true()
            spelt = uses.select(pl.concat_str(part.gather(first + step) for step in range(size)), first=first)
            spelt = spelt.select(pl.nth(0).alias("word"), "first").filter(~word.str.contains("[0-9]"))
            found.append(spelt.join(known, on="word").select("first", "id", size=size))
        runs = pl.concat(found).sort("first", "size")
        starts, sizes = runs["first"].to_numpy().astype(np.int64), runs["size"].to_numpy()
        places = starts[:, None] + np.minimum(np.arange(_LONGEST), sizes[:, None] - 1)
        self._parts, self._whole = uses["id"].to_numpy()[places], runs["id"].to_numpy()
        self.count: Array = np.bincount(uses["row"].to_numpy()[starts], minlength=texts)
        self._start = np.cumsum(self.count) - self.count

    def joined(self, rows: Array, ours: Array, theirs: Array) -> Array:
        """`ours`, which has the ids of the texts at `rows`, with each run made one word where `theirs` has it so."""
        ours = ours.copy()
        for nth in range(self.count[rows].max(initial=0)):
            pairs = np.flatnonzero(self.count[rows] > nth)
            run = self._start[rows[pairs]] + nth
            parts, whole = self._parts[run][:, None], self._whole[run, None]
            is_part = (ours[pairs, :, None] == parts).any(axis=2)
            applies = (theirs[pairs] == whole).any(axis=1) & ~(ours[pairs] == whole).any(axis=1)
            applies &= (ours[pairs, :, None] == parts).any(axis=1).all(axis=1)
            applies &= ~(theirs[pairs, :, None] == parts).any(axis=1).all(axis=1)
            pairs, is_part, whole = pairs[applies], is_part[applies], whole[applies, 0]
            ours[pairs] *= ~is_part
            ours[pairs, is_part.argmax(axis=1)] = whole
        return ours
