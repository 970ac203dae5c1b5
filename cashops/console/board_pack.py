"""The board pack. To add a sheet, write a function like these and name it in SHEETS."""

import io
import re
from collections.abc import Callable
from decimal import Decimal

import polars as pl
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from cashops.console import board_summary
from cashops.core.errors import Refused
from cashops.domains.cash import sql
from cashops.domains.cash.calendar import add_months
from cashops.domains.cash.web.endpoints import cash, group, payables
from cashops.domains.cash.web.endpoints import forecast as forecasts
from cashops.domains.collections.web.endpoints import collections
from cashops.domains.outlook.domain import OUTLOOK
from cashops.domains.outlook.web.endpoints import outlook
from cashops.web import formatting, freshness
from cashops.web.exports.workbook import CHART_ROWS, HEADING, TOTAL, Sheet, Workbook
from cashops.web.listings import Paging, Query
from cashops.web.site import RequestContext

EVERY_ROW = Paging()
LARGEST_PARTIES = 10


def opened(book: Workbook, context: RequestContext, name: str, title: str, note: str, domain: str = "cash") -> Sheet:
    """A sheet that names the run behind it, and says so if that is out of date."""
    version, fresh = context.open_version(domain).version, freshness.freshness(context, domain=domain)
    stamp = f"As of {formatting.day(version.as_of)}. Version {version.number} of {domain}, run {version.run_id}."
    title += f": {context.entities().get(context.entity, context.entity)}" if context.entity else ""
    return book.sheet(name, title, note, stamp + " Later changes are not yet in these figures." * fresh.is_behind)


def _lay_out(sheet: Sheet, statement: cash.Statement) -> None:
    top = sheet.row
    sheet.cells.set_column(0, 0, 34)
    sheet.cells.set_column(1, len(statement.months), 17)
    sheet.cells.freeze_panes(top + 2, 1)
    sheet.put(top + 1, 0, None, **HEADING)
    for column, each in enumerate(statement.months, start=1):
        sheet.put(top, column, each.state.title(), align="right", italic=True)
        sheet.put(top + 1, column, each.month, **HEADING, num_format="mmm yyyy", align="right")
    start, position = top + 2, {}
    subtotals: list[int] = []
    for row, line in enumerate(statement.lines, start=top + 2):
        sheet.put(row, 0, line.label, **(TOTAL if line.is_total else {"indent": 1}))
        if line.section == "position":
            position[line.label] = row
        for column, figure in enumerate(line.figures, start=1):
            if not line.is_total or figure is None:
                sheet.put(row, column, figure)
                continue
            if line.section != "position":
                formula = f"SUM({xl_range(start, column, row - 1, column)})"
            else:
                # The net change comes first, and the closing cash adds the opening to it.
                parts = subtotals if len(position) == 1 else list(position.values())[:2]
                formula = "+".join(xl_rowcol_to_cell(part, column) for part in parts) or "0"
            sheet.formula(row, column, formula, Decimal(figure), **TOTAL)
        if line.is_total and line.section != "position":
            start, subtotals = row + 1, [*subtotals, row]


def _months(book: Workbook, context: RequestContext, name: str, title: str, first: int, last: int) -> None:
    """`first` and `last` count from the last actual month."""
    now = cash.summary(context)
    if not now.last_actual:
        raise Refused("No month with data has ended yet, so there is no statement.")
    laid_out = cash.statement(context, first=add_months(now.last_actual, first), last=add_months(now.last_actual, last))
    _lay_out(opened(book, context, name, title, f"In {now.currency}. Outflows are in brackets."), laid_out)


def summary(book: Workbook, context: RequestContext) -> None:
    page = board_summary.of(context)
    sheet = book.sheet("Summary", page.title, page.about, page.stamp)
    for column, width in enumerate((34, 18, 70)):
        sheet.cells.set_column(column, column, width)
    for figure in page.figures:
        sheet.put(sheet.row, 0, figure.label)
        sheet.put(sheet.row, 1, figure.value, bold=True, num_format="#,##0_);(#,##0)")
        sheet.put(sheet.row, 2, figure.note, indent=1)
        sheet.row += 1
    sheet.put(sheet.row + 1, 0, "What needs attention", **HEADING)
    for row, concern in enumerate(page.concerns, sheet.row + 2):
        sheet.put(row, 0, concern)


def statement(book: Workbook, context: RequestContext) -> None:
    _months(book, context, "Statement", "Cash-flow statement", -11, 0)


def forecast(book: Workbook, context: RequestContext) -> None:
    _months(book, context, "Forecast", "Cash-flow forecast", 1, 12)


