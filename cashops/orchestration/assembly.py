"""The definitions for one project folder."""

from pathlib import Path

import dagster as dg

from cashops.core.project import Project
from cashops.engine.job import jobs
from cashops.orchestration import alerts, assets, connectors, history, specs, training
from cashops.orchestration.resources import ProjectResource


def definitions_for(root: Path) -> dg.Definitions:
    project = Project(root.resolve())
    sources = {source.key: source for job in jobs() for source in specs.sources(job.pipeline)}
    shared = dg.Definitions(
        assets=list(map(specs.source_spec, sources.values())),
        sensors=[alerts.sensor],
        resources={"project": ProjectResource(root=str(project.root))},
        executor=dg.in_process_executor,
    )
    domains = (assets.definitions(job, project, connectors.PENDING.get(job.name)) for job in jobs())
    work = dg.Definitions.merge(shared, *domains, connectors.definitions(), training.definitions())
    return dg.Definitions.merge(work, dg.Definitions(sensors=[history.sensor([job.name for job in work.jobs or ()])]))
