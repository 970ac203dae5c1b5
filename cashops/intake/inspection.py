"""Reads one file as a run would, under the entry that is proposed for it, and loads nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl
import sqlalchemy as sa

from cashops.intake import arrivals, fingerprints, limits, proposals
from cashops.intake import feeds as feeds_file
from cashops.intake.feeds import Feed, FeedsFile
from cashops.intake.inbox import is_live
from cashops.intake.layouts import Layout
from cashops.intake.options import FeedOptions
from cashops.intake.reader import Reading
from cashops.intake.rule_files import RuleFiles
from cashops.storage import bronze, operations
from cashops.storage.problems import Problem, Refused
from cashops.storage.project import Project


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
    columns: list[proposals.Mapped] = field(default_factory=list)
    reading: Reading | None = None
    totals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # A loaded file whose ids, dates or amounts the entry would change.
    disturbs: str | None = None


class Inspector:
    """Each domain has its own, which sets `currency` and may read and describe a file in its own way."""

    domain: str
    feeds: Sequence[Feed]
    currency: str

    def __init__(self, project: Project) -> None:
        self.project = project
        self.files = RuleFiles(fingerprints.rule_files(project, self.domain))
        in_force = self.parse_rules()
        if not in_force:
            raise Refused(*self.files.problems)
        self.in_force = in_force

    def parse_rules(self) -> FeedsFile | None:
        raise NotImplementedError

    def usual_folder(self, path: Path) -> str:
        raise NotImplementedError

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

    def describe(self, found: Inspection, reading: Reading) -> None:
        """Adds totals, by which a person can tell that the file was understood, and warnings."""

    def loaded(self) -> list[sa.Row[Any]]:
        with operations.reading(self.project) as db:
            return list(filter(is_live, arrivals.history(db, self.domain)))

    def inspect(self, path: Path, folder: str | None, chosen: dict[str, Any]) -> Inspection:
        """`chosen` is what the user has already decided: options, and constants by their column's name."""
        limits.check_size(path.stat().st_size)
        folder = (folder or self.usual_folder(path)).strip("/")
        feed = next((each for each in self.feeds if each.holds(folder)), None)
        if not feed or ".." in PurePosixPath(folder).parts:
            raise Refused(f"{folder} is not a feed. Give --feed one of {', '.join(self.folders(folder))}.")
        found = Inspection(path.name, folder, feed, self.layout(feed, path, folder))
        found.options = before = self.in_force.options(folder)
        try:
            if proposal := self._proposal(found, path, chosen):
                found.entry = proposals.with_entry(b"", folder, proposal, before)
                written = self.files.contents.get(feeds_file.FILE, b"")
                found.feeds_yaml = proposals.with_entry(written, folder, proposal, before)
                after = feeds_file.parse(found.feeds_yaml.encode(), self.feeds)[0]
                found.options, found.disturbs = after.options(folder), self._disturbed(feed, after)
            if found.layout:
                found.columns = proposals.mapping(path.read_bytes(), path.name, found.layout, found.options)
            found.reading = reading = self.read(feed, path, path.name, folder, found.options)
            rejected = reading.frames["rejected"].head(5).rows() if "rejected" in reading.frames else []
            found.warnings = [*reading.notes, *(f"Row {row} is rejected. {why}" for _, row, why in rejected)]
            self.describe(found, reading)
        except Refused as refusal:
            found.problems = refusal.problems
        return found

    def _proposal(self, found: Inspection, path: Path, chosen: dict[str, Any]) -> dict[str, Any]:
        if not found.layout:
            return {}
        constants = {key: value for key, value in chosen.items() if key in found.layout.fields}
        decided = {key: value for key, value in chosen.items() if key not in constants}
        decided |= {"constants": constants} if constants else {}
        trial = proposals.with_entry(b"", found.folder, decided, found.options).encode()
        options = found.options.overridden_by(feeds_file.parse(trial, self.feeds)[0].options(found.folder))
        guessed = proposals.propose(path.read_bytes(), path.name, found.layout, options)
        columns = guessed.get("columns", {}) | decided.get("columns", {})
        left_out = ("columns",) if self.may_ignore(found.folder) else ("columns", "ignore")
        rest = {key: value for key, value in (guessed | decided).items() if key not in left_out}
        return ({"columns": columns} if columns else {}) | rest

    def _disturbed(self, feed: Feed, after: FeedsFile) -> str | None:
        """The latest file of each folder stands for the rest. Text that was blank may be filled in."""
        latest = {arrivals.folder_of(each.path): each for each in self.loaded() if each.feed == feed.name}
        for folder, arrival in latest.items():
            options = self.in_force.options(folder), after.options(folder)
            if options[0] != options[1]:
                path = bronze.path_of(self.project, arrival.sha256)
                try:
                    old, new = (self.read(feed, path, arrival.path, folder, each).frames["rows"] for each in options)
                except Refused:
                    return str(arrival.path)
                figures = pl.selectors.numeric() | pl.selectors.date() | pl.selectors.ends_with("_id")
                if not old.select(figures).equals(new.select(figures)):
                    return str(arrival.path)
        return None
