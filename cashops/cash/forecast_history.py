"""Forecasts as they were made, so that a variance never compares an actual with hindsight."""

from datetime import date

import polars as pl
import sqlalchemy as sa

from cashops.cash.calendar import month_end, months_between
from cashops.cash.tables.outlook import FORECASTS_AS_MADE
from cashops.storage.files import digest
from cashops.storage.records import forecast_figures, forecasts
from cashops.storage.runs import Run


def record(db: sa.Connection, run: Run, forecast: pl.DataFrame, currency: str) -> None:
    """Keep a forecast, unless it is the same as the last one kept."""
    figures = forecast.to_dicts()
    content = digest(figures, currency)
    if not figures or content == db.scalar(sa.select(forecasts.c.digest).order_by(forecasts.c.id.desc()).limit(1)):
        return
    months = forecast["month"].sort()
    insert = forecasts.insert().values(
        as_of=run.as_of,
        made_at=run.started_at,
        run_id=run.id,
        first_month=months[0],
        last_month=months[-1],
        currency=currency,
        digest=content,
    )
    forecast_id = db.scalar(insert.returning(forecasts.c.id))
    db.execute(forecast_figures.insert(), [figure | {"forecast_id": forecast_id} for figure in figures])


def as_made(db: sa.Connection, as_of: date, currency: str) -> pl.DataFrame:
    """For each month that ended before `as_of`, the figures of the last forecast made before it ended."""
    chosen: dict[date, sa.Row[tuple[object, ...]]] = {}
    made = sa.select(forecasts).where(forecasts.c.currency == currency, forecasts.c.as_of < as_of.replace(day=1))
    for forecast in db.execute(made.order_by(forecasts.c.id)):
        for month in months_between(forecast.first_month, forecast.last_month):
            if forecast.as_of <= month_end(month) < as_of:
                chosen[month] = forecast
    rows = []
    for month, forecast in sorted(chosen.items()):
        query = sa.select(forecast_figures).filter_by(forecast_id=forecast.id, month=month)
        figures = db.execute(query.order_by("parameter", "direction")).mappings()
        rows += [{**figure, "forecast_made_on": forecast.as_of} for figure in figures]
    return FORECASTS_AS_MADE.frame(rows)
