"""The board pack's first page: a few figures and sentences for a director, as a sheet and as a PDF."""

import io
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import numpy as np

from cashops.core.errors import Refused
from cashops.domains.cash.web.endpoints import cash, forecast, group, payables
from cashops.web import formatting, freshness
from cashops.web.endpoints import Endpoint
from cashops.web.exports.workbook import COLOURS, INK
from cashops.web.listings import Page, Paging, Source
from cashops.web.site import RequestContext
from cashops.web.version_cache import Row

MOST_CONCERNS, LONGEST_CONCERN = 6, 250
_A4 = 8.27, 11.69
_GREY = "#5B6B70"


@dataclass(frozen=True)
class Figure:
    label: str
    value: Decimal | int
    note: str


@dataclass(frozen=True)
class Summary:
    title: str
    about: str
    figures: list[Figure]
    concerns: list[str]
    # Unrestricted cash on each day of the thirteen weeks.
    days: list[tuple[date, Decimal]]
    stamp: str


def _page(context: RequestContext, listing: Endpoint[Source], **given: object) -> Page:
    return listing(context, **given).page(Paging(limit=1000))


def _whole(amount: Decimal | float) -> str:
    return f"{amount:,.0f}"


def _figures(context: RequestContext, now: cash.Summary, days: list[tuple[date, Decimal]]) -> Iterator[Figure]:
    assert now.last_actual and now.cash_date
    months = {row["month"]: row for row in _page(context, cash.position).rows}
    if now.cash is not None:
        restricted = _page(context, group.today).sums["restricted"]
        yield Figure(
            "Cash",
            now.cash,
            f"On {formatting.day(now.cash_date)}" + f"; {_whole(restricted)} is restricted" * bool(restricted),
        )
    if ahead := [each for each in days if each[0] >= context.cash.version.as_of]:
        day, lowest = min(ahead, key=lambda each: (each[1], each[0]))
        yield Figure("Lowest unrestricted cash ahead", lowest, f"On {formatting.day(day)}, within thirteen weeks")
    if (last := months[max(months)])["closing_cash"] is not None:
        yield Figure("Cash in a year", last["closing_cash"], f"As forecast for {formatting.month(last['month'])}")
    yield Figure("Last month's change in cash", months[now.last_actual]["net_change"], f"{now.last_actual:%B %Y}")
    if now.dcoh is not None:
        yield Figure("Days Cash on Hand", round(now.dcoh), f"At the end of {now.last_actual:%B}")
    if (budget := _page(context, group.budget, month=now.last_actual, period="year_to_date")).rows:
        variance = budget.sums["variance"]
        yield Figure("Against the budget", variance, f"{'Less' if variance < 0 else 'More'} cash, for the year to date")
    if (credit := _page(context, group.credit_lines)).rows:
        yield Figure("Undrawn credit", credit.sums["value"], "On credit lines")
    if (owed := _page(context, payables.ageing)).rows:
        yield Figure(
            "Owed to suppliers", owed.sums["total"], f"{_whole(owed.sums['total'] - owed.sums['not_due'])} is overdue"
        )


def _of_covenant(row: Row) -> str:
    floor = f"against a minimum of {_whole(row['minimum'])}"
    if row["state"] == "breached":
        when = formatting.day(row["last_tested"])
        return f"{row['covenant']} was breached on {when}: {row['last_figure']:,.1f} {floor}."
    if row["state"] == "at risk":
        when, lowest = formatting.day(row["first_breach"]), row["lowest_ahead"]
        return f"{row['covenant']} is forecast to be breached from {when}, and to reach {lowest:,.1f} {floor}."
    return f"{row['covenant']} cannot be tested yet."


