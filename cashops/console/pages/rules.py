"""The settings, and behind them the rule files themselves, with their history."""

from cashops.access import permissions
from cashops.core.errors import Refused
from cashops.web import domains
from cashops.web.rules import editing, showing
from cashops.web.rules import endpoints as rules
from cashops.web.version_cache import Row
from cashops.web.widgets import forms, parts
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_AREAS = {"outlook": "Across them", "": "For the administrator"}


def _path(screen: Screen) -> str:
    if not (path := screen["path"]):
        raise Refused("Choose one under Settings.")
    return path


def _domain(screen: Screen) -> str:
    return (screen["path"] or "").partition("/")[0]


@page("/settings", "Settings", "Settings", tab=0)
async def settings(screen: Screen) -> None:
    """A person's own areas come first."""
    parts.title("Settings", "Each change is checked, and shown with its effect, before it is saved.")
    entries = [(each.path, each.title, each.about, each.href, each.need) for each in domains.settings_forms().values()]
    entries += [(f.path, f.title, f.doc, f.href, f.need) for f in domains.rule_files().values() if f.table]
    entries = list({each[3]: each for each in entries[::-1]}.values())[::-1]  # some share a page
    areas = {
        area: [each for each in entries if each[0].rpartition("/")[0] == area] for area in (*domains.everything(), "")
    }
    is_own = {
        area: any(permissions.allows(screen.context.actor, each[4]) for each in own) for area, own in areas.items()
    }
    for area in sorted(filter(areas.get, areas), key=lambda area: not is_own[area]):
        with parts.card(_AREAS.get(area, area.title())), parts.box("fields roomy"):
            for _, title, about, href, _ in areas[area]:
                with parts.box():
                    parts.link(title, href)
                    parts.quiet(about)


@page("/settings/form", "Settings", "Settings")
async def form(screen: Screen) -> None:
    await showing.show_settings(screen, screen["name"] or "")


@page("/settings/table", "Settings", "Settings", domain=_domain)
async def table(screen: Screen) -> None:
    await showing.show_table(screen, _path(screen))


@page("/rules/files", "Settings", "Advanced editor", tab=10)
async def files(screen: Screen) -> None:
    parts.title("Advanced editor", "Every setting is kept in one of these files, which can also be edited on disk.")
    with parts.card():
        await Grid(
            screen, rules.files, links={"path": lambda row: url("/rules/file", path=row["path"])}, limit=60
        ).show()


@page("/rules/file", "Settings", "Advanced editor", domain=_domain)
async def file(screen: Screen) -> None:
    path = _path(screen)
    copy = await screen.ask(rules.copy, path=path)
    with parts.heading(path, domains.rule_file(path).doc):
        parts.link("History", url("/rules/history", path=path), "button")
        if editing.may_edit(screen, path) and copy.text is not None:
            parts.button(screen, "Edit as text", lambda: editing.edit_text(screen, copy), main=True)
    with parts.card():
        blank = "It is kept as a workbook." if copy.text is None else "It is empty, so every setting has its default."
        parts.text(copy.text or blank, "letter", "div")


@page("/rules/history", "Settings", "History", domain=_domain)
async def history(screen: Screen) -> None:
    path = _path(screen)
    file, now = domains.rule_file(path), await screen.ask(rules.copy, path=path)

    async def show(state: Row) -> None:
        found = await screen.ask(rules.difference, path=path, version=state["version"], previous=state["previous"])
        with forms.dialog(screen, f"What changed in {file.title}", wide=True) as made:
            parts.difference(found.difference)
            forms.closer(made)

    async def revert(state: Row) -> None:
        await editing.review(screen, path, now.version, version=state["version"])

    with parts.heading(f"History of {file.title}", "What was saved here, and what was found to be edited on disk."):
        parts.link(f"Back to {file.title}", file.href, "button")
    acts = [Act("Changes", rules.difference, show)]
    if editing.may_edit(screen, path):
        acts.insert(0, Act("Revert to this", rules.save, revert, lambda state: state["version"] != now.version))
    with parts.card():
        await Grid(
            screen, rules.history, {"path": path}, hide=["version", "previous"], messages=["reason"], acts=acts
        ).show()
