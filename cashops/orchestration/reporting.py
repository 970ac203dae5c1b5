"""Tells Dagster of a run's tables and checks while the run goes on."""

from collections.abc import Collection, Iterator
from typing import Any

import dagster as dg

from cashops.core.files import digest
from cashops.core.versions import Version
from cashops.engine import rule_files
from cashops.engine.inputs import RunInputs
from cashops.engine.pipeline import PUBLISHED, Pipeline
from cashops.engine.running import Report
from cashops.engine.warehouse import Verdict
from cashops.orchestration import specs

Result = dg.MaterializeResult[None] | dg.AssetCheckResult | dg.AssetObservation


class Reporter:
    """Each call gives what has not been told yet, of the assets and checks that were selected."""

    def __init__(
        self,
        pipeline: Pipeline,
        assets: Collection[dg.AssetKey],
        checks: Collection[dg.AssetCheckKey],
        before: Version | None,
    ) -> None:
        self._pipeline, self._assets, self._checks, self._before = pipeline, assets, checks, before
        self._waiting = list(pipeline.assets)
        self._has_observed = False

    def so_far(self, report: Report) -> Iterator[Result]:
        if report.inputs and not self._has_observed:
            self._has_observed = True
            yield from self._observations(report.inputs)
        while self._waiting[0] in report.seconds:
            yield from self._results(self._waiting.pop(0), report)

    def the_rest(self, report: Report) -> Iterator[Result]:
        """With the checks of scratch tables whose asset was never reached."""
        yield from self.so_far(report)
        for asset in self._waiting:
            yield from self._results(asset, report)

    def _observations(self, inputs: RunInputs) -> Iterator[dg.AssetObservation]:
        """Of the rule files and inbox folders that have changed since the last version."""
        known, before = {source.key for source in specs.sources(self._pipeline)}, self._before
        for path, sha256 in inputs.rule_hashes.items():
            key = rule_files.source(path, "").key
            if key in known and not (before and before.rules.get(path) == sha256):
                yield dg.AssetObservation(list(key), metadata={"sha256": sha256})
        if before and before.fingerprint.get("inputs") == inputs.fingerprint.get("inputs"):
            return
        for feed in dict.fromkeys(file.request.feed.name for file in inputs.files):
            files = [file for file in inputs.files if file.request.feed.name == feed]
            others, rows = inputs.unlisted.get(feed, (0, 0))
            facts = {"files": others + len(files), "rows": rows + sum(file.stored.loaded_rows for file in files)}
            latest = max(files, key=lambda file: file.id).request
            yield dg.AssetObservation(list(latest.feed.source.key), metadata={**facts, "latest": latest.path})

    def _results(self, asset: str, report: Report) -> Iterator[Result]:
        key = specs.key(self._pipeline.domain, asset)
        own = [table for table, owner in self._pipeline.asset_of.items() if owner == asset]
        if asset == PUBLISHED and report.version:
            version = dg.DataVersion(digest(report.version.tables))
            yield dg.MaterializeResult(asset_key=key, metadata={"version": report.version.number}, data_version=version)
        elif key in self._assets and (built := report.built.get(asset)):
            seconds = round(sum(report.seconds.get(table, 0) for table in own), 3)
            facts: dict[str, Any] = {
                "dagster/row_count": built.rows,
                "seconds": seconds,
                "unchanged": asset in report.reused,
            }
            metadata = facts | report.figures.get(asset, {})
            yield dg.MaterializeResult(asset_key=key, metadata=metadata, data_version=dg.DataVersion(built.stamp))
        by_check: dict[str, list[Verdict]] = {}
        for verdict in (each for each in report.verdicts if each.table in own):
            by_check.setdefault(verdict.check, []).append(verdict)
        for name, verdicts in by_check.items():
            is_whole = asset in report.seconds or report.version or any(verdict.count for verdict in verdicts)
            if dg.AssetCheckKey(key, name) in self._checks and (is_whole or not report.failure):
                yield _check_result(key, name, verdicts)


def _check_result(asset: dg.AssetKey, name: str, verdicts: list[Verdict]) -> dg.AssetCheckResult:
    count = sum(verdict.count for verdict in verdicts)
    sentences = "\n".join(sentence for verdict in verdicts for sentence in verdict.sentences)
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=name,
        passed=not count,
        severity=dg.AssetCheckSeverity.ERROR if any(each.blocks for each in verdicts) else dg.AssetCheckSeverity.WARN,
        metadata={"problems": count, "details": dg.MetadataValue.text(sentences)} if count else {"problems": 0},
    )
