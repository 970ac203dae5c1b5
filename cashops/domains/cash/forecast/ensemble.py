"""The default forecast and its backtests, from one history."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date

import polars as pl

from cashops.domains.cash.calendar import Calendar, add_months
from cashops.domains.cash.forecast import adjusting, combining, seasonal
from cashops.domains.cash.forecast.adjusting import Adjusted
from cashops.domains.cash.forecast.history import History, Series, sign_of
from cashops.domains.cash.forecast.trained import BACKTEST, ENSEMBLE, PREDICTIONS
from cashops.domains.cash.statement.boundary import HORIZON


def predict(
    history: History,
    asked: list[Series],
    steps: int,
    origins: list[date],
    calendar: Calendar,
    members: Mapping[str, combining.Member],
    is_fit: Callable[[History, Series, int], bool],
) -> pl.DataFrame:
    """At each origin, and at the end of the history, it forecasts those series that are then fit for these members."""
    days = history.days(calendar)
    pasts = {len(history.months) - history.months.index(origin): history.before(origin) for origin in origins}

    def questions() -> Iterator[tuple[int, dict[Series, Adjusted]]]:
        for back, past in (*pasts.items(), (0, history)):
            ahead = HORIZON if back else steps
            fit = (series for series in asked if is_fit(past, series, ahead))
            yield back, {series: adjusting.adjust(past, series, days, ahead) for series in fit}

    actuals = {series: days.by_month(history.by_day[series]) for series in asked}
    rows = []
    for answer in combining.roll(questions(), actuals, list(members.values())):
        series, sign, origin = answer.key, sign_of(answer.key), add_months(history.next_day, -answer.back)
        for step, amount in enumerate(answer.combined[: answer.back or None]):
            month = add_months(origin, step)
            row = {"parameter": series[0], "direction": series[1], "origin": origin, "period": month}
            if answer.back:
                past = pasts[answer.back]
                baseline = float(seasonal.baseline(month, past.by_month[series], past.months, "auto")[0])
                known = {"actual": sign * actuals[series][step - answer.back], "baseline": baseline}
                rows.append(row | known | {"model": BACKTEST, "amount": sign * amount})
                continue
            rows.append(row | {"model": ENSEMBLE, "amount": sign * amount})
            for name, said, weight in zip(members, answer.figures[step], answer.weights, strict=True):
                rows.append(row | {"model": name, "amount": sign * said, "weight": weight})
    return pl.DataFrame(rows, PREDICTIONS)
