"""The thirteen weeks, the twelve months, one line's forecast, and accuracy."""

from functools import partial

from cashops.domains.cash.rules.rule_tables import ADJUSTMENTS, RECURRING
from cashops.domains.cash.web.endpoints import cash, forecast
from cashops.domains.cash.web.pages import editing as cash_editing
from cashops.web import formatting, links
from cashops.web.rules import editing
from cashops.web.rules import endpoints as rules
from cashops.web.version_cache import Row
from cashops.web.widgets import charts, parts
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_CAUSES = "Actuals are days that have turned out otherwise, and revised are days still ahead."
_INTERVAL = "Four outcomes in five should fall between the low and the high."
_SOURCES = {"Backtests": "backtest", "As published": "as_made"}

_IRREGULAR = "These financing and investing flows follow no pattern. If one will recur, put it in cash/schedules.csv."


def _line(row: Row) -> str:
    return url("/forecast/line", parameter=row["parameter"])


def _week(row: Row) -> str:
    return url("/forecast/week", week=row["week"])


def _is_of_all(row: Row) -> str | None:
    return None if row["months_ahead"] else "total"


def _nothing_yet(title: str) -> None:
    parts.title(title)
    parts.empty("There is no forecast yet", "It starts once a month with data has ended.")


def _tiles(days: list[Row], change: Row | None, currency: str) -> None:
    first, last, lowest = days[0], days[-1], next((day for day in days if day["is_lowest"]), None)
    opening = first["closing_cash"] - first["inflows"] - first["outflows"]
    whole = partial(formatting.amount, whole=True)
    with parts.box("tiles"):
        parts.tile("Book cash", whole(opening), f"{currency}, at the start of {formatting.day(first['cash_date'])}")
        if lowest:
            when = formatting.day(lowest["cash_date"]) + ", below the minimum" * lowest["is_below_minimum"]
            restricted = lowest.get("restricted_cash") or 0
            when += ", without restricted cash" * bool(restricted)
            parts.tile("Lowest day ahead", whole(lowest["closing_cash"] - restricted), when, _week(lowest))
        parts.tile("After thirteen weeks", whole(last["closing_cash"]), formatting.day(last["cash_date"]))
        if change:
            since = f"In cash on {formatting.day(change['compared_on'])}"
            parts.tile(f"Change since {formatting.day(change['earlier_as_of'])}", whole(change["change"]), since)


async def _by_day(screen: Screen, days: list[Row]) -> None:
    restricted = [day.get("restricted_cash", 0) for day in days]
    risk = [] if screen.context.entity else (await screen.page(forecast.daily_risk)).rows
    ranges = [(day["cash_low"] - held, day["cash_high"] - held) for day, held in zip(risk, restricted, strict=False)]
    notes = "Without restricted cash. " * any(restricted) + "Four outcomes in five should be in the shade." * bool(risk)
    with parts.card("Cash by day", notes.strip()):
        free = [day["closing_cash"] - held for day, held in zip(days, restricted, strict=True)]
        charts.days("Cash by day", [day["cash_date"] for day in days], free, ranges)


@page("/forecast", "Forecast", "Thirteen weeks", tab=10, by_entity=True)
async def weeks(screen: Screen) -> None:
    now, days = await screen.ask(cash.summary), (await screen.page(forecast.days)).rows
    if not days:
        _nothing_yet("Thirteen weeks")
        return
    changes = await screen.page(forecast.changes)
    parts.title("Thirteen weeks", "From book cash, so checks that have not cleared are already gone from it.")
    if days[0]["closing_cash"] is None:
        parts.notice("note", ["Balances need an opening balance (`opening_balance` in rules/cash/settings.yaml)."])
    else:
        _tiles(days, changes.rows[0] | changes.sums if changes.rows else None, now.currency)
        await _by_day(screen, days)
    with parts.card("By week"):
        await Grid(screen, forecast.weeks, links=dict.fromkeys(("week", "inflows", "outflows"), _week)).show()
    if screen.context.entity:  # the bridge and the earlier forecasts are the group's
        return
    with parts.box("pair"):
        with parts.card("From the bank to the books"):
            await Grid(screen, forecast.bridge, empty="There is no opening balance.", name="bridge").show()
        with parts.card("What has changed", _CAUSES):
            empty, shown = "Nothing, or there is no earlier forecast.", ("cause", "parameter", "change")
            await Grid(
                screen, forecast.changes, {}, empty, "changes", only=shown, links={"parameter": _line}, limit=8
            ).show()


@page("/forecast/week", "Forecast", "A week", by_entity=True)
async def week(screen: Screen) -> None:
    number = screen["week"] or "1"
    with parts.heading(f"Week {number}"):
        parts.choices({str(each): url(screen.path, week=each) for each in range(1, 14)}, number)
    with parts.card():
        empty = "Nothing is forecast in this week."
        await Grid(screen, forecast.week, {"week": number}, empty, links={"parameter": _line}, limit=100).show()


@page("/forecast/months", "Forecast", "Twelve months", tab=20, by_entity=True)
async def months(screen: Screen) -> None:
    rows = (await screen.page(forecast.risk)).rows
    if not rows:
        _nothing_yet("Twelve months")
        return
    parts.title("Twelve months", _INTERVAL)
    if rows[0]["closing_cash"] is not None:
        with parts.card(
            "Month-end cash", "A chance is of having fallen below the limit on any day up to that month's end."
        ):
            charts.band("Month-end cash", rows, "closing_cash", "cash_low", "cash_high")
            blank = [name for name in rows[0] if all(row[name] is None for row in rows)]
            await Grid(screen, forecast.risk, name="risk", hide=blank, links={"closing_cash": links.month}).show()
    if (await screen.page(forecast.irregular)).total:
        with parts.card("Not forecast again", _IRREGULAR):
            await Grid(screen, forecast.irregular, name="irregular", links={"parameter": _line}, limit=8).show()
    with parts.card("Each line"):
        shown = ("parameter", "direction", "month", "low", "amount", "high", "forecast_method")
        await Grid(screen, forecast.figures, only=shown, links={"parameter": _line}, limit=24).show()


