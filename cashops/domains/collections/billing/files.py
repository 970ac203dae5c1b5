"""The loaded files as frames: one that accounts for their rows, and for each feed, what merging needs to know."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, tzinfo
from typing import Any

import polars as pl

from cashops.core.errors import Refused
from cashops.domains.collections.billing import timing
from cashops.domains.collections.billing.feeds import MIRRORED, Mirrored
from cashops.domains.collections.billing.row_versions import BillingFile
from cashops.domains.collections.billing.streams import SNAPSHOT_PAUSE, table_name
from cashops.domains.collections.billing.tables import FILES
from cashops.domains.collections.billing.timing import TimedFile
from cashops.engine.arrivals import LoadedFile
from cashops.engine.parsed_files import number_of

_TIME = pl.Datetime("us")
COLUMNS: dict[str, Any] = {
    **{"file_id": pl.Int64, "reading": pl.Int64, "folder": pl.String, "source_file": pl.String, "ledger": pl.String},
    # As in `TimedFile`. `is_dated` says that its name or title has a date.
    **dict.fromkeys(("arrived_at", "taken_at", "earliest_at", "latest_at"), _TIME),
    **{"is_dated": pl.Boolean, "place": pl.Int64},
    # Its path with the numbers left out, and with them padded, so that it sorts as they do.
    **{"name_form": pl.String, "name_order": pl.String},
    # Whether it is a stream, and `base64` says nothing of its key.
    "may_be_encoded": pl.Boolean,
    # The truncations in it that bear on the feed. One with no table empties all of it.
    "truncations": pl.List(pl.Struct({"table": pl.String, "at": _TIME, "line": pl.Int64})),
    # On the file that ends the latest Debezium snapshot: when that began, and whether it says that it is a whole one.
    **{"snapshot_began_at": _TIME, "snapshot_is_whole": pl.Boolean},
    # The rest are of exports.
    **{"export_id": pl.Int64, "export_at": _TIME, "export_rank": pl.Int64, "mode": pl.String},
    **{"debt": pl.String, "repeats": pl.Int64, "has_times": pl.Boolean},
    # The export before it, among those of its ledger that may list every open row.
    **{"previous_rank": pl.Int64, "previous_earliest_at": _TIME, "previous_latest_at": _TIME},
}


def accounting(loaded: Sequence[LoadedFile]) -> pl.DataFrame:
    rows = [
        (
            *(file.id, file.request.feed.name, file.request.path, file.request.sha256),
            file.arrived_at.astimezone(UTC).replace(tzinfo=None),
            *(stored.all_rows, stored.loaded_rows, stored.duplicate_rows, stored.furniture_rows, stored.rejected_rows),
        )
        for file in loaded
        for stored in [file.stored]
    ]
    return pl.DataFrame(rows, FILES.schema, orient="row")


def unused_columns(loaded: Sequence[LoadedFile]) -> list[str]:
    """One note for each feed, however many files it has."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for file in loaded:
        if isinstance(file.stored, BillingFile) and file.stored.unknown_columns:
            found[file.request.feed.name] |= dict.fromkeys(file.stored.unknown_columns)
    return [
        f"{feed}: these columns are not used: {', '.join(columns)}. "
        "Map them under `columns` or list them under `ignore` in rules/feeds.yaml."
        for feed, columns in found.items()
    ]


def for_merging(loaded: Sequence[LoadedFile], zone: tzinfo | None) -> tuple[dict[str, pl.DataFrame], list[str]]:
    """A frame of each feed's files, by the name of its merged table; and a note on each truncation."""
    by_feed: dict[str, list[LoadedFile]] = defaultdict(list)
    for each in loaded:
        by_feed[each.request.feed.name].append(each)
    frames, notes = {}, list[str]()
    for name, mirrored in MIRRORED.items():
        files = timing.timed(by_feed[name], zone)
        rows = {file.id: _of_any(file, mirrored) for file in files}
        exports = _of_exports([file for file in files if file.is_snapshot])
        for file_id, more in (*exports, *_truncations(mirrored, files, notes), *_latest_snapshot(files)):
            rows[file_id] |= more
        frames[mirrored.table] = pl.DataFrame({c: [row.get(c) for row in rows.values()] for c in COLUMNS}, COLUMNS)
    return frames, notes


