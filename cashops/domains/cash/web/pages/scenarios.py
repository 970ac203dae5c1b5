"""Scenarios, side by side with the base."""

from collections.abc import Sequence
from dataclasses import replace

from cashops.domains.cash.scenarios.applying import FIELDS, Kind
from cashops.domains.cash.web import choices
from cashops.domains.cash.web.endpoints import scenarios
from cashops.domains.cash.web.endpoints.scenarios import Comparison, Course
from cashops.web import formatting, links
from cashops.web.endpoints import Done
from cashops.web.version_cache import Row
from cashops.web.widgets import charts, forms, grid, parts
from cashops.web.widgets.forms import Field, Values
from cashops.web.widgets.grid import Cell, Table
from cashops.web.widgets.screen import Screen
from cashops.web.widgets.shell import page

_KINDS: dict[Kind, tuple[str, str]] = {
    "percentage": ("Percentage", "Scale a line of the forecast."),
    "one_off": ("One-off", "A single receipt or payment."),
    "delay": ("Delay", "Move a line's cash to later months."),
    "recurring": ("Recurring", "A receipt or payment that repeats."),
    "late_customer": ("Late payer", "A customer pays its open invoices later than expected."),
    "held_bill": ("Held bill", "A supplier's bill is paid later, or not this year."),
    "draw": ("Draw", "Money is drawn on a credit line."),
}
_NAMED = {"late_customer": "Customer", "held_bill": "Bill", "draw": "Credit line"}


def _fields(kind: Kind, parameters: Sequence[str], names: Sequence[str]) -> list[Field]:
    needed, optional = FIELDS[kind]
    line = (
        Field("parameter", label="What for")
        if "amount" in needed
        else Field("parameter", options=parameters, label="Line")
    )
    every = {
        "parameter": line,
        "percent": Field("percent", "number", hint="-10% makes the line a tenth smaller."),
        "amount": Field(
            "amount", "amount", hint="In the line's own currency." if kind == "draw" else "Money out is negative."
        ),
        "months": Field("months", value=1, label="Months late" if kind == "delay" else "Months apart"),
        "first_month": Field("first_month", "month", label="Month" if kind == "one_off" else "First month"),
        "last_month": Field("last_month", "month"),
        "name": Field("name", options=names, label=_NAMED.get(kind, "")),
        "days": Field("days", value=21, label="Days late"),
        "day": Field("day", "date", label="On" if kind == "draw" else "Until", hint="Optional." * (kind != "draw")),
    }
    return [every[name] for name in (*needed, *optional)]


async def _save(screen: Screen, course: Course, changes: Sequence[object], name: str | None = None) -> Done:
    given = {"id": course.id, "revision": course.revision}
    return await screen.ask(scenarios.save, name=name or course.name, changes=changes, **given)


async def _add(screen: Screen, course: Course, kind: Kind) -> None:
    async def added(values: Values) -> Done:
        months = {name: f"{value}-01" for name, value in values.items() if value and name.endswith("_month")}
        change = {name: value for name, value in (values | months).items() if value is not None}
        return await _save(screen, course, [*course.changes, change | {"kind": kind}])

    fields = _fields(
        kind,
        await screen.run(choices.parameters),
        (await screen.run(scenarios.known)).labels(kind) if kind in _NAMED else (),
    )
    await forms.ask(screen, f"{_KINDS[kind][0]} in {course.name}", fields, "Add", added, _KINDS[kind][1])


