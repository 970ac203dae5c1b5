"""Giving transactions their lines: the queue, the starter set, and the rules."""

from functools import partial

from nicegui import ui

from cashops.core.errors import Refused, counted
from cashops.domains.cash.categories import starter_lines
from cashops.domains.cash.columns import UNCATEGORIZED
from cashops.domains.cash.rules.rule_tables import BANK_ENTRIES, OVERRIDES, PARAMETERS, RULES
from cashops.domains.cash.web import choices
from cashops.domains.cash.web.endpoints import lines, mapping
from cashops.domains.cash.web.rule_files import SECTIONS
from cashops.engine.rule_text import RuleText
from cashops.web import formatting
from cashops.web.rules import editing
from cashops.web.rules import endpoints as rule_endpoints
from cashops.web.rules.showing import show_table
from cashops.web.version_cache import Row
from cashops.web.widgets import forms, parts
from cashops.web.widgets.dropzone import Dropzone
from cashops.web.widgets.forms import Field, Values
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

SHOWN_AT_ONCE = 60


async def _save_mappings(screen: Screen, mapped: list[Values]) -> None:
    await editing.review_several(screen, "these rules", (await screen.ask(lines.mappings, mapped=mapped)).edits)


async def _map(screen: Screen, entry: Row) -> None:
    async def drafted(values: Values) -> None:
        given = {name: value for name, value in (values | {"gl_account": entry["gl_account"]}).items() if value}
        await _save_mappings(screen, [given])

    why = f"Suggested by {entry['because']}." if entry["suggestion"] else "Choose one, or type a new one's name."
    only = "Optional. Only rows whose description or payee has these words." if entry["gl_account"] else ""
    fields = [
        Field("parameter", "text", entry["suggestion"], await screen.run(choices.parameters), is_open=True, hint=why),
        Field("section", value="operating", options=SECTIONS, label="If the line is new, its section"),
        Field("pattern", value=entry["payee"], label="Description contains", hint=only),
    ]
    await forms.ask(screen, f"Map {entry['gl_account'] or entry['payee'] or 'these rows'}", fields, "Preview", drafted)


def _rows_of(entry: Row) -> str:
    return url("/statement/transactions", parameter=UNCATEGORIZED, gl_account=entry["gl_account"], payee=entry["payee"])


@page("/rules", "Rules", "Mapping queue", tab=0)
async def queue(screen: Screen) -> None:
    about = f"What no rule matches, by money. Until it is mapped it counts as {UNCATEGORIZED}."
    with parts.heading("Mapping queue", about):
        if screen.may(lines.mappings):
            parts.link("Map them all at once", "/rules/start", "button main")
    with parts.card():
        await Grid(
            screen,
            mapping.queue,
            empty="Every transaction has a line of the statement.",
            hide=["rank", "because"],
            links={"transactions": _rows_of, "net_amount": _rows_of},
            acts=[Act("Map", mapping.draft, lambda row: _map(screen, row))],
        ).show()


def _line_choice(screen: Screen, entry: Row, offered: list[str]) -> ui.select:
    """What a person chooses outlasts a redraw."""
    name = entry["gl_account"] or entry["payee"]
    with parts.box():
        parts.link(" ".join(filter(None, [name, entry["name"]])), _rows_of(entry))
        example = f", such as {entry['example']}" if entry["example"] and entry["example"] != name else ""
        parts.text(f"{counted(entry['transactions'], 'transaction')}{example}", "quiet", "p")
    parts.text(formatting.amount(entry["net_amount"]), "number")
    value, hint = screen.unsaved.get(name, entry["parameter"]), f"Proposed from {entry['because']}."
    made: ui.select = Field(name, "text", value, offered, True, f"Line for {name}", hint).control()
    return made.on_value_change(lambda: screen.unsaved.update({name: made.value}))


