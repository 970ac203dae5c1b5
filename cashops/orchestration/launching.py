"""Runs a job in this process, and records it where the Dagster UI will show it."""

import io
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy as sa
from ruamel.yaml import YAML

from cashops.core import odd_paths, postgres
from cashops.core.errors import Unavailable
from cashops.core.files import write_text
from cashops.core.locks import holding
from cashops.core.project import Project
from cashops.core.runs import Finished
from cashops.orchestration import history, internals
from cashops.orchestration.assembly import definitions_for
from cashops.orchestration.resources import AS_OF_TAG, CAUSE_TAG

EVENT_LOG = f"{internals.__name__}.event_log"
_CELERY = "CeleryRunLauncher"


def _config_path(project: Project) -> Path:
    return project.dagster_home / "dagster.yaml"


def _config(project: Project) -> Any:
    own = _config_path(project)
    return YAML().load(own if own.exists() else Path(__file__).with_name(own.name)) or {}


def _has_stale_event_log(config: Any) -> bool:
    """Whether the file names our event log where an earlier release had it, or though it does not work."""
    module = config.get("event_log_storage", {}).get("module", "")
    return bool(module.startswith("cashops.") and (module != EVENT_LOG or not internals.load("event_log")))


def configure(project: Project, workers: bool = False) -> None:
    """Keeps whatever else the file says, comments included."""
    config, text = _config(project), io.StringIO()
    if project.server_note.exists():
        config["storage"] = {"postgres": {"postgres_url": {"env": postgres.DAGSTER_VARIABLE}}}
        config.pop("event_log_storage", None)
    if _has_stale_event_log(config):
        config["event_log_storage"]["module"] = EVENT_LOG
        if not internals.load("event_log"):
            del config["event_log_storage"]
    if workers:
        queues = {part: {"env": postgres.BROKER_VARIABLE} for part in ("broker", "backend")}
        config["run_launcher"] = {"module": "dagster_celery.launcher", "class": _CELERY, "config": queues}
    elif has_workers(project):
        del config["run_launcher"]
    YAML().dump(config, text)
    write_text(_config_path(project), text.getvalue())


def has_workers(project: Project) -> bool:
    return bool(_config(project).get("run_launcher", {}).get("class") == _CELERY)


def open_instance(project: Project) -> dg.DagsterInstance:
    home = str(odd_paths.dagster_home(project))
    os.environ.update(postgres.environment(project), DAGSTER_HOME=home)
    with holding(project, "setup"):  # two processes creating Dagster's databases at once can trip over each other
        if not _config_path(project).exists() or _has_stale_event_log(_config(project)):
            configure(project, has_workers(project))
        if has_workers(project):
            postgres.require_broker()
        return dg.DagsterInstance.from_config(home)


@contextmanager
def _reporting_faults() -> Iterator[None]:
    """Such as a full disk. Those of the run's own work are in its result."""
    try:
        yield
    except (sa.exc.DBAPIError, sqlite3.Error) as error:
        reason = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        raise Unavailable(f"Dagster cannot record the run: {reason}. `cashops doctor` says more.") from error


def _said(error: Any) -> str:
    """Dagster wraps any exception but its own `Failure`."""
    own = error if error.cls_name == dg.Failure.__name__ else error.cause or error
    return str(own.message).strip().removeprefix(f"{dg.Failure.__module__}.Failure: ")


def launch(project: Project, job: str, as_of: date, tags: Mapping[str, str] | None = None) -> Finished:
    with _reporting_faults(), open_instance(project) as instance:
        result = (
            definitions_for(project.root)
            .resolve_job_def(job)
            .execute_in_process(
                instance=instance,
                tags={AS_OF_TAG: as_of.isoformat(), CAUSE_TAG: "a command", **(tags or {})},
                run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                raise_on_error=False,
            )
        )
        history.trim(instance, project, [job])
    if result.success:
        return Finished(result.run_id, None)
    failures = (getattr(event.event_specific_data, "error", None) for event in result.all_events if event.is_failure)
    error = next(filter(None, failures), None)
    return Finished(result.run_id, _said(error) if error else "The run was interrupted.")
