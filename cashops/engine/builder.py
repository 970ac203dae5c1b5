"""Makes and checks a pipeline's tables from a run's inputs, reusing those whose inputs have not changed."""

import logging
from collections.abc import Collection, Mapping
from functools import cached_property, partial
from types import UnionType
from typing import cast, get_origin

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.core.errors import Refused
from cashops.core.files import digest
from cashops.engine import code_versions, groups, incremental, schemas
from cashops.engine.groups import WHOLE, Narrowing
from cashops.engine.incremental import Patch
from cashops.engine.pipeline import WORDING_MACROS, Check, Parameter, Pipeline, Query, SqlValues, Step
from cashops.engine.statements import Rows
from cashops.engine.tables import Table
from cashops.engine.warehouse import Built, Verdict, Warehouse, query

log = logging.getLogger(__name__)

SCHEMA_CHECK = "matches_schema"
MOST_PROBLEMS_KEPT = 20
# The code versions of the queries whose types this process has compared.
_FITTING: set[str] = set()


class Builder:
    def __init__(self, pipeline: Pipeline, warehouse: Warehouse, values: Mapping[str, object]) -> None:
        self.pipeline, self.warehouse, self.values = pipeline, warehouse, values
        # The step or check that is running, or that has failed.
        self.current: Query | None = None
        warehouse.con.execute(WORDING_MACROS + pipeline.macros)

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {
            name: digest(value.write_json() if isinstance(value, pl.DataFrame) else value)
            for name, value in self.values.items()
        }

    def _stamp(self, work: Query, without: Collection[str] = ()) -> str:
        """Its code version, and then a hash of all that it reads."""
        built = self.warehouse.built
        reads = [work.empty_without] if isinstance(work, Step) and self.is_idle(work) else work.reads
        if missing := [name for name in reads if name in self.pipeline.steps and name not in built]:
            raise Refused(f"{work.table.qualified} needs {', '.join(missing)}. Materialise that first.")
        parts = [(name, self.version(name) if name in self.pipeline.steps else self._digests[name]) for name in reads]
        code = code_versions.of_query(self.pipeline, work)
        return code + digest(work.table.name, [part for part in parts if part[0] not in without])

    def is_idle(self, step: Step) -> bool:
        """Whether it is known to have no rows, whatever else it reads."""
        built = self.warehouse.built.get(step.empty_without)
        return bool(built and not built.rows)

    def version(self, name: str) -> str:
        """It changes whenever the table's readers must be made again."""
        built = self.warehouse.built[name]
        if self.pipeline.is_stamped_by_content:
            return digest(self.pipeline.steps[name].table.ddl, built.rows, built.checksum)
        return built.stamp

    def _call(self, work: Query, patch: Patch | None = None, narrowing: Narrowing = WHOLE) -> object:
        assert work.function
        own: dict[type, object] = {DuckDBPyConnection: self.warehouse.con, Patch: patch, Narrowing: narrowing}
        if work.takes(SqlValues):
            own[SqlValues] = SqlValues({name: self.values[name] for name in work.sql_values})
        return work.function(*(self._given(each) if each.source else own[each.kind] for each in work.parameters))

    def _given(self, parameter: Parameter) -> object:
        assert parameter.source
        if isinstance(parameter.source, Table):
            return self.warehouse.frame(parameter.source)
        value, kind = self.values[parameter.source.name], parameter.kind
        if not isinstance(value, kind if isinstance(kind, UnionType) else get_origin(kind) or kind):
            raise TypeError(f"The input {parameter.source.name} is a {type(value).__name__}, and not a {kind}")
        return value

    def build(self, name: str, *, reuse: bool) -> tuple[Built, bool]:
        """Return the table's record, and whether it was reused."""
        step = self.current = self.pipeline.steps[name]
        stamp = self._stamp(step)
        before = self.warehouse.built.get(name)
        if reuse and before and before.stamp == stamp:
            return before, True
        log.debug("Building %s", step.table.qualified)
        if step.acts:
            self.passed_verdicts(before=name)
        if step.is_patched:
            return self._patch(step, stamp, reuse), False
        rows = f"from {step.table.qualified}" if self.is_idle(step) else self._fitting_rows(step)
        by_content = self.pipeline.is_stamped_by_content
        return self.warehouse.write(step.table, rows, self.values, stamp, with_checksum=by_content), False

    def _rows(self, step: Step, narrowing: Narrowing = WHOLE) -> Rows:
        if step.function and not step.takes(Patch):
            return cast(Rows, self._call(step, narrowing=narrowing))
        return narrowing(step.sql)

    def _fitting_rows(self, step: Step, narrowing: Narrowing = WHOLE) -> Rows:
        rows, before = self._rows(step, narrowing), self.warehouse.built.get(step.table.name)
        # A query's types follow from its code, so they are compared once for each version of that.
        code = code_versions.of_query(self.pipeline, step)
        if step.function or not (
            code in _FITTING or (before and before.stamp.startswith(code) and not step.empty_without)
        ):
            schemas.require_fit(self.warehouse.con, step.table, rows, self.values)
            _FITTING.add(code)
        return rows

    def sketch(self, name: str) -> None:
        """Makes a table whole, with no stamp, for a look at what it would hold."""
        step = self.pipeline.steps[name]
        self.warehouse.write(step.table, self._rows(step), self.values, "")

    def _patch(self, step: Step, stamp: str, reuse: bool) -> Built:
        warehouse, followed = self.warehouse, [name for name in step.reads if self._is_patched(name)]
        state, follows = warehouse.patch_states.get(step.table.name) if reuse else None, step.follows
        if step.groups:
            followed, follows = list(dict(step.groups.inputs)), follows if step.groups.inputs else tuple(step.reads)
            # Rows that never passed their checks may repeat a key, and the journal cannot tell which of those went.
            state = state if state and state.checked == state.revision else None
        upstream = {name: warehouse.patch_states[name] for name in followed}
        rebuild_key = self._stamp(step, without={*upstream, *follows})

        def work(patch: Patch) -> None:
            if step.groups:
                sizes = {name: each.rows for name, each in upstream.items()}
                groups.update(patch, step.groups, sizes, partial(self._fitting_rows, step), self.values)
            else:
                self._call(step, patch)

        return warehouse.patch(
            step.table, lambda: Patch(warehouse.con, step.table, state, rebuild_key, upstream), work, stamp
        )

    def figures(self, name: str) -> dict[str, float]:
        """Without those that have no value yet."""
        own = (figure for topic in self.pipeline.topics for figure in topic.figures if figure.table.name == name)
        found = {figure.name: self.warehouse.con.execute(f"select ({figure.sql})").fetchall()[0][0] for figure in own}
        return {title: float(value) for title, value in found.items() if value is not None}

    def _is_patched(self, name: str) -> bool:
        return name in self.pipeline.steps and self.pipeline.steps[name].is_patched

    @property
    def _day(self) -> str:
        return str(self.values.get("as_of"))

    def _show_unchecked(self, name: str, reuse: bool) -> None:
        table, state = self.pipeline.steps[name].table, self.warehouse.patch_states[name]
        every_row = not reuse or state.checked_day != self._day or state.checked < state.base_revision
        changed = (
            f"select * exclude (is_gone) from ({incremental.latest_entries(table, state.checked)}) where not is_gone"
        )
        self.warehouse.con.execute(
            f"create or replace temp view unchecked as {f'from {table.qualified}' if every_row else changed};"
            f"set variable checks_every_row = {every_row}"
        )

    def _check_stamps(self, name: str) -> dict[str, str]:
        if name not in self.warehouse.built:
            raise Refused(f"{self.pipeline.domain}.{name} cannot be checked before it is made. Materialise it first.")
        own = self.warehouse.built[name].stamp
        if self.pipeline.steps[name].takes(Patch):
            own = digest(own, self._day)
        return {SCHEMA_CHECK: own} | {c.name: digest(own, self._stamp(c)) for c in self.pipeline.checks_of(name)}

    def check(self, name: str, *, reuse: bool) -> list[Verdict]:
        """The verdict of each of a table's checks."""
        stamps = self._check_stamps(name)
        checks = {check.name: check for check in self.pipeline.checks_of(name)}
        fresh: list[Verdict] = []
        for check, stamp in stamps.items():
            before = self.warehouse.verdicts.get((name, check))
            if not (reuse and before and before.stamp == stamp):
                if self.pipeline.steps[name].takes(Patch) and not fresh:
                    self._show_unchecked(name, reuse)
                found = self._problems(checks[check]) if check in checks else self._schema_problems(name)
                kept = found.sort("blocks", descending=True, maintain_order=True).head(MOST_PROBLEMS_KEPT)
                fresh.append(Verdict(name, check, stamp, found.height, kept["problem"].to_list(), kept["blocks"].any()))
        if self._is_patched(name) and len(fresh) == len(stamps) and not any(verdict.blocks for verdict in fresh):
            state = self.warehouse.patch_states[name]
            state.checked, state.checked_day = state.revision, self._day
        self.warehouse.record(fresh)
        return [self.warehouse.verdicts[name, check] for check in stamps]

    def _schema_problems(self, name: str) -> pl.DataFrame:
        table, rows = self.pipeline.steps[name].table, self.warehouse.built[name].rows
        is_partial = self.pipeline.steps[name].takes(Patch) and rows > schemas.MOST_ROWS_FOR_PANDERA
        found = schemas.violations(self.warehouse.con, table, rows, "unchecked" if is_partial else None)
        return pl.DataFrame({"problem": found}, {"problem": pl.String}).with_columns(blocks=True)

    def _problems(self, check: Check) -> pl.DataFrame:
        self.current = check
        if check.function:
            found = pl.DataFrame({"problem": self._call(check)}, {"problem": pl.String})
        else:
            found = query(self.warehouse.con, check.sql, self.values)
        return found if "blocks" in found.columns else found.with_columns(blocks=check.blocking)

    def passed_verdicts(self, before: str | None = None) -> list[Verdict]:
        """Every verdict, provided that all tables follow from the inputs and no blocking check has failed.

        Any one table can be rematerialised from the Dagster UI, so publishing and acting have to ask this for
        themselves. `before` names the first table to leave out.
        """
        verdicts = []
        for name, step in self.pipeline.steps.items():
            if name == before:
                break
            built = self.warehouse.built.get(name)
            if not built or built.stamp != self._stamp(step):
                raise Refused(
                    f"{step.table.qualified} does not reflect the current rules and inputs, so nothing was "
                    f"{'done' if before else 'published'}. Materialise it and everything downstream of it."
                )
            verdicts += self.check(name, reuse=True)
            if failed := [sentence for verdict in verdicts if verdict.blocks for sentence in verdict.sentences]:
                raise Refused(*failed)
        return verdicts
