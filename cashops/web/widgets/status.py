"""The line that says how fresh a page is. It follows a run, and brings in the new version."""

from functools import partial

from nicegui import ui

from cashops.access import permissions
from cashops.access.permissions import SignedOut
from cashops.web import formatting, freshness
from cashops.web.freshness import Freshness
from cashops.web.widgets import parts
from cashops.web.widgets.screen import Screen

POLL_SECONDS = 1.5
# The one that matters most comes first.
_STATES = {
    "failed": ("error", "The last update was stopped"),
    "stale": ("history", "Out of date"),
    "running": (None, "Updating"),
    "waiting": (None, "About to update"),
    "current": ("check_circle", "Up to date"),
}
_IN_PLAIN_WORDS = {
    "the inbox has changed": "a file has come or gone",
    "another domain has published": "other figures have changed",
}
_NOT_RUNNING = "Automatic updates are not running. Ask your administrator to start them."


class Status:
    def __init__(self, screen: Screen, domains: tuple[str, ...]) -> None:
        self.screen, self.domains = screen, domains
        self._box = parts.box("status").props("aria-live=polite")
        self._shown: object = None
        if domains:
            ui.timer(POLL_SECONDS, partial(screen.guarded(lambda _: self._poll()), None), immediate=False)

    async def _ask(self, *, latest: bool) -> list[Freshness]:
        return await self.screen.run(
            lambda context: [freshness.freshness(context, domain=domain) for domain in self.domains], latest=latest
        )

    async def draw(self) -> None:
        """With the rest of the page, so that both are of the same version."""
        found = await self._ask(latest=False)
        self._versions = [each.version for each in found]
        self.screen.is_waiting = any(each.changes or not each.version for each in found)
        self._show(found, is_newer=False)

    async def _poll(self) -> None:
        try:
            found = await self._ask(latest=True)
        except SignedOut:
            if not self.screen.open_forms:
                raise
            return
        is_newer = [each.version for each in found] != self._versions
        if is_newer and self.screen.is_waiting and not self.screen.open_forms:
            await self.screen.redraw()
        else:
            self._show(found, is_newer)

    def _show(self, found: list[Freshness], is_newer: bool) -> None:
        if (found, is_newer) == self._shown:
            return
        self._shown = found, is_newer
        self._box.clear()
        with self._box:
            if is_newer:
                with parts.box("line waiting"):
                    ui.icon("update")
                    parts.text("There are newer figures than those on this page.")
                    parts.act(self.screen, "Show them", self.screen.redraw)
            elif started := [each for each in found if each.state != "empty"]:
                self._line(started)

    def _line(self, started: list[Freshness]) -> None:
        """One line, however many domains there are. It speaks of those that are furthest behind."""
        state = next(state for state in _STATES if any(each.state == state for each in started))
        icon, words = _STATES[state]
        behind = [each for each in started if each.state == state]
        if len(behind) < len(started):
            words = f"{' and '.join(each.domain for each in behind).capitalize()}: {words.lower()}"
        changes = (change for each in behind for change in each.changes if not each.problems)
        why = list(dict.fromkeys(_IN_PLAIN_WORDS.get(change, change) for change in changes))
        oldest = min(
            (each for each in behind if each.published_at), key=lambda each: str(each.published_at), default=None
        )
        with parts.box(f"line {state}"):
            ui.icon(icon) if icon else ui.spinner(size="14px", color=None)
            parts.text(f"{words}, since {' and '.join(why)}." if why else f"{words}.", tag="strong")
            if oldest and oldest.as_of and oldest.published_at and oldest.run_url:
                published = formatting.moment(oldest.published_at, self.screen.site.settings.timezone)
                parts.text(f"As of {formatting.day(oldest.as_of)}, worked out {published}.")
                if len(started) == 1 and permissions.allows(self.screen.context.actor, permissions.FULLY_CLEARED):
                    parts.link("Dagster run", oldest.run_url).props("target=_blank rel=noreferrer")
            if state == "stale":
                parts.text(_NOT_RUNNING)
        parts.notice("problem", [problem for each in behind for problem in each.problems][:6])
