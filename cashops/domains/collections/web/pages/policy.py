"""The collections policy: drafted whole, simulated, and then published."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from cashops.core.errors import Refused, counted
from cashops.domains.collections.actions import oversight
from cashops.domains.collections.web import policy_draft
from cashops.domains.collections.web.endpoints import collections
from cashops.domains.collections.web.policy_draft import Cells, PolicyDraft
from cashops.domains.collections.web.rule_files import DO_NOT_CONTACT, PROFILES, STEPS
from cashops.web import formatting, links
from cashops.web.declarations import RuleFile
from cashops.web.endpoints import endpoint_of
from cashops.web.rules import cells as rule_cells
from cashops.web.rules import editing
from cashops.web.widgets import forms, grid, parts, requests
from cashops.web.widgets.forms import Values
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

Acts = Mapping[str, Callable[[int], Awaitable[None]]]
_OVERTAKEN = "The published policy has changed since you began. Discard the draft, and begin from that."


async def _change(screen: Screen, draft: PolicyDraft, work: Callable[..., None], *arguments: object) -> None:
    work(*arguments)
    await screen.run(partial(policy_draft.keep, draft=draft))
    screen.close_forms()
    await screen.redraw()


def _table(screen: Screen, file: RuleFile, rows: Mapping[int, Cells], acts: Acts, empty: str) -> None:
    def shown(name: str, text: str) -> str:
        options = file.help[name].options
        return options.get(text.lower(), text) if isinstance(options, Mapping) else text

    titles = {name: own.label or formatting.title(name) for name, own in file.help.items()}
    texts = {row: {title: shown(name, cells[name]) for name, title in titles.items()} for row, cells in rows.items()}
    grid.of_texts(screen, texts, acts, empty).classes("short" * (len(rows) > 14))


async def _edit(
    screen: Screen, file: RuleFile, title: str, cells: Cells, put: Callable[[Cells], Awaitable[None]]
) -> None:
    async def kept(values: Values) -> None:
        given = {name: value or "" for name, value in values.items()}
        await put(await screen.run(lambda context: rule_cells.for_file(context, file.path, given, is_new=False)))

    await forms.ask(screen, title, await editing.fields(screen, file.path, cells), "Keep in the draft", kept)


async def _simulate(screen: Screen) -> None:
    found = await screen.ask(collections.simulate)
    with forms.dialog(screen, "Under the published policy", found.summary, wide=True) as made:
        for title, rows in found.tables.items():
            parts.text(title, tag="h2")
            grid.fixed(rows, links=links.UNIT, empty="None.").classes("short")
        left = f"{counted(found.on_old_ladders, 'customer')} are on earlier steps until you replan them."
        parts.notice("note", [left] * bool(found.on_old_ladders))
        forms.closer(made)


def _controls(screen: Screen, draft: PolicyDraft) -> None:
    async def discard() -> None:
        await screen.run(policy_draft.discard)
        await screen.redraw()

    async def publish() -> None:
        if not draft.edits:
            raise Refused("The draft has no changes.")
        await editing.review_several(screen, "and publish the policy", draft.edits)

    parts.link("Do not contact", DO_NOT_CONTACT.href, "button")
    parts.link("History", url("/rules/history", path=STEPS.path), "button")
    if draft.edits:
        parts.button(screen, "Discard the draft", discard)
        parts.button(screen, "Simulate and publish", publish, main=True)
    elif screen.may(collections.simulate) and draft.names:
        replan = endpoint_of(oversight.Replan)
        parts.button(screen, "Replan", partial(forms.write, screen, replan, "Replan", "Replan", about=replan.doc))
        parts.button(screen, "Simulate", lambda: _simulate(screen))


@page("/collections/policy", "Collections", "Policy", tab=40)
async def policy(screen: Screen) -> None:
    (draft, is_overtaken), may_edit = await screen.run(policy_draft.in_hand), editing.may_edit(screen, PROFILES.path)
    profiles, screen.is_waiting = draft.profiles.rows(), False
    chosen = next((name for name in draft.names if name == screen["profile"]), next(iter(draft.names), ""))
    steps, change = draft.steps_of(chosen), partial(_change, screen, draft)

    async def show_steps(row: int) -> None:
        screen.remember(profile=profiles[row]["profile"])
        await screen.redraw()

    def put_profile(row: int | None, cells: Cells) -> None:
        draft.put_profile(row, cells)
        screen.query["profile"] = cells["profile"]

    async def edit_profile(row: int | None = None) -> None:
        title = "Edit the profile" if row else "Add a profile"
        await _edit(screen, PROFILES, title, profiles.get(row or 0, {}), partial(change, put_profile, row))

    async def edit_step(row: int | None = None) -> None:
        title = f"{'Edit a step of' if row else 'Add a step to'} {chosen}"
        await _edit(screen, STEPS, title, steps.get(row or 0, {}), partial(change, draft.put_step, chosen, row))

    with parts.heading("Policy", "Who is chased, and how. Nothing that you change here counts until you publish it."):
        _controls(screen, draft)
    await requests.on_this_page(screen, [oversight.Replan.name])
    parts.notice(
        "warning", ["This is a draft. It is kept for you until you publish or discard it."] * bool(draft.edits)
    )
    parts.notice("problem", [_OVERTAKEN] * is_overtaken)
    with parts.card("Profiles", "A customer gets the one that best fits its segment and currency.") as controls:
        with controls:
            if may_edit:
                parts.button(screen, "Add a profile", edit_profile)
            if may_edit and not profiles:
                parts.button(screen, "Start from the usual policy", partial(change, draft.start_as_usual), main=True)
        acts: Acts = {"Steps": show_steps}
        editable: Acts = {"Edit": edit_profile, "Remove": partial(change, draft.remove_profile)}
        _table(
            screen,
            PROFILES,
            profiles,
            {**acts, **(editable if may_edit else {})},
            "There is none, so nobody is chased.",
        )
    if chosen:
        with parts.card(f"Steps of {chosen}", "Days count from when a customer enters collections.") as controls:
            if may_edit:
                with controls:
                    parts.button(screen, "Add a step", edit_step)
            editable = {"Edit": edit_step, "Remove": partial(change, draft.steps.remove)}
            _table(screen, STEPS, steps, editable if may_edit else {}, "It has none, so nothing is done.")
