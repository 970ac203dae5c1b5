"""The simplest model of the ensemble: last year again, moved by how the latest months compare with the year before."""

import numpy as np

from cashops.domains.cash.forecast.rhythm import Floats
from cashops.domains.cash.forecast.trend import steady_slope

# Periods are compared with this share of a usual one added, so that two that are nearly idle are about equal.
FLOOR = 0.1
# A new level has held for this many periods, each this many times above or below the year before.
SHIFT_PERIODS, SHIFT_RATIO, MOST_SHIFT = 3, 1.25, 4.0
# Otherwise growth is read from the last few periods, up to a doubling. It counts for less, the further ahead.
GROWTH_PERIODS, MOST_GROWTH, GROWTH_KEPT = 6, 2.0, (1.25, 0.5)


def _new_level(ratios: Floats, season: int) -> tuple[int, float] | None:
    """For how many periods the series has stood at a new level, and that level over the old."""
    for is_shifted in (ratios >= SHIFT_RATIO, ratios <= 1 / SHIFT_RATIO):
        periods = int(np.cumprod(is_shifted).sum())
        if SHIFT_PERIODS <= periods < min(season, len(ratios)):
            return periods, float(np.clip(np.median(ratios[:periods]), 1 / MOST_SHIFT, MOST_SHIFT))
    return None


def _bounded(growth: float) -> float:
    return min(max(growth, 1 / MOST_GROWTH), MOST_GROWTH)


def _within_the_year(year: Floats, trust: float) -> Floats:
    """Until there is a year before to compare with, a year that rose or fell steadily is taken for no season."""
    growth = _bounded(np.exp(len(year) * steady_slope(list(enumerate(np.log(year))))))
    return growth ** (trust * np.linspace(1, GROWTH_KEPT[1], len(year)))


def repeated(values: Floats, steps: int, season: int) -> Floats:
    """With under a year, it is the middle one of the last three periods."""
    if len(values) < season:
        return np.full(steps, np.median(values[-3:]))
    floor = FLOOR * np.abs(values).mean() or 1.0
    raised = np.maximum(values, 0) + floor
    ratios, year = (raised[season:] / raised[:-season])[::-1], raised[-season:]
    if shift := _new_level(ratios, season):
        year[: season - shift[0]] *= shift[1]
    else:
        count = min(len(ratios), GROWTH_PERIODS)
        trust = count / (count + 2) * np.linspace(*GROWTH_KEPT, season)
        year *= _bounded(np.median(ratios[:count]) if count else 1) ** trust * _within_the_year(year, 1 - trust[0])
    return np.resize(year - floor, steps)


def forecast(season: int, histories: list[Floats], steps: int) -> Floats:
    return np.array([repeated(history, steps, season) for history in histories])
