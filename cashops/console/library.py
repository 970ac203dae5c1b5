"""Keeps each domain's current version open. A version never changes, so what was read from it is remembered."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from duckdb import DuckDBPyConnection

from cashops.cash import sql as cash_sql
from cashops.storage import settings, versions
from cashops.storage.chain import WORDING_MACROS
from cashops.storage.project import Project
from cashops.storage.statements import run_sql
from cashops.storage.versions import Version

T = TypeVar("T")
Row = dict[str, Any]

ANSWERS_KEPT = 1000
# A cursor does not see its parent's temporary macros.
_MACROS = {"cash": (WORDING_MACROS + cash_sql.read("macros")).replace("temp macro", "macro")}


@dataclass(frozen=True)
class Result:
    # DuckDB's name for the type of each column.
    types: dict[str, str]
    rows: list[Row]


class Edition:
    """One published version, which any number of threads may read."""

    def __init__(self, project: Project, version: Version) -> None:
        self.project, self.version = project, version
        self._con: DuckDBPyConnection | None = None
        self._answers: OrderedDict[Hashable, tuple[threading.Lock, list[object]]] = OrderedDict()
        self._opening, self._remembering = threading.Lock(), threading.Lock()

    def _connect(self) -> DuckDBPyConnection:
        domain, limit = self.version.domain, settings.load_or_default(self.project).memory_limit
        con = versions.connect(self.project, [(domain, self.version)], memory_limit=limit)
        return con.execute(_MACROS[domain]) if domain in _MACROS else con

    def cursor(self) -> DuckDBPyConnection:
        with self._opening:
            self._con = self._con or self._connect()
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


class Library:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._open: dict[str, Edition] = {}
        self._lock = threading.Lock()

    def current(self, domain: str) -> Edition | None:
        if not (kept := versions.numbers(self.project, domain)):
            return None
        with self._lock:
            edition = self._open.get(domain)
            if not edition or edition.version.number != kept[-1]:
                edition = self._open[domain] = Edition(self.project, versions.load(self.project, domain, kept[-1]))
            return edition
