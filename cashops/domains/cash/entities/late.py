"""Finds the entities whose ledgers are behind the group's. Their missing days did happen, and were not idle."""

from collections import Counter, defaultdict
from datetime import date

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.calendar import add_months
from cashops.domains.cash.statement import boundary
from cashops.domains.cash.statement.tables import ENTITY_LEDGERS
from cashops.domains.cash.step_inputs import BusinessCalendar, Currency
from cashops.engine.pipeline import AsOf

# Its habits are those of so many of its latest days with rows, of which it needs a few.
LATEST_DAYS, FEWEST_DAYS = 120, 4
# After this long, an entity is taken to have stopped trading.
LONGEST_DELAY = 100
# One export is often taken a day or two before another.
GRACE_DAYS = 2


def is_behind(days: list[date], data_through: date) -> bool:
    """Whether it has been silent well beyond its longest pause, or twice its longer ones. `days` are in order."""
    if len(days) < FEWEST_DAYS or (data_through - days[-1]).days > LONGEST_DELAY:
        return False
    marks = np.array([*days[-LATEST_DAYS:], data_through], "datetime64[D]")
    *pauses, silence = np.busday_count(marks[:-1] + 1, marks[1:] + 1)
    return bool(silence > max(min(1.25 * max(pauses), 2 * np.quantile(pauses, 0.95)), GRACE_DAYS))


def entity_ledgers(
    con: DuckDBPyConnection, as_of: AsOf, calendar: BusinessCalendar, currency: Currency
) -> pl.DataFrame:
    rows_by_day, days_of = Counter[date](), defaultdict(list)
    for entity, day, count in con.execute(sql.read("entity_activity")).fetchall():
        rows_by_day[day] += count
        days_of[entity].append(day)
    through, rows = boundary.derive(rows_by_day, as_of, calendar, currency).data_through, []
    for entity, days in days_of.items():
        if entity and through and (believed := [day for day in days if day <= through]):
            behind = is_behind(believed, through)
            own = boundary.derive(rows_by_day, as_of, calendar, currency, believed[-1] if behind else None)
            first = add_months(own.trained_through, 1) if own.trained_through else own.first_month
            rows.append(
                {"entity": entity, "last_date": believed[-1], "is_behind": behind}
                | {"provisional_from": first if own.is_provisional else None}
            )
    return ENTITY_LEDGERS.frame(rows)
