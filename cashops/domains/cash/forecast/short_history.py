"""The ensemble for series that are too young to train on. Its models are quick, so every run works it out."""

from typing import Annotated

import polars as pl

from cashops.domains.cash.forecast import combining, ensemble
from cashops.domains.cash.forecast.history import History
from cashops.domains.cash.forecast.series import is_short
from cashops.domains.cash.forecast.tables import FORECAST_SERIES, REGULAR_FLOWS, SHORT_PREDICTIONS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar, ForecastSettings


def short_predictions(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    calendar: BusinessCalendar,
    forecast_settings: ForecastSettings,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    history = History.of(regular_flows, edge)
    asked = forecast_series.filter(branch="auto").drop_nulls("first_month").select("parameter", "direction").rows()
    if not asked:
        return SHORT_PREDICTIONS.frame([])
    steps, origins = history.months_to_cover(edge.horizon[-1]), history.origins(forecast_settings.backtest_months)
    return ensemble.predict(history, asked, steps, origins, calendar, combining.untrained(12), is_short)
