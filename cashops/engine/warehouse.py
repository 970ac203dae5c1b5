"""A domain's DuckDB file: its tables, what each was built from, and how its checks came out."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection, IOException

from cashops.core import settings
from cashops.core.project import Project
from cashops.engine.incremental import Patch, PatchState, measure
from cashops.engine.statements import Rows, as_sql
from cashops.engine.statements import query as query
from cashops.engine.statements import run_sql as run_sql
from cashops.engine.tables import Table

# Of the `meta` and `journal` schemas. The tables follow the code by their stamps.
FORMAT = 3


def connection_config(project: Project) -> dict[str, Any]:
    chosen = settings.load_or_default(project)
    return {
        "autoinstall_known_extensions": False,  # cashops needs none, and must work offline
        "memory_limit": chosen.memory_limit,
        "preserve_insertion_order": False,
    } | ({"threads": chosen.threads} if chosen.threads else {})


@dataclass(frozen=True)
class Built:
    """`stamp` is a hash of the code and of everything that the table was made from."""

    stamp: str
    rows: int
    # Of its rows, if it was asked for or the table is patched.
    checksum: str = ""


@dataclass(frozen=True)
class Verdict:
    table: str
    check: str
    stamp: str
    count: int
    problems: list[str]
    blocks: bool

    @property
    def passed(self) -> bool:
        return self.count == 0

    @property
    def sentences(self) -> list[str]:
        more = self.count - len(self.problems)
        return self.problems + ([f"…and {more:,} more like that."] if more else [])


class Warehouse:
    """DuckDB names a database after its file, so `cash.rules` means the same here as in a published version."""

    def __init__(self, con: DuckDBPyConnection) -> None:
        self.con = con
        self._unsaved: set[str] = set()
        self._frames: dict[str, pl.DataFrame] = {}
        con.execute("create schema if not exists meta")
        con.execute(f"create table if not exists meta.format as select {FORMAT} as number")
        if con.execute("from meta.format").fetchall() != [(FORMAT,)]:
            raise IOException("This is a warehouse of another format")  # so it is made again, as a damaged one is
        # Rows are only added as tables are made, since deleting is slow. Saving the verdicts tidies them.
        con.execute(
            "create table if not exists meta.built "
            "(name varchar, stamp varchar, row_count bigint, checksum varchar, has_verdicts boolean)"
        )
        con.execute("create table if not exists meta.verdicts (table_name varchar, name varchar, verdict json)")
        con.execute("create table if not exists meta.patch_states (name varchar, state varchar)")
        con.execute("create schema if not exists journal")
        self.patch_states = {
            name: PatchState(**json.loads(state)) for name, state in con.execute("from meta.patch_states").fetchall()
        }
        made = {name: facts for name, *facts in con.execute("from meta.built order by rowid").fetchall()}
        self.built = {name: Built(*facts[:-1]) for name, facts in made.items()}
        self.verdicts = {
            (table, name): Verdict(**json.loads(verdict))
            for table, name, verdict in con.execute("from meta.verdicts").fetchall()
            if made[table][-1]
        }

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.con.begin()
        try:
            yield
        except BaseException:
            self.con.rollback()
            raise
        self.con.commit()

    def write(
        self, table: Table, rows: Rows, values: Mapping[str, object], stamp: str, *, with_checksum: bool = False
    ) -> Built:
        """Replace a table and its stamp in one transaction, and forget its checks."""
        select = as_sql(self.con, rows)
        with self._transaction():
            self.con.execute(table.ddl)
            [(count,)] = run_sql(self.con, f"insert into {table.qualified} by name\n{select}", values).fetchall()
            built = Built(stamp, count, str(measure(self.con, table.qualified)[1]) if with_checksum and count else "")
            self._store_stamp(table, built)
        return self._remember(table, built)

    def patch(self, table: Table, begin: Callable[[], Patch], work: Callable[[Patch], object], stamp: str) -> Built:
        """Like `write`, for a table that is changed in place."""
        with self._transaction():
            patch = begin()
            work(patch)
            self._store_state(table.name, patch.state)
            self._store_stamp(table, built := Built(stamp, patch.state.rows, str(patch.state.checksum)))
        self.patch_states[table.name] = patch.state
        return self._remember(table, built)

    def compact(self, table: Table, day: str) -> None:
        """Empty a patched table's journal, which none of its readers may still need."""
        state = self.patch_states[table.name]
        state.base_revision, state.base_day = state.revision, day
        with self._transaction():
            self.con.execute(f"delete from journal.{table.name}")
            self._store_state(table.name, state)

    def _store_state(self, name: str, state: PatchState) -> None:
        self.con.execute("delete from meta.patch_states where name = ?", [name])
        self.con.execute("insert into meta.patch_states values (?, ?)", [name, json.dumps(vars(state))])

    def _store_stamp(self, table: Table, built: Built) -> None:
        self.con.execute("insert into meta.built values (?, ?, ?, ?, false)", [table.name, *astuple(built)])

    def _remember(self, table: Table, built: Built) -> Built:
        self.verdicts = {key: verdict for key, verdict in self.verdicts.items() if verdict.table != table.name}
        self._frames.pop(table.name, None)
        self.built[table.name] = built
        return built

    def record(self, verdicts: list[Verdict]) -> None:
        self.verdicts |= {(verdict.table, verdict.check): verdict for verdict in verdicts}
        self._unsaved |= {verdict.table for verdict in verdicts}

    def save_verdicts(self) -> None:
        """All at once, which is much quicker. If the run dies first, the next one only checks again."""
        if not self._unsaved:
            return
        rows = [(*key, json.dumps(asdict(verdict))) for key, verdict in self.verdicts.items()]
        with self._transaction():
            for name in self._unsaved & self.patch_states.keys():
                self._store_state(name, self.patch_states[name])
            self._replace("verdicts", rows)
            self._replace("built", [(name, *astuple(built), True) for name, built in self.built.items()])
        self._unsaved = set()

    def _replace(self, name: str, rows: Sequence[tuple[object, ...]]) -> None:
        self.con.execute(f"delete from meta.{name}")
        run_sql(self.con, f"insert into meta.{name} from input_rows", {"rows": pl.DataFrame(rows, orient="row")})

    def frame(self, table: Table) -> pl.DataFrame:
        """A table of modest size, in a fixed order."""
        if table.name not in self._frames:
            ordered = f"from {table.qualified} order by {', '.join(table.key) or 'all'}"
            self._frames[table.name] = query(self.con, ordered, {})
        return self._frames[table.name].clone()
