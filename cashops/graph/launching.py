"""Runs a job in this process, and records it where the Dagster UI will show it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import dagster as dg

from cashops.graph.assembly import definitions_for
from cashops.graph.resources import AS_OF_TAG
from cashops.storage.files import write_text
from cashops.storage.locks import holding
from cashops.storage.project import Project


@dataclass(frozen=True)
class Finished:
    run_id: str
    # What went wrong, if the run failed.
    error: str | None


def open_instance(project: Project) -> dg.DagsterInstance:
    config = project.dagster_home / "dagster.yaml"
    with holding(project, "setup"):  # two processes creating Dagster's databases at once can trip over each other
        if not config.exists():
            write_text(config, Path(__file__).with_name("dagster.yaml").read_text(encoding="utf-8"))
        return dg.DagsterInstance.from_config(str(project.dagster_home))


def launch(
    project: Project, job: str, as_of: date, partition: str | None = None, tags: Mapping[str, str] | None = None
) -> Finished:
    """A job's partitions are dynamic, and named after it."""
    with open_instance(project) as instance:
        if partition:
            instance.add_dynamic_partitions(job, [partition])
        result = (
            definitions_for(project.root)
            .resolve_job_def(job)
            .execute_in_process(
                instance=instance,
                partition_key=partition,
                tags={AS_OF_TAG: as_of.isoformat(), **(tags or {})},
                run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                raise_on_error=False,
            )
        )
    if result.success:
        return Finished(result.run_id, None)
    failures = (getattr(event.event_specific_data, "error", None) for event in result.all_events if event.is_failure)
    error = next(filter(None, failures), None)
    return Finished(result.run_id, (error.cause or error).message.strip() if error else "The run was interrupted.")
