"""Large tables that are patched rather than made again, and the journal that tells their readers what changed.

A step whose function takes a `Patch` maintains such a table. It may work on just the rows that changed in the patched
tables that it reads, which it sees in `changed_<table>` both as they were and as they are. If anything else that it
reads has changed, and it has not said that it follows that for itself, it must make the table whole.
"""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from duckdb import DuckDBPyConnection

from cashops.engine.statements import run_sql
from cashops.engine.tables import Table

# A patch larger than this is not journalled, since its readers would be quicker starting afresh.
MOST_ROWS_JOURNALLED = 500_000
# Of the rows `r`. One hash leaves a row's last column poorly mixed with the others.
CHECKSUM = "coalesce(sum(hash(hash(r))), 0)"


@dataclass
class PatchState:
    """A patched table's bookkeeping. Revisions count within an epoch, which begins whenever it is made whole."""

    # A hash of the code and of the inputs that patches cannot follow.
    rebuild_key: str
    epoch: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    revision: int = 0
    # The journal holds the revisions after this one, which is also that of the published base.
    base_revision: int = 0
    base_day: str = ""
    rows: int = 0
    checksum: int = 0
    # The epoch and revision of each patched table that it was made from.
    marks: dict[str, list[Any]] = field(default_factory=dict)
    # What its step wants to remember.
    memo: dict[str, Any] = field(default_factory=dict)
    # The revision that last passed its checks, and on which day.
    checked: int = -1
    checked_day: str = ""

    def can_tell_changes_since(self, mark: list[Any] | None) -> bool:
        return bool(mark and mark[0] == self.epoch and mark[1] >= self.base_revision)


def latest_entries(table: Table, after: int) -> str:
    """SQL for each key's last journal entry after a revision. `is_gone` says that the row was removed."""
    return (
        f"select * exclude (revision) from journal.{table.name} where revision > {after} "
        f"qualify row_number() over (partition by {', '.join(table.key)} order by revision desc, is_gone) = 1"
    )


def measure(con: DuckDBPyConnection, relation: str) -> tuple[int, int]:
    """The number of rows, and a checksum to which each adds its own part."""
    [(rows, checksum)] = con.execute(f"select count(*), {CHECKSUM} from {relation} as r").fetchall()
    return rows, checksum


class Patch:
    """One step's work on its table, inside the warehouse's transaction."""

    def __init__(
        self,
        con: DuckDBPyConnection,
        table: Table,
        state: PatchState | None,
        rebuild_key: str,
        upstream: Mapping[str, PatchState],
    ) -> None:
        self.con, self.table = con, table
        self.is_whole = False
        self._journal = f"journal.{table.name}"
        followable = state and all(each.can_tell_changes_since(state.marks.get(n)) for n, each in upstream.items())
        self.state = PatchState(**vars(state)) if state else PatchState(rebuild_key)
        self._revision = self.state.revision + 1
        for name in upstream:
            after = self.state.marks[name][1] if followable else upstream[name].revision
            con.execute(f"create or replace temp view changed_{name} as from journal.{name} where revision > {after}")
        self.state.marks = {name: [each.epoch, each.revision] for name, each in upstream.items()}
        if not followable or self.state.rebuild_key != rebuild_key:
            self.state.rebuild_key = rebuild_key
            self.start_afresh()

    @property
    def memo(self) -> dict[str, Any]:
        """Kept until the next patch. It is empty when the table is being made whole."""
        return self.state.memo

    def start_afresh(self) -> None:
        self.is_whole = True
        self.state = PatchState(self.state.rebuild_key, marks=self.state.marks)
        self.con.execute(self.table.ddl)
        self.con.execute(
            f"create or replace table {self._journal} as "
            f"select 0::bigint as revision, false as is_gone, * from {self.table.qualified}"
        )

    def take_out(self, column: str, keys: str) -> None:
        """Remove the rows whose `column` is in that column of the relation `keys`, leaving them in `taken_out`."""
        self._take_out(f"select rowid as row_id from {self.table.qualified} semi join {keys} using ({column})")

    def _take_out(self, row_ids: str) -> None:
        # In two steps, so that only one column is read of the rows that stay.
        self.con.execute(
            f"create or replace temp table leaving as {row_ids};"
            f"create or replace temp table taken_out as "
            f"select rowid as row_id, * from {self.table.qualified} where rowid in (from leaving)"
        )
        if self._note("(select * exclude (row_id) from taken_out)", is_gone=True):
            self.con.execute(f"delete from {self.table.qualified} where rowid in (select row_id from taken_out)")

    def put_in(self, sql: str, values: Mapping[str, object] | None = None) -> None:
        target = self.table.qualified
        if self.is_whole:
            run_sql(self.con, f"insert into {target} by name\n{sql}", values or {})
            self.state.rows, self.state.checksum = measure(self.con, target)
            return
        self.con.execute(f"create or replace temp table put_in as from {target} limit 0")
        run_sql(self.con, f"insert into put_in by name\n{sql}", values or {})
        if self._note("put_in", is_gone=False):
            self.con.execute(f"insert into {target} from put_in")

    def match(self, sql: str, values: Mapping[str, object] | None = None, where: str = "true") -> None:
        """Make the rows that meet a condition equal to a query's, writing only those that differ."""
        if self.is_whole:
            self.put_in(sql, values)
            return
        target = self.table.qualified
        self.con.execute(f"create or replace temp table as_wanted as from {target} limit 0")
        run_sql(self.con, f"insert into as_wanted by name\n{sql}", values or {})
        [(leaving, coming)] = self.con.execute(
            f"""create or replace temp table compared as
            with hashed as (
                select rowid as row_id, hash(r) as content, true as is_held from {target} as r where {where}
                union all
                select rowid, hash(r), false from as_wanted as r
            )
            from hashed semi join (
                select content from hashed group by content having count(*) != 2 * count(*) filter (is_held)
            ) using (content);
            select count(*) filter (is_held), count(*) filter (not is_held) from compared"""
        ).fetchall()
        if leaving:
            self._take_out("select row_id from compared where is_held")
        if coming:
            self.put_in("from as_wanted where rowid in (select row_id from compared where not is_held)")
        self.con.execute("drop table as_wanted")

    def _note(self, relation: str, *, is_gone: bool) -> int:
        rows, checksum = measure(self.con, relation)
        if not rows:
            return 0
        state, sign = self.state, -1 if is_gone else 1
        state.rows += sign * rows
        state.checksum += sign * checksum
        state.revision = self._revision
        if rows > MOST_ROWS_JOURNALLED:
            state.base_revision, state.base_day = self._revision, ""
        if state.base_revision < self._revision:
            self.con.execute(f"insert into {self._journal} select {self._revision}, {is_gone}, * from {relation}")
        return rows
