"""The start of any domain's run: fixes its rules, its files and what people have decided."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sqlalchemy as sa

from cashops.core import operations, settings
from cashops.core.errors import Problem
from cashops.core.runs import Run
from cashops.core.settings import ProjectSettings
from cashops.core.versions import Version
from cashops.engine import arrivals, fingerprints, inbox, upstream
from cashops.engine import feeds as feeds_file
from cashops.engine.arrivals import Intake, LoadedFile, ParsedFiles
from cashops.engine.feeds import Feed, FeedsFile
from cashops.engine.parsed_files import Request, Stored
from cashops.engine.rule_files import RuleFiles
from cashops.engine.worker import Worker
from cashops.intake.options import FeedOptions

MOST_READERS = 4


@dataclass(frozen=True)
class RunInputs:
    fingerprint: dict[str, str]
    rule_hashes: dict[str, str]
    # If there are any, nothing can be built, and there are no values.
    problems: list[Problem]
    files: list[LoadedFile] = field(default_factory=list)
    # What the pipeline's steps and checks may read, by name.
    values: dict[str, object] = field(default_factory=dict)
    # The versions of the domains that it follows.
    upstream_versions: dict[str, Version] = field(default_factory=dict)
    # For each feed, how many loaded files `files` leaves out, and their rows. It always has a feed's latest.
    unlisted: dict[str, tuple[int, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class SharedRules:
    """The rule files that every domain reads. One is None if it has problems."""

    project: ProjectSettings | None
    feeds: FeedsFile | None

    @classmethod
    def parse(cls, files: RuleFiles, feeds: Sequence[Feed]) -> "SharedRules":
        return cls(
            files.yaml(settings.FILE, ProjectSettings),
            files.settings(feeds_file.FILE, partial(feeds_file.parse, feeds=feeds)),
        )

    @property
    def conventions(self) -> FeedOptions:
        """How dates and numbers are written in rule tables."""
        return self.feeds.options(feeds_file.RULES_ENTRY) if self.feeds else FeedOptions()


def take_in(
    run: Run,
    domain: str,
    feeds: Sequence[Feed],
    files: RuleFiles,
    shared: SharedRules,
    currency: str | None,
    stored: Callable[[sa.Connection], dict[str, object]],
    vet: Callable[[Request, Stored], None] | None = None,
    parsed: ParsedFiles | None = None,
    first_readings: Callable[[sa.Connection, Sequence[sa.Row[Any]]], Mapping[int, FeedOptions]] | None = None,
    listed: Callable[[sa.Connection], Sequence[sa.Row[Any]]] | None = None,
) -> RunInputs:
    """Admit new files, unless broken rules leave `currency` or the feeds' options unknown.

    The values are `as_of`, `intake_notes`, `model_files`, and whatever `stored` reads from the operations database,
    which it does in the same view as the fingerprint is taken. The files are all that are loaded, or those of the
    arrivals that `listed` gives, for a domain that remembers what it needs of the others.
    """
    project = run.project
    models = fingerprints.trained_models(project, domain)
    upstream_versions = upstream.upstream_versions(project, domain)
    chosen = shared.project or ProjectSettings()
    with Worker(chosen.read_timeout_seconds, min(chosen.threads or os.cpu_count() or 1, MOST_READERS)) as worker:
        intake = None
        if shared.feeds and currency is not None:
            intake = Intake(run, domain, feeds, shared.feeds, currency, worker, vet, parsed)
            intake.admit()
        with operations.reading(project) as db:
            files.refuse_vanished(db)
            left = intake.left if intake else inbox.new_drops(project, db, domain)
            state = fingerprints.State(files.contents, left, models, upstream.followed_files(domain, upstream_versions))
            fingerprint = state.fingerprint(db, domain, run.as_of, run.started_at)
            known = listed(db) if listed else arrivals.history(db, domain)
            values = stored(db) if intake else {}
            first = first_readings(db, known) if first_readings else {}
        loaded = intake.loaded(known, first) if intake else []
    hashes = fingerprints.rule_hashes(files.contents)
    problems = files.problems + (intake.problems if intake else [])
    if problems or not intake:
        return RunInputs(fingerprint, hashes, problems)
    with operations.transaction(project) as db:
        files.record(db, run)
    names = ", ".join(feed.name for feed in feeds)
    notes = [f"{path} is in no feed's folder, and was not loaded. The feeds are {names}." for path in intake.strays]
    notes += [*files.unread(), *(note for file in loaded for note in file.stored.notes)]
    values |= {"as_of": run.as_of, "intake_notes": notes, "model_files": models}
    return RunInputs(fingerprint, hashes, [], loaded, values, upstream_versions)
