"""The statement, and the way down from a cell to its transactions, their rule and their source row."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from cashops.core.errors import Refused, counted
from cashops.domains.cash.calendar import add_months
from cashops.domains.cash.columns import EXCHANGE_EFFECTS
from cashops.domains.cash.statement.layout import Line, Month
from cashops.domains.cash.web.endpoints import cash, mapping, sources
from cashops.domains.cash.web.pages import editing as cash_editing
from cashops.domains.cash.web.pages import position
from cashops.web import formatting, links
from cashops.web.listings import Paging
from cashops.web.rules import editing
from cashops.web.rules import endpoints as rule_files
from cashops.web.version_cache import Row
from cashops.web.widgets import grid, parts
from cashops.web.widgets.grid import Act, Cell, Grid, Table
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_RULE_TYPES = {"GL_EXACT": "Account", "GL_AND_DESC": "Account and words", "GL_RANGE": "Accounts"}
_RULE_TYPES |= {"CASHCODE": "Bank account", "DESCRIPTION": "Words", "BANK_ENTRY": "The bank's statement"}
ROUNDED_FROM = 100_000


def _figure(line: Line, month: Month, figure: Decimal | int | None, whole: bool) -> Cell:
    if figure is None:
        return grid.cell("–")
    if line.section == "position":
        href = links.figure(month.month) if line.label.startswith("Net") else "/statement/position"
    else:
        href = (
            links.figure(month.month, section=line.section) if line.is_total else links.figure(month.month, line.label)
        )
    is_money = isinstance(figure, Decimal)
    exact = formatting.amount(figure) if whole and is_money else None
    return grid.cell(formatting.amount(figure, whole=whole or not is_money), href, exact)


def _rows(laid_out: cash.Statement, whole: bool) -> Iterator[Cell]:
    section = None
    for line in laid_out.lines:
        if line.section != section:
            section = line.section
            yield {"cells": [grid.cell(section), *(grid.cell("") for _ in laid_out.months)], "look": "section"}
        figures = (_figure(line, *each, whole) for each in zip(laid_out.months, line.figures, strict=True))
        yield {"cells": [grid.cell(line.label), *figures], "look": "total" * line.is_total}


def _columns(months: list[Month]) -> Iterator[Cell]:
    yield {"title": ""}
    for before, each in zip([None, *months], months, strict=False):
        is_ahead = each.state == "forecast"
        look = (
            "number" + " forecast" * is_ahead + " boundary" * bool(is_ahead and before and before.state != "forecast")
        )
        yield {"title": formatting.month(each.month), "note": each.state.title(), "look": look}


@page("/statement", "Statement", "Statement", tab=0, by_entity=True)
async def statement(screen: Screen) -> None:
    laid_out = await screen.ask(cash.statement, first=screen["first"], last=screen["last"])
    now = await screen.ask(cash.summary)
    assert now.last_actual and now.first_month
    whole = any(abs(Decimal(each or 0)) >= ROUNDED_FROM for line in laid_out.lines for each in line.figures)
    about = (
        f"In {laid_out.currency}{', rounded' * whole}. Outflows are in brackets. Click a figure for what is behind it."
    )
    first, last = laid_out.months[0].month, laid_out.months[-1].month

    def span(start: object, end: object) -> str:
        return url(screen.path, first=f"{start:%Y-%m}", last=f"{end:%Y-%m}")

    with parts.heading("Cash-flow statement", about):
        count, horizon = len(laid_out.months), add_months(now.last_actual, 12)
        spans = (
            {"‹ Earlier": span(add_months(first, -max(count, 6)), add_months(first, -1))}
            if first > now.first_month
            else {}
        )
        spans |= {
            "Latest": screen.path,
            "Last 12 months": span(add_months(now.last_actual, -11), now.last_actual),
            "Next 12 months": span(add_months(now.last_actual, 1), horizon),
        }
        spans |= {"Later ›": span(add_months(last, 1), add_months(last, max(count, 6)))} if last < horizon else {}
        parts.choices(spans, next((words for words, href in spans.items() if href == screen.url()), ""))
        parts.link("Board pack", url("/api/v1/board-pack", entity=screen.context.entity), "button")
        parts.link("One page", url("/api/v1/board-pack", entity=screen.context.entity, format="pdf"), "button")
    if now.uncategorized_rows and screen.may(mapping.draft):
        with parts.box("controls"):
            parts.quiet(f"No line yet for {counted(now.uncategorized_rows, 'transaction')}.")
            parts.link("Give each account a line", "/rules/start")
    with parts.card():
        Table(list(_columns(laid_out.months)), list(_rows(laid_out, whole)), label="Statement").classes("statement")
        parts.exports(cash.statement_table.path, first=first, last=last, entity=screen.context.entity)


def _rule_in_words(row: Row) -> Row:
    kind, _, conditions = (row["rule"] or "").partition(" ")
    return {"rule": f"{_RULE_TYPES.get(kind, 'An override' * bool(kind))} {conditions}".strip()}


@page("/statement/figure", "Statement", "Figure", by_entity=True)
async def figure(screen: Screen) -> None:
    parameter, section = screen["parameter"], screen["section"]
    given = {"month": screen["month"], "parameter": parameter, "section": section}
    lines = await screen.page(cash.figure, **given)
    if not lines.rows:
        raise Refused(f"The statement has no figure for {parameter or section or 'anything'} in {screen['month']}.")
    month, methods = lines.rows[0]["month"], sorted({row["forecast_method"] or "" for row in lines.rows} - {""})
    parameter = given["parameter"] = parameter and lines.rows[0]["parameter"]
    total = f"{formatting.amount(lines.sums['amount'])} {(await screen.ask(cash.summary)).currency}"
    name = parameter or (f"Net {section}" if section else "Net change in cash")
    parts.title(f"{name}, {month:%B %Y}", f"{total}, {'forecast' if methods else 'actual'}.")
    if not parameter or methods:
        with parts.card("How it was forecast" if parameter else "By line") as controls:
            if parameter:
                with controls:
                    parts.link("Its intervals, models and adjustments", url("/forecast/line", parameter=parameter))
            to_line = {} if parameter else {"amount": links.line}
            await Grid(screen, cash.figure, given, name="lines", hide=["month"], links=to_line, limit=50).show()
    if parameter and methods:
        with parts.card("This line's history"):
            history = (await screen.page(cash.history, parameter=parameter)).rows[:36][::-1]
            position.draw_flows(parameter, history, "amount", sum(row["is_actual"] for row in history))
            asked = {"parameter": parameter}
            await Grid(
                screen,
                cash.history,
                asked,
                name="history",
                links={"amount": lambda row: links.figure(row["month"], parameter)},
            ).show()
    elif parameter and parameter != EXCHANGE_EFFECTS:
        with parts.card("By rule"):
            asked = {"month": month, "parameter": parameter}
            await Grid(
                screen,
                cash.figure_rules,
                asked,
                name="rules",
                hide=["rule_file", "rule_row"],
                titles={"rule": "It goes by"},
                shown_as=_rule_in_words,
                links={"rule_id": links.rule},
                limit=5,
            ).show()
    if not methods:
        is_exchange = parameter == EXCHANGE_EFFECTS or section == "exchange"
        has_exchange = not is_exchange and any(row["section"] == "exchange" for row in lines.rows)
        with parts.card("Transactions", "Exchange effects are not among them." * has_exchange):
            hide = ["ledger", *(["parameter"] if parameter else [])]
            await Grid(
                screen, cash.transactions, given, hide=hide, links={} if is_exchange else links.TRANSACTION
            ).show()


@page("/statement/transactions", "Statement", "Transactions", tab=40, by_entity=True)
async def transactions(screen: Screen) -> None:
    given = {name: screen[name] for name in ("parameter", "rule_id", "gl_account", "payee")}
    narrowed = ", ".join(f"{formatting.title(name)} {value}" for name, value in given.items() if value)
    parts.title("Transactions", narrowed or "Every row in the statement, the open month included.")
    with parts.card():
        await Grid(screen, cash.transactions, given, hide=["ledger"], links=links.TRANSACTION, limit=50).show()


@page("/statement/transaction", "Statement", "Transaction", by_entity=True)
async def transaction(screen: Screen) -> None:
    given = {"unique_id": screen["id"]}
    rows = (await screen.page(cash.transaction, Paging(limit=Grid.limit), **given)).rows
    known = rows[0] if rows else {}
    words = list(filter(None, (known.get("counterparty"), known.get("description"))))
    parts.title(", ".join(words) or "A transaction", f"Its id is {screen['id']}.")
    to_figure = {"parameter": lambda row: links.figure(row["cash_date"], row["parameter"])}
    acts = [
        Act(label, rule_files.save, partial(edit, screen), lambda row: row["parameter"])
        for label, edit in (("Move", cash_editing.override), ("One-off", cash_editing.mark_one_off))
    ]
    with parts.card("Where it counts"):
        found = await Grid(
            screen,
            cash.transaction,
            given,
            hide=[
                "ledger",
                "transaction_id",
                "stream",
                "counterparty",
                "description",
                *["unique_id"] * (len(rows) == 1),
            ],
            links=to_figure | {"rule_id": links.rule, "source_file": links.file},
            acts=acts if editing.may_edit(screen, cash_editing.OVERRIDES) else [],
        ).show()
    if not found.rows:
        raise Refused(f"No transaction has the id {screen['id']}.")
    first = found.rows[0]
    if not screen.may(sources.source_row):
        return
    for row in found.rows:
        await cash_editing.marks(screen, row)
    with parts.box("pair"):
        source = {"unique_id": first["transaction_id"], "ledger": first["ledger"]}
        with parts.card("Its source row"):
            await Grid(screen, sources.source_row, source, "It was not read from a ledger file.", "source").show()
        with parts.card("Earlier rows", "Those that later files replaced."):
            await Grid(screen, cash.earlier_rows, {"unique_id": first["transaction_id"]}, name="earlier").show()
