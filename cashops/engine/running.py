"""One run of a domain's pipeline, from reading its inputs to publishing."""

import inspect
import logging
import time
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from cashops import registry
from cashops.core import bronze, events, odd_paths, operations, run_slots, runs
from cashops.core.errors import Refused
from cashops.core.locks import holding
from cashops.core.project import Project
from cashops.core.runs import Outcome, Run
from cashops.core.versions import Version
from cashops.engine import integrity, parsed_files, publishing
from cashops.engine.builder import Builder
from cashops.engine.inputs import RunInputs
from cashops.engine.job import Job
from cashops.engine.pipeline import Check, Pipeline, Query
from cashops.engine.warehouse import Built, Verdict, Warehouse

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """The part of the pipeline to run. The Dagster UI can ask for any."""

    tables: Collection[str]
    checked: Collection[str]
    publish: bool = True
    # Whether a table whose inputs are unchanged may be left as it is.
    reuse: bool = True

    @classmethod
    def whole(cls, pipeline: Pipeline) -> "Selection":
        return cls(tuple(pipeline.steps), tuple(pipeline.steps))


@dataclass
class Report:
    """What was done, as far as the run got."""

    inputs: RunInputs | None = None
    built: dict[str, Built] = field(default_factory=dict)
    reused: set[str] = field(default_factory=set)
    # By table: how long it took to make and check, and its figures.
    seconds: dict[str, float] = field(default_factory=dict)
    figures: dict[str, dict[str, float]] = field(default_factory=dict)
    verdicts: list[Verdict] = field(default_factory=list)
    version: Version | None = None
    failure: Exception | None = None
    # The step or check that was running when it failed.
    failed_in: Query | None = None

    @property
    def crash(self) -> str:
        """Names the table and the files of the code that failed."""
        said = f"{type(self.failure).__name__}: {self.failure}"
        if not (query := self.failed_in):
            return said
        doing = f"The check {query.name} of" if isinstance(query, Check) else "Making"
        code = [Path(inspect.getfile(query.function))] if query.function else []
        files = ", ".join(path.as_posix().rpartition("/domains/")[2] for path in (*code, *query.files))
        return f"{doing} {query.table.qualified}{f' ({files})' if files else ''} failed. {said}"

    @property
    def facts(self) -> dict[str, object]:
        """For the structured log."""
        is_crash = self.failure and not isinstance(self.failure, Refused)
        return {
            "outcome": Outcome.CRASHED if is_crash else Outcome.REFUSED if self.failure else Outcome.DONE,
            "error": type(self.failure).__name__ if is_crash else None,
            "version": self.version and self.version.number,
            "tables_made": len(self.built) - len(self.reused),
            "failed_checks": sorted({verdict.check for verdict in self.verdicts if not verdict.passed}),
        }


def stream_locked(
    job: Job,
    project: Project,
    start: Callable[[], Run],
    connect: Callable[[], AbstractContextManager[DuckDBPyConnection]],
    selection: Selection,
) -> Generator[Report, None, None]:
    """Like `stream`, under the domain's lock. A warehouse that proves damaged is made again, under a new report."""

    def attempt(report: Report, threads: int | None) -> Iterator[Report]:
        run, began = start(), time.monotonic()
        about = {"domain": job.name, "run_id": run.id, "as_of": run.as_of}
        events.write(project, "run_started", ok=True, **about)
        try:
            with connect() as con:
                con.execute("set enable_progress_bar = false")  # it would be drawn in the server's log
                if threads:
                    con.execute(f"set threads = {threads}")
                yield from stream(job, run, con, selection, report)
        except (duckdb.Error, OSError) as failure:
            report.failure = failure
            with suppress(OSError):  # it may be the database that has failed
                _record_failure(job, run, report)
        seconds = round(time.monotonic() - began, 2)
        events.write(project, "run_finished", ok=not report.failure, **about, seconds=seconds, **report.facts)

    with holding(project, job.name), run_slots.acquire(project, job.name) as threads:
        odd_paths.place_warehouse(project)
        yield from attempt(report := Report(), threads)
        if integrity.is_damage(project, report.failure):
            log.warning("The %s warehouse is damaged or from another release, and is being made again", job.name)
            integrity.discard_warehouse(project, job.name)
            yield from attempt(report := Report(), threads)
    yield report


