"""Keeps what has been worked out about each loaded file, so that a run does not go through them all again.

A feed may have a hundred thousand files of changes. Most add nothing to a run but their own rows in the frames of
`files`, and no later file alters those. They are *final*, and a run takes their rows from here. It works only on new
files and on the few others, such as exports. Retracting a file, or changing how any is read, starts the index again.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import Any

import polars as pl
import sqlalchemy as sa

from cashops.core.files import code_version, digest, replacing
from cashops.core.project import Project
from cashops.core.records import arrivals
from cashops.domains.collections.billing import files, reading
from cashops.domains.collections.billing.feeds import MIRRORED
from cashops.domains.collections.billing.row_versions import BillingFile
from cashops.domains.collections.billing.tables import FILES
from cashops.domains.collections.columns import DOMAIN
from cashops.engine.arrivals import LoadedFile, folder_of
from cashops.engine.feeds import FeedsFile
from cashops.engine.parsed_files import Catalogue

_OWN: dict[str, Any] = {"file_id": pl.Int64, "key": pl.String, "run_id": pl.String, "is_final": pl.Boolean}
_SCHEMA = pl.Schema({**_OWN, **FILES.schema, **files.COLUMNS, "stamp": pl.String})
_IS_LIVE = arrivals.c.retracted_at.is_(None) & arrivals.c.superseded_by.is_(None)
_IDS_IN_A_QUERY = 5000


class FileIndex:
    """One run's use of the index: first `to_work_on`, and then `completed`."""

    def __init__(
        self,
        project: Project,
        catalogue: Catalogue[BillingFile],
        feeds: FeedsFile | None,
        zone: tzinfo | None,
        currency: str | None,
    ) -> None:
        self._path, self._catalogue = reading.root(project) / reading.INDEX, catalogue
        entries = feeds and {folder: each.model_dump_json(exclude_unset=True) for folder, each in feeds.entries.items()}
        self._stamp = digest(code_version(), entries, str(zone or time.tzname), currency)
        # The rows of the files that this run does not work on, and the runs that loaded those that it does.
        self._resting, self._run_ids = pl.DataFrame(schema=_SCHEMA), dict[int, str]()
        self._indexed = 0

    def to_work_on(self, db: sa.Connection) -> Sequence[sa.Row[Any]]:
        """The live arrivals whose rows cannot be taken from the index, in order."""
        ours = arrivals.c.domain == DOMAIN
        left_out = db.scalars(sa.select(arrivals.c.id).where(ours, ~_IS_LIVE).order_by(arrivals.c.id)).all()
        self._stamp = digest(self._stamp, left_out)
        index = self._read(db)
        last = index["file_id"][-1] if index.height else 0
        new = db.execute(sa.select(arrivals).where(ours, _IS_LIVE, arrivals.c.id > last).order_by(arrivals.c.id)).all()
        is_wanted = ~pl.col("is_final") | pl.col("feed").is_last_distinct()
        # A file with the bytes of an earlier one takes that one's place and time.
        hashes = [*index.filter(is_wanted)["sha256"], *(arrival.sha256 for arrival in new)]
        is_original = pl.col("sha256").is_in(hashes) & pl.struct("feed", "sha256", "is_final").is_first_distinct()
        wanted, self._resting = index.filter(is_wanted | is_original), index.filter(~(is_wanted | is_original))
        found: list[sa.Row[Any]] = []
        for some in wanted.iter_slices(_IDS_IN_A_QUERY):
            found += db.execute(sa.select(arrivals).where(arrivals.c.id.in_(some["file_id"].to_list())).order_by("id"))
        found += new
        self._catalogue.keep(self._resting["key"])
        self._run_ids, self._indexed = {arrival.id: arrival.run_id for arrival in found}, index.height
        return found

    def _read(self, db: sa.Connection) -> pl.DataFrame:
        """Empty, unless it was made in the same way, from this database, and of files that are still parsed."""
        if self._path.exists() and (index := pl.read_parquet(self._path, glob=False))["stamp"][0] == self._stamp:
            file_id, run_id, sha256 = index.select("file_id", "run_id", "sha256").row(-1)
            # Arrivals are only ever added, so a database that has the last has those before it.
            is_there = db.scalar(sa.select(arrivals.c.id).filter_by(id=file_id, run_id=run_id, sha256=sha256))
            if is_there and self._catalogue.has(index.filter("is_final").select("key", "folder")):
                return index
        return pl.DataFrame(schema=_SCHEMA)

    @property
    def passed_over(self) -> dict[str, tuple[int, int]]:
        """How many files and rows of each feed this run does not work on."""
        totals = self._resting.group_by("feed").agg(pl.len(), pl.col("loaded_rows").sum())
        return {feed: (count, rows) for feed, count, rows in totals.iter_rows()}

    def completed(
        self, loaded: Sequence[LoadedFile], merging: Mapping[str, pl.DataFrame]
    ) -> tuple[pl.DataFrame, dict[str, pl.DataFrame]]:
        """Given the files that were worked on, makes the frames of `files` for all that are loaded."""
        of_merged = pl.concat(merging.values())
        final = set(_final(loaded)) - set(of_merged.drop_nulls("export_id")["file_id"])
        own = [(file.id, file.stored.key, self._run_ids[file.id], file.id in final) for file in loaded]
        worked = (
            pl.DataFrame(own, _OWN, orient="row")
            .join(files.accounting(loaded), "file_id")
            .join(of_merged.drop("source_file", "arrived_at"), "file_id", "left")
            .with_columns(stamp=pl.lit(self._stamp))
        )
        index = pl.concat([self._resting, worked.select(_SCHEMA.names())]).sort("file_id")
        if index.height > self._indexed:
            with replacing(self._path) as draft:
                index.write_parquet(draft)
        by_table = {each.table: index.filter(feed=name).select(*files.COLUMNS) for name, each in MIRRORED.items()}
        return index.select(FILES.schema.names()), by_table


def _final(loaded: Sequence[LoadedFile]) -> Iterator[int]:
    """Those that empty no table, read no snapshot, and name no table or column that an earlier one has not."""
    seen = set()
    for file in loaded:
        if isinstance(parsed := file.stored, BillingFile):
            request = file.request
            source = parsed.tables and (folder_of(request.path), parsed.tables)
            named = repr((request.feed.name, request.options.tables, source, parsed.unknown_columns))
            if named in seen and not (parsed.truncations or parsed.snapshot_reads or parsed.notes):
                yield file.id
            seen.add(named)