def _add_across(sheet: Sheet, rows: pl.DataFrame, body: range, total: str, *parts: str) -> None:
    at = rows.columns.index
    for row, value in zip(body, rows[total], strict=True):
        if value is not None:
            sheet.formula(row, at(total), "+".join(xl_rowcol_to_cell(row, at(part)) for part in parts), value)


def _filled(rows: pl.DataFrame) -> pl.DataFrame:
    """Without its blank columns."""
    return rows.select(column.name for column in rows if column.count())


def _across(rows: pl.DataFrame, period: str) -> pl.DataFrame:
    """A column of `amount` for each period, in order."""
    wide = rows.pivot(period, index=["section", "parameter"], values="amount")
    return wide.select("section", "parameter", *sorted(wide.columns[2:]))


def _by_line(book: Workbook, context: RequestContext, name: str, title: str, note: str, query: str) -> None:
    if (rows := Query(context.cash, sql.read(query)).frame(EVERY_ROW)).height:
        wide = _across(rows, "period")
        opened(book, context, name, title, f"In {cash.summary(context).currency}. {note}").table(wide, wide.columns[2:])


def quarters(book: Workbook, context: RequestContext) -> None:
    _by_line(
        book, context, "Quarters", "Cash flow by quarter", "Quarters are those of the fiscal year.", "queries/quarters"
    )


def weeks_by_line(book: Workbook, context: RequestContext) -> None:
    _by_line(
        book,
        context,
        "Weeks by line",
        "Thirteen weeks, by line",
        "Each week by its first day.",
        "queries/weeks_by_line",
    )


def entities(book: Workbook, context: RequestContext) -> None:
    if not context.entity and (rows := group.consolidated(context).frame(EVERY_ROW)).height:
        now = cash.summary(context)
        sheet = opened(
            book,
            context,
            "Entities",
            "From the entities to the group",
            f"In {now.currency}, for {now.last_actual:%B %Y}.",
        )
        sheet.table(rows.filter(pl.col("section") != "position"), rows.columns[2:])


def accounts(book: Workbook, context: RequestContext) -> None:
    if (rows := _filled(group.today(context).frame(EVERY_ROW))).height:
        note = f"Totals are in {cash.summary(context).currency}, and balances in each account's own currency."
        sheet = opened(book, context, "Accounts", "Cash by account", note)
        sheet.table(rows, ("unrestricted", "restricted", "total"))
        for listing in (group.shortfalls, group.covenants, group.credit_lines, group.loans):
            if (more := _filled(listing(context).frame(EVERY_ROW))).height:
                sheet.table(more)


def proof(book: Workbook, context: RequestContext) -> None:
    latest = Query(context.cash, sql.read("queries/proof"), {"account": None, "month": None})
    if (rows := latest.frame(EVERY_ROW)).height:
        note = "The bank, with what is outstanding and in transit, less what only the bank has, against the books."
        opened(book, context, "Proof of cash", "Proof of cash", note).table(rows)


def budget(book: Workbook, context: RequestContext) -> None:
    sums, sheet = ("budget", "actual", "forecast", "variance"), None
    for period in ("month", "quarter", "year_to_date", "year"):
        if (rows := group.budget(context, period=period).frame(EVERY_ROW)).height:
            note = f"{rows['budget_name'][0]}, in {cash.summary(context).currency}. A positive variance is more cash."
            sheet = sheet or opened(book, context, "Budget", "Against the budget", note)
            span = " to ".join(map(formatting.month, dict.fromkeys(rows.select("first_month", "last_month").row(0))))
            sheet.put(sheet.row, 0, f"{formatting.title(period)}: {span}", bold=True)
            sheet.row += 1
            sheet.table(rows.select("parameter", *sums), sums)


def supplier_ageing(book: Workbook, context: RequestContext) -> None:
    if (rows := payables.ageing(context).frame(EVERY_ROW).drop("bills")).height:
        note = f"In {cash.summary(context).currency}."
        opened(book, context, "Payables", "What is owed to suppliers", note).table(rows, rows.columns[1:])


def position(book: Workbook, context: RequestContext) -> None:
    sheet = opened(book, context, "Position", "Cash position", f"In {cash.summary(context).currency}.")
    rows = cash.position(context).frame(EVERY_ROW)
    body, at = sheet.table(rows), rows.columns.index
    _add_across(sheet, rows, body, "closing_cash", "opening_cash", "net_change")
    _add_across(sheet, rows, body, "closing_balance", "closing_cash", "investments")
    sheet.chart("column", "Net change in cash", body, [at("net_change")], (body.start - 1, rows.width + 1))
    if rows["closing_cash"].count():
        sheet.chart("line", "Closing cash", body, [at("closing_cash"), at("closing_balance")], (sheet.row, 0))
        sheet.chart("line", "Days Cash on Hand", body, [at("dcoh")], (sheet.row, 6))