def _card(screen: Screen, course: Course) -> None:
    may_edit = screen.may(scenarios.save)

    async def remove(place: int) -> None:
        await screen.finish(await _save(screen, course, course.changes[:place] + course.changes[place + 1 :]))

    async def rename() -> None:
        fields = [Field("name", value=course.name)]
        await forms.ask(
            screen, "Rename", fields, "Save", lambda values: _save(screen, course, course.changes, **values)
        )

    async def delete() -> None:
        await forms.write(
            screen, scenarios.delete, "Delete", f"Delete {course.name}?", {"id": course.id, "revision": course.revision}
        )

    assert course.saved_at
    saved = f"Saved by {course.saved_by}, {formatting.moment(course.saved_at, screen.site.settings.timezone)}."
    with parts.card(course.name, saved) as controls:
        if may_edit:
            with controls:
                parts.act(screen, "Rename", rename)
                parts.act(screen, "Delete", delete)
        for place, change in enumerate(course.changes):
            with parts.box("heading"):
                parts.text(f"{change}{' (no effect on these months)' * (place in course.idle)}")
                if may_edit:
                    parts.act(screen, "Remove", lambda place=place: remove(place))  # type: ignore[misc]
        parts.notice("problem", [course.problem] if course.problem else [])
        if course.beyond:
            parts.quiet(f"{formatting.amount(course.beyond)} is delayed past the last month.")
        if may_edit:
            with parts.box("controls"):
                parts.text("Add", "quiet")
                for kind, (label, _) in _KINDS.items():
                    parts.act(screen, label, lambda kind=kind: _add(screen, course, kind))  # type: ignore[misc]


def _by_day(compared: Comparison) -> None:
    rows: list[Row] = []
    for course in compared.courses:
        lowest = {"scenario": course.name, "lowest_day": course.lowest_day, "lowest_cash": course.lowest_cash}
        covenants = [
            {
                "covenant": each.covenant + f" ({each.entity})" * bool(each.entity),
                "minimum": each.minimum,
                "at_its_lowest": each.lowest,
                "first_breach": each.first_breach,
            }
            for each in course.covenants
        ]
        rows += [(dict.fromkeys(lowest) if place else lowest) | each for place, each in enumerate(covenants or [{}])]
    with parts.card(
        "The thirteen weeks",
        "Unrestricted cash by day, and the covenants over a year, each in its own currency.",
    ):
        across = list(map(formatting.day_in_year, compared.days))
        charts.lines("Cash by day", across, {each.name: each.daily_cash for each in compared.courses})
        grid.fixed(rows)


def _side_by_side(compared: Comparison) -> None:
    base, *others = compared.courses
    measure = "Closing cash" if base.closing_cash else "Net change"
    columns: list[Cell] = [{"title": "Month"}, {"title": base.name, "note": measure, "look": "number"}]
    series = [base.closing_cash or base.net_change]
    for course in others:
        columns += [{"title": course.name, "note": measure, "look": "number boundary"}]
        columns += [{"title": "", "note": "Cash against base", "look": "number"}]
        series += [course.closing_cash or course.net_change, course.against_base]
    rows: list[Cell] = [
        {
            "cells": [
                grid.cell(formatting.month(month), links.figure(month)),
                *(grid.cell(formatting.amount(each[at])) for each in series),
            ]
        }
        for at, month in enumerate(compared.months)
    ]
    if base.closing_cash:
        lows = [min(course.closing_cash or ()) for course in compared.courses]
        figures = [lows[0], *(figure for low in lows[1:] for figure in (low, low - lows[0]))]
        rows.append(
            {
                "cells": [grid.cell("Lowest month end"), *(grid.cell(formatting.amount(each)) for each in figures)],
                "look": "total",
            }
        )
    with parts.card(measure):
        charts.lines(
            measure, compared.months, {each.name: each.closing_cash or each.net_change for each in compared.courses}
        )
        Table(columns, rows, label="Scenarios")
        parts.exports(scenarios.figures.path)


@page("/scenarios", "Scenarios", "Scenarios", tab=0)
async def compare(screen: Screen) -> None:
    compared = await screen.ask(scenarios.compare)
    with parts.heading(
        "Scenarios", "Named changes to the forecast. They follow it as it changes, and never touch actuals."
    ):
        if screen.may(scenarios.save):
            blank: dict[str, object] = {"changes": [], "id": None, "revision": None}
            parts.button(
                screen,
                "New scenario",
                lambda: forms.write(screen, scenarios.save, "Create", "A new scenario", blank),
                main=True,
            )
    if len(compared.courses) == 1:
        parts.empty(
            "No scenario yet", "Ask what a late payer, a price rise, a purchase or a new lease would do to cash."
        )
    with parts.box("pair"):
        for course in compared.courses[1:]:
            _card(screen, course)
    sound = replace(compared, courses=[each for each in compared.courses if not each.problem])
    if compared.days:
        _by_day(sound)
    if compared.months:
        _side_by_side(sound)
