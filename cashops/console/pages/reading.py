"""How an upload will be read: what it is, whose it is, the importer's questions, and what loading it would change."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from nicegui import ui

from cashops.access import permissions
from cashops.console.endpoints import files
from cashops.console.endpoints.files import Reading
from cashops.core.errors import Problem, Refused, counted
from cashops.domains.cash.ledger.inspection import described
from cashops.engine import inspectors
from cashops.engine.inspection import FileKind
from cashops.intake.questions import Question
from cashops.web import domains, formatting, messages
from cashops.web.widgets import forms, grid, parts
from cashops.web.widgets.forms import Field
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_OPTIONS = {
    "sign": {"inflow_positive": "Negative", "outflow_positive": "Positive"},
    "date_order": {"": "Decided from the file", "dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "decimal": {"": "Decided from the file", ".": "A point", ",": "A comma"},
    "bad_rows": {"fail": "Stops the file", "quarantine": "Is set aside"},
    "replaces": {
        "ids": "Only the rows that it repeats",
        "date_range": "All rows of its dates",
        "account_date_range": "Its accounts' rows of its dates",
    },
    "snapshots": {"": "Not said", "complete": "Everything that is open or current", "partial": "Only some"},
}
_COUNTS = {"furniture": "header and total rows"}
# Stands in for a source that is still to be named.
_UNNAMED = "new"


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _said_here(sentences: list[str]) -> list[str]:
    """Advice that leads to Upload is followed on this very page."""
    return [
        messages.plain(each).replace(" (Upload)", ", below") if " (Upload)" in messages.plain(each) else each
        for each in list(dict.fromkeys(sentences))[:12]
    ]


def _select(screen: Screen, label: str, options: dict[str, str], value: Any, chosen: Any, hint: str = "") -> None:
    """With a list for its value, it takes several."""
    made = ui.select(options, label=label, value=value, multiple=isinstance(value, list))
    made.props("outlined dense options-dense stack-label").props["hint"] = hint or None
    made.on_value_change(screen.guarded(lambda event: chosen(event.value)))


@dataclass
class _Check:
    screen: Screen
    reading: Reading
    kind: FileKind
    # What the person has changed of the proposal. The page's address holds them.
    choices: dict[str, Any]

    @property
    def lacks_source(self) -> bool:
        """A file's name only suggests whose it is."""
        return self.kind.needs_source and not self.screen["named"]

    async def choose(self, **changes: object) -> None:
        kept = {key: value for key, value in (self.choices | changes).items() if value}
        self.screen.remember(folder=self.reading.folder, choices=json.dumps(kept))
        await self.screen.redraw()

    async def answer(self, key: str, value: str) -> None:
        answers = self.choices.get("answers", {}) | {key: value}
        await self.choose(answers={key: value for key, value in answers.items() if value})

    def typing(self, title: str, about: str, then: Callable[[str], Awaitable[None]]) -> Callable[[], Awaitable[None]]:
        async def typed(values: forms.Values) -> None:
            if not values["name"]:
                raise Refused("Type it first.")
            await then(values["name"].strip())
            self.screen.close_forms()

        return lambda: forms.ask(self.screen, title, [Field("name", label=title)], "Use it", typed, about)

    async def name_source(self, source: str) -> None:
        if "/" in source or source.lower() in {kind.folder.rpartition("/")[2] for kind in inspectors.kinds()}:
            raise Refused(Problem("cannot be a source's name. Choose another, with no slash.", value=source))
        source = next((each for each in self.reading.sources if each.lower() == source.lower()), source)
        await self.screen.ask(files.inspect, upload=self.screen["upload"], folder=self.kind.folder_of(source))
        self.screen.remember(folder=self.kind.folder_of(source), named="yes")
        await self.screen.redraw()

    async def change_kind(self, folder: str) -> None:
        kind = next(each for each in inspectors.kinds() if each.folder == folder)
        is_alike = kind.needs_source and self.kind.needs_source
        source = self.reading.source if is_alike else _UNNAMED * kind.needs_source
        self.screen.remember(folder=kind.folder_of(source), choices=None, named=is_alike and self.screen["named"])
        await self.screen.redraw()

    async def remap(self, header: str, columns: list[str]) -> None:
        now = {each.header: [each.column, *each.also] for each in self.reading.columns}
        others = {name: [each for each in own if each and each not in columns] for name, own in now.items()}
        await self.choose(columns=others | {header: columns})

    def verdict(self) -> None:
        reading = self.reading
        parts.notice("problem", [] if reading.question else _said_here(reading.problems))
        if reading.counts and not reading.problems:
            others = [
                f"{_COUNTS.get(kind, kind.replace('_', ' '))} ({count:,})"
                for kind, count in reading.counts.items()
                if count and kind not in ("all", "loaded")
            ]
            rest = f" The others are {', '.join(others)}." if others else ""
            totals = [f"{_capitalised(total)}." for total in dict.fromkeys([*reading.totals, *reading.evidence])]
            parts.notice("good", [f"{counted(reading.counts['loaded'], 'row')} will be loaded.{rest}", *totals])
        parts.notice("warning", _said_here(reading.warnings))

    def question(self, question: Question) -> None:
        with parts.card("One question", "It is asked once for this source."):
            place = replace(question.place or Problem(""), file=None, message=question.text)
            parts.sentence(_capitalised(str(place)))
            for each in question.answers:
                with parts.box("answer"):
                    is_a_name = each.key == question.key and (question.is_open or each.key.startswith("columns."))
                    label = f"{each.value}: {each.meaning}" if is_a_name else each.meaning
                    parts.button(self.screen, _capitalised(label), partial(self.answer, each.key, each.value))
                    parts.quiet(_capitalised(each.figures))
            if question.is_open:
                with parts.box("answer"):
                    typed = self.typing(
                        "Your answer", "Put commas between several.", partial(self.answer, question.key)
                    )
                    parts.button(self.screen, "Something else", typed)

    def new_source(self) -> Callable[[], Awaitable[None]]:
        about = "The system that it comes from, such as Head office ERP. Each source has its own ids and columns."
        return self.typing("Name of the source", about, self.name_source)

    def whose(self) -> None:
        about = "A file of a source that is already here updates that source's records. Any other stands beside them."
        with parts.card("Which system is it from?", about), parts.box("answer"):
            for source in self.reading.sources:
                parts.button(self.screen, source, partial(self.name_source, source))
            parts.button(self.screen, "A new source", self.new_source(), main=not self.reading.sources)

    def what(self) -> None:
        screen, reading = self.screen, self.reading
        with parts.card("What it is") as controls:
            with controls:
                if not self.lacks_source:
                    parts.button(screen, "A new source", self.new_source())
                if reading.accounts is not None:
                    named = self.typing(
                        "Its bank account", "A short name, like OPERATING.", partial(self.answer, "cash_code")
                    )
                    parts.button(screen, "Name its bank account", named)
            with parts.box("fields"):
                kinds = {each.folder: each.title for each in inspectors.kinds(*files.uploadable(screen.context))}
                _select(screen, "This file is", kinds, self.kind.folder, self.change_kind)
                if (reading.sources or reading.source) and not self.lacks_source:
                    sources = {each: each for each in (*reading.sources, reading.source) if each}
                    main = {} if self.kind.needs_source else {"": "The main one"}
                    _select(screen, "Source", main | sources, reading.source, self.name_source)
                if reading.accounts is not None:
                    code = reading.options["constants"].get("cash_code", "")
                    accounts = {"": "The only one"} | {each: each for each in (*reading.accounts, code) if each}
                    _select(screen, "Bank account", accounts, code, partial(self.answer, "cash_code"))
                offered = domains.uploads()[inspectors.domain_of(reading.folder)].options if reading.ours else ()
                for key in filter(reading.choosable.__contains__, offered):
                    value = reading.options[key] or ""
                    _select(
                        screen,
                        formatting.title(key),
                        _OPTIONS[key],
                        value,
                        lambda to, key=key: self.choose(**{key: to}),
                    )

    def agreement(self, label: str, key: str) -> None:
        box = ui.checkbox(label, value=key in self.choices)
        box.on_value_change(self.screen.guarded(lambda event: self.choose(**{key: event.value})))

    def second_thoughts(self) -> None:
        reading, choices = self.reading, self.choices
        with parts.box("controls"):
            if reading.problems and reading.ours and not reading.question and "afresh" not in choices:
                parts.button(self.screen, "Work out its reading afresh", partial(self.choose, afresh=True))
            if not reading.question and any("cash_book" in each for each in reading.problems):
                parts.button(self.screen, "Every row is cash", partial(self.answer, "kind", "cash_book"))
            if choices.get("answers"):
                parts.button(self.screen, "Take my answers back", partial(self.choose, answers=None))
        if reading.rereads:
            parts.notice("warning", reading.rereads[:12])
            self.agreement("Read those files again this way", "reread")
        if (balance := reading.opening_balance) and not reading.problems:
            self.agreement(f"Use its opening balance: {described(balance)}", "opening_balance")

    def columns(self) -> None:
        ours = {name: formatting.title(name) for name in self.reading.ours}
        with parts.card("Its columns", "What each is read as. One column may fill several."), parts.box("fields"):
            for each in self.reading.columns:
                used = [name for name in (each.column, *each.also) if name]
                hint = " ".join(
                    filter(None, ["" if used else "Not used.", each.example and f"Such as {each.example[:28]}"])
                )
                _select(self.screen, each.header, ours, used, partial(self.remap, each.header), hint)


