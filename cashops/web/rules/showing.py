"""Shows a rule table or a settings form, with the ways to edit it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from cashops.access import permissions
from cashops.core.errors import Refused
from cashops.intake.layouts import Content
from cashops.web import domains
from cashops.web.declarations import Options, Setting, SettingsForm
from cashops.web.rules import cells, editing, settings
from cashops.web.rules import endpoints as rules
from cashops.web.rules.settings import Value
from cashops.web.version_cache import Row
from cashops.web.widgets import forms, grid, parts
from cashops.web.widgets.fields import Field
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, url


def _ways_behind(path: str) -> None:
    parts.link("History", url("/rules/history", path=path), "button")
    parts.link("Advanced editor", url("/rules/file", path=path), "button")


async def show_table(screen: Screen, path: str, more: Sequence[Act] = ()) -> None:
    file, copy = domains.rule_file(path), await screen.ask(rules.copy, path=path)
    if not file.table:
        raise Refused(f"{file.title} is not a table.")
    may_edit = editing.may_edit(screen, path) and copy.text is not None
    with parts.heading(file.title, file.doc):
        _ways_behind(path)
        if may_edit:
            parts.button(screen, "Add", lambda: editing.edit_row(screen, path, copy.version, None, {}), main=True)
    acts = [
        *more,
        Act("Edit", rules.draft, lambda row: editing.edit_row(screen, path, row["version"], row["row"], row)),
        Act("Remove", rules.draft, lambda row: editing.remove_row(screen, path, row)),
    ]
    named = dict.fromkeys([cells.id_column(file.table), *file.help] if file.help else ())
    table, figures = file.table, file.table.layout.having(Content.DATE, Content.MONTH, Content.MONEY)
    typed = (
        {row["source_row"]: row for row in await screen.run(lambda context: cells.values(context, table))}
        if figures
        else {}
    )
    with parts.card():
        await Grid(
            screen,
            rules.rows,
            {"path": path},
            "There are none yet.",
            hide=["version"],
            only=["row", *filter(None, named)] if named else (),
            titles={name: own.label for name, own in file.help.items() if own.label},
            labels={name: own.options for name, own in file.help.items() if isinstance(own.options, Mapping)},
            shown_as=lambda row: {name: typed[row["row"]][name] for name in figures if row["row"] in typed},
            links=dict.fromkeys(("rule_id", "override_id"), _decided_by),
            acts=acts if may_edit else [],
        ).show()


def _decided_by(row: Row) -> str:
    return url("/statement/transactions", rule_id=row.get("rule_id") or row["override_id"])


def _field(setting: Setting, value: Value, default: Value, offered: Mapping[str, Options]) -> Field:
    if setting.kind == "flag":
        value = default if value is None else str(value).lower() in ("true", "yes", "on", "y", "t", "1")
    elif setting.kind == "several" and isinstance(value, str):
        value = [value]
    options = setting.options or offered.get(setting.offers, ())
    is_open = setting.is_open or (setting.kind == "several" and not setting.options)
    usual = Field("", setting.kind, default, setting.options).shown if setting.kind != "flag" else ""
    hint = f"{setting.hint} {f'By default: {usual}.' if usual else ''}".strip()
    return Field(setting.name, setting.kind, value, options, is_open, setting.label, hint)


async def _fields(screen: Screen, form: SettingsForm, own: list[Setting], now: settings.Filled) -> list[Field]:
    owner, is_offering = domains.owner_of(form.path), any(each.offers for each in own)
    offered = await screen.run(lambda context: owner.choices(context, form.path)) if owner and is_offering else {}
    return [_field(each, now.values[each.name], now.defaults[each.name], offered) for each in own]


async def _confirm(screen: Screen, form: SettingsForm, now: settings.Filled, values: forms.Values) -> None:
    if not values:
        raise Refused("Nothing is changed yet.")
    values = {name: None if value == [] else value for name, value in values.items()}
    given = {"name": form.name, "based_on": now.version, "values": values}
    await editing.confirm(screen, form.title, settings.preview, settings.save, **given)


async def settings_card(screen: Screen, name: str, title: str = "") -> None:
    """Only what a person changes is written."""
    form, now = settings.form_named(name), await screen.ask(settings.filled, name=name)
    own = await screen.run(lambda context: settings.settings_of(context, form))
    asked = await _fields(screen, form, own, now)
    may_edit, screen.is_waiting = permissions.allows(screen.context.actor, form.need), False

    async def preview() -> None:
        edited = [(field, control) for field, control in zip(asked, controls, strict=True) if field.differs(control)]
        await _confirm(screen, form, now, forms.read(edited))

    with parts.card(title, "" if may_edit else f"Changing these needs the {' or '.join(form.need)} role."):
        controls = []
        for group, fields in groupby(zip(own, asked, strict=True), lambda pair: pair[0].group):
            if group:
                parts.text(group, tag="h2")
            with parts.box("fields roomy"):
                controls += [field.control() for _, field in fields]
        for control in controls:
            control.set_enabled(may_edit)
        if may_edit:
            forms.submit_on_enter(asked, controls, forms.buttons(screen, None, "Preview", preview))


async def _show_list(screen: Screen, form: SettingsForm) -> None:
    now = await screen.ask(settings.filled, name=form.name)
    own = await screen.run(lambda context: settings.settings_of(context, form))
    every, size = await _fields(screen, form, own, now), len(form.settings)
    *entries, blank = [every[start : start + size] for start in range(0, len(every), size)]
    may_edit = permissions.allows(screen.context.actor, form.need)

    async def edit(entry: list[Field]) -> None:
        async def drafted(values: forms.Values) -> None:
            edited = [each.name for each in entry if (values[each.name] or None) != (each.value or None)]
            await _confirm(screen, form, now, {name: values[name] for name in edited})

        await forms.ask(screen, f"{'Add to' if entry is blank else 'Edit'} {form.title}", entry, "Preview", drafted)

    async def remove(place: int) -> None:
        await _confirm(screen, form, now, dict.fromkeys(each.name for each in entries[place]))

    with parts.heading(form.title, form.about):
        _ways_behind(form.path)
        if may_edit:
            parts.button(screen, "Add", lambda: edit(blank), main=True)
    rows = {place: {each.title: each.shown for each in entry} for place, entry in enumerate(entries)}
    acts = {"Edit": lambda place: edit(entries[place]), "Remove": remove}
    with parts.card():
        grid.of_texts(screen, rows, acts if may_edit else {}, "There are none yet.")


async def show_settings(screen: Screen, name: str) -> None:
    if (form := settings.form_named(name)).listed_under:
        await _show_list(screen, form)
        return
    with parts.heading(form.title, form.about):
        _ways_behind(form.path)
    await settings_card(screen, name)