@page("/forecast/line", "Forecast", "A line's forecast", by_entity=True)
async def line(screen: Screen) -> None:
    given = {"parameter": screen["parameter"] or ""}
    rows = (await screen.page(forecast.figures, **given)).rows
    parts.title(given["parameter"] or "A line's forecast", _INTERVAL)
    if not rows:
        parts.empty("This line is not forecast", "Choose one under Twelve months.")
        return
    with parts.card():
        main = max(rows, key=lambda row: abs(row["amount"]))["direction"]
        charts.band("Forecast", [row for row in rows if row["direction"] == main], "amount", "low", "high")
        acts = [Act("Adjust", rules.save, partial(cash_editing.adjust, screen))] * editing.may_edit(
            screen, ADJUSTMENTS.path
        )
        titles = {"model_amount": "Model's", "baseline_amount": "Baseline", "adjustment_reason": "Why adjusted"}
        await Grid(screen, forecast.figures, given, hide=["parameter"], titles=titles, acts=acts).show()
    if (await screen.page(forecast.billed, **given)).rows:
        with parts.card(
            "From open invoices", "They replace the part of the statistical forecast that stands for them."
        ):
            to_bills = {"expected": lambda _: "/forecast/receipts"}
            await Grid(screen, forecast.billed, given, name="billed", links=to_bills).show()
    with parts.box("pair"):
        with parts.card("The days on which it moves", "A day can be of several kinds, whose shares add up."):
            await Grid(screen, forecast.calendar, given, "It has no history.", "days").show()
        with parts.card("What each model said"):
            await Grid(screen, forecast.members, given, "The ensemble does not forecast it.", "models").show()
    with parts.card("Its record"):
        await Grid(screen, forecast.scores, given, "Nothing has been scored yet.", "scores", limit=12).show()


@page("/forecast/recurring", "Forecast", "Recurring payments", tab=25)
async def recurring(screen: Screen) -> None:
    parts.title(
        "Recurring payments", "Each is forecast on its own days, from its latest amount, until it stops or ends."
    )
    if not (await screen.page(forecast.recurring)).total:
        parts.empty("None has been found", "It takes three like payments to one payee, at a steady interval.")
        return
    acts = [
        Act(label, rules.save, partial(cash_editing.judge_recurring, screen, status))
        for label, status in (("Confirm", "confirmed"), ("End", "ended"))
        if editing.may_edit(screen, RECURRING.path)
    ]
    with parts.card():
        await Grid(screen, forecast.recurring, hide=["gl_account"], links={"parameter": _line}, acts=acts).show()


@page("/forecast/accuracy", "Forecast", "Accuracy", tab=30)
async def accuracy(screen: Screen) -> None:
    chosen = "As published" if screen["source"] == "as_made" else "Backtests"
    given = {"source": _SOURCES[chosen]}
    rows = (await screen.page(forecast.by_horizon, **given)).rows
    with parts.heading(
        "Accuracy", "Errors are shares of what happened. The baseline is last year's month, or an average."
    ):
        parts.choices({words: url(screen.path, source=source) for words, source in _SOURCES.items()}, chosen)
    if not rows:
        advice = "A backtest needs four whole months, and a published forecast is scored when its month ends."
        parts.empty("Nothing has been scored yet", advice)
        return
    *horizons, whole = rows
    with parts.box("tiles"):
        for label, name, note in (
            ("Error", "weighted_error", f"Over {whole['figures']:,} figures"),
            ("The baseline's error", "baseline_error", "On the same figures"),
            ("Bias", "bias", "Above zero, more cash was forecast than came"),
            ("Within the interval", "coverage", "It should be near 80%"),
        ):
            parts.tile(label, formatting.cell(name, whole[name]) or "–", note)
    hide = ["unadjusted_error"] * (whole["unadjusted_error"] == whole["weighted_error"])
    with parts.card("Error by months ahead, in per cent"):
        errors = {"cashops": "weighted_error", "Baseline": "baseline_error"}
        series = {label: [row[name] and 100 * row[name] for row in horizons] for label, name in errors.items()}
        charts.bars("Error by months ahead", [str(row["months_ahead"]) for row in horizons], series)
        await Grid(screen, forecast.by_horizon, given, name="horizons", hide=hide, look=_is_of_all).show()
    if given["source"] == "backtest":
        with parts.card("The thirteen weeks", "Mean errors in money, beside those of the same week last year."):
            await Grid(screen, forecast.by_week, {}, "No week has been scored yet.", "weeks").show()
    with parts.card("By line"):
        await Grid(screen, forecast.by_line, given, hide=hide, links={"parameter": _line}).show()
    if (await screen.page(forecast.cycles)).rows:
        with parts.card(
            "These look like cycles",
            "Say so in rules/cash/parameters.csv, and give the days in `forecast` in rules/cash/settings.yaml.",
        ):
            await Grid(screen, forecast.cycles, name="cycles", hide=["setting"], links={"parameter": _line}).show()
