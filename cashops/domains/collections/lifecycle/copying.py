"""Copies the lifecycle from the operations database to the warehouse: only the records that have changed."""

from dataclasses import dataclass, field

import polars as pl
import sqlalchemy as sa

from cashops.core import operations
from cashops.core.project import Project
from cashops.domains.collections import records as stored
from cashops.domains.collections.lifecycle.tables import STORED
from cashops.engine.incremental import Patch
from cashops.engine.tables import Table

_ROWS_AT_A_TIME = 50_000


@dataclass(frozen=True)
class _View:
    revision: int
    sweep: str | None
    is_whole: bool
    frames: dict[str, pl.DataFrame]


@dataclass
class Copier:
    """All tables are read in one view, so that a person's decision shows in all of them or in none."""

    project: Project
    _views: dict[tuple[int, str | None], _View] = field(default_factory=dict, repr=False)

    def copy(self, patch: Patch) -> None:
        mark = patch.memo.get("revision", 0), patch.memo.get("sweep")
        if mark not in self._views:
            self._views[mark] = self._read(*mark)
        view = self._views[mark]
        if view.is_whole and not patch.is_whole:
            patch.start_afresh()
        if not patch.is_whole:
            patch.con.register("revised", view.frames["collection_records"].select(pl.col("record_id").cast(pl.Int64)))
            patch.take_out("record_id", "revised")
        patch.put_in("from input_copied", {"copied": view.frames[patch.table.name]})
        patch.memo.update(revision=view.revision, sweep=view.sweep)

    def _read(self, revision: int, sweep: str | None) -> _View:
        with operations.reading(self.project) as db:
            # If the last sweep is unknown, the database has been restored from a backup.
            is_whole = not db.scalar(sa.select(stored.sweeps.c.id).filter_by(run_id=sweep).limit(1))
            return _View(
                db.scalar(sa.select(sa.func.max(stored.records.c.revision))) or 0,
                db.scalar(sa.select(stored.sweeps.c.run_id).order_by(stored.sweeps.c.id.desc()).limit(1)),
                is_whole,
                {table.name: _as_text(db, table, 0 if is_whole else revision) for table in STORED},
            )


def _as_text(db: sa.Connection, table: Table, after: int) -> pl.DataFrame:
    """DuckDB casts text to each column's type far more quickly than Python makes dates and decimals."""
    source = stored.records.metadata.tables[f"collection_{table.name.removeprefix('collection_')}"]
    query = sa.select(*(sa.cast(source.c[column.name], sa.Text) for column in table.columns))
    if after:
        query = query.where(
            source.c.record_id.in_(
                sa.select(stored.records.c.record_id).where(stored.records.c.revision > after).correlate(None)
            )
        )
    schema = {column.name: pl.String for column in table.columns}
    with db.execute(query) as result:  # the driver's own tuples are read twice as fast as SQLAlchemy's rows
        batches = iter(lambda: result.cursor.fetchmany(_ROWS_AT_A_TIME), [])
        parts = [pl.DataFrame(rows, schema, orient="row") for rows in batches]
    return pl.concat([pl.DataFrame(schema=schema), *parts])
