"""Declares how a domain's tables are made and checked.

What a step or check reads is taken from its SQL (`domain.table`, `input_frame`, `$value`) and from its function's
parameters, and it is given nothing else. So lineage cannot drift from the code, and a table is never reused when
something that it reads has changed.
"""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import duckdb

from cashops.engine.groups import Groups
from cashops.engine.incremental import CHECKSUM, Patch
from cashops.engine.statements import SQL_FRAME, SQL_VALUE, without_comments
from cashops.engine.tables import Source, Table

# The asset that stands for a domain's published version.
PUBLISHED = "published"
WORDING_MACROS = Path(__file__).with_name("macros.sql").read_text(encoding="utf-8")


def tables_named(sql: str, domain: str) -> set[str]:
    """The tables that SQL names as `domain.table`, by DuckDB's lexer, which tells code from comments and strings."""
    text = sql.encode()
    names = (start for start, kind in duckdb.tokenize(sql) if kind == duckdb.token_type.identifier)
    qualified = re.compile(rf"{domain}\.(\w+)".encode())
    return {found[1].decode() for start in names if (found := qualified.match(text, start))}


@dataclass(frozen=True)
class Input:
    """In a parameter's `Annotated` type, says which of the run's inputs it takes."""

    name: str


class SqlValues(dict[str, Any]):
    """The inputs that a step's SQL names, for a function that runs that SQL itself."""


AsOf = Annotated[date, Input("as_of")]
IntakeNotes = Annotated[list[str], Input("intake_notes")]


@dataclass(frozen=True)
class Parameter:
    kind: Any
    # The table or input that it takes. With none, its kind says what it is given.
    source: Table | Input | None


@dataclass(frozen=True, kw_only=True)
class Query:
    """SQL that gives rows, or a function that does.

    A function says what it takes by its parameters' types: `Annotated[pl.DataFrame, TABLE]` for a table's rows, and
    `Annotated[KIND, Input("name")]` for an input. With a `DuckDBPyConnection` it may query the tables named in `sql`,
    which is then not run for it. It may also take `SqlValues`, and a step a `Patch` or a `Narrowing`.
    """

    table: Table
    sql: str = ""
    function: Callable[..., Any] | None = None
    # Tables or values that it depends on without naming them.
    after: tuple[str, ...] = ()
    # Where its SQL is written.
    files: tuple[Path, ...] = ()

    @cached_property
    def parameters(self) -> list[Parameter]:
        given = inspect.signature(self.function).parameters.values() if self.function else ()
        kinds = (each.annotation for each in given)
        return [
            Parameter(*get_args(kind)) if get_origin(kind) is Annotated else Parameter(kind, None) for kind in kinds
        ]

    def takes(self, kind: type) -> bool:
        return Parameter(kind, None) in self.parameters

    @cached_property
    def sql_values(self) -> list[str]:
        sql = without_comments(self.sql)
        return [*SQL_FRAME.findall(sql), *SQL_VALUE.findall(sql)]

    @cached_property
    def reads(self) -> list[str]:
        values = self.sql_values if self.takes(SqlValues) or not self.function else []
        taken = (each.source.name for each in self.parameters if each.source)
        return sorted({*tables_named(self.sql, self.table.domain), *values, *taken, *self.after})


@dataclass(frozen=True, kw_only=True)
class Step(Query):
    """Makes `table`. A function returns a frame or a DuckDB relation, or takes a `Patch` (see `incremental`)."""

    function: Callable[..., Any] | None = None
    # Inputs whose changes a patching function follows for itself.
    follows: tuple[str, ...] = ()
    # It changes something outside the warehouse, so all that comes before must be current and have passed.
    acts: bool = False
    # It is patched by the engine, which runs its query on the groups of rows that have changed.
    groups: Groups | None = None
    # A table that it reads, without whose rows it has none, so that a feature which is not used costs nothing.
    empty_without: str = ""

    @cached_property
    def reads(self) -> list[str]:
        return sorted({*super().reads, self.empty_without} - {""})

    @property
    def is_patched(self) -> bool:
        return self.takes(Patch) or bool(self.groups)

    @property
    def is_scratch(self) -> bool:
        """Whether it only serves other tables, and so is part of their asset."""
        return not (self.table.published or self.acts)


@dataclass(frozen=True, kw_only=True)
class Check(Query):
    """Runs once `table` is made, and gives one sentence for each problem: rows of `problem`, or a list.

    A blocking check stops the run. Its SQL may add a column `blocks`, false where a problem is only a warning.
    If its table's step takes a `Patch`, the view `unchecked` has the rows changed since they passed, and daily all.
    """

    name: str
    doc: str
    blocking: bool


