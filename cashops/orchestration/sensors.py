"""Sensors that compare a fingerprint with the last one attempted. Run keys would miss an edit that is undone."""

import json
import time
from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg

from cashops.core import backoff, locks, operations, runs
from cashops.core.project import Project
from cashops.orchestration import file_events
from cashops.orchestration.resources import ProjectResource

# Each tick keeps watch for a while, since a tick costs far more than waiting does. The daemon cannot stop until it
# ends, so it is long only while `up` holds a lock for that, which it gives up first.
WATCH_SECONDS, LONG_WATCH_SECONDS = 4.5, 45
SECOND_LOOK_SECONDS = 0.05
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 10, 3600
# A run takes its lock just after it starts, and gives it up just before it ends.
SILENCE_SECONDS = {dg.DagsterRunStatus.STARTED: 20, dg.DagsterRunStatus.CANCELING: 20}
UNSTARTED_SECONDS = 120
_UNFINISHED = [*SILENCE_SECONDS, *map(dg.DagsterRunStatus, ("QUEUED", "NOT_STARTED", "STARTING"))]
# A name for what there is to do, and the run that would do it.
PendingRun = tuple[str, dg.RunRequest]


def seconds_since(moment: float) -> float:
    """A clock that has been set back must not make a wait any longer."""
    return abs(time.time() - moment)


def is_running(
    instance: dg.DagsterInstance,
    project: Project,
    job: str,
    tags: dict[str, str] | None = None,
    lock: str | None = None,
) -> bool:
    """A started run whose lock is free is dead, which Dagster's launcher does not notice. Such a run is failed."""
    running = False
    for record in instance.get_run_records(dg.RunsFilter(job_name=job, statuses=_UNFINISHED, tags=tags)):
        run = record.dagster_run
        events = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        silence = seconds_since(events[0].timestamp if events else record.create_timestamp.timestamp())
        if (
            run.status == dg.DagsterRunStatus.QUEUED
            or silence < SILENCE_SECONDS.get(run.status, UNSTARTED_SECONDS)
            or locks.is_held(project, lock or job)
        ):
            # One that has recorded its outcome is only reporting, and the next need not wait for that.
            with operations.reading(project) as db:
                running |= not runs.latest(db, job, run.run_id)
        else:
            instance.report_run_failed(run, "Its process has gone: nothing holds its lock.")
    return running


def moments_to_look(project: Project, seconds: float) -> Iterator[bool]:
    """Those of one tick, which lasts so many seconds, or longer under `up`."""
    is_long = locks.is_held(project, locks.LONG_WATCH)
    deadline = time.monotonic() + (LONG_WATCH_SECONDS if is_long else seconds)
    return file_events.moments(
        project, lambda: time.monotonic() < deadline and (not is_long or locks.is_held(project, locks.LONG_WATCH))
    )


def _watch(
    context: dg.SensorEvaluationContext, project: Project, job: str, work: Callable[[Project], PendingRun | None]
) -> dg.RunRequest | dg.SkipReason:
    """Finding the same work twice means that its run crashed, so the next try waits, and for longer each time."""
    looks = moments_to_look(project, WATCH_SECONDS)
    asked = json.loads(context.cursor or "{}")
    previous, running = None, True
    next(looks)
    while True:
        running = running and is_running(context.instance, project, job)
        wanted, request = (None if running else work(project)) or (None, None)
        if wanted and (running := is_running(context.instance, project, job)):
            wanted = request = None
        tries = asked["tries"] if wanted and asked.get("work") == wanted else 0
        if not (running or wanted):
            asked = {}
            context.update_cursor("{}")
        if tries and seconds_since(asked["at"]) < backoff.wait_after(tries, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS):
            skip = f"The last run did not finish. Waiting to try again, after {tries} so far."
        elif request and wanted == previous:  # seen twice, so no file is in mid-save
            context.update_cursor(json.dumps({"work": wanted, "tries": tries + 1, "at": time.time()}))
            return request
        else:
            skip = "A run is in progress." if running else "Nothing has changed."
        if wanted and not previous:
            time.sleep(SECOND_LOOK_SECONDS)
        elif not next(looks, False):
            return dg.SkipReason(skip)
        previous = wanted


def watching(
    name: str, job: Any, work: Callable[[Project], PendingRun | None], description: str
) -> dg.SensorDefinition:
    """A sensor, on from the start, that runs a job whenever `work` finds some. The job holds the lock of its name."""

    @dg.sensor(
        name=name,
        job=job,
        description=description,
        minimum_interval_seconds=1,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def sensor(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.RunRequest | dg.SkipReason:
        return _watch(context, project.folder, job.name, work)

    return sensor
