"""The edge of the domain: fixes a run's rules, files and stored decisions before anything is built."""

from dataclasses import dataclass
from datetime import UTC

import polars as pl

from cashops.cash import changes, feeds, forecast_history, rules, training, values
from cashops.cash.bank import decisions
from cashops.cash.bank.reader import LINES, STATEMENTS
from cashops.cash.tables import ledger
from cashops.cash.tables.common import DOMAIN
from cashops.intake import arrivals, fingerprints, inbox, readings
from cashops.intake.arrivals import Intake, LoadedFile
from cashops.intake.feeds import Feed
from cashops.intake.reader import REJECTED, TOTALS
from cashops.intake.rule_files import RuleFiles
from cashops.intake.worker import Worker
from cashops.storage import operations
from cashops.storage.problems import Problem
from cashops.storage.runs import Run
from cashops.storage.settings import ProjectSettings


@dataclass(frozen=True)
class Pinned:
    fingerprint: dict[str, str]
    rule_hashes: dict[str, str]
    # If there are any, nothing can be built, and there are no values.
    problems: list[Problem]
    values: dict[str, object]
    readings: list[str]


def pin(run: Run) -> Pinned:
    project = run.project
    files = RuleFiles(fingerprints.rule_files(project, DOMAIN))
    models = fingerprints.trained_models(project, DOMAIN)
    parsed = rules.parse(files)
    with Worker((parsed.project or ProjectSettings()).read_timeout_seconds) as worker:
        intake = None
        if parsed.feeds and parsed.settings:
            intake = Intake(run, DOMAIN, feeds.FEEDS, parsed.feeds, parsed.settings.currency, worker)
            intake.admit()
        with operations.reading(project) as db:
            files.refuse_vanished(db)
            left = intake.left if intake else inbox.new_drops(project, db, DOMAIN)
            fingerprint = fingerprints.State(files.contents, left, models).fingerprint(db, DOMAIN, run.as_of)
            known = arrivals.history(db, DOMAIN)
            as_made = parsed.settings and forecast_history.as_made(db, run.as_of, parsed.settings.currency)
            decided = changes.pin_closes(project, db) | {"bank_decisions": decisions.in_force(db)}
        loaded = intake.loaded(known) if intake else []
    hashes = fingerprints.rule_hashes(files.contents)
    problems = files.problems + (intake.problems if intake else [])
    if problems or not (intake and parsed.settings):
        return Pinned(fingerprint, hashes, problems, {}, [])
    with operations.transaction(project) as db:
        files.record(db, run)
    feed_names = ", ".join(feed.name for feed in feeds.FEEDS)
    notes = [
        f"{path} is in no feed's folder, and was not loaded. The feeds are {feed_names}." for path in intake.strays
    ]
    pinned = {
        **values.of_settings(parsed.settings),
        **{f"{name}_rows": frame for name, frame in parsed.tables.items()},
        **_file_values(run, loaded),
        **decided,
        "patterns": values.patterns_of(parsed.tables["rules"]),
        "intake_notes": [*notes, *files.unread(), *(note for file in loaded for note in file.stored.notes)],
        "forecasts_as_made_rows": as_made,
        "trainings": training.stored_trainings(project, models),
        "as_of": run.as_of,
    }
    return Pinned(fingerprint, hashes, [], pinned, [file.stored.key for file in loaded])


def _file_values(run: Run, loaded: list[LoadedFile]) -> dict[str, object]:
    def parquet(frame: str, schema: pl.Schema, *of: Feed) -> list[str]:
        keys = [file.stored.key for file in loaded if file.request.feed in of]
        return readings.parquet_files(run.project, DOMAIN, keys, frame, schema)

    tabular = (feeds.TRANSACTIONS, feeds.HISTORY, feeds.LEGS)
    ranked = sorted(loaded, key=lambda file: (file.request.feed is not feeds.HISTORY, file.id))
    rows = [
        vars(file.stored)
        | {
            "file_id": file.id,
            "feed": file.request.feed.name,
            "source_file": file.request.path,
            "sha256": file.request.sha256,
            "arrived_at": file.arrived_at.astimezone(UTC).replace(tzinfo=None),
            "ledger": file.request.options.ledger,
            "replaces": file.request.options.replaces,
            "precedence": precedence,
            "reading": file.stored.key,
        }
        for precedence, file in enumerate(ranked, start=1)
    ]
    return {
        "files_rows": ledger.FILES.frame(rows),
        "transaction_files": parquet("rows", feeds.TRANSACTION_LAYOUT.schema, feeds.TRANSACTIONS, feeds.HISTORY),
        "leg_files": parquet("rows", feeds.LEG_LAYOUT.schema, feeds.LEGS),
        "rejected_files": parquet("rejected", REJECTED, *tabular),
        "total_files": parquet("totals", TOTALS, *tabular, feeds.BANK),
        "statement_files": parquet("statements", STATEMENTS, feeds.BANK),
        "bank_line_files": parquet("rows", LINES, feeds.BANK),
    }