def _choices(screen: Screen) -> dict[str, Any]:
    try:
        return dict(json.loads(screen["choices"] or "{}"))
    except (ValueError, TypeError):
        raise Refused("This address is damaged. Upload the file again.") from None


@page("/upload/check", "Upload", "Check the reading", need=permissions.OPERATOR)
async def check(screen: Screen) -> None:
    given = {"upload": screen["upload"], "choices": _choices(screen)}
    reading = await screen.ask(files.inspect, **given, domain=screen["domain"], folder=screen["folder"])
    kind = next(each for each in inspectors.kinds() if each.folder == reading.kind)
    own, domain, screen.is_waiting = (
        _Check(screen, reading, kind, _choices(screen)),
        inspectors.domain_of(kind.folder),
        False,
    )

    async def load() -> None:
        await screen.ask(files.load, **given, folder=reading.folder)
        ui.navigate.to(domains.uploads()[domain].lands_on)

    is_settled = not (reading.problems or own.lacks_source) and (not reading.rereads or "reread" in own.choices)
    with parts.heading(reading.name, f"{kind.title}. How it is read is remembered for this source's next file."):
        parts.link("Cancel", url("/upload", domain=domain), "button")
        parts.button(screen, "Load this file", load, main=True).set_enabled(is_settled)
    if own.lacks_source:
        own.whose()
        own.what()
        return
    own.verdict()
    if reading.question:
        own.question(reading.question)
    own.second_thoughts()
    own.what()
    if reading.columns:
        own.columns()
    if reading.sample:
        decided = "; ".join(f"{topic}: {how}" for topic, how in reading.decisions.items() if topic not in _OPTIONS)
        with parts.card("Its first rows, as read", messages.plain(_capitalised(decided))):
            grid.fixed(reading.sample)
