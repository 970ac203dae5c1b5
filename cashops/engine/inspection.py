"""Reads one file as a run would, under the entry that is proposed for it, and loads nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl
import sqlalchemy as sa

from cashops.core import bronze, operations
from cashops.core.errors import Problem, Refused
from cashops.core.files import file_hash, readable
from cashops.core.project import Project
from cashops.core.text import decode
from cashops.engine import arrivals, feed_entries, fingerprints
from cashops.engine import feeds as feeds_file
from cashops.engine.feeds import Feed, FeedsFile
from cashops.engine.inbox import is_live
from cashops.engine.rule_files import RuleFiles
from cashops.intake import importer, limits, mapping, survey
from cashops.intake.layouts import HeaderMatcher, Layout
from cashops.intake.options import FeedOptions
from cashops.intake.questions import Asked, Question
from cashops.intake.reader import Reading, naming_file
from cashops.intake.sheets import read_sheets
from cashops.intake.survey import Survey

# Left out of the sample of rows that a person is shown.
WORKING_COLUMNS = (
    "statement_no",
    "row_key",
    "is_delete",
    "is_deletion",
    "status_kind",
    "is_transfer",
    "part",
    "source_sheet",
    "form",
)


SOURCE = "SOURCE"


@dataclass(frozen=True)
class FileKind:
    """What a file can be, in the words of the person who has it."""

    # Under data/inbox. If SOURCE is part of it, each source must be named. Otherwise a source may have a subfolder.
    folder: str
    title: str
    # Whether Upload may take a file for this by its headers alone.
    is_recognised: bool = True

    @property
    def needs_source(self) -> bool:
        return SOURCE in self.folder.split("/")

    def holds(self, path: str) -> bool:
        own, given = self.folder.split("/"), path.strip("/").split("/")
        return len(given) >= len(own) and all(part in (SOURCE, other) for part, other in zip(own, given, strict=False))

    def below(self, path: str) -> list[str]:
        """The parts of a path that its users chose: the source, any subfolders, and the file's name."""
        own, given = self.folder.split("/"), path.split("/")
        return [part for at, part in enumerate(given) if at >= len(own) or own[at] == SOURCE]

    def folder_of(self, source: str) -> str:
        return self.folder.replace(SOURCE, source) if self.needs_source else f"{self.folder}/{source}".strip("/")


@dataclass
class Inspection:
    name: str
    folder: str
    feed: Feed
    layout: Layout | None
    # The proposed entry alone, and the whole of feeds.yaml with it; empty if the file needs none.
    entry: str = ""
    feeds_yaml: str = ""
    # The options that it would be read under, and what they make of its columns.
    options: FeedOptions = field(default_factory=FeedOptions)
    # Those that the proposal builds on.
    saved_options: FeedOptions = field(default_factory=FeedOptions)
    columns: list[mapping.Mapped] = field(default_factory=list)
    reading: Reading | None = None
    totals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # It cannot be loaded while there are any. An open question is one of them.
    problems: list[Problem] = field(default_factory=list)
    question: Question | None = None
    # What the entry would do to the figures of files that are loaded. Someone has to agree to that.
    rereads: list[str] = field(default_factory=list)
    # The same file, if it was loaded in this folder and then retracted.
    retracted_id: int | None = None
    # A balance in the file that could be the project's opening one: its keys in rules/cash/settings.yaml.
    opening_balance: dict[str, Any] | None = None
    # The bank accounts that it could be said to be of, if it names none itself.
    accounts: list[str] | None = None

    def refuse(self, refusal: Refused) -> None:
        self.problems += refusal.problems
        self.question = refusal.question if isinstance(refusal, Asked) else self.question


def surveyed(path: Path, layout: Layout, options: FeedOptions) -> Survey:
    matcher = HeaderMatcher(layout, options)
    with naming_file(readable(path.name)):
        return survey.of(read_sheets(path.read_bytes(), path.name, survey.header_score(matcher)), matcher)


