"""Keeps Dagster's history of runs bounded. What each run attempted and published stays in the operations database."""

from collections.abc import Collection, Iterable

import dagster as dg

from cashops.core import locks, settings
from cashops.core.project import Project
from cashops.orchestration import internals
from cashops.orchestration.resources import ProjectResource

# So that a lowered setting, or a long history, holds nothing up for long.
MOST_AT_A_TIME = 10
_OVER = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def trim(instance: dg.DagsterInstance, project: Project, jobs: Iterable[str]) -> None:
    """By job, so that a busy one cannot push out the last run of a quiet one."""
    kept = settings.load_or_default(project).dagster_runs_kept
    for finished in (dg.RunsFilter(job_name=job, statuses=_OVER) for job in jobs):
        if (extra := instance.get_runs_count(finished) - kept) > 0:
            for run in instance.get_runs(finished, limit=min(extra, MOST_AT_A_TIME), ascending=True):
                if deleting := internals.load("deleting"):
                    deleting.delete(instance, run)
                else:
                    instance.delete_run(run.run_id)


def sensor(jobs: Collection[str]) -> dg.SensorDefinition:
    @dg.sensor(
        name="history_trimming",
        description="Under `cashops up`, deletes each job's oldest runs, past `dagster_runs_kept`.",
        minimum_interval_seconds=60,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def trimming(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.SkipReason:
        if not locks.is_held(project.folder, "up"):
            return dg.SkipReason("This Dagster is not that of `cashops up`, so its history is left alone.")
        trim(context.instance, project.folder, jobs)
        return dg.SkipReason("The history is trimmed.")

    return trimming