def unedited(table: Table, name: str, doc: str) -> Check:
    """That nothing but its own step has written to a patched table: by its size on every run, its contents daily."""
    sql = f"""
        select '{table.qualified} was edited outside a run. Delete data/warehouse, and the next run restores it.'
            as problem
        from meta.patch_states
        where name = '{table.name}' and (
            (state ->> 'rows')::bigint != (select count(*) from {table.qualified})
            or (state ->> 'checksum')::hugeint
                != (select {CHECKSUM} from {table.qualified} as r where getvariable('checks_every_row') having count(*))
        )"""
    return Check(table=table, name=name, doc=doc, blocking=True, sql=sql)


@dataclass(frozen=True)
class Figure:
    """A number that is worth plotting from run to run, and the query of `table` that gives it."""

    table: Table
    name: str
    sql: str


@dataclass(frozen=True, kw_only=True)
class Topic:
    """One subject of a domain. Bronze tables are inputs as read, gold ones are answers, and silver is the rest."""

    name: str
    bronze: Sequence[Step] = ()
    silver: Sequence[Step] = ()
    gold: Sequence[Step] = ()
    checks: Sequence[Check] = ()
    figures: Sequence[Figure] = ()

    @property
    def layers(self) -> dict[str, Sequence[Step]]:
        return {"bronze": self.bronze, "silver": self.silver, "gold": self.gold}

    @property
    def steps(self) -> list[Step]:
        return [*self.bronze, *self.silver, *self.gold]


@dataclass(frozen=True)
class Pipeline:
    domain: str
    topics: Sequence[Topic]
    # Each of a run's inputs, and where it comes from.
    inputs: Mapping[str, tuple[Source, ...]]
    macros: str = field(default="", repr=False)
    # Whether steps pass on nothing but their tables' rows, so that one which comes out the same stops a change there.
    is_stamped_by_content: bool = False

    @cached_property
    def checks(self) -> list[Check]:
        return [check for topic in self.topics for check in topic.checks]

    @cached_property
    def layers(self) -> dict[str, str]:
        """By table."""
        layered = (each for topic in self.topics for each in topic.layers.items())
        return {step.table.name: layer for layer, steps in layered for step in steps}

    @cached_property
    def steps(self) -> dict[str, Step]:
        """By table name, as they are listed, but each after the tables that it and its checks read."""
        listed = {step.table.name: step for topic in self.topics for step in topic.steps}
        ordered: dict[str, Step] = {}

        def place(name: str, readers: tuple[str, ...]) -> None:
            if name in readers or name not in listed:
                raise ValueError(f"{self.domain}.{readers[-1]} needs {name}, which cannot be made before it")
            for query in () if name in ordered else (listed[name], *self.checks_of(name)):
                for needed in query.reads:
                    if needed not in self.inputs and (needed != name or query is listed[name]):
                        place(needed, (*readers, name))
            ordered.setdefault(name, listed[name])

        for name in listed:
            place(name, ())
        return ordered

    @cached_property
    def assets(self) -> dict[str, list[str]]:
        """Each table that is an asset, with the scratch tables that are made for it."""

        def scratch_of(name: str) -> set[str]:
            queries = self.steps[name], *self.checks_of(name)
            read = {each for query in queries for each in self.tables_read_by(query) if each != name}
            return {table for each in read if self.steps[each].is_scratch for table in (each, *scratch_of(each))}

        found = {name: scratch_of(name) for name, step in self.steps.items() if not step.is_scratch}
        found[PUBLISHED] = {name for name in self.steps if name not in found}.difference(*found.values())
        found[PUBLISHED] |= {table for name in found[PUBLISHED] for table in scratch_of(name)}
        return {name: [table for table in self.steps if table in scratch] for name, scratch in found.items()}

    @cached_property
    def asset_of(self) -> dict[str, str]:
        """The asset that answers for each table's checks: itself, or for a scratch table the first that it serves."""
        first = {table: asset for asset, scratch in reversed(self.assets.items()) for table in scratch}
        return {name: first.get(name, name) for name in self.steps}

    def downstream_of(self, sources: Collection[Source]) -> set[str]:
        """The tables that these sources reach, or whose checks they reach."""
        reached: set[str] = set()
        for name, step in self.steps.items():
            for query in (step, *self.checks_of(name)):
                if self.sources_read_by(query) & set(sources) or reached & set(query.reads):
                    reached.add(name)
        return reached

    def checks_of(self, table: str) -> list[Check]:
        return [check for check in self.checks if check.table.name == table]

    def tables_read_by(self, query: Query) -> list[str]:
        return [name for name in query.reads if name in self.steps]

    def sources_read_by(self, query: Query) -> set[Source]:
        return {source for name in query.reads for source in self.inputs.get(name, ())}
