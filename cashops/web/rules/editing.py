"""Every edit of a rule file goes the same way: a form, then what would move, then the save.

The form stays open under the preview, so cancelling that loses nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial

from nicegui import ui

from cashops.access import permissions
from cashops.core.cells import for_json
from cashops.core.errors import counted
from cashops.intake.layouts import Content
from cashops.web import domains, links
from cashops.web.declarations import FieldKind, Help
from cashops.web.endpoints import Done, Endpoint
from cashops.web.freshness import freshness
from cashops.web.rules import cells as rule_cells
from cashops.web.rules import endpoints as rules
from cashops.web.version_cache import Row
from cashops.web.widgets import forms, grid, parts
from cashops.web.widgets.fields import Field
from cashops.web.widgets.forms import Values
from cashops.web.widgets.screen import Screen
from cashops.web.widgets.status import POLL_SECONDS

Cells = Mapping[str, str]
_KINDS: dict[Content, FieldKind] = {Content.DATE: "date", Content.MONTH: "month", Content.MONEY: "amount"}
_KINDS |= {Content.RATE: "number"}


def may_edit(screen: Screen, path: str) -> bool:
    return not screen.context.actor.entities and permissions.allows(screen.context.actor, domains.rule_file(path).need)


def _effect(checked: rules.Checked, notes: Sequence[str]) -> None:
    if checked.waits_for:
        with parts.box("notice warning"):
            ui.spinner(size="19px", color=None)
            parts.text("A change of files is being taken in. These figures will follow in a moment.")
    parts.notice("note", checked.effect)
    parts.notice("warning", [*notes, *checked.notes])
    if not (checked.effect or checked.notes or checked.tables or checked.notice):
        parts.notice("note", ["It has no mistakes." if checked.difference else "Nothing differs."])
    for title, rows in checked.tables.items():
        parts.text(title, tag="h2")
        grid.fixed(rows, links=links.UNIT, empty="None.").classes("short")
    if checked.moved:
        parts.text(f"{counted(checked.moved, 'transaction')} would move", tag="h2")
    if checked.by_line:
        with parts.box("pair"):
            grid.fixed(
                [{name: row[name] for name in ("parameter", "section", "change")} for row in checked.by_line[:20]]
            )
            by_month = [{name: row[name] for name in ("month", "parameter", "change")} for row in checked.by_month]
            grid.fixed(by_month).classes("short")
    if checked.moves:
        parts.quiet(f"The {len(checked.moves)} largest" if len(checked.moves) < (checked.moved or 0) else "All of them")
        shown = [{name: row[name] for name in row if name not in ("ledger", "unique_id")} for row in checked.moves]
        grid.fixed(shown).classes("short")
    if checked.notice:
        parts.text(checked.notice, "letter", "div")


async def confirm(
    screen: Screen,
    title: str,
    preview: Endpoint[rules.Checked],
    save: Endpoint[Done],
    notes: Sequence[str] = (),
    /,
    **given: object,
) -> None:
    """Shows what `preview` says of an edit, and offers `save`, which takes the same arguments and a reason.

    If a file is being loaded, it is asked again once that is done.
    """
    checked = await screen.ask(preview, **given)

    async def saved() -> None:
        await screen.finish(await screen.ask(save, **given, reason=reason.value.strip() or None))

    async def follow(_: object) -> None:
        nonlocal checked
        now = await screen.run(lambda context: freshness(context, domain=checked.waits_for), latest=True)
        if not (now.lacks_files and now.state in ("waiting", "running")):
            timer.active = False
            checked = await screen.ask(preview, **given)
            timer.active = bool(checked.waits_for)
            with figures.clear():
                _effect(checked, notes)

    with forms.dialog(screen, f"Before you save {title}", wide=True) as made:
        with parts.box("stack").props("aria-live=polite") as figures:
            _effect(checked, notes)
        timer = ui.timer(
            POLL_SECONDS, partial(screen.guarded(follow), None), active=bool(checked.waits_for), immediate=False
        )
        with parts.folded("Advanced: the text that changes"):
            parts.difference(checked.difference)
        reason = Field("reason", hint="Optional. It is kept in the history.").control()
        forms.buttons(screen, made, "Save", saved)


async def review(screen: Screen, path: str, based_on: str, **edit: str | None) -> None:
    """`edit` is the new `text`, or the `version` to go back to."""
    title = domains.rule_file(path).title
    await confirm(screen, title, rules.preview, rules.save, path=path, based_on=based_on, **edit)


async def review_several(
    screen: Screen, title: str, edits: Sequence[rules.FileEdit], notes: Sequence[str] = ()
) -> None:
    await confirm(screen, title, rules.preview_several, rules.save_several, notes, edits=list(edits))


async def fields(screen: Screen, path: str, cells: Mapping[str, object], only: Sequence[str] = ()) -> list[Field]:
    """Those of a rule table's form."""
    file, owner = domains.rule_file(path), domains.owner_of(path)
    assert file.table
    table, declared = file.table, {each.name: each for each in file.table.table.columns}
    offered = await screen.run(lambda context: owner.choices(context, path)) if owner else {}

    def field(name: str) -> Field:
        own = file.help.get(name) or Help(declared[name].doc if name in declared else "")
        options = own.options or offered.get(name) or (declared[name].values if name in declared else ())
        kind = _KINDS.get(table.fields[name], "text")
        return Field(name, kind, cells.get(name), options, own.is_open, own.label, own.hint)

    return [field(name) for name in only or file.help or table.fields]


