"""Tables. A listing's is paged, sorted and filtered on the server, and keeps those choices in the address."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo
from decimal import Decimal
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments
from pydantic import ValidationError

from cashops.core.errors import Refused
from cashops.web import endpoints, formatting, messages, scoping
from cashops.web.endpoints import Endpoint
from cashops.web.guard import PREFIX
from cashops.web.listings import Page, Paging, Source
from cashops.web.version_cache import Row
from cashops.web.widgets.screen import Screen, url

Cell = dict[str, object]
Links = Mapping[str, Callable[[Row], str | None]]
LONGEST_UNWRAPPED = 32
# Columns that hold a file's path, and those that hold our own sentences, which may name a command or a file.
_FILES = {"file", "source_file", "rule_file", "replaced_by"}
_MESSAGES = {"what", "why", "cause", "because", "remark", "problem", "advice"}


class Table(ui.element, component="grid.js"):
    def __init__(
        self, columns: Sequence[Cell] = (), rows: Sequence[Cell] = (), empty: str = "", label: str = ""
    ) -> None:
        super().__init__()
        # NiceGUI would watch every cell of a list for changes, and leaves a tuple alone.
        self.props.update(columns=tuple(columns), rows=tuple(rows), empty=empty, label=label or None)


def cell(text: str, href: str | None = None, hint: str | None = None) -> Cell:
    """A closing bracket hangs outside the column, so that digits line up."""
    look = "prose" if len(text) > LONGEST_UNWRAPPED else "bracketed" if text.endswith(")") else None
    extras = {"href": text and href, "hint": hint, "look": look}
    return {"text": text} | {name: value for name, value in extras.items() if value}


def column(name: str, *, numeric: bool = False, title: str | None = None) -> Cell:
    return {"name": name, "title": title or formatting.title(name), "numeric": numeric, "look": "number" * numeric}


def _cell(name: str, value: object, href: str | None, zone: tzinfo | None, is_message: bool) -> Cell:
    text = formatting.cell(name, value, zone)
    if name in _FILES:
        return cell(messages.file_name(text), href)
    if not (is_message or name in _MESSAGES):
        return cell(text, href)
    pieces = messages.pieces(text)
    has_links = not href and any(piece.href for piece in pieces)
    return cell(messages.plain(text), href) | ({"pieces": list(map(vars, pieces))} if has_links else {})


def _cells(
    row: Row,
    names: Sequence[str],
    links: Links,
    zone: tzinfo | None,
    own: Collection[str] = (),
    labels: Row | None = None,
) -> list[Cell]:
    hrefs = {name: links[name](row) for name in names if name in links and row[name] is not None}
    return [_cell(name, (labels or {}).get(name, row[name]), hrefs.get(name), zone, name in own) for name in names]


def fixed(rows: Sequence[Row], *, links: Links | None = None, empty: str = "", zone: tzinfo | None = None) -> Table:
    """A few rows that are already at hand. Blank columns are left out."""
    names = [name for name in (rows[0] if rows else ()) if any(row[name] is not None for row in rows)]
    columns = [column(name, numeric=any(type(row[name]) in (Decimal, int, float) for row in rows)) for name in names]
    return Table(columns, [{"cells": _cells(row, names, links or {}, zone)} for row in rows], empty)


def of_texts(
    screen: Screen,
    rows: Mapping[int, Mapping[str, str]],
    acts: Mapping[str, Callable[[int], Awaitable[None]]],
    empty: str,
) -> Table:
    """A few rows of text by their titles, each with the same buttons, which are given the row's key."""

    async def acted(event: GenericEventArguments) -> None:
        if not screen.is_drawing:
            await list(acts.values())[int(event.args["act"])](list(rows)[int(event.args["row"])])

    titles = [title for title in next(iter(rows.values()), ()) if any(row[title] for row in rows.values())]
    buttons: Cell = {"acts": list(map(list, enumerate(acts)))}
    body: list[Cell] = [{"cells": [*(cell(row[title]) for title in titles), buttons]} for row in rows.values()]
    columns: list[Cell] = [*(column(title, title=title) for title in titles), {"title": "", "look": "acts"}]
    return Table(columns, body, empty).on("act", screen.guarded(acted))


@dataclass(frozen=True)
class Act:
    """A button on a row, for those who may call its endpoint."""

    label: str
    endpoint: Endpoint[Any]
    then: Callable[[Row], Awaitable[object]]
    when: Callable[[Row], object] = lambda _: True


@dataclass
class Picking:
    """Rows that are ticked, by a column's value. They stay ticked from page to page."""

    key: str
    changed: Callable[[], None]
    rows: dict[object, Row] = field(default_factory=dict)


