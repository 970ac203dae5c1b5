"""Charts. Forecasts are dashed or hollow as well as paler, and every chart has its figures in a table nearby."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from nicegui import ui

from cashops.web import formatting
from cashops.web.version_cache import Row

Figures = Sequence[Decimal | float | int | None]
Options = dict[str, Any]

COLOURS = ["#14606b", "#c77c2a", "#6b5ca5", "#7a8a8e", "#b04a5a", "#3f8f5b"]
FEW = 5
_SYMBOLS = ("circle", "rect", "triangle", "diamond", "roundRect", "pin")
_COMPACT = "value => new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 4}).format(value)"
_EXACT = "value => value == null ? '–' : value.toLocaleString('en', {maximumFractionDigits: 2})"


def _points(figures: Figures) -> list[float | None]:
    return [None if figure is None else float(figure) for figure in figures]


def chart(label: str, options: Options) -> ui.echart:
    """Tooltips are drawn, not written as HTML, since they hold users' text."""
    tooltip = options.get("tooltip", {}) | {"renderMode": "richText", "confine": True}
    common = {"color": COLOURS, "animation": False, "textStyle": {"fontFamily": "Roboto, sans-serif"}}
    made = ui.echart(common | options | {"tooltip": tooltip}, renderer="svg").classes("chart")
    made.props.update({"role": "img", "aria-label": label})
    return made


def _axes(label: str, across: Sequence[date | str], series: list[Options], *, from_zero: bool) -> None:
    names = [formatting.month(each) if isinstance(each, date) else each for each in across]
    grey = {"color": "#5b6b70"}
    # A date that is left out can be inferred, and a name cannot.
    each_one = (
        {"interval": 0, "width": 64, "overflow": "break", "fontSize": 11, "lineHeight": 13} if len(names) <= FEW else {}
    )
    chart(
        label,
        {
            "grid": {"left": 8, "right": 16, "top": 40 if len(series) > 1 else 16, "bottom": 8, "containLabel": True},
            "legend": {"show": len(series) > 1, "top": 0, "left": 0, "type": "scroll"},
            "tooltip": {"trigger": "axis", ":valueFormatter": _EXACT},
            "xAxis": {
                "type": "category",
                "data": names,
                "axisLabel": grey | each_one,
                "axisLine": {"lineStyle": {"color": "#c5cfd1"}},
            },
            "yAxis": {
                "scale": not from_zero,
                "boundaryGap": [0, 0] if from_zero else ["12%", 0],
                "axisLabel": grey | {":formatter": _COMPACT},
                "splitLine": {"lineStyle": {"color": "#edf0f1"}},
            },
            "series": series,
        },
    )


def lines(label: str, across: Sequence[date | str], series: Mapping[str, Figures]) -> None:
    drawn = [
        {"type": "line", "name": name, "data": _points(figures), "symbol": _SYMBOLS[place % 6], "symbolSize": 7}
        for place, (name, figures) in enumerate(series.items())
    ]
    _axes(label, across, drawn, from_zero=False)


def trend(label: str, across: Sequence[date | str], figures: Figures, actuals: int) -> None:
    """One line, whose first `actuals` points are actual."""
    points = _points(figures)
    style = {"type": "line", "color": COLOURS[0], "symbolSize": 5}
    ahead = [None] * max(actuals - 1, 0) + points[max(actuals - 1, 0) :]
    series = [
        style | {"name": "Actual", "data": points[:actuals], "symbol": "circle", "areaStyle": {"opacity": 0.07}},
        style | {"name": "Forecast", "data": ahead, "lineStyle": {"type": "dashed"}},
    ]
    _axes(label, across, series, from_zero=True)