def _of_any(file: TimedFile, feed: Mirrored) -> dict[str, Any]:
    scales = file.loaded.request.options.base64 or {}
    return {
        **{"file_id": file.id, "reading": number_of(file.parsed.key), "folder": file.parsed.folder},
        **{"source_file": file.path, "ledger": file.loaded.request.options.ledger, "place": file.place},
        **{"arrived_at": file.arrival, "taken_at": file.taken, "earliest_at": file.earliest, "latest_at": file.latest},
        "is_dated": bool(file.stated),
        "may_be_encoded": file.parsed.is_stream and scales != "none" and feed.key not in scales,
        "name_form": re.sub(r"\d+", "0", file.path),
        "name_order": re.sub(r"\d+", lambda number: number[0].zfill(20), file.path),
    }


def _of_exports(snapshots: list[TimedFile]) -> Iterator[tuple[int, dict[str, Any]]]:
    previous: dict[str, dict[str, Any]] = defaultdict(dict)
    for rank, files in enumerate(timing.exports(snapshots)):
        options = files[0].loaded.request.options
        mode: str = options.snapshots or "unset"
        if mode == "complete" and any(file.parsed.rejected_rows for file in files):
            mode = "unsure"  # a row in quarantine is not an absent one
        earliest = max(filter(None, (file.earliest for file in files)), default=None)
        latest = max(file.latest for file in files)
        shared = {"export_id": files[0].id, "export_at": max(file.taken for file in files), "export_rank": rank}
        shared |= {"mode": mode, "earliest_at": earliest, "latest_at": latest} | previous[options.ledger]
        for file in files:
            own = file.parsed
            yield file.id, shared | {"debt": own.debt, "repeats": own.duplicate_rows, "has_times": bool(own.latest)}
        if mode in ("complete", "unset"):
            previous[options.ledger] = {
                **{"previous_rank": rank, "previous_earliest_at": earliest, "previous_latest_at": latest}
            }


def _truncations(feed: Mirrored, files: list[TimedFile], notes: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each file's truncations that bear on the feed. A stream may also carry other tables, which are passed over."""
    _refuse_mixed_tables(files)
    with_rows = {table for file in files for table in file.parsed.tables}
    listed = {table_name(table) for file in files for table in file.loaded.request.options.tables}
    ours = with_rows | listed or {feed.name, feed.name.removesuffix("s")}
    for file in files:
        found = []
        for each in file.parsed.truncations:
            place, table = f"{file.path}, line {each['line']}", each["table"]
            if table and table not in ours:
                notes.append(
                    f"{place}: the table {table} was emptied. No row of this feed has come from it, so nothing is "
                    "removed. If it is the feed's, name it under `tables` in rules/feeds.yaml."
                )
                continue
            notes.append(f"{place}: the source's table was emptied, so earlier rows no longer count.")
            found.append(each | {"table": table if len(ours) > 1 and (with_rows or listed) else None})
        if found:
            yield file.id, {"truncations": found}


def _refuse_mixed_tables(files: list[TimedFile]) -> None:
    """Asks which tables are the feed's, if one folder has several. Each folder is taken to be a source."""
    by_folder: dict[str, set[str]] = defaultdict(set)
    for file in files:
        if not file.loaded.request.options.tables:
            by_folder[file.path.rpartition("/")[0]].update(file.parsed.tables)
    for folder, tables in by_folder.items():
        if len(tables) > 1:
            raise Refused(
                f"The changes in {folder} are of several tables: {', '.join(sorted(tables))}. Which are the feed's? "
                "List them under `tables` in rules/feeds.yaml, and the others are passed over."
            )


def _latest_snapshot(files: list[TimedFile]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Marks the file that ends the latest Debezium snapshot, whose reads may be spread over many files."""
    reads = [(times[0], times[1], file) for file in files if (times := file.parsed.snapshot_reads)]
    reads.sort(key=lambda read: read[1], reverse=True)
    if reads and reads[0][2].loaded.request.options.snapshots != "partial":
        began, _, last = reads[0]
        for first_read, last_read, _ in reads:
            if began - last_read <= SNAPSHOT_PAUSE:
                began = min(began, first_read)
        yield last.id, {"snapshot_began_at": began, "snapshot_is_whole": last.parsed.snapshot_is_whole}
