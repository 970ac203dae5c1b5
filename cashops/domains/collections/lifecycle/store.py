"""Loads cases from the operations database, and saves what has changed in them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from datetime import date, datetime
from itertools import starmap
from operator import attrgetter
from typing import Any, TypeVar

import sqlalchemy as sa

from cashops.core import bulk
from cashops.domains.collections import records as stored
from cashops.domains.collections.lifecycle.cases import Case, Turn
from cashops.domains.collections.lifecycle.machines import LIVE
from cashops.domains.collections.lifecycle.objects import Action, Dispute, Message, Promise, Record, Task
from cashops.domains.collections.lifecycle.policy import Policy

T = TypeVar("T")
_TABLES: dict[type, sa.Table] = {
    Record: stored.records,
    Action: stored.actions,
    Promise: stored.promises,
    Dispute: stored.disputes,
    Message: stored.messages,
    Task: stored.tasks,
}
_NAMES = {kind: [each.name for each in fields(kind)] for kind in _TABLES}
_VALUES = {kind: attrgetter(*names) for kind, names in _NAMES.items()}
_PARTS = {Action: "actions", Promise: "promises", Dispute: "disputes", Message: "messages", Task: "tasks"}
_revision_of = attrgetter("record_id", "revision")
_KEYS_IN_A_QUERY = 5000

IS_LIVE = stored.records.c.state.in_(LIVE)
IS_LEADER = stored.records.c.follows_record_id.is_(None)


def is_undoable(policy: Policy) -> sa.ColumnElement[bool]:
    """Exited records that a file may have closed which has since been taken out, put back or read differently."""
    of = stored.records.c
    is_hit = (of.exit_reason == "restated") | (of.last_file_id < max(policy.withdrawn_files, default=0))
    return (of.state == "exited") & of.before_exit.is_not(None) & (of.basis != policy.basis) & is_hit


def in_batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _by_column(names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> bulk.Columns:
    return dict(zip(names, zip(*rows, strict=True), strict=True))


class Store:
    """Lives for one transaction, which must hold the write lock if it is to be saved."""

    def __init__(self, db: sa.Connection, actor: str, today: date, now: datetime) -> None:
        self.db = db
        self.turn = Turn(actor, today, now, self._next_id)
        self.cases: list[Case] = []
        self._last_ids: dict[type, int] = {}
        # Each object as it was loaded. Lists and dicts among its values are replaced, never changed in place.
        self._loaded: dict[type, dict[int, tuple[Any, ...]]] = {kind: {} for kind in _TABLES}

    def _next_id(self, kind: type) -> int:
        if kind not in self._last_ids:
            self._last_ids[kind] = self.db.scalar(sa.select(sa.func.max(_TABLES[kind].c[_NAMES[kind][0]]))) or 0
        self._last_ids[kind] += 1
        return self._last_ids[kind]

    def _read(self, kind: type[T], column: str, keys: Collection[Any], *conditions: Any) -> list[T]:
        table = _TABLES[kind]
        query = sa.select(*(table.c[name] for name in _NAMES[kind])).where(*conditions).order_by(_NAMES[kind][0])
        rows: list[tuple[Any, ...]] = []
        for some in in_batches(list(keys), _KEYS_IN_A_QUERY):
            rows += map(tuple, self.db.execute(query.where(table.c[column].in_(some))).all())
        self._loaded[kind] |= {row[0]: row for row in rows}
        return list(starmap(kind, rows))

    def load(self, record_ids: Collection[int], saved: Collection[Case] = ()) -> list[Case]:
        """`saved` are cases of an earlier transaction, whose parts are taken over if nobody has changed them since."""
        cases = {each.record_id: Case(self.turn, each) for each in self._read(Record, "record_id", set(record_ids))}
        revisions = {(key, case.record.revision) for key, case in cases.items()}
        kept = {each.record.record_id: each for each in saved if _revision_of(each.record) in revisions}
        for kind, name in _PARTS.items():
            parts: list[Any] = [part for case in kept.values() for part in getattr(case, name)]
            self._loaded[kind] |= {values[0]: values for values in map(_VALUES[kind], parts)}
            for part in parts + self._read(kind, "record_id", cases.keys() - kept.keys()):
                getattr(cases[part.record_id], name).append(part)
        for follower in self._read(Record, "follows_record_id", cases, IS_LIVE):
            cases[follower.follows_record_id or 0].followers.append(follower)
        self.cases += cases.values()
        return list(cases.values())

    def case(self, record_id: int) -> Case:
        """As this transaction already has it, or else loaded."""
        return (
            next((each for each in self.cases if each.record.record_id == record_id), None) or self.load([record_id])[0]
        )

    def last_records(self, units: Collection[str]) -> dict[str, Record]:
        """Each unit's latest record of its own, to read only."""
        return {each.bill_unit_id: each for each in self._read(Record, "bill_unit_id", units, IS_LEADER)}

    def undoable(self, units: Collection[str], policy: Policy) -> list[int]:
        return [each.record_id for each in self._read(Record, "bill_unit_id", units, is_undoable(policy))]

    def live_units(self, units: Collection[str]) -> set[str]:
        """Those that have a live record, counting what has not been saved yet."""
        live = {each.record_id: each for each in self._read(Record, "bill_unit_id", units, IS_LIVE)}
        live |= {each.record_id: each for case in self.cases for each in (case.record, *case.followers)}
        return {each.bill_unit_id for each in live.values() if each.state in LIVE}

    def _differing(self, kind: type, objects: list[Any]) -> list[Any]:
        loaded, values_of = self._loaded[kind], _VALUES[kind]
        return [each for each in objects if (values := values_of(each)) != loaded.get(values[0])]

    def save(self) -> None:
        """A case that changed in any way takes a new revision, by which the warehouse finds it."""
        changed: dict[type, list[Any]] = {kind: [] for kind in _TABLES}
        revision = (self.db.scalar(sa.select(sa.func.max(stored.records.c.revision))) or 0) + 1
        for case in self.cases:
            parts = {kind: self._differing(kind, getattr(case, name)) for kind, name in _PARTS.items()}
            records = self._differing(Record, case.followers)
            if case.events or case.recoveries or any(parts.values()) or self._differing(Record, [case.record]):
                records.insert(0, case.record)
            for record in records:
                record.revision = revision
            for kind, objects in {Record: records, **parts}.items():
                changed[kind] += objects
        for kind, objects in changed.items():
            self._write(kind, objects)
        for table, name in ((stored.events, "events"), (stored.recoveries, "recoveries")):
            if rows := [row for case in self.cases for row in getattr(case, name)]:
                bulk.insert(self.db, table, {column: [row[column] for row in rows] for column in rows[0]})

    def _write(self, kind: type, objects: list[Any]) -> None:
        """Updates go first, since they may free a place that a unique index keeps."""
        table, names, loaded = _TABLES[kind], _NAMES[kind], self._loaded[kind]
        rows = list(map(_VALUES[kind], objects))
        if old := [row for row in rows if row[0] in loaded]:
            now, before = _by_column(names, old), _by_column(names, [loaded[row[0]] for row in old])
            # A column that is set has its indexes rewritten, even if no value in it has changed.
            bulk.update(self.db, table, now[names[0]], {name: now[name] for name in names if now[name] != before[name]})
        if new := [row for row in rows if row[0] not in loaded]:
            bulk.insert(self.db, table, _by_column(names, new))
