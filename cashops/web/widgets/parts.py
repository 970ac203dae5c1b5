"""Small pieces of a page. All text goes in as text, never as markup or as a string of props."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from cashops.web import messages
from cashops.web.declarations import StartStep
from cashops.web.guard import PREFIX
from cashops.web.widgets.screen import Screen, url

Tone = Literal["note", "good", "warning", "problem"]
_ICONS: dict[Tone, str] = {"note": "info", "good": "check_circle", "warning": "warning", "problem": "error"}


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "", tag: str = "span") -> TextElement:
    return TextElement(tag=tag, text=words).classes(classes)


def sentence(words: str, classes: str = "", tag: str = "p") -> None:
    """A message. Each command, setting or file that it names is drawn as a link."""
    with box(classes, tag):
        for piece in messages.pieces(words):
            link(piece.text, piece.href) if piece.href else text(piece.text)


def quiet(words: str) -> None:
    sentence(words, "quiet")


def link(words: str, href: str, classes: str = "") -> TextElement:
    made = text(words, classes, "a")
    made.props["href"] = href
    return made


def button(screen: Screen, label: str, then: Callable[[], Awaitable[object]], *, main: bool = False) -> ui.button:
    """It shows that it is busy, and takes no second click meanwhile."""

    async def clicked(_: object) -> None:
        if not made.props.get("loading"):
            made.props["loading"] = True
            try:
                await then()
            finally:
                if not made.is_deleted:
                    made.props["loading"] = False

    made = ui.button(label, color="primary").props("no-caps unelevated" if main else "no-caps outline")
    return made.on("click", screen.guarded(clicked), [])


def act(screen: Screen, label: str, then: Callable[[], Awaitable[object]]) -> None:
    """A small button."""
    text(label, "act", "button").on("click", screen.guarded(lambda _: then()), [])


def exports(listing: str, **given: object) -> None:
    """For a table that is laid out by its page."""
    with box("exports quiet"):
        text("Export")
        for words, kind in (("CSV", "csv"), ("Excel", "xlsx"), ("Parquet", "parquet")):
            link(words, url(PREFIX + listing, **given, format=kind))


@contextmanager
def heading(title: str, about: str = "") -> Iterator[None]:
    """What is made inside stands beside it."""
    with box("heading", "header"):
        with box():
            text(title, tag="h1")
            if about:
                quiet(about)
        with box("controls"):
            yield


def title(words: str, about: str = "") -> None:
    with heading(words, about):
        pass


@contextmanager
def card(title: str = "", about: str = "") -> Iterator[ui.element]:
    """Gives the place beside its title."""
    with box("card", "section"):
        with box("heading card-heading"):
            with box():
                if title:
                    text(title, tag="h2")
                if about:
                    quiet(about)
            controls = box("controls")
        yield controls


@contextmanager
def folded(summary: str) -> Iterator[None]:
    with box("folded", "details"):
        text(summary, tag="summary")
        yield


def checklist(steps: Sequence[StartStep]) -> None:
    """The first that is not done is marked as the next."""
    following = next((each for each in steps if not each.is_done), None)
    with box("checklist", "ol"):
        for step in steps:
            state = "done" if step.is_done else "next" if step is following else "waiting"
            with box(state, "li"):
                ui.icon("check_circle" if step.is_done else "radio_button_unchecked")
                with box():
                    link(step.title, step.href)
                    quiet(step.about)
                text({"done": "Done", "next": "Next"}.get(state, "Optional" if step.is_optional else "To do"), "state")


def notice(tone: Tone, sentences: Iterable[str]) -> None:
    if said := list(sentences):
        with box(f"notice {tone}").props(f"role={'alert' if tone == 'problem' else 'status'}"):
            ui.icon(_ICONS[tone])
            with box():
                for each in said:
                    sentence(each)


def empty(title: str, advice: str, way: tuple[str, str] | None = None) -> None:
    with box("empty"):
        text(title, tag="h2")
        quiet(advice)
        if way:
            link(*way, "button")


def tile(label: str, figure: str, note: str, href: str | None = None) -> None:
    with box("tile", "a" if href else "div") as made:
        made.props["href"] = href
        text(label, "label")
        text(figure, "figure")
        text(note, "quiet")


def facts(pairs: Mapping[str, str | tuple[str, str | None]]) -> None:
    """A value may come with a link. Blank ones are left out."""
    with box("facts", "dl"):
        for name, value in pairs.items():
            words, href = value if isinstance(value, tuple) else (value, None)
            if words:
                text(name, tag="dt")
                with box(tag="dd"):
                    link(words, href) if href else text(words)


def choices(options: Mapping[str, str], chosen: str) -> None:
    """Links, by their words, of which one is the page that is open."""
    with box("choices", "nav"):
        for words, href in options.items():
            link(words, href).props["aria-current"] = "page" if words == chosen else None


def difference(lines: str, most: int = 200) -> None:
    with box("difference"):
        for line in lines.splitlines()[:most]:
            text(line, {"+": "added", "-": "removed"}.get(line[:1], "quiet"), "div")
        if (more := len(lines.splitlines()) - most) > 0:
            text(f"…and {more:,} more lines.", "quiet", "div")
