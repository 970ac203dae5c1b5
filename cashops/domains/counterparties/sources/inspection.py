"""How a source's file would be read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from cashops.core import operations
from cashops.core.errors import Problem, Refused
from cashops.domains.counterparties.columns import DOMAIN
from cashops.domains.counterparties.rules import parsing as rules
from cashops.domains.counterparties.sources import effect, feeds, overwriting, payments
from cashops.domains.counterparties.sources.feeds import Place
from cashops.domains.counterparties.sources.overwriting import SharedIds
from cashops.domains.counterparties.watchlists import entries, shrinking
from cashops.domains.counterparties.watchlists import feed as watchlists
from cashops.engine import inbox
from cashops.engine.arrivals import folder_of
from cashops.engine.feeds import Feed, FeedsFile
from cashops.engine.inspection import SOURCE, FileKind, Inspection, Inspector
from cashops.intake.layouts import Layout
from cashops.intake.mapping import Mapping
from cashops.intake.options import FeedOptions
from cashops.intake.reader import Reading
from cashops.intake.survey import Survey

# Its headers are much like those of a list of vendors.
_WATCHLIST = FileKind(f"{watchlists.FOLDER}/{SOURCE}", "Watchlist", is_recognised=False)
_KINDS = (
    FileKind(feeds.RECORDS.name, "List of vendors or other counterparties"),
    FileKind(feeds.PEOPLE.name, "Owners and directors"),
    FileKind(feeds.ACCOUNTS.name, "Counterparties' bank accounts"),
    FileKind(feeds.TRANSACTIONS.name, "Counterparties' transactions"),
    FileKind(feeds.ALERTS.name, "Monitoring alerts"),
    FileKind(feeds.FINDINGS.name, "Audit findings"),
    _WATCHLIST,
)
_IDS = {"records": ("record_id", "legal_name"), "watchlists": ("entry_id", "name")}
_SHOWS_A_WATCHLIST = r"(?i)entry.?id|sanction|watch.?list|barred|black.?list|block.?list|denied"


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.lower())


class SourceInspector(Inspector):
    domain, feeds, kinds = DOMAIN, feeds.ALL_FEEDS, _KINDS

    def parse_rules(self) -> FeedsFile | None:
        if not (parsed := rules.parse(self.files)[1]):
            return None
        self.rules, self.currency = parsed, parsed.settings.currency
        return parsed.feeds

    def _places(self) -> set[Place]:
        return {place for each in self.loaded() if (place := Place.of(folder_of(each.path)))}

    def _waiting(self) -> list[str]:
        with operations.reading(self.project) as db:
            return [drop.path for drop in inbox.new_drops(self.project, db, DOMAIN)]

    def _sources(self) -> set[str]:
        """With those whose first file is still to be loaded."""
        waiting = filter(None, (Place.of(folder_of(path)) for path in self._waiting()))
        return {place.source for place in (*self._places(), *waiting)}

    def usual_folder(self, path: Path) -> str:
        """The source that the file's name starts with, or else one named by its first word."""
        words = _words(path.stem)
        known = [source for source in self._sources() if (own := _words(source)) and words[: len(own)] == own]
        first = next((word for word in words if word.isalpha()), "source")
        return f"{DOMAIN}/{max(sorted(known), key=len, default=first)}"

    def sure_folder(self, path: Path, look: Survey | None) -> str | None:
        if payments.is_message(content := path.read_bytes()):
            return feeds.TRANSACTIONS.name
        is_called_so = look and re.search(_SHOWS_A_WATCHLIST, " ".join([path.stem, look.title, *look.headers[:1]]))
        return _WATCHLIST.folder if is_called_so or watchlists.is_recognised(content, path.name) else None

    def find_columns(self, look: Survey, layout: Layout, options: FeedOptions) -> Mapping:
        found = super().find_columns(look, layout, options)
        if layout.subject in _IDS:
            found.ask_for_id(
                *_IDS[layout.subject], "No column is plainly an id. Which tells these apart, in every export?"
            )
        return found

    def inspect(self, path: Path, folder: str | None, chosen: dict[str, Any]) -> Inspection:
        """Two systems can both export a customers.csv, so a file's name only suggests a source, and its ids decide."""
        if folder and folder.strip("/") != DOMAIN:
            found = super().inspect(path, folder, chosen)
            if (shared := self._shared_ids(path, found)).show_another_system:
                advice = "If they were renamed, add a column called op, with U in each row."
                found.problems += [Problem(f"{shared.sentence(found.folder)} {advice}", path.name)]
            return found
        usual, sources = self.usual_folder(path).partition("/")[2], self._sources()
        first = _words(usual)[:1]
        kindred = [usual, *sorted(each for each in sources - {usual} if _words(each)[:1] == first)]
        tried = [Inspector.inspect(self, path, f"{DOMAIN}/{source}", chosen) for source in kindred]
        judged = [(found, self._shared_ids(path, found)) for found in tried]
        if agreeing := [(found, ids) for found, ids in judged if ids.count and not ids.are_mostly_strangers]:
            return max(agreeing, key=lambda each: each[1].count - each[1].strangers)[0]
        found, shared = judged[0]
        # With no id in common, other headers are the only sign of another system.
        if usual not in sources or not (shared.count or found.entry or found.problems):
            return found
        fuller = "_".join(word for word in _words(path.stem) if word.isalpha()) or usual
        taken = {source.lower() for source in sources}
        name = next(each for n in count(1) if (each := f"{fuller}_{n}".removesuffix("_1")) not in taken)
        own = super().inspect(path, f"{DOMAIN}/{name}", chosen)
        why = f"its ids name other companies ({shared.example})" if shared.count else "its columns are not the same"
        own.warnings.append(
            f"It is taken for another system than {usual}, since {why}. Otherwise choose {found.folder}."
        )
        return found if own.problems and found.problems else own

    def _shared_ids(self, path: Path, found: Inspection) -> SharedIds:
        place = Place.of(found.folder)
        if not (place and place.kind == "records" and found.reading):
            return SharedIds(0, 0)
        with operations.reading(self.project) as db:
            earlier = overwriting.Held(self.project, place, self.rules).catch_up(db).rows(overwriting.COMPARED)
        earlier += [rows.lazy() for _, rows in self._waiting_beside(path, found, self.in_force)]
        return SharedIds.of(earlier, found.reading.frames["rows"], self.rules.vocabulary)

    def _waiting_beside(self, path: Path, found: Inspection, chosen: FeedsFile) -> Iterator[tuple[str, pl.DataFrame]]:
        """The name and rows of each other file of its place that is still to be loaded."""
        for name in self._waiting():
            file, folder = inbox.locate(self.project, name), folder_of(name)
            if Place.of(folder) == Place.of(found.folder) and not file.samefile(path):
                with suppress(Refused):  # a run will say why, and not load it
                    yield name, self.read(found.feed, file, name, folder, chosen.options(folder)).frames["rows"]

    def try_loading(self, found: Inspection, path: Path, after: FeedsFile) -> None:
        assert found.reading and found.feed.layout
        rows = found.reading.frames["rows"]
        if name := watchlists.list_of(found.folder):
            self._beside_last_version(found, name, rows, after)
        elif place := Place.of(found.folder):
            with operations.reading(self.project) as db:
                loaded = overwriting.Held(self.project, place, replace(self.rules, feeds=after)).catch_up(db).files
            files = [(each.path, overwriting.rows_of(self.project, each).collect()) for each in loaded]
            files += [*self._waiting_beside(path, found, after), (f"{found.folder}/{found.name}", rows)]
            *earlier, own = ((each, feeds.is_complete(name, after)) for name, each in files)
            found.totals += effect.of_file(earlier, own, list(found.feed.layout.fields))

    def _beside_last_version(self, found: Inspection, name: str, rows: pl.DataFrame, after: FeedsFile) -> None:
        before = shrinking.last_version(self.project, name, rows["part"][0], after, self.currency)
        found.totals.append(f"they are {'a first' if before is None else 'a new'} version of the watchlist {name}")
        if before is not None and rows["part"][0] == entries.ENTRIES:
            found.totals += effect.described(before, rows, "entry_id", ("name", *entries.SEVERAL), "name")
        if lost := shrinking.loss(before, rows):
            found.warnings.append(f"{lost} It may be cut short, so it will wait until that is approved.")

    def folders(self, folder: str) -> list[str]:
        sources = sorted({place.source for place in (*self._places(), Place.of(folder)) if place}) or ["SOURCE"]
        own = [feed.name.replace(SOURCE, source) for source in sources for feed in feeds.FEEDS]
        return [*own, folder if watchlists.list_of(folder) else watchlists.WATCHLIST.name]

    def layout(self, feed: Feed, path: Path, folder: str) -> Layout | None:
        content = path.read_bytes()
        is_official = feed is watchlists.WATCHLIST and watchlists.is_official(content, path.name)
        return None if is_official or payments.is_message(content) else feed.layout

    def may_ignore(self, folder: str) -> bool:
        """After a first load, a new column is drift, which needs an approval."""
        return Place.of(folder) not in self._places()

    def describe(self, found: Inspection, reading: Reading) -> None:
        if place := Place.of(found.folder):
            is_new = all(place.source != each.source for each in self._places())
            found.totals.append(f"they are the {place.kind} of {place.source}{', a new source' * is_new}")
        if place and (unknown := ", ".join(reading.unknown_columns)):
            found.warnings.append(f"These columns are new, so the file may wait until they are approved: {unknown}.")
