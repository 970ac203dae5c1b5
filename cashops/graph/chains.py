"""A domain's chain as Dagster assets, with the job that runs them and the sensor that starts it."""

import time
from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime
from functools import partial

import dagster as dg

from cashops.graph import sensors, specs
from cashops.graph.resources import REUSE_TAG, ProjectResource, WarehouseResource
from cashops.intake import fingerprints, rule_files, running
from cashops.intake.running import Domain, Report, Selection
from cashops.storage import operations, runs, settings, versions
from cashops.storage.chain import Chain
from cashops.storage.files import code_version, digest
from cashops.storage.problems import Refused
from cashops.storage.project import Project
from cashops.storage.versions import Version

PUBLISHED, REFLECTS_RULES = "published", "reflects_current_rules"
# The last part of the key of a domain's trained models, which a job of their own makes.
MODELS = "trained_models"
Result = dg.MaterializeResult[None] | dg.AssetCheckResult


def definitions(
    domain: Domain,
    project: Project,
    description: str,
    work: Callable[[Project], sensors.Work | None] | None = None,
    when: str = "after a rule edit, a drop, a decision, a finished training, an upgrade, or midnight",
) -> dg.Definitions:
    """The job is named after the domain. Assembly adds the chain's sources, since domains share some.

    `work` is for a chain that is not fed from an inbox, and `when` puts it in words.
    """
    assets = _assets(domain)
    job = dg.define_asset_job(
        domain.name, dg.AssetSelection.assets(assets), description=description, run_tags={REUSE_TAG: "true"}
    )
    sensor = sensors.watching(
        f"{domain.name}_changes",
        job,
        work or (lambda folder: due(domain.chain, folder)),
        f"Runs {domain.name} {when}.",
    )
    warehouse = WarehouseResource(database=str(project.warehouse(domain.name)))
    return dg.Definitions([assets], jobs=[job], sensors=[sensor], resources={_warehouse_key(domain): warehouse})


def _warehouse_key(domain: Domain) -> str:
    return f"{domain.name}_warehouse"


def _assets(domain: Domain) -> dg.AssetsDefinition:
    chain = domain.chain
    published = dg.AssetSpec(
        specs.key(chain, PUBLISHED),
        deps=[specs.key(chain, name) for name in chain.last_tables],
        description="The version that readers see. It is switched in only if every blocking check has passed.",
        group_name=f"{chain.domain}_{PUBLISHED}",
        kinds={"parquet"},
        code_version=code_version(),
        skippable=True,
    )
    reflects_rules = dg.AssetCheckSpec(
        REFLECTS_RULES, asset=published.key, description="What is published was built from the rules now on disk."
    )

    @dg.multi_asset(
        name=f"{chain.domain}_chain",
        specs=[*specs.table_specs(chain), published],
        check_specs=[*specs.check_specs(chain), reflects_rules],
        can_subset=True,
        required_resource_keys={"project", _warehouse_key(domain)},
    )
    def make(context: dg.AssetExecutionContext) -> Iterator[Result]:
        """One step that works first and reports afterwards, since logging the events takes longer than the work."""
        project: ProjectResource = context.resources.project
        warehouse: WarehouseResource = getattr(context.resources, _warehouse_key(domain))
        assets, checks = context.selected_asset_keys, context.selected_asset_check_keys
        if context.run.tags.get(REUSE_TAG) == "true" and published.key in assets:
            selection = Selection.whole(chain)  # whatever else is out of date is made too, or publishing would fail
        else:
            tables, checked = ({key.path[-1] for key in keys} for keys in (assets, [c.asset_key for c in checks]))
            selection = Selection(tables, checked, publish=published.key in assets, reuse=False)
        start, connect = partial(project.start, context.run), partial(warehouse.opened, project.folder)
        report = running.execute_locked(domain, project.folder, start, connect, selection)
        freshness = _reflects_rules(chain, project.folder)
        yield from _results(chain, report, assets, checks)
        if report.version:
            yield dg.MaterializeResult(asset_key=published.key, metadata={"version": report.version.number})
        if isinstance(report.failure, Refused):
            raise dg.Failure(str(report.failure), allow_retries=False)
        if report.failure:
            raise report.failure
        if reflects_rules.key in checks:
            yield freshness

    return make


def _results(
    chain: Chain, report: Report, assets: Collection[dg.AssetKey], checks: Collection[dg.AssetCheckKey]
) -> Iterator[Result]:
    for name in chain.steps:
        key = specs.key(chain, name)
        if key in assets and (built := report.built.get(name)):
            metadata = {"dagster/row_count": built.rows, "unchanged": name in report.reused}
            yield dg.MaterializeResult(asset_key=key, metadata=metadata, data_version=dg.DataVersion(built.stamp))
        for verdict in report.verdicts:
            if verdict.table == name and dg.AssetCheckKey(key, verdict.check) in checks:
                yield dg.AssetCheckResult(
                    asset_key=key,
                    check_name=verdict.check,
                    passed=verdict.passed,
                    severity=dg.AssetCheckSeverity.ERROR if verdict.blocks else dg.AssetCheckSeverity.WARN,
                    metadata={"problems": dg.MetadataValue.text("\n".join(verdict.sentences))} if verdict.count else {},
                )


def _reflects_rules(chain: Chain, project: Project) -> dg.AssetCheckResult:
    version = versions.current(project, chain.domain)
    edited = _edited_since(chain, project, version)
    return dg.AssetCheckResult(
        asset_key=specs.key(chain, PUBLISHED),
        check_name=REFLECTS_RULES,
        passed=bool(version) and not edited,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"edited since": dg.MetadataValue.text(", ".join(edited))},
    )


def _edited_since(chain: Chain, project: Project, version: Version | None) -> list[str]:
    on_disk = fingerprints.rule_hashes(fingerprints.rule_files(project, chain.domain))
    return sorted({path for path, _ in on_disk.items() ^ (version.rules if version else {}).items()})


def due(chain: Chain, project: Project) -> sensors.Work | None:
    today = settings.load_or_default(project).today(datetime.now(UTC))
    with operations.reading(project) as db:
        state = fingerprints.State.now(project, db, chain.domain)
        if any(drop.seconds_to_settle(time.time()) for drop in state.drops) or not state.has_inputs(db, chain.domain):
            return None
        fingerprint = state.fingerprint(db, chain.domain, today)
        if runs.is_settled(db, chain.domain, fingerprint):
            return None
    return digest(fingerprint), dg.RunRequest(asset_selection=_affected_assets(chain, project, fingerprint))


def _affected_assets(chain: Chain, project: Project, fingerprint: dict[str, str]) -> list[dg.AssetKey] | None:
    """What a rule edit or a training reaches, since each asset in a run costs it time. None stands for all."""
    version = versions.current(project, chain.domain)
    if not version or any(
        version.fingerprint.get(part) != fingerprint[part] for part in fingerprint.keys() - {"rules", "model"}
    ):
        return None
    changed = [rule_files.source(path, "").key for path in _edited_since(chain, project, version)]
    changed += [(chain.domain, MODELS)] * (version.fingerprint["model"] != fingerprint["model"])
    reached = chain.downstream_of([source for source in specs.sources(chain) if source.key in changed])
    return [specs.key(chain, name) for name in (PUBLISHED, *reached)] if reached else None