def execute_locked(
    job: Job,
    project: Project,
    start: Callable[[], Run],
    connect: Callable[[], AbstractContextManager[DuckDBPyConnection]],
    selection: Selection,
) -> Report:
    *_, report = stream_locked(job, project, start, connect, selection)
    return report


def _record_failure(job: Job, run: Run, report: Report) -> None:
    if isinstance(report.failure, Refused):
        outcome, problems = Outcome.REFUSED, list(map(str, report.failure.problems))
    else:
        outcome, problems = Outcome.CRASHED, [report.crash]
    with operations.transaction(run.project) as db:
        runs.record(db, job.name, run, report.inputs.fingerprint if report.inputs else {}, outcome, problems)


def stream(job: Job, run: Run, con: DuckDBPyConnection, selection: Selection, report: Report) -> Iterator[Report]:
    """Fills the report in, and yields it after each table. The caller holds the domain's lock."""
    try:
        inputs = report.inputs = job.read_inputs(run)
        if inputs.problems:
            raise Refused(*inputs.problems)
        builder = Builder(job.pipeline, Warehouse(con), inputs.values)
        yield from _build(builder, selection, report)
        if selection.publish:
            report.version = _publish(job, run, builder, inputs, selection.reuse)
    except Exception as failure:
        report.failure = failure
        # A part of the pipeline failing says nothing of the whole, so the sensor is left free to try that.
        if selection.publish and set(selection.tables) >= set(job.pipeline.steps):
            _record_failure(job, run, report)


def execute(job: Job, run: Run, con: DuckDBPyConnection, selection: Selection) -> Report:
    report = Report()
    list(stream(job, run, con, selection, report))
    return report


def _build(builder: Builder, selection: Selection, report: Report) -> Iterator[Report]:
    blocked: list[str] = []
    for name, step in builder.pipeline.steps.items():
        began = time.monotonic()
        try:
            if name in selection.tables:
                report.built[name], reused = builder.build(name, reuse=selection.reuse)
                report.reused |= {name} if reused else set()
                report.figures[name] = builder.figures(name)
            verdicts = builder.check(name, reuse=selection.reuse) if name in selection.checked else []
        except duckdb.OutOfMemoryException:
            raise Refused(
                f"{step.table.qualified} needs more memory. Raise `memory_limit` in rules/settings.yaml."
            ) from None
        except Exception:
            report.failed_in = builder.current
            raise
        report.verdicts += verdicts
        report.seconds[name] = time.monotonic() - began
        if blocked := [sentence for verdict in verdicts if verdict.blocks for sentence in verdict.sentences]:
            break
        yield report
    builder.warehouse.save_verdicts()
    if blocked:
        raise Refused(*blocked)


def _publish(job: Job, run: Run, builder: Builder, inputs: RunInputs, reuse: bool) -> Version:
    project = run.project
    builder.passed_verdicts()
    with operations.transaction(project) as db:
        job.commit(db, run, builder)
        last, kept = runs.last_version(db, job.name), job.pinned_versions(db)
    version = publishing.publish(
        builder, run, inputs.fingerprint, inputs.rule_hashes, reuse=reuse, after=last, pinned=kept
    )
    with operations.transaction(project) as db:
        before = runs.latest(db, job.name)
        runs.record(db, job.name, run, inputs.fingerprint, Outcome.DONE, [], version.number)
        kept = job.pinned_versions(db)
    publishing.prune(project, job.name, run.started_at, kept)
    if job.name in registry.inboxes():
        parsed_files.prune(project, job.name, {file.stored.key for file in inputs.files})
    if before and before.as_of != run.as_of:
        bronze.clear_drafts(project, run.started_at)
    return version
