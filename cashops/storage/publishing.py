"""Turns a checked warehouse into a new published version, and clears old ones away."""

import logging
import os
from collections.abc import Collection
from datetime import datetime, timedelta

from cashops.storage import versions
from cashops.storage.builder import Builder
from cashops.storage.files import replacing, write_text
from cashops.storage.project import Project
from cashops.storage.runs import Run
from cashops.storage.versions import PublishedTable, Version

log = logging.getLogger(__name__)

VERSIONS_KEPT = 10
AGE_KEPT = timedelta(hours=1)


def publish(
    builder: Builder, run: Run, fingerprint: dict[str, str], rules: dict[str, str], *, reuse: bool, after: int = 0
) -> Version:
    """Publish under a number above `after`, unless the current version already says exactly the same."""
    project, domain = run.project, builder.chain.domain
    verdicts = builder.passed_verdicts()
    tables = {}
    for name, step in builder.chain.steps.items():
        if step.table.published:
            built = builder.warehouse.built[name]
            tables[name] = PublishedTable(file=f"{name}-{built.stamp}.parquet", rows=built.rows)
            path = versions.table_path(project, domain, tables[name].file)
            if not (reuse and path.exists()):
                log.debug("Publishing %s", step.table.qualified)
                with replacing(path) as draft:
                    builder.warehouse.con.table(step.table.qualified).write_parquet(os.fspath(draft))
    before = versions.current(project, domain)
    if before and (before.tables, before.fingerprint) == (tables, fingerprint):
        return before
    version = Version(
        domain=domain,
        number=max(before.number if before else 0, after) + 1,
        run_id=run.id,
        published_at=run.started_at,
        as_of=run.as_of,
        fingerprint=fingerprint,
        rules=rules,
        tables=tables,
        checks_run=len(verdicts),
        warnings={verdict.check: verdict.sentences for verdict in verdicts if not verdict.passed},
    )
    write_text(versions.manifest_path(project, domain, version.number), version.model_dump_json(indent=1))
    return version


def prune(project: Project, domain: str, now: datetime, pinned: Collection[int]) -> None:
    """Keep the last ten versions, the last hour's and the pinned ones, and only the files that they name."""
    everything = [versions.load(project, domain, number) for number in versions.numbers(project, domain)]
    in_use = set()
    for age, version in enumerate(reversed(everything)):
        if age < VERSIONS_KEPT or now - version.published_at < AGE_KEPT or version.number in pinned:
            in_use |= {table.file for table in version.tables.values()}
        else:
            versions.manifest_path(project, domain, version.number).unlink()
    for path in versions.table_path(project, domain, "").iterdir():
        if path.name not in in_use:
            path.unlink()
