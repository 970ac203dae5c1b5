"""The edits of cash's rules that other pages offer beside a transaction or a figure."""

from collections.abc import Callable
from functools import partial

from cashops.domains.cash.rules.rule_tables import ADJUSTMENTS, ONE_OFFS, RECURRING
from cashops.domains.cash.rules.rule_tables import OVERRIDES as OVERRIDE_TABLE
from cashops.web.rules import endpoints as rules
from cashops.web.rules.editing import Cells, amend_or_add, edit_row, may_edit, remove_row, row_where
from cashops.web.version_cache import Row
from cashops.web.widgets import parts
from cashops.web.widgets.screen import Screen

OVERRIDES = OVERRIDE_TABLE.path


def _naming(transaction: Row, id_column: str, prefix: str) -> tuple[Callable[[Cells], bool], Cells]:
    """Whether a row names this transaction, and a new one that does."""
    unique_id, ledger = transaction["unique_id"].removesuffix(":void"), transaction["ledger"]
    name = f"{prefix}-{unique_id}" if ledger == "main" else f"{prefix}-{ledger}-{unique_id}"
    new = {id_column: name, "unique_id": unique_id} | ({} if ledger == "main" else {"ledger": ledger})
    return lambda own: own["unique_id"] == unique_id and own["ledger"] in ("", ledger), new


async def override(screen: Screen, transaction: Row) -> None:
    is_it, new = _naming(transaction, "override_id", "move")
    cells, title = {**new, "parameter": transaction["parameter"]}, "Move it to another line"
    await amend_or_add(screen, OVERRIDES, is_it, cells, ("parameter", "reason"), title)


async def mark_one_off(screen: Screen, transaction: Row) -> None:
    is_it, new = _naming(transaction, "one_off_id", "once")
    await amend_or_add(screen, ONE_OFFS.path, is_it, new, ("reason",), "Let no forecast learn from it")


async def marks(screen: Screen, transaction: Row) -> None:
    """Says what people have decided of a transaction, with the way to undo it."""
    is_it, _ = _naming(transaction, "", "")
    for path, words in (
        (ONE_OFFS.path, "It is marked as a one-off, so no forecast learns from it"),
        (OVERRIDES, "It was moved by hand"),
    ):
        if row := await row_where(screen, path, is_it):
            with parts.box("controls"):
                parts.notice("note", [words + (f': "{row["reason"]}"' if row["reason"] else ".")])
                if may_edit(screen, path):
                    parts.act(screen, "Undo", partial(remove_row, screen, path, row))


async def adjust(screen: Screen, figure: Row) -> None:
    parameter, month, direction = figure["parameter"], f"{figure['month']:%Y-%m}", figure["direction"]

    def is_it(own: Cells) -> bool:
        way = own["direction"].lower() or ("outflow" if own["amount"].startswith(("-", "(")) else "inflow")
        return (own["parameter"].lower(), own["month"][:7], way) == (parameter.lower(), month, direction)

    new = {"parameter": parameter, "month": month, "direction": direction, "amount": f"{figure['amount']:.2f}"}
    title = f"Your figure for {parameter} in {figure['month']:%B %Y}"
    await amend_or_add(screen, ADJUSTMENTS.path, is_it, new, ("amount", "reason"), title)


async def judge_recurring(screen: Screen, status: str, payment: Row) -> None:
    named = {"payee": payment["payee"].lstrip("=+-@ "), "gl_account": payment["gl_account"] or ""}

    def is_it(own: Cells) -> bool:
        return all(own[name].lower() == cell.lower() for name, cell in named.items())

    version = (await screen.ask(rules.copy, path=RECURRING.path)).version
    found = await row_where(screen, RECURRING.path, is_it) or named
    cells, title = {**found, "status": status}, f"{payment['payee']}: {payment['pattern'].lower()}"
    await edit_row(screen, RECURRING.path, version, found.get("row"), cells, ("status", "reason"), title)
