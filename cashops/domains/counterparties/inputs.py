"""The edge of the domain: fixes a run's rules, files and stored decisions before anything is built."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import polars as pl
import sqlalchemy as sa

from cashops.core import operations
from cashops.core.errors import Refused
from cashops.core.records import arrivals, attempts
from cashops.core.runs import Run
from cashops.domains.counterparties.bank_details.tables import CALL_BACKS
from cashops.domains.counterparties.columns import DOMAIN
from cashops.domains.counterparties.master.auditing import Audit, utc
from cashops.domains.counterparties.master.history import History
from cashops.domains.counterparties.records import call_backs, decisions, history, hit_decisions
from cashops.domains.counterparties.resolution import tables as matching
from cashops.domains.counterparties.rules import parsing as rules
from cashops.domains.counterparties.rules.settings import CounterpartySettings
from cashops.domains.counterparties.screening.tables import HIT_DECISIONS
from cashops.domains.counterparties.sources import drift, feeds
from cashops.domains.counterparties.sources import tables as sources
from cashops.domains.counterparties.sources.feeds import Place
from cashops.domains.counterparties.sources.merging import File, Loaded
from cashops.domains.counterparties.watchlists import entries
from cashops.domains.counterparties.watchlists.feed import WATCHLIST, list_of
from cashops.domains.counterparties.watchlists.tables import WATCHLIST_FILES
from cashops.engine import fingerprints, parsed_files
from cashops.engine.arrivals import LoadedFile, folder_of
from cashops.engine.feeds import FeedsFile
from cashops.engine.inputs import RunInputs, take_in
from cashops.engine.rule_files import RuleFiles
from cashops.intake.reader import REJECTED

_DECIDED = pl.Schema({name: kind for name, kind in matching.DECIDED_RECORDS.schema.items() if name != "record_key"})


def of_settings(settings: CounterpartySettings) -> dict[str, object]:
    """Each by itself, so that an edit rebuilds only the tables that use that one."""
    plain = (
        "home_country",
        "currency",
        "source_priority",
        "survivorship",
        "days_after_finding",
        "bronze_retention_days",
        "reverted_within_days",
    )
    return {name: getattr(settings, name) for name in (*plain, "owner_threshold_percent", "review_within_days")} | {
        "remedied_dispositions": pl.DataFrame(
            {"disposition": settings.remedied_dispositions}, {"disposition": pl.String}
        ),
        "least_hit_score": settings.screening.least_score,
        "stale_after_days": settings.screening.stale_after_days,
        "never_stale": pl.DataFrame({"list": settings.screening.never_stale}, {"list": pl.String}),
        "kyc_months": pl.DataFrame(list(settings.kyc_months), ["risk_rating", "months"], orient="row"),
    }


def read(run: Run) -> RunInputs:
    _refuse_another_date(run)
    files = RuleFiles(fingerprints.rule_files(run.project, DOMAIN))
    shared, parsed = rules.parse(files)
    if not parsed:
        return take_in(run, DOMAIN, feeds.ALL_FEEDS, files, shared, None, lambda _: {})
    watch = drift.Watch(run, parsed)
    run_inputs = take_in(run, DOMAIN, feeds.ALL_FEEDS, files, shared, parsed.settings.currency, _decisions, watch.vet)
    lists = [file for file in run_inputs.files if file.request.feed is WATCHLIST]
    extracts = [file for file in run_inputs.files if file.request.feed is not WATCHLIST]
    problems = run_inputs.problems or watch.review(extracts)
    watch.forget_what_has_gone()
    if problems:
        return replace(run_inputs, problems=problems, values={})
    with operations.reading(run.project) as db:
        dates = _loading_dates(db, run)
        own = {
            **of_settings(parsed.settings),
            **_file_values(run, extracts, parsed.feeds, dates),
            **_watchlist_values(run, lists, dates),
            **{"resolution": parsed.resolution, "vocabulary": parsed.vocabulary, "tier_rules": parsed.tiers},
            "identifiers": list(parsed.resolution.identifiers),
            "most_names_per_identifier": parsed.resolution.most_names_per_identifier,
            "drift_rows": _drift(db),
            "history": History.read(run.project, db),
            "audit": Audit.of(run, parsed),
            # Stored hashes are Polars's, which may differ in its next release.
            "hasher": pl.__version__,
        }
    return replace(run_inputs, values=run_inputs.values | own)


def _refuse_another_date(run: Run) -> None:
    """What was known on a date can be neither foretold nor rewritten."""
    if run.as_of > run.today:
        raise Refused(f"Counterparties cannot run as of {run.as_of}, which is after today.")
    with operations.reading(run.project) as db:
        dates = [
            db.scalar(sa.select(sa.func.max(attempts.c.as_of)).filter_by(job=DOMAIN, made_history=True)),
            db.scalar(sa.select(sa.func.max(history.c.as_of))),
        ]
    if (latest := max(filter(None, dates), default=run.as_of)) > run.as_of:
        raise Refused(
            f"Counterparties cannot run as of {run.as_of}, which is before its latest run, of {latest}. "
            f"To look back, ask what was known on that day (`cashops query --as-known-on {run.as_of}`)."
        )


def _decisions(db: sa.Connection) -> dict[str, object]:
    made = db.execute(sa.select(decisions).order_by(decisions.c.id)).all()
    rows = [
        row._asdict()
        | {"decision_id": row.id, "decided_at": utc(row.decided_at), "undone_at": row.undone_at and utc(row.undone_at)}
        for row in made
    ]
    named = [
        (row.id, row.verdict, side, *record)
        for row in made
        if not row.undone_at
        for side, records in (("left", row.left_records), ("right", row.right_records))
        for record in records
    ]
    on_hits = [
        row._asdict() | {"decision_id": row.id, "decided_at": utc(row.decided_at)}
        for row in db.execute(sa.select(hit_decisions).order_by(hit_decisions.c.id))
    ]
    calls = [
        row._asdict() | {"call_back_id": row.id, "approved_at": utc(row.approved_at)}
        for row in db.execute(sa.select(call_backs).order_by(call_backs.c.id))
    ]
    return {
        "call_backs_rows": CALL_BACKS.frame(calls),
        "decisions_rows": matching.DECISIONS.frame(rows),
        "decided": pl.DataFrame(named, _DECIDED, orient="row"),
        "hit_decisions_rows": HIT_DECISIONS.frame(on_hits),
    }


def _drift(db: sa.Connection) -> pl.DataFrame:
    return sources.DRIFT.frame(
        [
            row._asdict()
            | {"drift_id": row.id, "value": row.value or None, "seen_at": utc(row.seen_at)}
            | {"approved_at": row.approved_at and utc(row.approved_at)}
            for row in drift.let_through(db)
        ]
    )


def _loading_dates(db: sa.Connection, run: Run) -> dict[int, date]:
    """The date of the run that loaded each file, or of the next if that one left no record."""
    its_run = (attempts.c.job == DOMAIN) & (attempts.c.started_at >= arrivals.c.arrived_at)
    as_of = (
        sa.select(attempts.c.as_of)
        .where(its_run)
        .order_by(attempts.c.started_at, attempts.c.id)
        .limit(1)
        .scalar_subquery()
    )
    found = db.execute(sa.select(arrivals.c.id, as_of).where(arrivals.c.domain == DOMAIN))
    return {number: day or run.as_of for number, day in found}


def _watchlist_values(run: Run, loaded: Sequence[LoadedFile], dates: dict[int, date]) -> dict[str, object]:
    rows = [
        {"file_id": each.id, "list": list_of(each.request.path), "source_file": each.request.path}
        | {"sha256": each.request.sha256, "known_on": dates[each.id], "reading": each.stored.key}
        for each in loaded
    ]
    keys = [each.stored.key for each in loaded]
    return {
        "watchlist_arrivals": WATCHLIST_FILES.frame(rows).drop(
            "form", "part", "published_on", "loaded_rows", "is_current"
        ),
        "watchlist_paths": parsed_files.parquet_files(run.project, DOMAIN, keys, "rows", entries.SCHEMA),
    }


def _file_values(
    run: Run, loaded: Sequence[LoadedFile], feeds_file: FeedsFile, dates: dict[int, date]
) -> dict[str, object]:
    by_kind: dict[str, list[File]] = {feed.kind: [] for feed in feeds.FEEDS}
    rows = []
    for each in loaded:
        path, place = each.request.path, Place.of(folder_of(each.request.path))
        assert place
        is_complete = feeds.is_complete(path, feeds_file)
        file = File(each.id, place.source, path, utc(each.arrived_at), dates[each.id], is_complete, each.stored.key)
        by_kind[place.kind].append(file)
        own = {"feed": place.kind, "sha256": each.request.sha256, "arrived_at": file.source_extract_date}
        rows.append(vars(each.stored) | file._asdict() | own)

    def paths(keys: list[str], frame: str, schema: pl.Schema) -> list[str]:
        return parsed_files.parquet_files(run.project, DOMAIN, keys, frame, schema)

    return {
        "files_rows": sources.FILES.frame(rows),
        "rejected_files": paths(
            [each.stored.key for each in loaded if each.stored.rejected_rows], "rejected", REJECTED
        ),
        **{
            f"{feed.kind}_files": Loaded(files, paths([file.reading for file in files], "rows", feed.schema))
            for feed in feeds.FEEDS
            for files in [by_kind[feed.kind]]
        },
    }
