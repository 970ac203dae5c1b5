"""What a steady payee's next payments will be: the latest amount, with its growth and last year's peaks."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate, groupby
from math import exp, log
from statistics import mean, median, median_low

from cashops.domains.cash.forecast.history import cents
from cashops.domains.cash.forecast.trend import steady_slope
from cashops.domains.cash.recurring.patterns import MONTH_DAYS, nearest

# By due date, in order.
Paid = dict[date, Decimal]

YEAR = timedelta(365)
# A change is out of the ordinary if it is this many times the payee's usual one.
UNUSUAL = 4
# A payment of this many times the one before, or as small a part, is a stray until it is repeated. A fixed amount
# changes with its price, so it is believed further than one that always varies a little, such as pay.
STRAY_IF_FIXED, LEAST_STRAY = 1.9, 1.25
# A peak or a season is at least this many times the payments on either side. For a peak, those are a quarter's.
LEAST_SWING, PEAK_SIDE_DAYS = 1.15, 90
SEASON_MONTHS, GROWTH_MONTHS = 18, 12
GROWTH_KEPT_A_MONTH = 0.95


def _by_month(paid: Paid) -> list[tuple[int, float]]:
    """Each month's number, and the logarithm of its middle payment."""
    months = groupby(paid, lambda due: 12 * due.year + due.month)
    return [(month, log(-median(paid[due] for due in dues))) for month, dues in months]


def has_season(paid: Paid) -> bool:
    """Whether it has both risen and fallen, for three months or more at a time. Under a year cannot tell."""
    sizes = [size for _, size in _by_month(paid)[-SEASON_MONTHS:]]
    if len(sizes) < 12:
        return False
    smooth = [median_low(sizes[max(place - 2, 0) : place + 3]) for place in range(len(sizes))]
    rise = max(size - low for size, low in zip(smooth, accumulate(smooth, min), strict=True))
    fall = max(high - size for size, high in zip(smooth, accumulate(smooth, max), strict=True))
    return min(rise, fall) > log(LEAST_SWING)


def _peaks(dues: list[date], paid: Paid, interval: float, usual: float) -> dict[date, float]:
    """For each payment, how many times those on both sides it was, or 1 if it was nothing unusual.

    One that follows a missed payment is only catching up. The first is left out, as are the last few if they are
    high and have not yet come down.
    """
    side, sizes = round(PEAK_SIDE_DAYS / interval), [-float(amount) for amount in paid.values()]
    least, earlier = max(LEAST_SWING, 1 + UNUSUAL * usual), dict(zip(dues[1:], dues, strict=False))
    peaks = dict[date, float]()
    for place, due in enumerate(paid):
        before, after = sizes[max(place - side, 0) : place], sizes[place + 1 : place + 1 + side]
        if not before:
            continue
        is_high = sizes[place] > least * median(before) and earlier[due] in paid
        if is_high and after and sizes[place] > least * median(after):
            peaks[due] = sizes[place] / mean((median(before), median(after)))
        elif not is_high or len(after) == side:
            peaks[due] = 1
    return peaks


def _peak_expected(due: date, dues: list[date], peaks: dict[date, float]) -> float:
    """Last year's, unless the year before had none at about that time."""
    last, before = nearest(dues, due - YEAR), nearest(dues, due - 2 * YEAR)
    if last not in peaks or before not in peaks:
        return peaks.get(last) or peaks.get(before, 1)
    place = bisect_left(dues, before)
    return peaks[last] if any(peaks.get(each, 1) > 1 for each in dues[place - 1 : place + 2]) else 1


def _level(amounts: list[Decimal], usual: float) -> Decimal:
    stray = min(max(LEAST_STRAY, 1 + UNUSUAL * usual), STRAY_IF_FIXED) if usual else STRAY_IF_FIXED
    is_stray = len(amounts) > 1 and not 1 / stray < amounts[-1] / amounts[-2] < stray
    return median(amounts[-3:]) if is_stray else amounts[-1]


def expected(dues: list[date], paid: Paid, interval: float, usual: float) -> Iterator[tuple[date, Decimal]]:
    """For each due date after the first payment. They are `interval` days apart, and typically differ by `usual`."""
    peaks, months = _peaks(dues, paid, interval, usual), interval / MONTH_DAYS
    ahead = {due: _peak_expected(due, dues, peaks) for due in dues}
    plain = {due: amount for due, amount in paid.items() if peaks.get(due, ahead[due]) == 1}
    growth = max(steady_slope(_by_month(plain)[-GROWTH_MONTHS:]), 0)
    seen, unpaid, grown = list[Decimal](), 0, 0.0
    for due in dues:
        grown += growth * months * GROWTH_KEPT_A_MONTH ** (unpaid * months)
        unpaid += 1
        if seen:
            level, factor = _level(seen, usual), exp(grown) * ahead[due]
            yield due, level if factor == 1 else cents(float(level) * factor)
        if due in plain:
            seen.append(plain[due])
            unpaid, grown = 0, 0
