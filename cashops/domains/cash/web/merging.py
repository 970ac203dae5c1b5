"""What becomes of adjustments when two lines are merged."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Any

from cashops.core.errors import Refused
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.rules import former_names
from cashops.domains.cash.rules.rule_tables import ADJUSTMENTS, PARAMETERS
from cashops.engine.rule_text import RuleText
from cashops.web import formatting
from cashops.web.rules import cells
from cashops.web.site import RequestContext

_FORECAST = """select sum(model_amount) filter (lower(parameter) in (select lower(unnest($names::varchar[])))
        and direction = $direction and month = $month) as amount, max(month) as last_month
    from cash.forecast_whole_months"""


def _forecast(context: RequestContext, line: str, month: date, direction: str) -> Decimal | None:
    """Before any adjustment. A rename that waits for a run is published under its former name."""
    [own] = [row for row in cells.values(context, PARAMETERS) if row["parameter"].lower() == line.lower()]
    names, cash = [line, *former_names.split(own["formerly"] or "")], context.published(DOMAIN)
    found = cash.rows(_FORECAST, names=names, month=month, direction=direction)[0] if cash else {}
    if not found.get("last_month") or month > found["last_month"]:
        raise Refused(
            f"An adjustment is for a whole line, and {line} has no forecast for {formatting.month(month)} to add. "
            f"Give it an adjustment for that month too, or remove the other line's (rules/{ADJUSTMENTS.path})."
        )
    amount: Decimal | None = found["amount"]
    return amount


def join_adjustments(context: RequestContext, text: RuleText, gone: str, kept: str) -> list[str]:
    """An adjustment is for a whole line, so it takes in the other line's adjustment, or else its forecast.

    Edits `text`, whose rows are still in the places that they have on disk, and says what became of each.
    """
    months = defaultdict[tuple[date, str], dict[str, dict[str, Any]]](dict)
    for row in cells.values(context, ADJUSTMENTS):
        direction = (row["direction"] or ("outflow" if row["amount"] < 0 else "inflow")).lower()
        for line in (line for line in (gone, kept) if line.lower() == row["parameter"].lower()):
            months[row["month"], direction][line] = row
    notes, spare = [], []
    for (month, direction), rows in sorted(months.items()):
        first, *others = rows.values()
        spare += [row["source_row"] for row in others]
        amount, reasons = sum(row["amount"] for row in rows.values()), [row["reason"] for row in rows.values()]
        parts = [f"{formatting.amount(row['amount'])} as adjusted for {line}" for line, row in rows.items()]
        for line in (line for line in (gone, kept) if line not in rows):
            if forecast := _forecast(context, line, month, direction):
                amount += forecast
                parts.append(f"{formatting.amount(forecast)} as forecast for {line}")
                reasons.append(f"with {parts[-1]}")
        if len(parts) > 1:
            new = {"amount": f"{amount:f}", "reason": "; ".join(dict.fromkeys(reasons))}
            text.put(first["source_row"], cells.for_file(context, ADJUSTMENTS.path, new, is_new=False))
            becomes = f"{kept} is adjusted to {formatting.amount(amount)} in {formatting.month(month)}"
            notes.append(f"{becomes}: {' and '.join(parts)}.")
    for row_number in sorted(spare, reverse=True):
        text.remove(row_number)
    return notes
