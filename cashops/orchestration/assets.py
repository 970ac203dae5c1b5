"""A domain's pipeline as Dagster assets, with the job that runs them and the sensor that starts it."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial

import dagster as dg

from cashops import registry
from cashops.core import versions
from cashops.core.errors import Refused
from cashops.core.project import Project
from cashops.engine import running
from cashops.engine.job import Job
from cashops.engine.pipeline import PUBLISHED, Pipeline
from cashops.engine.running import Report, Selection
from cashops.orchestration import changes, sensors, specs
from cashops.orchestration.reporting import Reporter, Result
from cashops.orchestration.resources import REUSE_TAG, SENSOR_TAG, ProjectResource, WarehouseResource

TRAINED_MODELS, REPUBLISHED = "trained_models", "republished"
# Logging a small run's events takes as long as its work, so a sensor's run does this much work before it logs any.
HEAD_START_SECONDS = 30


def definitions(
    job: Job, project: Project, pending: Callable[[Project], sensors.PendingRun | None] | None = None
) -> dg.Definitions:
    """The job is named after the domain. Assembly adds the pipeline's sources, since domains share some."""
    domain, assets = registry.get(job.name), _assets(job)
    runner = dg.define_asset_job(
        job.name, dg.AssetSelection.assets(assets), description=domain.about, run_tags={REUSE_TAG: "true"}
    )
    pending = pending or partial(changes.pending_run, job.pipeline)
    sensor = sensors.watching(f"{job.name}_changes", runner, pending, f"Runs {job.name} {domain.runs_when}.")
    warehouse = WarehouseResource(database=str(project.warehouse(job.name)))
    return dg.Definitions(
        [assets, *_republished(job)], jobs=[runner], sensors=[sensor], resources={_warehouse_key(job): warehouse}
    )


def _warehouse_key(job: Job) -> str:
    return f"{job.name}_warehouse"


def _run(job: Job, context: dg.AssetExecutionContext, selection: Selection) -> closing[Generator[Report, None, None]]:
    project: ProjectResource = context.resources.project
    warehouse: WarehouseResource = getattr(context.resources, _warehouse_key(job))
    start, connect = partial(project.start, context.run), partial(warehouse.opened, project.folder)
    return closing(running.stream_locked(job, project.folder, start, connect, selection))


def _raise_failure(report: Report) -> None:
    if isinstance(report.failure, Refused):
        raise dg.Failure(str(report.failure), allow_retries=False)
    if report.failure:
        raise dg.Failure(report.crash) from report.failure


def _selection(pipeline: Pipeline, context: dg.AssetExecutionContext) -> Selection:
    assets = {key.path[-1] for key in context.selected_asset_keys}
    if context.run.tags.get(REUSE_TAG) == "true" and PUBLISHED in assets:
        return Selection.whole(pipeline)  # whatever else is out of date is made too, or publishing would fail
    checked = {key.asset_key.path[-1] for key in context.selected_asset_check_keys}
    return Selection(
        tables={table for asset in assets for table in (*pipeline.assets[asset], asset)},
        checked={table for table, asset in pipeline.asset_of.items() if asset in checked},
        publish=PUBLISHED in assets,
        reuse=False,
    )


def _assets(job: Job) -> dg.AssetsDefinition:
    pipeline = job.pipeline

    @dg.multi_asset(
        name=f"{job.name}_pipeline",
        specs=specs.asset_specs(pipeline),
        check_specs=specs.check_specs(pipeline),
        can_subset=True,
        required_resource_keys={"project", _warehouse_key(job)},
    )
    def make(context: dg.AssetExecutionContext) -> Iterator[Result]:
        """One step for the whole domain, since a DuckDB file has one writer."""
        project, checks = context.resources.project.folder, context.selected_asset_check_keys
        reporter = Reporter(pipeline, context.selected_asset_keys, checks, versions.current(project, job.name))
        quiet_until = time.monotonic() + HEAD_START_SECONDS * (SENSOR_TAG in context.run.tags)
        with _run(job, context, _selection(pipeline, context)) as progress:
            for report in progress:
                if time.monotonic() >= quiet_until and not (report.version or report.failure):
                    yield from reporter.so_far(report)
        reflects_rules = _reflects_rules(job.name, project)
        yield from reporter.the_rest(report)
        _raise_failure(report)
        if dg.AssetCheckKey(specs.key(job.name, PUBLISHED), specs.REFLECTS_RULES) in checks:
            yield reflects_rules

    return make


def _reflects_rules(domain: str, project: Project) -> dg.AssetCheckResult:
    version = versions.current(project, domain)
    edited = changes.edited_rules(domain, project, version)
    return dg.AssetCheckResult(
        asset_key=specs.key(domain, PUBLISHED),
        check_name=specs.REFLECTS_RULES,
        passed=bool(version) and not edited,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"problems": len(edited), "edited since": dg.MetadataValue.text(", ".join(edited))},
    )


def _republished(job: Job) -> list[dg.AssetsDefinition]:
    """A graph has no circles, so a domain that reads what is made from its own version gets a second, last asset."""
    domain = registry.get(job.name)
    later = [
        specs.key(name, PUBLISHED)
        for name in registry.NAMES[registry.NAMES.index(job.name) :]
        if name in domain.upstream
    ]
    later += [specs.key(job.name, TRAINED_MODELS)] if domain.training_job else []
    named = " and ".join(key.to_user_string() for key in later)

    @dg.asset(
        key=specs.key(job.name, REPUBLISHED),
        deps=[specs.key(job.name, PUBLISHED), *later],
        description=f"Runs {job.name} once more, if {named} have brought anything new. Its sensor does that too.",
        group_name=f"{job.name}_gold",
        kinds={"parquet"},
        owners=specs.owners(job.name),
        required_resource_keys={"project", _warehouse_key(job)},
    )
    def republished(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        with _run(job, context, Selection.whole(job.pipeline)) as progress:
            *_, report = progress
        _raise_failure(report)
        made = ", ".join(name for name in report.built if name not in report.reused)
        return dg.MaterializeResult(
            metadata={"version": report.version.number if report.version else None, "made again": made}
        )

    return [republished] if later else []
