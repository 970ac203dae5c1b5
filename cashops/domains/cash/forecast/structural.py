"""A model of level, trend and season that works from three periods on, and needs no training.

A series is taken to be the sum of noise, a level that wanders, a slope that fades, and a season that changes slowly.
The size of each part is not known. So every mix on a grid makes its own forecast, and they are averaged by how well
each explains the history. A short history rules little out, and gets a cautious figure. A long one picks its mix.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from cashops.domains.cash.forecast.rhythm import Floats, tamed

# The sizes that each part may have, as shares of a usual period, and how likely each is before anything is seen.
NOISE = {0.002: 1.0, 0.015: 1.0, 0.04: 1.0, 0.1: 1.0, 0.22: 1.0, 0.45: 0.2}
WANDERING = {0.0: 2.0, 0.015: 2.0, 0.04: 1.0, 0.1: 0.2}
SLOPES = {0.0: 2.0, 0.006: 1.0, 0.02: 0.5}
# A season has a size, and the part of it that is a smooth wave and not each period's own.
SEASONS = {(0.0, 0.0): 2.0} | dict.fromkeys(((0.05, 0.6), *product((0.15, 0.5), (0.1, 0.6)), (1.0, 0.3)), 1.0)
# What is left of noise after a period, of a slope after a month, and of a season after a year.
NOISE_KEPT, SLOPE_KEPT, SEASON_KEPT = 0.15, 0.95, 0.98
# Student's degrees of freedom: a series may be some times wilder or tamer than its mix.
FREEDOM = 12
# Logarithms are taken of the amount plus this many usual periods, so that an idle period is not infinitely far off.
OFFSET = 0.5
YEARS_READ = 5


@dataclass(frozen=True)
class _Mixes:
    """For one length of history, with a first axis for the mixes. The level at the start is left wholly open."""

    # A history on both sides of this gives its distance from the mix.
    precision: Floats
    # The logarithm of a mix's chance, but for that distance.
    standing: Floats
    # Each coming period as a weighted sum of the history.
    predictor: Floats


@lru_cache(maxsize=8)
def _mixes(length: int, steps: int, season: int) -> _Mixes:
    periods = np.arange(length + steps)
    apart, months = np.abs(periods[:, None] - periods[:length]), 12 / season
    wandering = months * (np.minimum(periods[:, None], periods[:length]) + 1)
    sloping = months**2 * (SLOPE_KEPT ** (months * apart)).cumsum(axis=0).cumsum(axis=1)
    kept = SEASON_KEPT ** (apart / season)
    own, wave = kept * (apart % season == 0), kept * np.exp(-4 * np.sin(np.pi * apart / season) ** 2)
    parts = np.array([NOISE_KEPT**apart, wandering, sloping, own, wave])
    grid = list(product(NOISE, WANDERING, SLOPES, SEASONS))
    sizes = [(a**2, b**2, c**2, size**2 * (1 - smooth), size**2 * smooth) for a, b, c, (size, smooth) in grid]
    chances = [NOISE[a] * WANDERING[b] * SLOPES[c] * SEASONS[d] for a, b, c, d in grid]
    covariance = np.tensordot(sizes, parts, 1)
    inverse = np.linalg.inv(covariance[:, :length])
    sums = inverse.sum(axis=2)
    total = sums.sum(axis=1)
    level = (sums / total[:, None])[:, None, :]
    precision = inverse - sums[:, :, None] * level
    standing = np.log(chances) - (np.linalg.slogdet(covariance[:, :length])[1] + np.log(total)) / 2
    return _Mixes(precision, standing, covariance[:, length:] @ precision + level)


def fit(history: Floats, steps: int, season: int, unit: float) -> tuple[Floats, float]:
    """The coming periods, and the logarithm of how well the model explains the history. `unit` is a usual period."""
    shifted = np.maximum(history[-YEARS_READ * season :], 0) / unit + OFFSET
    mixes, seen = _mixes(len(shifted), steps, season), (1 + OFFSET) * np.log(shifted)
    distances = np.maximum(mixes.precision @ seen @ seen, 0)
    scores = mixes.standing - (FREEDOM + len(seen) - 1) / 2 * np.log1p(distances / FREEDOM)
    evidence = np.logaddexp.reduce(scores)
    ahead = np.exp(scores - evidence) @ (mixes.predictor @ seen)
    return unit * np.maximum(np.exp(ahead / (1 + OFFSET)) - OFFSET, 0), float(evidence - np.log(shifted).sum())


def forecast(season: int, histories: list[Floats], steps: int) -> Floats:
    histories = [tamed(each, season) for each in histories]
    # Those of one length are taken together, since they share their mixes.
    order = sorted(range(len(histories)), key=lambda place: len(histories[place]))
    found = {n: fit(histories[n], steps, season, float(np.abs(histories[n]).mean()) or 1.0)[0] for n in order}
    return np.array([found[place] for place in range(len(histories))])