def weeks(book: Workbook, context: RequestContext) -> None:
    now, rows = cash.summary(context), forecasts.weeks(context).frame(EVERY_ROW)
    lowest = f" The lowest day is {formatting.day(now.lowest_day)}." if now.lowest_day else ""
    sheet = opened(book, context, "Thirteen weeks", "Thirteen weeks", f"In {now.currency}, from book cash.{lowest}")
    body, at = sheet.table(rows, ("inflows", "outflows")), rows.columns.index
    _add_across(sheet, rows, body, "closing_cash", "opening_cash", "inflows", "outflows")
    if rows["closing_cash"].count():
        sheet.chart("line", "Cash by week", body, [at("closing_cash"), at("lowest_cash")], (sheet.row, 0))


def bridge(book: Workbook, context: RequestContext) -> None:
    if (rows := forecasts.bridge(context).frame(EVERY_ROW)).height > 1:
        note = f"In {cash.summary(context).currency}. The thirteen weeks start from the last line."
        sheet = opened(book, context, "Bridge", "From the bank to the books", note)
        last = (body := sheet.table(rows))[-1]
        sheet.formula(last, 1, f"SUM({xl_range(body.start, 1, last - 1, 1)})", rows["amount"][-1], **TOTAL)


def changes(book: Workbook, context: RequestContext) -> None:
    if (rows := forecasts.changes(context).frame(EVERY_ROW)).height:
        made, compared = (formatting.day(rows[name][0]) for name in ("earlier_as_of", "compared_on"))
        note = f"Cash on {compared}, against the forecast of {made}. Positive is more cash."
        sheet = opened(book, context, "Changes", "What has changed in the thirteen weeks", note)
        sheet.table(rows.drop("earlier_as_of", "compared_on"), ("change",))


def adjustments(book: Workbook, context: RequestContext) -> None:
    rows = forecasts.figures(context).frame(EVERY_ROW).drop_nulls("adjustment_reason")
    if rows.height:
        sheet = opened(book, context, "Adjustments", "Figures that people have replaced", "Each is in the forecast.")
        sheet.table(rows.select("month", "parameter", "amount", "model_amount", "adjustment_reason"))


def risk(book: Workbook, context: RequestContext) -> None:
    rows = _filled(forecasts.risk(context).frame(EVERY_ROW))
    if "cash_low" in rows.columns:
        note = (
            f"In {cash.summary(context).currency}. Four outcomes in five should fall between the low and the high. "
            "A chance is of having fallen below the limit on any day up to that month's end."
        )
        sheet = opened(book, context, "Risk", "How far month-end cash may be out", note)
        body, drawn = (
            sheet.table(rows),
            [rows.columns.index(name) for name in ("closing_cash", "cash_low", "cash_high")],
        )
        sheet.chart("line", "Month-end cash", body, drawn, (sheet.row, 0))


def accuracy(book: Workbook, context: RequestContext) -> None:
    scored = [
        forecasts.by_horizon(context, source=source)
        .frame(EVERY_ROW)
        .select(pl.lit(words).alias("forecasts"), pl.all())
        .with_columns(pl.col("months_ahead").cast(pl.String).fill_null("All"))
        for source, words in (("as_made", "As published"), ("backtest", "Backtests"))
    ]
    if (rows := pl.concat(scored)).height:
        note = "Errors are shares of what happened. The baseline is last year's month, or an average."
        opened(book, context, "Accuracy", "How good the forecast has been", note).table(_filled(rows))


def variance(book: Workbook, context: RequestContext) -> None:
    rows = cash.variance(context).frame(EVERY_ROW)
    note = "No month has yet ended that had a forecast."
    if rows.height:
        made = f"against the forecast of {formatting.day(rows['forecast_made_on'][0])}"
        note = f"{rows['month'][0]:%B %Y}, {made}. A positive variance is more cash than expected."
    sheet = opened(book, context, "Variance", "Forecast against actual", note)
    figures = ("forecast", "actual", "variance")
    body = sheet.table(rows.select("parameter", *figures), figures)
    for row, value in zip(body, rows["variance"], strict=True):
        sheet.formula(row, 3, f"{xl_rowcol_to_cell(row, 2)}-{xl_rowcol_to_cell(row, 1)}", value)
    sheet.chart("column", "Forecast against actual", body, [1, 2], (body.start - 1, 5))