@page("/rules/start", "Rules", "Map in bulk", tab=5, need=mapping.draft.need)
async def start(screen: Screen) -> None:
    async def preview() -> None:
        mapped = [
            {"gl_account": entry["gl_account"], "pattern": entry["payee"], "parameter": choice.value}
            for entry, choice in chosen
            if choice.value
        ]
        if not mapped:
            raise Refused("Choose a line for at least one.")
        await _save_mappings(screen, mapped)

    parts.title(
        "Give each account a line", "Correct any proposal, type a line of your own, or clear one to leave it for later."
    )
    entries = (await screen.page(lines.proposed, chart_upload=screen["chart"])).rows
    if not entries:
        parts.empty(
            "Every account has a line", "The statement follows in a moment.", ("See the statement", "/statement")
        )
        return
    screen.is_waiting = False
    offered = list(
        dict.fromkeys([*await screen.run(choices.parameters), *(each.line for each in starter_lines.lines())])
    )
    if not screen["chart"] and any((entry["gl_account"] or "").replace("-", "").isdigit() for entry in entries):
        with (
            parts.folded("Have a chart of accounts? Its names make better proposals"),
            Dropzone(screen, "/rules/start?chart="),
        ):
            parts.text("With each account's number and name.")
    more = f"These are the largest {SHOWN_AT_ONCE}. The next appear once they are saved." * (
        len(entries) > SHOWN_AT_ONCE
    )
    with parts.card("Accounts with no line", more):
        with parts.box("mappings"):
            chosen = [(entry, _line_choice(screen, entry, offered)) for entry in entries[:SHOWN_AT_ONCE]]
        forms.buttons(screen, None, "Preview", preview)


async def _rename(screen: Screen, line: Row, *, is_merge: bool) -> None:
    async def drafted(values: Values) -> None:
        if not is_merge and (values["to"] or "").strip().lower() in map(str.lower, others):
            raise Refused("Another line has that name. To join the two, choose Merge.")
        found = await screen.ask(lines.rename, parameter=line["parameter"], **values)
        await editing.review_several(screen, "this merge" if is_merge else "this name", found.edits, found.notes)

    others = [name for name in await screen.run(choices.parameters) if name != line["parameter"]]
    field = (
        Field("to", options=others, label="Into")
        if is_merge
        else Field("to", value=line["parameter"], label="New name")
    )
    about = "Its rules, schedules, adjustments, scenarios, past forecasts and closed months follow."
    await forms.ask(
        screen, f"{'Merge' if is_merge else 'Rename'} {line['parameter']}", [field], "Preview", drafted, about
    )


async def _reorder(screen: Screen, line: Row) -> None:
    text = rule_endpoints.as_rows(await screen.ask(rule_endpoints.copy, path=PARAMETERS.path, version=line["version"]))
    beside = {
        str(row): f"Before {cells['parameter']}"
        for row, cells in text.rows().items()
        if row != line["row"] and cells["section"].lower() == line["section"].lower()
    }
    original = str(text)

    async def drafted(values: Values) -> None:
        moved = RuleText(original, PARAMETERS.layout)
        moved.move(line["row"], int(values["place"]) if values["place"] in beside else None)
        await editing.review(screen, PARAMETERS.path, line["version"], text=str(moved))

    place = Field("place", value="last", options=beside | {"last": "Last in its section"}, label="It stands")
    await forms.ask(screen, f"Move {line['parameter']}", [place], "Preview", drafted)


@page("/rules/rules", "Rules", "Rules", tab=10)
async def rules(screen: Screen) -> None:
    await show_table(screen, RULES.path)


@page("/rules/parameters", "Rules", "Lines", tab=15)
async def parameters(screen: Screen) -> None:
    ways = {"Rename": False, "Merge": True}
    acts = [Act(label, lines.rename, partial(_rename, screen, is_merge=is_merge)) for label, is_merge in ways.items()]
    await show_table(screen, PARAMETERS.path, [*acts, Act("Move", lines.rename, partial(_reorder, screen))])


@page("/rules/overrides", "Rules", "Overrides", tab=20)
async def overrides(screen: Screen) -> None:
    await show_table(screen, OVERRIDES.path)


@page("/rules/find", "Rules", "Rule")
async def find(screen: Screen) -> None:
    """A transaction names what decided it: a rule, an override, or the entry that books it from the bank."""
    name = (screen["id"] or "").replace('"', "")
    for table, column in ((RULES, "rule_id"), (BANK_ENTRIES, "entry_id"), (OVERRIDES, "override_id")):
        if table is OVERRIDES or await editing.row_where(screen, table.path, lambda own: own[column] == name):  # noqa: B023
            screen.query.setdefault("filter", f'{column}="{name}"')
            await show_table(screen, table.path)
            return
