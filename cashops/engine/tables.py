"""The one declaration of a table, from which its DuckDB columns, pandera schema, check and docs all come."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cache, cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the commands that only read need the declarations, and not the fifth of a second that this takes
    import polars as pl


class Kind(Enum):
    """A column's type; the value is DuckDB's name for it."""

    TEXT = "VARCHAR"
    DATE = "DATE"
    TIME = "TIMESTAMP"
    INTEGER = "BIGINT"
    FLAG = "BOOLEAN"
    MONEY = "DECIMAL(18,4)"
    TOTAL = "DECIMAL(38,4)"
    RATE = "DECIMAL(18,10)"
    RATIO = "DOUBLE"

    @property
    def polars(self) -> "pl.DataType":
        return _polars_types()[self]


@cache
def _polars_types() -> dict[Kind, "pl.DataType"]:
    import polars as pl

    return {
        Kind.TEXT: pl.String(),
        Kind.DATE: pl.Date(),
        Kind.TIME: pl.Datetime("us"),
        Kind.INTEGER: pl.Int64(),
        Kind.FLAG: pl.Boolean(),
        Kind.MONEY: pl.Decimal(18, 4),
        Kind.TOTAL: pl.Decimal(38, 4),
        Kind.RATE: pl.Decimal(18, 10),
        Kind.RATIO: pl.Float64(),
    }


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    doc: str
    nullable: bool = False
    values: tuple[str, ...] = ()

    @property
    def optional(self) -> "Column":
        return replace(self, nullable=True)


@dataclass(frozen=True)
class Table:
    domain: str
    name: str
    doc: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    published: bool = True

    @property
    def qualified(self) -> str:
        return f"{self.domain}.{self.name}"

    @property
    def schema(self) -> "pl.Schema":
        import polars as pl

        return pl.Schema({column.name: column.kind.polars for column in self.columns})

    @cached_property
    def ddl(self) -> str:
        columns = ", ".join(f'"{column.name}" {column.kind.value}' for column in self.columns)
        return f"create or replace table {self.qualified} ({columns})"

    def frame(self, rows: list[dict[str, object]]) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(rows, schema=self.schema)


def text(name: str, doc: str, *values: str) -> Column:
    return Column(name, Kind.TEXT, doc, values=values)


def day(name: str, doc: str) -> Column:
    return Column(name, Kind.DATE, doc)


def integer(name: str, doc: str) -> Column:
    return Column(name, Kind.INTEGER, doc)


def flag(name: str, doc: str) -> Column:
    return Column(name, Kind.FLAG, doc)


def money(name: str, doc: str) -> Column:
    return Column(name, Kind.MONEY, doc)


def total(name: str, doc: str) -> Column:
    return Column(name, Kind.TOTAL, doc)


def ratio(name: str, doc: str) -> Column:
    return Column(name, Kind.RATIO, doc)


@dataclass(frozen=True)
class Source:
    """Something outside the warehouse that a run reads: a rule file, a feed, stored decisions."""

    key: tuple[str, ...]
    doc: str
    kind: str
