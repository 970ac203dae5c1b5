"""What an edit of cash's rules would do, in words and figures. It leads with the effect on cash."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import polars as pl

from cashops.core import bronze
from cashops.core.errors import counted
from cashops.domains.cash.categories import preview as moving
from cashops.domains.cash.categories.preview import Values
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.forecast import preview as ahead
from cashops.domains.cash.rules import former_names, parsing
from cashops.domains.cash.rules.parsing import Rules
from cashops.web import formatting, remembered_rules
from cashops.web.rules.endpoints import Checked, Edit
from cashops.web.site import RequestContext
from cashops.web.version_cache import OpenVersion

_FIGURES = {
    "latest": "Cash at the latest month's end",
    "lowest": "The lowest day ahead",
    "after_weeks": "Cash after thirteen weeks",
    "after_months": "Cash in twelve months",
    "change_ahead": "The net change over the next twelve months",
}


def _as_published(open_version: OpenVersion) -> Values | None:
    def parsed(_: object) -> Values | None:
        paths = {path: bronze.path_of(open_version.project, sha) for path, sha in open_version.version.rules.items()}
        contents = {path: kept.read_bytes() for path, kept in paths.items() if kept.exists()}
        rules, problems = remembered_rules.parsed(parsing.parse, contents)
        return None if problems else moving.values_of(rules)

    return open_version.remembered("its rules", parsed)


def _shown(amount: Decimal | None) -> str:
    return "not known" if amount is None else formatting.amount(amount)


def _changes_by(amount: Decimal, currency: str) -> str:
    return f"Cash {'rises' if amount > 0 else 'falls'} by {formatting.amount(abs(amount))} {currency}."


def _of_moves(open_version: OpenVersion, published: Values, before: Values, after: Values, checked: Checked) -> Checked:
    found = moving.of_edit(open_version.project, open_version.version, published, before, after)
    net, onto = Decimal(found.by_line["change"].sum()), found.amount
    between = f"Cash stays the same. {formatting.amount(onto)} {after['currency']} moves between lines."
    unchanged = between if len(found.by_month) else "Cash and its lines stay the same."
    effect = _changes_by(net, after["currency"]) if net else unchanged
    closed = {row["month"] for row in open_version.rows("select month from cash.closed_months")}
    was, now = (former_names.present_names(side["parameters_rows"]) for side in (before, after))
    renames = {old: new for old, new in now.items() if old not in was}
    by_month = found.by_month.with_columns(pl.col("parameter").replace(renames)).group_by(
        "month", "section", "parameter"
    )
    restated = sorted(closed.intersection(by_month.agg(pl.sum("change")).filter(pl.col("change") != 0)["month"]))
    notes = [f"It restates months that are closed: {', '.join(map(formatting.month, restated))}."] * bool(restated)
    tables: dict[str, Any] = {name: getattr(found, name).to_dicts() for name in ("moves", "by_line", "by_month")}
    return replace(checked, effect=[effect], moved=found.count, notes=[*checked.notes, *notes], **tables)


def _of_booking(open_version: OpenVersion, before: Values, after: Values, checked: Checked) -> Checked:
    was, now = (ahead.booked(open_version.project, open_version.version, side) for side in (before, after))
    counting = [side.filter(state="counted") for side in (was, now)]
    change = (
        pl.concat([counting[0].with_columns(-pl.col("amount")), counting[1]]).group_by("currency").agg(pl.sum("amount"))
    )
    effect = [_changes_by(amount, currency) for currency, amount in change.sort("currency").rows() if amount]
    new = now.join(was, on="line_id", how="anti")
    shown = new.select("booking_date", "cash_code", "description", "amount", "parameter", "state").tail(200)
    tables = {f"{counted(len(new), 'line')} of the bank's": shown.to_dicts()} if len(new) else {}
    return replace(checked, effect=effect or checked.effect or ["Cash stays the same."], tables=checked.tables | tables)


def _ahead(was: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    for name, title in _FIGURES.items():
        if was[name] != now[name] and (name != "change_ahead" or now["after_months"] is None):
            when = f", on {formatting.day(now['lowest_day'])}" if name == "lowest" and now["lowest_day"] else ""
            change = "becomes" if was[name] is None else f"goes from {_shown(was[name])} to"
            yield f"{title} {change} {_shown(now[name])}{when}."


def _forecasts_otherwise(before: Values, after: Values) -> bool:
    was, now = (dict(side["parameters_rows"].select("parameter", "forecast").rows()) for side in (before, after))
    return any(was[name] != now[name] for name in was.keys() & now.keys())


def of_edit(context: RequestContext, edit: Edit, difference: str) -> Checked:
    rules, checked = (edit.before.get(DOMAIN), edit.after.get(DOMAIN)), Checked(difference)
    if not (open_version := context.published(DOMAIN)):
        return checked
    if not (isinstance(rules[0], Rules) and isinstance(rules[1], Rules)):
        return replace(checked, notes=["Other settings have mistakes, so there is nothing to compare with."])
    before, after, checked = moving.values_of(rules[0]), moving.values_of(rules[1]), replace(checked, moved=0)
    published, changed = _as_published(open_version) or before, moving.differing(before, after)
    if "currency" in changed:
        return replace(checked, effect=[f"Every figure is worked out again, in {after['currency']}."])
    if moving.reaches_rows(changed):
        checked = _of_moves(open_version, published, before, after, checked)
    if "bank_entries_rows" in changed:
        checked = _of_booking(open_version, before, after, checked)
    if "payables" not in open_version.version.tables:  # an earlier release published it, with another forecast
        return replace(checked, notes=[*checked.notes, "What it does to the forecast shows after the next update."])
    if (ahead.reaches_ahead(changed) and not checked.moved) or _forecasts_otherwise(before, after):
        was, now = (
            ahead.cash_ahead(context.project, open_version.version, published, side) for side in (before, after)
        )
        effect = list(_ahead(was, now)) or ["Cash stays the same, now and ahead."]
        if "one_offs_rows" in changed:
            effect.append("The forecast may move further once its models have been trained without it.")
        closing = (was["latest"], now["latest"]) if any(name.startswith("opening_") for name in changed) else None
        checked = replace(checked, effect=effect, closing_cash=closing)
    return checked
