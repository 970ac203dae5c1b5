"""Asks several models the same questions at one origin after another, and combines them by how they have done."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from cashops.domains.cash.forecast import last_year, structural
from cashops.domains.cash.forecast.adjusting import Adjusted
from cashops.domains.cash.forecast.rhythm import Floats

Key = TypeVar("Key", bound=Hashable)
# Histories that end together, and a number of steps, to a row of figures for each.
Member = Callable[[list[Floats], int], Floats]

# How sharply a lower error earns weight; how much of a series' standing is its own, the rest being that of all series;
# and how much of each weight is simply equal.
SHARPNESS, OWN_SHARE, EQUAL_SHARE = 8, 0.3, 0.25
# With errors from this many periods, the weights are halfway from equal to what those errors say. More series add
# little, since a period's surprises are often shared.
HALFWAY_PERIODS = 12
# The weight that is cut from each end, so that one wild model cannot carry a figure.
TRIMMED = 0.25


def untrained(season: int) -> dict[str, Member]:
    """The members that need no training, and so no wait. The baseline is first."""
    return {"baseline": partial(last_year.forecast, season), "structural": partial(structural.forecast, season)}


@dataclass(frozen=True)
class Answer(Generic[Key]):
    key: Key
    # How many periods before the end of the history it starts.
    back: int
    # A row for each period, and a column for each member.
    figures: Floats
    weights: Floats

    @property
    def combined(self) -> Floats:
        order = np.argsort(self.figures, axis=1, kind="stable")
        upper = np.cumsum(self.weights[order], axis=1)
        kept = upper.clip(TRIMMED, 1 - TRIMMED) - (upper - self.weights[order]).clip(TRIMMED, 1 - TRIMMED)
        combined: Floats = (np.take_along_axis(self.figures, order, axis=1) * kept).sum(axis=1) / kept.sum(axis=1)
        return combined


def _weights(
    earlier: Sequence[Answer[Key]], actuals: Mapping[Key, Floats], back: int, count: int
) -> Callable[[Key], Floats]:
    """From the errors that were known `back` periods ago, and no later ones."""
    equal = np.full(count, 1 / count)
    errors: dict[Key, Floats] = defaultdict(lambda: np.zeros(count))
    seen = 0
    for answer in earlier:
        known = actuals[answer.key][-answer.back :][: min(answer.back - back, len(answer.figures))]
        errors[answer.key] += np.abs(answer.figures[: len(known)] - known[:, None]).sum(axis=0)
        seen = max(seen, answer.back - back)
    standings: dict[Key, Floats] = {key: error / error.mean() for key, error in errors.items() if error.any()}
    if not standings:
        return lambda _: equal
    overall: Floats = np.mean(list(standings.values()), axis=0)
    trust = (1 - EQUAL_SHARE) * seen / (seen + HALFWAY_PERIODS)

    def weights(key: Key) -> Floats:
        earned: Floats = (
            np.maximum(OWN_SHARE * standings.get(key, overall) + (1 - OWN_SHARE) * overall, 1e-6) ** -SHARPNESS
        )
        shrunk: Floats = trust * earned / earned.sum() + (1 - trust) * equal
        return shrunk

    return weights


def roll(
    questions: Iterator[tuple[int, Mapping[Key, Adjusted]]], actuals: Mapping[Key, Floats], members: Sequence[Member]
) -> list[Answer[Key]]:
    """Each question is the series as they stood some periods back, the oldest first. `actuals` reach the present."""
    answers: list[Answer[Key]] = []
    for back, asked in questions:
        if not asked:
            continue
        factors = np.array([each.factors for each in asked.values()])
        said = np.stack([member([each.values for each in asked.values()], factors.shape[1]) for member in members], -1)
        # A model that has no figure for a series agrees with the first, which is the baseline.
        said = np.maximum(np.where(np.isfinite(said), said, said[..., :1]), 0) * factors[..., None]
        weights = _weights(answers, actuals, back, len(members))
        answers += [Answer(key, back, figures, weights(key)) for key, figures in zip(asked, said, strict=True)]
    return answers
