"""The position, forecast against actual, and the operating metrics."""

from collections.abc import Sequence
from typing import Any

from cashops.domains.cash.web.endpoints import cash
from cashops.web import formatting, links
from cashops.web.version_cache import Row
from cashops.web.widgets import charts, parts
from cashops.web.widgets.grid import Grid
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page


def _column(rows: Sequence[Row], name: str) -> list[Any]:
    return [row[name] for row in rows]


def _actuals(rows: Sequence[Row]) -> int:
    return sum(row["basis"] != "forecast" for row in rows)


def _look(row: Row) -> str | None:
    return "forecast" if row["basis"] == "forecast" else None


def draw_flows(label: str, rows: Sequence[Row], name: str, actuals: int) -> None:
    figures = _column(rows, name)
    series = {"Actual": figures[:actuals], "Forecast": [None] * actuals + figures[actuals:]}
    charts.bars(label, _column(rows, "month"), series, apart=False)


def draw_cash(rows: Sequence[Row]) -> None:
    if rows and rows[0]["closing_cash"] is not None:
        charts.trend("Month-end cash", _column(rows, "month"), _column(rows, "closing_cash"), _actuals(rows))
    else:
        draw_flows("Net change in cash", rows, "net_change", _actuals(rows))


@page("/statement/position", "Statement", "Position", tab=10, by_entity=True)
async def position(screen: Screen) -> None:
    now, given = await screen.ask(cash.summary), {"first": screen["first"]}
    rows = (await screen.page(cash.position, **given)).rows
    with parts.heading("Cash position", f"In {now.currency}."):
        whole = url(screen.path, first=now.first_month and f"{now.first_month:%Y-%m}")
        parts.choices({"From a year ago": screen.path, "All": whole}, "All" if screen["first"] else "From a year ago")
    if now.cash is None:
        parts.notice(
            "note",
            ["Balances and Days Cash on Hand need an opening balance (`opening_balance` in rules/cash/settings.yaml)."],
        )
    with parts.box("pair"):
        with parts.card("Net change in cash" if now.cash is None else "Month-end cash"):
            draw_cash(rows)
        if now.cash is not None:
            with parts.card("Days Cash on Hand"):
                charts.trend("Days Cash on Hand", _column(rows, "month"), _column(rows, "dcoh"), _actuals(rows))
    with parts.card():
        await Grid(screen, cash.position, given, links={"net_change": links.month}, look=_look, limit=36).show()


@page("/statement/variance", "Statement", "Forecast against actual", tab=20)
async def variance(screen: Screen) -> None:
    months = (await screen.page(cash.variance_by_month)).rows[:12][::-1]
    parts.title("Forecast against actual", "A positive variance is more cash than was expected.")
    if not months:
        advice = "Each forecast is kept as it was made. When a month that had one ends, the two are compared here."
        parts.empty("No forecast has been tested yet", advice)
        return
    given = {"month": screen["month"] or f"{months[-1]['month']:%Y-%m}"}
    lines = (await screen.page(cash.variance, **given)).rows
    with parts.box("pair"):
        with parts.card("Net change, by month"):
            series = {"Forecast": _column(months, "forecast"), "Actual": _column(months, "actual")}
            charts.bars("Net change, forecast and actual", _column(months, "month"), series)
        with parts.card("The largest variances"):
            charts.bars(
                "Variance by line", _column(lines[:5], "parameter"), {"Variance": _column(lines[:5], "variance")}
            )
    with parts.card(f"{lines[0]['month']:%B %Y}" if lines else "") as controls:
        with controls:
            options = {
                formatting.month(row["month"]): url(screen.path, month=f"{row['month']:%Y-%m}") for row in months
            }
            parts.choices(options, formatting.month(lines[0]["month"]) if lines else "")
        empty = "That month had no forecast."
        await Grid(screen, cash.variance, given, empty, hide=["month"], links={"actual": links.line}, limit=50).show()


@page("/statement/metrics", "Statement", "Operating results", tab=30, by_entity=True)
async def metrics(screen: Screen) -> None:
    given = {"period": screen["period"]}
    rows = (await screen.page(cash.metrics, **given)).rows
    with parts.heading("Operating results", "The income statement's measures, on a cash basis."):
        options = {"By month": screen.path, "Year to date": url(screen.path, period="year_to_date")}
        parts.choices(options, "Year to date" if screen["period"] == "year_to_date" else "By month")
    with parts.box("pair"):
        with parts.card("Net operating cash"):
            draw_flows("Net operating cash", rows, "net", _actuals(rows))
        with parts.card("Margin, in per cent"):
            margins = [None if row["margin"] is None else 100 * row["margin"] for row in rows]
            charts.trend("Margin", _column(rows, "month"), margins, _actuals(rows))
    with parts.card():
        section = {} if screen["period"] else {"net": lambda row: links.figure(row["month"], section="operating")}
        await Grid(screen, cash.metrics, given, links=section, look=_look).show()
