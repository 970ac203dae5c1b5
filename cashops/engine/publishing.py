"""Turns a checked warehouse into a new published version, and clears old ones away."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta

from cashops.core import operations, versions
from cashops.core.files import file_hash, replacing, write_text
from cashops.core.project import Project
from cashops.core.runs import Run
from cashops.core.versions import PublishedTable, Version
from cashops.engine import incremental
from cashops.engine.builder import Builder
from cashops.engine.tables import Table

log = logging.getLogger(__name__)

VERSIONS_KEPT = 10
# So that a reader can finish with the version that it began, and yet a busy hour cannot fill the disk.
AGE_KEPT, MOST_KEPT_FOR_AGE = timedelta(hours=1), 40
# A patched table that is larger is published as a base and one cumulative delta, which are merged daily.
MOST_ROWS_WITHOUT_A_DELTA = 20_000


def _published(builder: Builder, run: Run, table: Table, reuse: bool, cited: Collection[str]) -> PublishedTable:
    warehouse = builder.warehouse
    built, state = warehouse.built[table.name], warehouse.patch_states.get(table.name)

    def written(file: str, sql: str) -> str:
        path = versions.table_path(run.project, table.domain, file)
        if not ((reuse or file in cited) and path.exists()):
            log.debug("Publishing %s", table.qualified)
            stated = versions.hash_path(run.project, table.domain, file)
            stated.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                # A column with more values than this is mostly ids, and trying a dictionary on it is wasted.
                warehouse.con.execute(f"copy ({sql}) to ? (format parquet, dictionary_size_limit 4096)", [str(draft)])
                stated.unlink(missing_ok=True)
            stated.write_text(file_hash(path), encoding="ascii")
        return file

    whole = f"from {table.qualified}"
    if not state:
        return PublishedTable(
            file=written(f"{table.name}-{builder.version(table.name)}.parquet", whole), rows=built.rows
        )
    stem, day = f"{table.name}-{state.epoch}", run.as_of.isoformat()
    base = f"{stem}-{state.base_revision}.parquet"
    is_large = built.rows > MOST_ROWS_WITHOUT_A_DELTA
    has_base = state.base_day == day and versions.table_path(run.project, table.domain, base).exists()
    if reuse and is_large and table.key and has_base and state.revision > state.base_revision:
        delta = written(
            f"{stem}-{state.base_revision}-{state.revision}.parquet",
            incremental.latest_entries(table, state.base_revision),
        )
        return PublishedTable(file=base, rows=built.rows, delta=delta, key=table.key)
    file = written(f"{stem}-{state.revision}.parquet", whole)
    if state.base_day != day or (is_large and state.revision > state.base_revision):
        warehouse.compact(table, day)
    return PublishedTable(file=file, rows=built.rows)


def publish(
    builder: Builder,
    run: Run,
    fingerprint: dict[str, str],
    rules: dict[str, str],
    *,
    reuse: bool,
    after: int = 0,
    pinned: Collection[int] = (),
) -> Version:
    """Publish under a number above `after`, unless the current version already says exactly the same."""
    project, domain = run.project, builder.pipeline.domain
    verdicts = builder.passed_verdicts()
    # Computing a table again gives it new audit columns, and a pinned version must keep those that it had.
    held = () if reuse else set(pinned) & set(versions.numbers(project, domain))
    cited = {file for number in held for file in versions.load(project, domain, number).files}
    tables = {
        name: _published(builder, run, step.table, reuse, cited)
        for name, step in builder.pipeline.steps.items()
        if step.table.published
    }
    for name, state in builder.warehouse.patch_states.items():
        if name in builder.pipeline.steps.keys() - tables.keys() and state.revision > state.base_revision:
            builder.warehouse.compact(builder.pipeline.steps[name].table, "")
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
    with operations.transaction(project):  # which a run that has lost its lock cannot begin
        write_text(versions.manifest_path(project, domain, version.number), version.model_dump_json(indent=1))
    return version


def prune(project: Project, domain: str, now: datetime, pinned: Collection[int]) -> None:
    """Keep the latest versions, the recent and the pinned ones, and only the files that they name."""
    everything = [versions.load(project, domain, number) for number in versions.numbers(project, domain)]
    in_use = set()
    for age, version in enumerate(reversed(everything)):
        is_recent = age < MOST_KEPT_FOR_AGE and now - version.published_at < AGE_KEPT
        if age < VERSIONS_KEPT or is_recent or version.number in pinned:
            in_use |= set(version.files)
        else:
            versions.manifest_path(project, domain, version.number).unlink()
    for folder in (versions.table_path(project, domain, ""), versions.hash_path(project, domain, "")):
        for path in folder.glob("*"):
            if path.name not in in_use:
                path.unlink()
