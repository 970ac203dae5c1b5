"""What every run under `up` starts with. Nothing here may run a query, since thread pools do not survive a fork."""

import gc
import importlib
from contextlib import suppress

from cashops.definitions import defs
from cashops.engine import code_versions
from cashops.engine.job import jobs
from cashops.orchestration import internals

# Dagster imports these only as a run starts.
for name in (
    "_core.storage.legacy_storage",
    "_core.storage.runs.sqlite",
    "_core.storage.schedules.sqlite",
    "_grpc.impl",
):
    with suppress(ImportError):
        importlib.import_module(f"dagster.{name}")
internals.load("event_log")
defs.get_repository_def().get_all_jobs()
for job in jobs():
    for step in job.pipeline.steps.values():
        for query in (step, *job.pipeline.checks_of(step.table.name)):
            code_versions.of_query(job.pipeline, query)
gc.freeze()
gc.set_threshold(100_000)