def _concerns(context: RequestContext, days: list[Row]) -> Iterator[str]:
    is_known = "entity_ledgers" in context.cash.version.tables
    for row in context.cash.rows("from cash.entity_ledgers where is_behind order by entity") if is_known else ():
        yield f"The ledger of {row['entity']} ends on {formatting.day(row['last_date'])}. Later days are estimated."
    yield from (_of_covenant(row) for row in _page(context, group.covenants).rows if row["state"] != "holds")
    if below := [day["cash_date"] for day in days if day["is_below_minimum"]]:
        yield f"Cash is forecast to fall below its minimum on {formatting.day(below[0])}."
    short = _page(context, group.shortfalls).rows
    for code in dict.fromkeys(row["cash_code"] for row in short):
        own = [row for row in short if row["cash_code"] == code]
        need = f"{_whole(sum(row['amount'] for row in own))} {own[0]['currency']}"
        without_source = {"none": "Not all of that is at hand", "group": "That is for the group to arrange"}
        cover = without_source.get(own[-1]["cover"]) or f"{' and '.join(row['source'] for row in own)} can cover it"
        yield f"The account {code} falls short from {formatting.day(own[0]['first_date'])}, by up to {need}. {cover}."
    for row in context.cash.rows(
        "from cash.proof_of_cash qualify month = max(month) over (partition by cash_code) order by cash_code"
    ):
        if row["unexplained"]:
            amount = f"{_whole(row['unexplained'])} {row['currency']}"
            yield f"The account {row['cash_code']} differs from the bank by an unexplained {amount}."


def of(context: RequestContext) -> Summary:
    now, version = cash.summary(context), context.cash.version
    if not now.last_actual:
        raise Refused("No month with data has ended yet, so there is no statement.")
    entities, rows = _page(context, group.entities).rows, _page(context, forecast.days).rows
    days = [
        (row["cash_date"], row["closing_cash"] - row["restricted_cash"])
        for row in rows
        if row["closing_cash"] is not None
    ]
    concerns = list(_concerns(context, rows)) or ["No limit or covenant that is set is forecast to be breached."]
    if len(concerns) > MOST_CONCERNS:
        concerns[MOST_CONCERNS - 1 :] = [
            f"There are {len(concerns) - MOST_CONCERNS + 1} more, in the rest of the pack."
        ]
    whose = f": {entities[0]['name']}" if context.entity else ": the group" * (len(entities) > 1)
    behind = " Later changes are not yet in these figures." * freshness.freshness(context, domain="cash").is_behind
    about = f"As of {formatting.day(version.as_of)}, in {now.currency}.{behind}"
    stamp = f"Version {version.number} of cash, run {version.run_id}."
    return Summary(f"Cash at a glance{whose}", about, list(_figures(context, now, days)), concerns, days, stamp)


def as_pdf(summary: Summary) -> bytes:
    from matplotlib import dates  # slow to import
    from matplotlib.figure import Figure as Paper

    paper = Paper(figsize=_A4)

    def write(
        left: float, top: float, words: str, size: float, colour: str = "#1C2A2E", weight: str = "normal"
    ) -> None:
        paper.text(left, top, words, fontsize=size, color=colour, fontweight=weight, va="top", parse_math=False)

    write(0.08, 0.95, textwrap.shorten(summary.title, 52), 17, INK, "bold")
    write(0.08, 0.92, summary.about, 9, _GREY)
    for place, figure in enumerate(summary.figures):
        left, top = 0.08 + 0.44 * (place % 2), 0.875 - 0.075 * (place // 2)
        write(left, top, figure.label, 9, _GREY)
        write(left, top - 0.016, formatting.amount(figure.value, whole=True), 16, weight="bold")
        write(left, top - 0.04, figure.note, 8, _GREY)
    top = 0.865 - 0.075 * ((len(summary.figures) + 1) // 2)
    write(0.08, top, "What needs attention", 12, INK, "bold")
    top -= 0.028
    for concern in summary.concerns:
        lines = textwrap.wrap(textwrap.shorten(concern, LONGEST_CONCERN), 100, max_lines=2)
        write(0.08, top, "\n".join(lines), 9)
        top -= 0.014 * len(lines) + 0.008
    if summary.days:
        write(0.08, top - 0.015, "Unrestricted cash, for the next thirteen weeks", 12, INK, "bold")
        chart = paper.add_axes((0.18, top - 0.26, 0.74, 0.21))
        chart.step(
            np.array([day for day, _ in summary.days], "datetime64[D]"),
            [float(amount) for _, amount in summary.days],
            where="post",
            color=COLOURS[0],
        )
        chart.xaxis.set_major_formatter(dates.DateFormatter("%d %b"))  # type: ignore[no-untyped-call]
        chart.yaxis.set_major_formatter("{x:,.0f}")
        chart.tick_params(labelsize=8, colors=_GREY)
        chart.spines[["top", "right"]].set_visible(False)
        chart.grid(axis="y", color="#EDF0F1")
    write(0.08, 0.035, summary.stamp, 7, _GREY)
    paper.savefig(file := io.BytesIO(), format="pdf", metadata={"Title": summary.title})
    return file.getvalue()
