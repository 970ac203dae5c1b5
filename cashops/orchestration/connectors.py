"""The connectors: the asset that fetches, and the sensor that keeps their schedules.

Dagster fixes its schedules and assets when the definitions load. A sensor, and a tag that names the connector, can
follow an edit to `rules/connectors.yaml` with no restart.
"""

import json
import time
from datetime import UTC, datetime

import dagster as dg

from cashops.core import operations, runs
from cashops.core.errors import Refused
from cashops.core.files import digest
from cashops.core.project import Project
from cashops.domains.connectors import extracting, health, job
from cashops.domains.connectors.domain import CONNECTORS
from cashops.domains.connectors.extracting import Outcome
from cashops.domains.connectors.fetching import ALLOW_SHRINK_TAG, CONNECTOR_TAG, EXTRACT_JOB, FULL_TAG, Request
from cashops.domains.connectors.pipeline import FETCHED, RULES
from cashops.engine import code_versions
from cashops.orchestration import sensors, specs
from cashops.orchestration.resources import CAUSE_TAG, ProjectResource

TICK_SECONDS = 5
# A run that died before it recorded its extract leaves its connector due. It is not asked for again at once.
ASK_AGAIN_SECONDS = 60


@dg.asset(
    key=list(FETCHED.key),
    deps=[dg.AssetKey(list(RULES.key))],
    description=FETCHED.doc,
    group_name=f"{CONNECTORS}_bronze",
    owners=specs.owners(CONNECTORS),
    kinds={FETCHED.kind},
    code_version=code_versions.of_modules(extracting.__name__)[:12],
)
def fetched(context: dg.AssetExecutionContext, project: ProjectResource) -> dg.MaterializeResult[None]:
    """A run that names no connector extracts whatever is due."""
    request = Request(full=FULL_TAG in context.run.tags, allow_shrink=ALLOW_SHRINK_TAG in context.run.tags)
    run = project.start(context.run)
    names = (
        [context.run.tags[CONNECTOR_TAG]]
        if CONNECTOR_TAG in context.run.tags
        else [each.name for each in health.now_in(run.project, run.started_at).standings if each.is_due(run.started_at)]
    )
    try:
        results = [extracting.extract(run, name, request) for name in names]
    except Refused as refusal:
        raise dg.Failure(str(refusal), allow_retries=False) from None
    if failed := [result.extract for result in results if result.extract.outcome != Outcome.DONE]:
        raise dg.Failure(" ".join(problem for row in failed for problem in row.problems), allow_retries=False)
    deliveries = [delivery for result in results for delivery in result.deliveries]
    return dg.MaterializeResult(
        metadata={
            "files": len(deliveries),
            "rows": sum(delivery.row_count or 0 for delivery in deliveries),
            "watermark": dg.MetadataValue.text(" ".join(result.extract.watermark or "" for result in results)),
        }
    )


_JOB = dg.define_asset_job(
    EXTRACT_JOB, dg.AssetSelection.assets(fetched), description="Fetches from one connector's source."
)


@dg.sensor(
    name="connectors_due",
    job=_JOB,
    description="Runs each connector on its schedule, after its rules change, and again after it fails.",
    minimum_interval_seconds=TICK_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def due(context: dg.SensorEvaluationContext, project: ProjectResource) -> dg.SensorResult:
    for _ in sensors.moments_to_look(project.folder, 0):
        if (result := _due_now(context, project.folder)).run_requests:
            break
    return result


def _due_now(context: dg.SensorEvaluationContext, folder: Project) -> dg.SensorResult:
    now = datetime.now(UTC)
    found = health.now_in(folder, now)
    before, asked, requests = json.loads(context.cursor or "{}"), {}, []
    for standing in found.standings:
        name, work = standing.name, digest(standing.last and standing.last.id, standing.connector.stamp)
        is_busy = sensors.is_running(
            context.instance, folder, EXTRACT_JOB, {CONNECTOR_TAG: name}, extracting.lock_of(name)
        )
        was_asked = name in before and before[name]["work"] == work
        if was_asked and sensors.seconds_since(before[name]["at"]) < ASK_AGAIN_SECONDS:
            asked[name] = before[name]
        elif standing.is_due(now) and not is_busy:
            asked[name] = {"work": work, "at": time.time()}
            requests.append(dg.RunRequest(tags={CONNECTOR_TAG: name, CAUSE_TAG: "it is due"}))
    return dg.SensorResult(requests, skip_reason=None if requests else "No connector is due.", cursor=json.dumps(asked))


def _checks_due(project: Project) -> sensors.PendingRun | None:
    now, request = datetime.now(UTC), dg.RunRequest(tags={CAUSE_TAG: "a connector has news"})
    with operations.reading(project) as db:
        found = health.examine(project, db, now)
        if not (found.standings or found.findings or runs.latest(db, CONNECTORS)):
            return None
        fingerprint = job.fingerprint(db, found, now)
        return None if runs.is_settled(db, CONNECTORS, fingerprint) else (digest(fingerprint), request)


# Their log is not fed from an inbox.
PENDING = {CONNECTORS: _checks_due}


def definitions() -> dg.Definitions:
    return dg.Definitions([fetched], jobs=[_JOB], sensors=[due])
