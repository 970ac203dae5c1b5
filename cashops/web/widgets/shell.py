"""Declares pages, and draws what they all share: navigation, freshness, and the empty and error states."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path

from anyio import to_thread
from fastapi import FastAPI, Request
from nicegui import app as nicegui_app
from nicegui import ui
from starlette.responses import Response

from cashops import registry
from cashops.access import permissions
from cashops.access.actors import Actor
from cashops.access.permissions import Forbidden, Need, SignedOut
from cashops.core.errors import Refused
from cashops.web import domains, endpoints, scoping, signing_in
from cashops.web.freshness import freshness
from cashops.web.guard import credential_of, csrf_token, site_of
from cashops.web.site import NothingPublished
from cashops.web.widgets import entity_choice, parts
from cashops.web.widgets.screen import Screen, sentences, url
from cashops.web.widgets.status import Status

Draw = Callable[[Screen], Awaitable[None]]
Panel = Callable[[Screen, str], Awaitable[None]]
# In the order of the menu, with the domains whose freshness each shows.
SECTIONS = {
    "Home": tuple(registry.inboxes()),
    "Upload": tuple(registry.inboxes()),
    "Cash": ("cash",),
    "Statement": ("cash",),
    "Forecast": ("cash",),
    "Scenarios": ("cash",),
    "Rules": ("cash",),
    "Bank and close": ("cash",),
    "Collections": ("collections",),
    "Counterparties": ("counterparties",),
    "Settings": (),
    "Team": (),
}


@dataclass(frozen=True)
class Page:
    path: str
    section: str
    title: str
    draw: Draw
    # Its place among its section's tabs, if it has a tab.
    tab: int | None
    need: Need
    # For a page that any domain may use.
    domain: Callable[[Screen], str] | None
    # Whether it can show one entity alone, or shows nothing of any. Other pages are closed to a limited user.
    by_entity: bool
    is_personal: bool

    def is_for(self, actor: Actor) -> bool:
        return permissions.allows(actor, self.need) and (self.by_entity or self.is_personal or not actor.entities)


PAGES: dict[str, Page] = {}
_PANELS: dict[str, list[Panel]] = {}


def page(
    path: str,
    section: str,
    title: str,
    *,
    tab: int | None = None,
    need: Need = permissions.ANYONE,
    domain: Callable[[Screen], str] | None = None,
    by_entity: bool = False,
    is_personal: bool = False,
) -> Callable[[Draw], Draw]:
    """Any module of `pages` may declare one."""

    def declare(draw: Draw) -> Draw:
        assert section in SECTIONS and path not in PAGES, path
        PAGES[path] = Page(path, section, title, draw, tab, need, domain, by_entity, is_personal)
        return draw

    return declare


def panel(subject: str) -> Callable[[Panel], Panel]:
    """Adds a card to another domain's page about something, such as a counterparty. It is given that thing's id."""

    def declare(draw: Panel) -> Panel:
        _PANELS.setdefault(subject, []).append(draw)
        return draw

    return declare


async def panels(screen: Screen, subject: str, key: str) -> None:
    for draw in _PANELS.get(subject, ()):
        await draw(screen, key)


def _tabs(screen: Screen, section: str) -> list[Page]:
    found = [each for each in PAGES.values() if each.section == section and each.tab is not None]
    return sorted((each for each in found if each.is_for(screen.context.actor)), key=lambda each: each.tab or 0)


def _search_box(screen: Screen) -> None:
    with parts.box("finder", "form").props("action=/search role=search"):
        box = ui.element("input").props("type=search name=text maxlength=200 aria-label=Search")
        box.props["placeholder"] = "Customer, vendor, transaction or amount"
        box.props["value"] = screen["text"] if screen.path == "/search" else None


def _navigation(screen: Screen, here: Page) -> None:
    parts.link("Skip to the page", "#page", "skip")
    with parts.box("top", "header"):
        parts.link("cashops", "/", "brand")
        with parts.box("sections", "nav").props("aria-label=Sections"):
            for section in SECTIONS:
                if tabs := _tabs(screen, section):
                    parts.link(section, tabs[0].path).props["aria-current"] = (
                        "page" if section == here.section else None
                    )
        with parts.box("who", "form").props("method=post action=/logout"):
            ui.element("input").props("type=hidden name=csrf").props["value"] = csrf_token(screen.credential.secret)
            parts.link(screen.context.actor.name, "/account")
            parts.text("Sign out", tag="button")
    with parts.box("below"):
        with parts.box("tabs", "nav").props("aria-label=Pages"):
            tabs = _tabs(screen, here.section)
            for each in tabs if len(tabs) > 1 else ():
                parts.link(each.title, each.path).props["aria-current"] = "page" if each is here else None
        if not screen.context.actor.entities:
            _search_box(screen)


async def _nothing_yet(screen: Screen, domain: str) -> None:
    state, owner = (await screen.ask(freshness, domain=domain)).state, permissions.OWNERS.get(domain)
    title, files = f"No {domain} data yet", url("/upload", domain=domain)
    if state != "empty":
        advice = "The line above says how far they have got. This page then fills in by itself."
        parts.empty("The first files are not loaded yet", advice, ("See the files", files))
    elif owner in screen.context.actor.roles:
        parts.empty(title, "This page fills in once a first file is loaded.", ("Upload a file", files))
    else:
        parts.empty(title, f"This page fills in once your {owner or 'colleague'} has uploaded a first file.")


async def _body(screen: Screen, here: Page, body: ui.element) -> int:
    """Returns the HTTP status."""
    try:
        with body:
            permissions.require(screen.context.actor, here.need)
            if not here.is_for(screen.context.actor):
                scoping.require_whole(screen.context.actor)
            if here.by_entity:
                await entity_choice.draw(screen)
            await here.draw(screen)
    except SignedOut:
        raise
    except Exception as error:
        body.clear()
        with body:
            parts.title(here.title)
            if isinstance(error, NothingPublished):
                await _nothing_yet(screen, error.domain)
                return 200
            parts.notice(
                "problem" if isinstance(error, Forbidden) or not isinstance(error, Refused) else "warning",
                sentences(error),
            )
        return 403 if isinstance(error, Forbidden) else 200 if isinstance(error, Refused) else 500
    return 200


async def _open(here: Page, request: Request) -> None:
    site, credential = site_of(request), credential_of(request)
    assert credential
    context, query = request.scope["cashops.context"], dict(request.query_params)
    if context.actor.entities and here.path == "/":
        ui.navigate.to("/cash")
        return
    entity = await to_thread.run_sync(entity_choice.chosen, context, request) if here.by_entity else None
    query.pop("entity", None)
    screen = Screen(site, credential, replace(context, entity=entity), here.path, query)
    _navigation(screen, here)
    drawing, client = asyncio.Lock(), ui.context.client
    with parts.box("page").props("id=page tabindex=-1") as main:
        own = here.domain and here.domain(screen)
        status = Status(screen, (own,) if own and own in domains.everything() else SECTIONS[here.section])
        bodies = [parts.box("stack")]

    async def draw() -> int:
        screen.is_drawing = True
        try:
            await status.draw()
            return await _body(screen, here, bodies[-1])
        finally:
            screen.is_drawing = False

    async def redraw() -> None:
        """The old body stays until the new is whole, so that the page neither flickers nor scrolls."""
        async with drawing:
            screen.context = replace(await to_thread.run_sync(site.context, credential), entity=entity)
            with main:
                bodies.append(parts.box("stack hidden"))
            await draw()
            bodies.pop(0).delete()
            bodies[0].classes(remove="hidden")

    screen.redraw = redraw
    client.status_code = await draw()


def _route(here: Page) -> Callable[[Request], Awaitable[None]]:
    async def route(request: Request) -> None:
        await _open(here, request)

    return route


async def _not_found(request: Request, error: Exception) -> Response:
    return signing_in.plain_page(404, title="There is no such page")


def install(app: FastAPI, icon: Path) -> None:
    endpoints.import_all("pages")
    for each in PAGES.values():
        ui.page(each.path, title=f"{each.title} · cashops", response_timeout=120)(_route(each))
    ui.add_head_html('<link rel="stylesheet" href="/static/console.css">', shared=True)
    nicegui_app.colors(primary="#14606b", negative="#a3322a")
    nicegui_app.add_exception_handler(404, _not_found)
    ui.run_with(
        app,
        favicon=icon,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
