"""What every run under `up` starts with. Nothing here may run a query, since thread pools do not survive a fork."""

import gc

from cashops.definitions import defs
from cashops.engine import code_versions
from cashops.engine.job import jobs

defs.get_repository_def().get_all_jobs()
for job in jobs():
    for step in job.pipeline.steps.values():
        for query in (step, *job.pipeline.checks_of(step.table.name)):
            code_versions.of_query(job.pipeline, query)
gc.freeze()
gc.set_threshold(100_000)