async def edit_row(
    screen: Screen, path: str, version: str, row: int | None, cells: Cells, only: Sequence[str] = (), title: str = ""
) -> None:
    """`cells` are the row's as the file has them, or for a new row, what it starts from."""
    file = domains.rule_file(path)
    assert file.table
    table = file.table
    known = await screen.run(lambda context: rule_cells.values(context, table)) if row else []
    typed = next((each for each in known if each["source_row"] == row), {})
    shown = dict(cells) | {name: typed[name] for name in typed if table.fields.get(name) in _KINDS}
    asked = await fields(screen, path, shown, only)

    def is_unchanged(name: str, text: str) -> bool:
        was = shown.get(name)
        return Decimal(text) == was if text and isinstance(was, Decimal) else text == (for_json(was) or "")

    async def drafted(values: Values) -> None:
        whole = {name: str(for_json(shown.get(name)) or "") for name in table.fields}
        whole = file.completed(whole | {name: value or "" for name, value in values.items()})
        new = {name: text for name, text in whole.items() if row is None or not is_unchanged(name, text)}
        written = await screen.run(lambda context: rule_cells.for_file(context, path, new, is_new=row is None))
        draft = await screen.ask(rules.draft, path=path, based_on=version, row=row, cells=written)
        await review(screen, path, version, text=draft.text)

    await forms.ask(screen, title or f"{'Edit' if row else 'Add to'} {file.title}", asked, "Preview", drafted)


async def remove_row(screen: Screen, path: str, row: Row) -> None:
    draft = await screen.ask(rules.draft, path=path, based_on=row["version"], row=row["row"])
    await review(screen, path, row["version"], text=draft.text)


async def edit_text(screen: Screen, copy: rules.Copy, about: str = "") -> None:
    """A browser's text box turns every line ending into a line feed."""

    async def drafted(values: Values) -> None:
        text = (
            (values["text"] or "").replace("\r\n", "\n").replace("\n", "\r\n" if "\r\n" in (copy.text or "") else "\n")
        )
        await review(screen, copy.path, copy.version, text=text)

    await forms.ask(
        screen, domains.rule_file(copy.path).title, [Field("text", "code", copy.text)], "Preview", drafted, about
    )


async def row_where(screen: Screen, path: str, is_it: Callable[[Cells], bool]) -> Row | None:
    """The first that fits, as the listing of rows gives it."""
    copy = await screen.ask(rules.copy, path=path)
    rows = rules.as_rows(copy).rows() if copy.text is not None else {}
    return next(({**own, "row": row, "version": copy.version} for row, own in rows.items() if is_it(own)), None)


async def amend_or_add(
    screen: Screen, path: str, is_it: Callable[[Cells], bool], new: Cells, only: Sequence[str], title: str
) -> None:
    version = (await screen.ask(rules.copy, path=path)).version
    found = await row_where(screen, path, is_it)
    await edit_row(screen, path, version, (found and found["row"]) or None, found or new, only, title)
