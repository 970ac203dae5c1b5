"""Keeps each domain's current version open. A version never changes, so what was read from it is remembered."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from duckdb import DuckDBPyConnection

from cashops import registry
from cashops.access.tiers import RESTRICTED
from cashops.core import settings, versions
from cashops.core.project import Project
from cashops.core.versions import Version
from cashops.engine.pipeline import WORDING_MACROS
from cashops.engine.sql_files import SqlFiles
from cashops.engine.statements import run_sql

T = TypeVar("T")
Row = dict[str, Any]

ANSWERS_KEPT = 1000


@dataclass(frozen=True)
class Result:
    # DuckDB's name for the type of each column.
    types: dict[str, str]
    rows: list[Row]


class OpenVersion:
    """One published version as people of one tier see it. Any number of threads may read it."""

    # Whether what it shows depends on the reader's tier.
    is_tiered = False

    def __init__(self, project: Project, version: Version, clearance: str) -> None:
        self.project, self.version, self.clearance = project, version, clearance
        self._con: DuckDBPyConnection | None = None
        self._answers: OrderedDict[Hashable, tuple[threading.Lock, list[object]]] = OrderedDict()
        self._opening, self._remembering = threading.Lock(), threading.Lock()

    @cached_property
    def withheld(self) -> Mapping[str, set[str]]:
        """The columns that are above the reader's tier, by table."""
        return {}

    def entities(self) -> dict[str, str]:
        """The full name of each entity that it can show alone."""
        return {}

    def of_entity(self, entity: str) -> "OpenVersion | None":
        """None for a domain that knows no entities, and so has nothing to show of one."""
        return None

    def connect(self) -> DuckDBPyConnection:
        chosen, limit = [(self.version.domain, self.version)], settings.load_or_default(self.project).memory_limit
        return versions.connect(self.project, chosen, memory_limit=limit, parquet_metadata_cache=True)

    def _with_macros(self) -> DuckDBPyConnection:
        own = (files.read("macros") for files in registry.get(self.version.domain).parts("sql", SqlFiles))
        # A cursor does not see its parent's temporary macros.
        return self.connect().execute("".join([WORDING_MACROS, *own]).replace("temp macro", "macro"))

    def cursor(self) -> DuckDBPyConnection:
        with self._opening:
            self._con = self._con or self._with_macros()
            return self._con.cursor()

    def remembered(self, key: Hashable, work: Callable[[DuckDBPyConnection], T]) -> T:
        """When several ask at once, one does the work. What is returned is shared, and must not be changed."""
        with self._remembering:
            lock, answer = self._answers.setdefault(key, (threading.Lock(), []))
            self._answers.move_to_end(key)
            if len(self._answers) > ANSWERS_KEPT:
                self._answers.popitem(last=False)
        with lock:
            if not answer:
                with self.cursor() as con:
                    answer.append(work(con))
        return cast(T, answer[0])

    def result(self, sql: str, values: Mapping[str, object]) -> Result:
        return self.remembered((sql, repr(sorted(values.items()))), lambda con: fetch(con, sql, values))

    def rows(self, sql: str, **values: object) -> list[Row]:
        return self.result(sql, values).rows


def fetch(con: DuckDBPyConnection, sql: str, values: Mapping[str, object]) -> Result:
    found = run_sql(con, sql, values)
    types = {name: str(kind) for name, kind, *_ in found.description}
    return Result(types, [dict(zip(types, row, strict=True)) for row in found.fetchall()])


class VersionCache:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._open: dict[tuple[str, str], OpenVersion] = {}
        self._lock, self._opener = threading.Lock(), ThreadPoolExecutor(1)

    def current(self, domain: str, clearance: str, kind: type[OpenVersion]) -> OpenVersion | None:
        if not (kept := versions.numbers(self.project, domain)):
            return None
        key = domain, clearance if kind.is_tiered else RESTRICTED
        with self._lock:
            before = self._open.get(key)
            if not before or before.version.number != kept[-1]:
                self._open[key] = kind(self.project, versions.load(self.project, domain, kept[-1]), key[1])
                if before:  # an open page's poll has found it, most likely, and somebody will read it next
                    self._opener.submit(self._open[key].cursor)
            return self._open[key]