@dataclass
class Grid:
    screen: Screen
    listing: Endpoint[Source]
    given: Mapping[str, object] = field(default_factory=dict)
    empty: str = "There are none."
    # Sets its keys in the address apart from those of the page's other tables.
    name: str = ""
    hide: Collection[str] = ()
    # If given, the only columns to show, in order.
    only: Sequence[str] = ()
    titles: Mapping[str, str] = field(default_factory=dict)
    # By column, the words for each of its values, whatever their case.
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Values to show in place of some of a row's own.
    shown_as: Callable[[Row], Row] = lambda _: {}
    # Other columns that hold our own sentences.
    messages: Collection[str] = ()
    links: Links = field(default_factory=dict)
    acts: Sequence[Act] = ()
    picking: Picking | None = None
    # A row's classes.
    look: Callable[[Row], str | None] = lambda _: None
    limit: int = 25

    async def show(self) -> Page:
        self._acts = [act for act in self.acts if self.screen.may(act.endpoint)]
        self._table, self._stamp, self._asked = Table(empty=self.empty, label=self.name), 0, 0
        for event, handler in (("query", self._queried), ("act", self._acted), ("pick", self._picked)):
            self._table.on(event, self.screen.guarded(handler))
        chosen = {key: self.screen[self._key(key)] for key in ("offset", "sort", "filter")}
        try:
            await self._load(chosen)
        except Refused as refusal:
            await self._load({})
            self._table.props["problem"] = messages.plain(str(refusal))
        return self._page

    def _key(self, choice: str) -> str:
        return f"{self.name}_{choice}" if self.name else choice

    async def _load(self, chosen: Mapping[str, Any]) -> None:
        try:
            paging = Paging(
                limit=self.limit, **{key: chosen[key] for key in ("offset", "sort", "filter") if chosen.get(key)}
            )
        except ValidationError as failure:
            raise endpoints.refusal(failure.errors()) from None
        self._asked = asked = self._asked + 1
        page = await self.screen.page(self.listing, paging, **self.given)
        if paging.offset and not page.rows:
            return await self._load({**chosen, "offset": max(page.total - 1, 0) // self.limit * self.limit})
        if asked == self._asked:  # or a later question has overtaken this one
            self._page, self._stamp = page, asked
            self._draw(page, paging)
        return None

    def _labelled(self, row: Row) -> Row:
        return self.shown_as(row) | {
            name: label
            for name, labels in self.labels.items()
            for value, label in labels.items()
            if name in row and value.lower() == str(row[name]).lower()
        }

    def _draw(self, page: Page, paging: Paging) -> None:
        is_whole = page.total <= page.limit and not paging.filter
        names = [name for name in self.only or page.columns if name in page.columns and name not in self.hide]
        names = [name for name in names if not is_whole or any(row[name] not in (None, "") for row in page.rows)]
        if "name" in names and all(row.get("bill_unit_id") == row["name"] for row in page.rows):
            names = [name for name in names if name != "bill_unit_id"]  # many exports know a customer by its name alone
        numeric = {name for name in names if page.columns[name] in ("money", "integer", "number")}
        columns = [column(name, numeric=name in numeric, title=self.titles.get(name)) for name in names]
        zone = self.screen.site.settings.timezone
        rows = [_cells(row, names, self.links, zone, self.messages, self._labelled(row)) for row in page.rows]
        footer = [cell(formatting.amount(page.sums[name]) if name in page.sums else "") for name in names]
        if names and names[0] not in page.sums:
            footer[0] = cell("Total")
        if picking := self.picking:
            columns, footer = [{"title": ""}, *columns], [cell(""), *footer]
            for cells, row in zip(rows, page.rows, strict=True):
                cells.insert(0, {"picked": row[picking.key] in picking.rows})
        if self._acts:
            columns, footer = [*columns, {"title": "", "look": "acts"}], [*footer, cell("")]
            for cells, row in zip(rows, page.rows, strict=True):
                cells.append({"acts": [[place, act.label] for place, act in enumerate(self._acts) if act.when(row)]})
        given = {name: value.isoformat() if isinstance(value, date) else value for name, value in self.given.items()}
        given |= {"entity": self.screen.context.entity} if scoping.is_by_entity(self.listing.path) else {}
        self._table.props.update(
            columns=tuple(columns),
            rows=tuple({"cells": cells, "look": self.look(row)} for cells, row in zip(rows, page.rows, strict=True)),
            footer=footer if page.sums and page.total > 1 else None,
            download=url(PREFIX + self.listing.path, **given, sort=paging.sort, filter=paging.filter, format="_")[:-1],
            total=page.total,
            problem=None,
            stamp=self._stamp,
            **paging.model_dump(),
        )

    async def _queried(self, event: GenericEventArguments) -> None:
        try:
            await self._load(event.args)
        except Refused as refusal:
            self._stamp = self._asked = self._asked + 1
            self._table.props.update(problem=str(refusal), stamp=self._stamp)
        else:
            self.screen.remember(**{self._key(key): self._table.props[key] for key in ("offset", "sort", "filter")})

    def _row(self, event: GenericEventArguments) -> Row:
        if event.args["stamp"] != self._stamp:
            raise Refused("The table changed as you clicked. Please try again.")
        return self._page.rows[int(event.args["row"])]

    async def _acted(self, event: GenericEventArguments) -> None:
        await self._acts[int(event.args["act"])].then(self._row(event))

    async def _picked(self, event: GenericEventArguments) -> None:
        assert self.picking
        row = self._row(event)
        self.picking.rows.pop(row[self.picking.key], None)
        if event.args["picked"]:
            self.picking.rows[row[self.picking.key]] = row
        self._table.props["rows"][event.args["row"]]["cells"][0]["picked"] = bool(event.args["picked"])
        self._table.update()
        self.picking.changed()