def _shading(lows: list[float | None], highs: list[float | None]) -> list[Options]:
    """The band is its width, stacked on an unseen low. Both may be negative."""
    widths = [None if a is None or b is None else b - a for a, b in zip(lows, highs, strict=True)]
    unseen: Options = {"type": "line", "color": COLOURS[3], "lineStyle": {"width": 0}, "symbol": "none"}
    unseen |= {"stack": "band", "stackStrategy": "all", "tooltip": {"show": False}}
    return [unseen | {"data": lows}, unseen | {"data": widths, "areaStyle": {"opacity": 0.15}}]


def days(label: str, across: Sequence[date], figures: Figures, ranges: Sequence[tuple[Decimal, Decimal]] = ()) -> None:
    """A balance, which holds from one day to the next. Its lowest point is marked, and its `ranges` are shaded."""
    lowest = {"data": [{"type": "min"}], "symbol": "circle", "symbolSize": 9, "itemStyle": {"color": COLOURS[1]}}
    lowest |= {"label": {"formatter": "Lowest", "position": "bottom", "color": "#1c2a2e"}}
    drawn = {"type": "line", "name": label, "data": _points(figures), "step": "end", "showSymbol": False}
    shaded = _shading(*map(_points, zip(*ranges, strict=True))) if ranges else []
    series = [drawn | {"markPoint": lowest}, *(each | {"step": "end"} for each in shaded)]
    _axes(label, [formatting.day_in_year(each) for each in across], series, from_zero=False)


def band(label: str, rows: Sequence[Row], mid: str, low: str, high: str) -> None:
    """A forecast by month, between the ends of its interval."""
    lows, highs = (_points([row[name] for row in rows]) for name in (low, high))
    edge = {"type": "line", "color": COLOURS[3], "showSymbol": False, "lineStyle": {"width": 1}}
    middle = {"type": "line", "color": COLOURS[0], "symbolSize": 5, "lineStyle": {"type": "dashed"}}
    series = [
        edge | {"name": "High", "data": highs},
        middle | {"name": "Forecast", "data": _points([row[mid] for row in rows])},
        edge | {"name": "Low", "data": lows},
        *_shading(lows, highs),
    ]
    _axes(label, [row["month"] for row in rows], series, from_zero=False)


def bars(label: str, across: Sequence[date | str], series: Mapping[str, Figures], *, apart: bool = True) -> None:
    """A series named Forecast is hollow. If the series are not `apart`, they never share a place."""
    hollow = {"color": "#fff", "borderColor": COLOURS[0], "borderWidth": 1.5, "borderType": "dashed"}
    solid = iter(COLOURS * len(series))
    drawn = [
        {"type": "bar", "name": name, "data": _points(figures), "barMaxWidth": 44, "stack": None if apart else "all"}
        | {"itemStyle": hollow if name == "Forecast" else {"color": next(solid)}}
        for name, figures in series.items()
    ]
    _axes(label, across, drawn, from_zero=True)


def graph(label: str, nodes: list[Options], edges: list[Options]) -> None:
    """A node's `value` is its place, with both parts from 0 to 1. An edge's is written on it."""
    drawn = {"type": "graph", "data": nodes, "links": edges, "symbolSize": 20, "edgeSymbol": ["none", "arrow"]}
    drawn |= {"coordinateSystem": "cartesian2d", "lineStyle": {"color": "#7a8a8e", "opacity": 0.8}}
    halo = {"show": True, "color": "#1c2a2e", "backgroundColor": "#ffffffd9", "padding": 2}
    drawn |= {"label": halo | {"position": "top", "width": 150, "formatter": "{b}", "overflow": "truncate"}}
    drawn |= {"edgeLabel": halo | {"formatter": "{c}", "rotate": 0}}
    axis, margins = (
        {"type": "value", "show": False, "min": 0, "max": 1},
        {"left": 0, "right": 0, "top": 36, "bottom": 36},
    )
    options = {"series": [drawn], "xAxis": axis, "yAxis": axis, "grid": margins, "tooltip": {"show": False}}
    chart(label, options).classes("tall")