def ageing(book: Workbook, context: RequestContext) -> None:
    sheet = opened(book, context, "Ageing", "Receivables ageing", "Each currency stands alone.", "collections")
    rows = collections.ageing(context).frame(EVERY_ROW)
    body, total = sheet.table(rows), rows.columns.index("overdue_amount")
    for row, value in zip(body, rows["overdue_amount"], strict=True):
        sheet.formula(row, total, f"SUM({xl_range(row, 2, row, total - 1)})", value)
    if body:
        sheet.row_chart(f"Ageing, in {rows['currency'][0]}", body.start, range(1, total), (sheet.row, 0))


def receipts(book: Workbook, context: RequestContext) -> None:
    if (rows := outlook.receipts_by_week(context).frame(EVERY_ROW)).height:
        note = "From open invoices, by each customer's habits and promises. Each currency stands alone."
        sheet = opened(book, context, "Expected receipts", "Expected receipts", note, OUTLOOK)
        for (currency,), own in rows.group_by("currency", maintain_order=True):
            body = sheet.table(own, ("expected",))
            sheet.chart("column", f"Expected receipts, in {currency}", body, [2], (body.start - 1, 4))
            sheet.row = max(sheet.row, body.start + CHART_ROWS)


def high_risk_payments(book: Workbook, context: RequestContext) -> None:
    if (
        outlook.may_see_counterparties(context)
        and (rows := outlook.high_risk_payments(context).frame(EVERY_ROW)).height
    ):
        paid = rows.group_by("legal_name", "counterparty_id", "risk_rating", "currency").agg(
            pl.sum("amount"), last_paid_on=pl.max("cash_date")
        )
        title, note = "Payments to high-risk counterparties", "In the last twelve months, by today's ratings."
        sheet = opened(book, context, "High-risk payments", title, note, OUTLOOK)
        sheet.table(paid.sort("currency", -pl.col("amount"), "counterparty_id"))


def concentration(book: Workbook, context: RequestContext) -> None:
    if not outlook.may_see_counterparties(context):
        return
    largest = [
        outlook.concentration(context, measure=measure)
        .frame(Paging(filter=f"rank<={LARGEST_PARTIES}"))
        .select(pl.lit(words).alias("measure"), pl.exclude("counterparty_id"))
        for words, measure in outlook.MEASURES.items()
    ]
    if (rows := pl.concat(largest)).height:
        note = "A group counts once. Payments are those of the last twelve months."
        opened(book, context, "Concentration", "The largest counterparties", note, OUTLOOK).table(rows)


# Each is left out if its domain has published nothing.
SHEETS: list[tuple[str, Callable[[Workbook, RequestContext], None]]] = [
    ("cash", summary),
    ("cash", statement),
    ("cash", quarters),
    ("cash", entities),
    ("cash", position),
    ("cash", accounts),
    ("cash", proof),
    ("cash", budget),
    ("cash", forecast),
    ("cash", adjustments),
    ("cash", weeks),
    ("cash", weeks_by_line),
    ("cash", supplier_ageing),
    ("cash", bridge),
    ("cash", changes),
    ("cash", risk),
    ("cash", variance),
    ("cash", accuracy),
    ("collections", ageing),
    (OUTLOOK, receipts),
    (OUTLOOK, concentration),
    (OUTLOOK, high_risk_payments),
]
# These read tables that a version from an earlier release lacks.
_OF_GROUPS = (summary, entities, accounts, budget, supplier_ageing)


def _domains(context: RequestContext) -> list[str]:
    return [domain for domain in dict(SHEETS) if context.published(domain)] or ["cash"]


def file_name(context: RequestContext, kind: str = "xlsx") -> str:
    own = re.sub(r"[^A-Za-z0-9]+", "-", f"{context.entity}-") if context.entity else ""
    return f"board-pack-{own}{context.open_version(_domains(context)[0]).version.as_of}.{kind}"


def written(context: RequestContext, kind: str = "xlsx") -> bytes:
    if kind == "pdf":
        return board_summary.as_pdf(board_summary.of(context))
    file, domains = io.BytesIO(), _domains(context)
    with Workbook(file) as book:
        book.book.set_properties({"title": "Board pack", "author": context.actor.name})
        for domain in domains:
            book.book.set_custom_property(f"{domain} run", context.open_version(domain).version.run_id)
        for domain, write in SHEETS:
            if domain in domains and (write not in _OF_GROUPS or "entities" in context.cash.version.tables):
                write(book, context)
    return file.getvalue()
