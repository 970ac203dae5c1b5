"""Sensors that compare a fingerprint with the last one attempted. Run keys would miss an edit that is undone."""

import json
import time
from collections.abc import Callable
from datetime import UTC, datetime

import dagster as dg

from cashops.cash import training
from cashops.graph import cash
from cashops.graph.resources import ProjectResource
from cashops.intake import fingerprints
from cashops.storage import locks, operations, runs, settings
from cashops.storage.files import digest
from cashops.storage.project import Project

# The daemon ticks every five seconds at best, so each tick keeps watch for most of that.
WATCH_SECONDS = 4.5
POLL_SECONDS = 0.2
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 10, 3600
# A run takes its lock just after it starts, and gives it up just before it ends.
SILENCE_SECONDS = {dg.DagsterRunStatus.STARTED: 20, dg.DagsterRunStatus.CANCELING: 20}
UNSTARTED_SECONDS = 120
_UNFINISHED = [*SILENCE_SECONDS, *map(dg.DagsterRunStatus, ("QUEUED", "NOT_STARTED", "STARTING"))]
# A name for what there is to do, and the run that would do it.
Work = tuple[str, dg.RunRequest]


def _is_running(instance: dg.DagsterInstance, project: Project, job: str) -> bool:
    """A started run whose lock is free is dead, which Dagster's launcher does not notice. Such a run is failed."""
    running = False
    for record in instance.get_run_records(dg.RunsFilter(job_name=job, statuses=_UNFINISHED)):
        run = record.dagster_run
        events = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        silence = time.time() - (events[0].timestamp if events else record.create_timestamp.timestamp())
        if (
            run.status == dg.DagsterRunStatus.QUEUED
            or silence < SILENCE_SECONDS.get(run.status, UNSTARTED_SECONDS)
            or locks.is_held(project, job)
        ):
            # One that has recorded its outcome is only reporting, and the next need not wait for that.
            with operations.reading(project) as db:
                running |= not runs.latest(db, job, run.run_id)
        else:
            instance.report_run_failed(run, "Its process has gone: nothing holds its lock.")
    return running


def _watch(
    context: dg.SensorEvaluationContext, project: Project, job: str, work: Callable[[Project], Work | None]
) -> dg.RunRequest | dg.SkipReason:
    """Finding the same work twice means that its run crashed, so the next try waits, and for longer each time."""
    deadline = time.monotonic() + WATCH_SECONDS
    asked = json.loads(context.cursor or "{}")
    previous = None
    while True:
        running = _is_running(context.instance, project, job)
        wanted, request = (None if running else work(project)) or (None, None)
        tries = asked["tries"] if wanted and asked.get("work") == wanted else 0
        if not (running or wanted):
            asked = {}
            context.update_cursor("{}")
        if tries and time.time() < asked["at"] + min(FIRST_RETRY_SECONDS * 2 ** (tries - 1), LONGEST_RETRY_SECONDS):
            skip = f"The last run did not finish. Waiting to try again, after {tries} so far."
        elif request and wanted == previous:  # seen twice, so no file is in mid-save
            context.update_cursor(json.dumps({"work": wanted, "tries": tries + 1, "at": time.time()}))
            return request
        else:
            skip = "A run is in progress." if running else "Nothing has changed."
        if time.monotonic() + POLL_SECONDS > deadline and (previous or not wanted):
            return dg.SkipReason(skip)
        previous = wanted
        time.sleep(POLL_SECONDS)


def _cash_work(project: Project) -> Work | None:
    today = settings.load_or_default(project).today(datetime.now(UTC))
    with operations.reading(project) as db:
        state = fingerprints.State.now(project, db, cash.JOB)
        if any(drop.seconds_to_settle(time.time()) for drop in state.drops) or not state.has_inputs(db, cash.JOB):
            return None
        fingerprint = state.fingerprint(db, cash.JOB, today)
        if runs.is_settled(db, cash.JOB, fingerprint):
            return None
    return digest(fingerprint), dg.RunRequest(asset_selection=cash.affected_assets(project, fingerprint))


def _training_work(project: Project) -> Work | None:
    return (key, dg.RunRequest()) if (key := training.wanted(project)) else None


@dg.sensor(job=cash.job, minimum_interval_seconds=1, default_status=dg.DefaultSensorStatus.RUNNING)
def cash_changes(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.RunRequest | dg.SkipReason:
    """Runs cash after a rule edit, a drop, a decision, a finished training, an upgrade, or midnight."""
    return _watch(context, project.folder, cash.JOB, _cash_work)


@dg.sensor(job=cash.training_job, minimum_interval_seconds=1, default_status=dg.DefaultSensorStatus.RUNNING)
def cash_history_changes(
    context: dg.SensorEvaluationContext, project: ProjectResource
) -> dg.RunRequest | dg.SkipReason:
    """Trains when the published history is one that no stored training has seen."""
    return _watch(context, project.folder, cash.TRAINING_JOB, _training_work)
