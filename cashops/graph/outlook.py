"""The assets that join the domains."""

from datetime import UTC, datetime, timedelta

import dagster as dg

from cashops.graph import chains, sensors
from cashops.intake import fingerprints
from cashops.outlook.chain import CHAIN as CHAIN
from cashops.outlook.domain import DOMAIN
from cashops.storage import operations, versions
from cashops.storage.project import OUTLOOK, Project

# Billing may publish every few seconds, and the outlook reads every bill and then runs cash.
REST = timedelta(minutes=10)


def _work(project: Project) -> sensors.Work | None:
    work, version = chains.due(CHAIN, project), versions.current(project, OUTLOOK)
    if not (work and version and abs(datetime.now(UTC) - version.published_at) < REST):
        return work
    with operations.reading(project) as db:
        now = fingerprints.State.now(project, db, OUTLOOK).fingerprint(db, OUTLOOK, version.as_of)
    return None if now["rules"] == version.fingerprint["rules"] else work


def definitions(project: Project) -> dg.Definitions:
    return chains.definitions(
        DOMAIN,
        project,
        "Expected receipts from open bills, and each counterparty's dealings.",
        _work,
        "after a rule edit, and at most every ten minutes after another domain publishes",
    )
