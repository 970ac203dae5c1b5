"""Tells steady growth or decline from noise, a single step and a season."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median

# With the fewest points, every pair must be in order. Each further one, up to the most, excuses a share of them.
FEWEST, MOST, OUT_OF_ORDER = 6, 12, 0.025


def steady_slope(points: Sequence[tuple[int, float]]) -> float:
    """The median slope between any two (time, value) points. It is nought unless nearly all slope the same way."""
    if len(points) < FEWEST:
        return 0
    slopes = [(late - early) / (second - first) for (first, early), (second, late) in combinations(points, 2)]
    middle, allowed = median(slopes), OUT_OF_ORDER * (min(len(points), MOST) - FEWEST) * len(slopes)
    return middle if sum(slope * middle <= 0 for slope in slopes) <= allowed else 0