class Inspector:
    """Each domain has its own, which sets `currency` and may read and describe a file in its own way."""

    domain: str
    feeds: Sequence[Feed]
    # The commonest first.
    kinds: Sequence[FileKind]
    currency: str
    # The columns that say whose a row is.
    ids: tuple[str, ...] = ("record_id", "bill_id", "bill_unit_id", "account_id", "contact_id", "payment_id")

    def __init__(self, project: Project) -> None:
        self.project = project
        self.files = RuleFiles(fingerprints.rule_files(project, self.domain))
        in_force = self.parse_rules()
        if not in_force:
            raise Refused(*self.files.problems)
        self.in_force = in_force

    def parse_rules(self) -> FeedsFile | None:
        raise NotImplementedError

    def parse_entries(self, text: str) -> FeedsFile:
        return feeds_file.parse(text.encode(), self.feeds)[0]

    def usual_folder(self, path: Path) -> str:
        raise NotImplementedError

    def sure_folder(self, path: Path, look: Survey | None) -> str | None:
        """The folder of a kind that the file is, by its format or its title. `look` is None if it is not a table."""
        return None

    def fit(self, kind: FileKind, look: Survey) -> float:
        """From 0 to 1, how well a table's headers suit a kind of file. It is low if they lack what that needs."""
        layout = next(feed.layout for feed in self.feeds if feed.holds(kind.folder))
        if not (layout and kind.is_recognised):
            return 0
        try:
            found = self.find_columns(look, layout, self.in_force.options(kind.folder)).found
        except Refused:  # a question about its columns, so it has several that would do
            return 0.3
        needs = [group for group in layout.required if group != ("op",)]
        filled = {name for name, at in found.items() if look.cells(at) or not look.rows}
        lacking, used = sum(not filled & set(group) for group in needs), len(set(found.values()))
        share = used / max(1, sum(map(bool, look.headers)))
        if lacking:
            return 0.1 * share * (lacking == 1 and used > 2 and share >= 0.75)
        return share * (used > 1 or share >= 0.5)

    def folders(self, folder: str) -> list[str]:
        """Where else a file in `folder` might belong."""
        return [feed.name for feed in self.feeds]

    def layout(self, feed: Feed, path: Path, folder: str) -> Layout | None:
        """None if the file has no columns to map."""
        return feed.layout

    def may_ignore(self, folder: str) -> bool:
        return True

    def read(self, feed: Feed, path: Path, name: str, folder: str, options: FeedOptions) -> Reading:
        return feed.read(path.read_bytes(), name, options, self.currency)

    def find_columns(self, look: Survey, layout: Layout, options: FeedOptions) -> mapping.Mapping:
        return mapping.by_names(look, layout, options)

    def propose(self, found: Inspection, path: Path, look: Survey, options: FeedOptions) -> dict[str, Any]:
        """What has to be added to the options for this file."""
        assert found.layout
        return self.find_columns(look, found.layout, options).entry(ignoring_the_rest=self.may_ignore(found.folder))

    def describe(self, found: Inspection, reading: Reading) -> None:
        """Adds totals, by which a person can tell that the file was understood, and warnings."""

    def try_loading(self, found: Inspection, path: Path, after: FeedsFile) -> None:
        """Sets the file beside those that are loaded. It may add totals, or refuse."""

    def figures(self, reading: Reading) -> str:
        """What a reading comes to, to show what a change of entry does."""
        rows = reading.frames["rows"]
        sums = rows.select(pl.selectors.decimal().sum()).to_dicts()
        return ", ".join(
            [f"{len(rows):,} rows", *(f"{name} {value:,.2f}" for each in sums for name, value in each.items() if value)]
        )

    def history(self) -> Sequence[sa.Row[Any]]:
        with operations.reading(self.project) as db:
            return arrivals.history(db, self.domain)

    def loaded(self) -> list[sa.Row[Any]]:
        return list(filter(is_live, self.history()))

    def inspect(self, path: Path, folder: str | None, chosen: dict[str, Any]) -> Inspection:
        """`chosen` is what the user has already decided: keys of the entry, and constants by their column's name.

        With `afresh` among them, what the folder's entry says of columns and signs is dropped first.
        """
        limits.check_size(path.stat().st_size)
        folder = (folder or self.usual_folder(path)).strip("/")
        feed = next((each for each in self.feeds if each.holds(folder)), None)
        if not feed or ".." in PurePosixPath(folder).parts:
            raise Refused(f"{folder} is not a feed. Give --feed one of {', '.join(self.folders(folder))}.")
        found = Inspection(readable(path.name), folder, feed, self.layout(feed, path, folder))
        written, is_afresh = self.files.contents.get(feeds_file.FILE, b""), bool(chosen.get("afresh") and found.layout)
        if is_afresh:
            dropped = dict.fromkeys(("columns", "header", *(key for key in importer.SIGN_KEYS if key in feed.keys)))
            written = feed_entries.with_key(written, folder, dropped | {"ignore": []}).encode()
        after, look = self.parse_entries(decode(written)) if is_afresh else self.in_force, None
        found.options = found.saved_options = after.options(folder)
        sha256 = file_hash(path)
        copies = [each for each in self.history() if each.sha256 == sha256 and each.feed == feed.name]
        retracted = [each.id for each in copies if each.retracted_at and arrivals.folder_of(each.path) == folder]
        found.retracted_id = retracted[-1] if retracted and not any(map(is_live, copies)) else None
        try:
            if found.layout:
                decided = self._decided(found, chosen)
                look = surveyed(path, found.layout, options := self._with(found, written, decided).options(folder))
                found.options = options
                if is_afresh or importer.is_other_layout(look, HeaderMatcher(found.layout, found.saved_options)):
                    options = options.without(*(key for key in importer.SIGN_KEYS if key not in decided))
                after = self._with(
                    found, written, feed_entries.merged(self.propose(found, path, look, options), decided)
                )
                found.options = after.options(folder)
            found.reading = reading = found.reading or self.read(feed, path, found.name, folder, found.options)
            rejected = reading.frames["rejected"].head(5).rows() if "rejected" in reading.frames else []
            found.warnings += [*reading.notes, *(f"Row {row} is rejected. {why}" for _, row, why in rejected)]
            self.describe(found, reading)
            found.rereads = self.rereads(after)
            self.try_loading(found, path, after)
        except Refused as refusal:
            found.refuse(refusal)
        if look and found.layout:
            shown = found.options
            with suppress(Refused):  # where no reading was reached, the columns as far as they were worked out
                likely = {} if found.reading else self.find_columns(look, found.layout, shown).entry(False)
                shown = mapping.with_additions(shown, likely)
            found.columns = mapping.as_mapped(look, found.layout, shown)
        return found

    def _decided(self, found: Inspection, chosen: dict[str, Any]) -> dict[str, Any]:
        assert found.layout
        constants = {
            key: value for key, value in chosen.items() if key in found.layout.fields and key not in found.feed.keys
        }
        decided = {key: value for key, value in chosen.items() if key not in (*constants, "afresh")}
        return feed_entries.merged(decided, {"constants": constants}) if constants else decided

    def _with(self, found: Inspection, written: bytes, entry: dict[str, Any]) -> FeedsFile:
        """Makes `entry` the proposed one, and gives the entries as they would then be."""
        if not entry:
            return self.parse_entries(decode(written))
        found.entry = feed_entries.with_entry(b"", found.folder, entry, found.saved_options)
        found.feeds_yaml = feed_entries.with_entry(written, found.folder, entry, found.saved_options)
        return self.parse_entries(found.feeds_yaml)

    def rereads(self, after: FeedsFile) -> list[str]:
        """What other entries would do to the loaded files' ids, dates and amounts. Blank text may be filled in."""
        effects = []
        feeds = {feed.name: feed for feed in self.feeds}
        for arrival in self.loaded():
            folder, path = arrivals.folder_of(arrival.path), bronze.path_of(self.project, arrival.sha256)
            before, now = self.in_force.options(folder), after.options(folder)
            if before.model_dump(exclude_unset=True) == now.model_dump(exclude_unset=True):
                continue
            try:
                old = self.read(feeds[arrival.feed], path, arrival.path, folder, before)
            except Refused:  # it stops the run as it is, so there is no figure to keep
                continue
            try:
                new = self.read(feeds[arrival.feed], path, arrival.path, folder, now)
            except Refused as refusal:
                advice = f"Give this source a name of its own (`--feed {folder}/NAME`)."
                reason = str(refusal.problems[0]).partition(". ")[0]
                raise Refused(
                    f"Under that entry a file that is loaded could not be read ({reason}). {advice}"
                ) from None
            held = (
                pl.selectors.numeric()
                | pl.selectors.date()
                | pl.selectors.by_name("status_kind", "currency", *self.ids, require_all=False)
            )
            if not old.frames["rows"].select(held).equals(new.frames["rows"].select(held)):
                effects.append(f"{arrival.path} would go from {self.figures(old)} to {self.figures(new)}.")
        return effects
