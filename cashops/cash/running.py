"""One run of the cash chain, from pinning to publishing. The caller holds the domain's lock."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from cashops.cash import changes, forecast_history, pinning
from cashops.cash.chain import CHAIN
from cashops.cash.pinning import Pinned
from cashops.cash.tables.common import DOMAIN
from cashops.cash.tables.outlook import CASHFLOW_FORECAST
from cashops.intake import readings
from cashops.storage import operations, publishing, runs
from cashops.storage.builder import Builder
from cashops.storage.problems import Refused
from cashops.storage.runs import Outcome, Run
from cashops.storage.versions import Version
from cashops.storage.warehouse import Built, Verdict, Warehouse

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """The part of the chain to run. The Dagster UI can ask for any."""

    tables: Collection[str] = tuple(CHAIN.steps)
    checked: Collection[str] = tuple(CHAIN.steps)
    publish: bool = True
    # Whether a table whose inputs are unchanged may be left as it is.
    reuse: bool = True


@dataclass
class Report:
    """What was done, as far as the run got."""

    built: dict[str, Built] = field(default_factory=dict)
    reused: set[str] = field(default_factory=set)
    verdicts: list[Verdict] = field(default_factory=list)
    version: Version | None = None
    failure: Exception | None = None


def execute(run: Run, con: DuckDBPyConnection, selection: Selection) -> Report:
    report = Report()
    fingerprint: dict[str, str] = {}
    try:
        pinned = pinning.pin(run)
        fingerprint = pinned.fingerprint
        if pinned.problems:
            raise Refused(*pinned.problems)
        builder = Builder(CHAIN, Warehouse(con), pinned.values)
        _build(builder, selection, report)
        if selection.publish:
            report.version = _publish(run, builder, pinned, selection.reuse)
    except Exception as failure:
        report.failure = failure
        # A part of the chain failing says nothing of the whole, so the sensor is left free to try that.
        if selection.publish and set(selection.tables) >= set(CHAIN.steps):
            refused = isinstance(failure, Refused)
            problems = list(map(str, failure.problems)) if isinstance(failure, Refused) else [repr(failure)]
            with operations.transaction(run.project) as db:
                runs.record(db, DOMAIN, run, fingerprint, Outcome.REFUSED if refused else Outcome.CRASHED, problems)
    return report


def _build(builder: Builder, selection: Selection, report: Report) -> None:
    for name in CHAIN.steps:
        if name in selection.tables:
            report.built[name], reused = builder.build(name, reuse=selection.reuse)
            if reused:
                report.reused.add(name)
        if name in selection.checked:
            verdicts = builder.check(name, reuse=selection.reuse)
            report.verdicts += verdicts
            if blocked := [sentence for verdict in verdicts if verdict.blocks for sentence in verdict.sentences]:
                raise Refused(*blocked)


def _publish(run: Run, builder: Builder, pinned: Pinned, reuse: bool) -> Version:
    project = run.project
    builder.passed_verdicts()
    with operations.transaction(project) as db:
        if runs.makes_history(db, DOMAIN, run):
            forecast = builder.warehouse.frame(CASHFLOW_FORECAST)
            forecast_history.record(db, run, forecast, str(pinned.values["currency"]))
        last = runs.last_version(db, DOMAIN)
    version = publishing.publish(builder, run, pinned.fingerprint, pinned.rule_hashes, reuse=reuse, after=last)
    with operations.transaction(project) as db:
        runs.record(db, DOMAIN, run, pinned.fingerprint, Outcome.DONE, [], version.number)
        reported = changes.pinned_versions(db)
    publishing.prune(project, DOMAIN, run.started_at, reported)
    readings.prune(project, DOMAIN, pinned.readings)
    return version
