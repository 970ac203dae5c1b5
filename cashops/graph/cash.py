"""The cash assets and their two jobs."""

from collections.abc import Collection, Iterator

import dagster as dg

from cashops.cash import running, training
from cashops.cash.chain import CHAIN, MODELS
from cashops.cash.running import Report, Selection
from cashops.graph import specs
from cashops.graph.resources import REUSE_TAG, ProjectResource, WarehouseResource
from cashops.intake import fingerprints, rule_files
from cashops.storage import versions
from cashops.storage.files import code_version
from cashops.storage.locks import holding
from cashops.storage.problems import Refused
from cashops.storage.project import Project
from cashops.storage.versions import Version

JOB, TRAINING_JOB = "cash", "cash_training"
PUBLISHED = specs.key(CHAIN, "published")
REFLECTS_RULES = dg.AssetCheckSpec(
    "reflects_current_rules", asset=PUBLISHED, description="What is published was built from the rules now on disk."
)
Result = dg.MaterializeResult[None] | dg.AssetCheckResult

sources = [specs.source_spec(source) for source in specs.sources(CHAIN) if source != MODELS]


@dg.multi_asset(
    name="cash_chain",
    specs=[
        *specs.table_specs(CHAIN),
        dg.AssetSpec(
            PUBLISHED,
            deps=[specs.key(CHAIN, name) for name in CHAIN.last_tables],
            description="The version that readers see. It is switched in only if every blocking check has passed.",
            group_name="cash_statement",
            kinds={"parquet"},
            code_version=code_version(),
            skippable=True,
        ),
    ],
    check_specs=[*specs.check_specs(CHAIN), REFLECTS_RULES],
    can_subset=True,
)
def cash_chain(
    context: dg.AssetExecutionContext, project: ProjectResource, cash_warehouse: WarehouseResource
) -> Iterator[Result]:
    """One step that works first and reports afterwards: Dagster takes longer to log the events than the work does."""
    assets, checks = context.selected_asset_keys, context.selected_asset_check_keys
    if REUSE_TAG in context.run.tags and PUBLISHED in assets:
        selection = Selection()  # whatever else is out of date is made too, so publishing never fails for want of it
    else:
        tables, checked = ({key.path[-1] for key in keys} for keys in (assets, [check.asset_key for check in checks]))
        selection = Selection(tables, checked, publish=PUBLISHED in assets, reuse=False)
    with cash_warehouse.locked(project.folder) as con:
        report = running.execute(project.start(context.run), con, selection)
    reflects_rules = _reflects_rules(project.folder, versions.current(project.folder, CHAIN.domain))
    yield from _results(report, assets, checks)
    if report.version:
        yield dg.MaterializeResult(asset_key=PUBLISHED, metadata={"version": report.version.number})
    if isinstance(report.failure, Refused):
        raise dg.Failure(str(report.failure), allow_retries=False)
    if report.failure:
        raise report.failure
    if REFLECTS_RULES.key in checks:
        yield reflects_rules


def affected_assets(project: Project, fingerprint: dict[str, str]) -> list[dg.AssetKey] | None:
    """What a rule edit or a training reaches, since each asset in a run costs it time. None stands for all."""
    version = versions.current(project, CHAIN.domain)
    if not version or any(
        version.fingerprint[part] != fingerprint[part] for part in fingerprint.keys() - {"rules", "model"}
    ):
        return None
    changed = [rule_files.source(path, "").key for path in _edited_since(project, version)]
    changed += [MODELS.key] * (version.fingerprint["model"] != fingerprint["model"])
    reached = CHAIN.downstream_of([source for source in specs.sources(CHAIN) if source.key in changed])
    return [PUBLISHED, *(specs.key(CHAIN, name) for name in reached)] if reached else None


def _edited_since(project: Project, version: Version | None) -> list[str]:
    on_disk = fingerprints.rule_hashes(fingerprints.rule_files(project, CHAIN.domain))
    return sorted({path for path, _ in on_disk.items() ^ (version.rules if version else {}).items()})


def _results(report: Report, assets: Collection[dg.AssetKey], checks: Collection[dg.AssetCheckKey]) -> Iterator[Result]:
    for name in CHAIN.steps:
        key = specs.key(CHAIN, name)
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


def _reflects_rules(project: Project, version: Version | None) -> dg.AssetCheckResult:
    edited = _edited_since(project, version)
    return dg.AssetCheckResult(
        asset_key=PUBLISHED,
        check_name=REFLECTS_RULES.name,
        passed=bool(version) and not edited,
        severity=dg.AssetCheckSeverity.WARN,
        metadata={"edited since": dg.MetadataValue.text(", ".join(edited))},
    )


@dg.asset(
    key=list(MODELS.key),
    deps=[specs.key(CHAIN, name) for name in ("forecast_series", "cashflow_daily", "boundary")],
    description=f"{MODELS.doc} Training reads the published version, so nothing waits for it.",
    group_name="cash_forecast",
    kinds={MODELS.kind},
    code_version=code_version(),
)
def trained_models(context: dg.AssetExecutionContext, project: ProjectResource) -> dg.MaterializeResult[None]:
    with holding(project.folder, TRAINING_JOB):
        is_needed = REUSE_TAG not in context.run.tags or training.wanted(project.folder)
        return dg.MaterializeResult(metadata={"series trained": training.train(project.folder) if is_needed else 0})


job = dg.define_asset_job(
    JOB,
    dg.AssetSelection.assets(cash_chain),
    description="From the inbox and the rules to a published statement, forecast and position.",
    run_tags={REUSE_TAG: "true"},
)
training_job = dg.define_asset_job(
    TRAINING_JOB,
    dg.AssetSelection.assets(trained_models),
    description="Trains the forecasting models on the published history.",
    run_tags={REUSE_TAG: "true"},
)
