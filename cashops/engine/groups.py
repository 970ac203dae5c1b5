"""Keeps a large table up to date from its ordinary query, by running that on only the groups of rows that changed.

The query must give a group's rows from that same group of each input, whatever other groups there are. Anything that
looks across groups belongs in a table of its own. A change to any other input has the table made whole.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from cashops.engine.incremental import Patch
from cashops.engine.statements import Rows, as_sql

# Past this many changed rows, and this share of an input, making the table whole is quicker.
FEW_ROWS, MOST_CHANGED = 10_000, 0.2


@dataclass(frozen=True)
class Groups:
    """SQL for the group of a row: of the table, and of each patched table that it is made from.

    With no inputs, the query is run whole whatever has changed, and only the rows that differ are written.
    """

    own: str = ""
    inputs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, own: str, **inputs: str) -> "Groups":
        return cls(own, tuple(inputs.items()))


@dataclass(frozen=True)
class Narrowing:
    """Has SQL read, of these tables, only the groups that changed."""

    domain: str = ""
    tables: Collection[str] = ()

    def __call__(self, sql: str) -> str:
        for name in self.tables:
            sql = re.sub(rf"\b{self.domain}\.{name}\b", f"temp.{name}", sql)
        return sql


WHOLE = Narrowing()


def _is_quicker_whole(patch: Patch, sizes: Mapping[str, int]) -> bool:
    counts = (patch.con.execute(f"select count(*) from changed_{name}").fetchall()[0][0] for name in sizes)
    return any(count > max(FEW_ROWS, MOST_CHANGED * size) for count, size in zip(counts, sizes.values(), strict=True))


def _of_changed_groups(table: str, group: str) -> str:
    """In two steps, so that only the group is read of the other rows."""
    return (
        f"rowid in (select rowid from {table} semi join changed_groups on {group} is not distinct from changed_group)"
    )


def update(
    patch: Patch,
    groups: Groups,
    sizes: Mapping[str, int],
    rows: Callable[[Narrowing], Rows],
    values: Mapping[str, object],
) -> None:
    """`sizes` are the inputs' numbers of rows."""
    con, domain = patch.con, patch.table.domain
    if not patch.is_whole and _is_quicker_whole(patch, sizes):
        patch.start_afresh()
    if patch.is_whole or not groups.inputs:
        patch.match(as_sql(con, rows(WHOLE)), values)
        return
    changed = (f"select {group} as changed_group from changed_{name}" for name, group in groups.inputs)
    con.execute(f"create or replace temp table changed_groups as {' union all '.join(changed)}")
    for name, group in groups.inputs:
        table = f"{domain}.{name}"
        con.execute(f"create or replace temp table {name} as from {table} where {_of_changed_groups(table, group)}")
    narrowed = as_sql(con, rows(Narrowing(domain, sizes)))
    patch.match(narrowed, values, _of_changed_groups(patch.table.qualified, groups.own))
    con.execute("".join(f"drop table temp.{name};" for name in sizes))
