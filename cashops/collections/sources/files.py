"""The loaded files as frames: one that accounts for their rows, and for each feed, what merging needs to know."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import polars as pl

from cashops.collections.feeds import MIRRORED, SNAPSHOT, date_in_name
from cashops.collections.sources.readings import Shelved, number_of
from cashops.collections.tables.sources import FILES
from cashops.intake.arrivals import LoadedFile, folder_of

_TIME = pl.Datetime("us")
_UNNAMED = datetime.max  # noqa: DTZ901 (the warehouse holds UTC without a zone)
_OF_ANY: dict[str, Any] = {"file_id": pl.Int64, "reading": pl.Int64, "folder": pl.String, "source_file": pl.String}
_OF_ANY |= {"arrived_at": _TIME, "ledger": pl.String, "truncated_at": _TIME, "truncated_row": pl.Int64}
_OF_EXPORTS: dict[str, Any] = {"file_id": pl.Int64, "export_id": pl.Int64, "export_at": _TIME, "export_rank": pl.Int64}
_OF_EXPORTS |= {"mode": pl.String, "is_dated": pl.Boolean, "debt": pl.String, "repeats": pl.Int64}


def _arrival(file: LoadedFile) -> datetime:
    return file.arrived_at.astimezone(UTC).replace(tzinfo=None)


def _shelved(file: LoadedFile) -> Shelved:
    assert isinstance(file.stored, Shelved)
    return file.stored


def _is_snapshot(file: LoadedFile) -> bool:
    return file.request.path.startswith(f"{file.request.feed.name}/{SNAPSHOT}/")


def accounting(loaded: Sequence[LoadedFile]) -> pl.DataFrame:
    rows = [
        (
            *(file.id, file.request.feed.name, file.request.path, file.request.sha256, _arrival(file)),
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
        if isinstance(file.stored, Shelved) and file.stored.unknown_columns:
            found[file.request.feed.name] |= dict.fromkeys(file.stored.unknown_columns)
    return [
        f"{feed}: these columns are not used: {', '.join(columns)}. "
        "Map them under `columns` or list them under `ignore` in rules/feeds.yaml."
        for feed, columns in found.items()
    ]


def for_merging(loaded: Sequence[LoadedFile]) -> dict[str, pl.DataFrame]:
    """By the name of each merged table."""
    by_feed: dict[str, list[LoadedFile]] = defaultdict(list)
    for file in loaded:
        by_feed[file.request.feed.name].append(file)
    frames = {}
    for name, mirrored in MIRRORED.items():
        snapshots = list(filter(_is_snapshot, by_feed[name]))
        taken = _taken_at(snapshots)
        rows = [
            (
                *(file.id, number_of(shelved.key), shelved.folder, file.request.path),
                taken[file.id] if file.id in taken and not shelved.latest else _arrival(file),
                *(file.request.options.ledger, shelved.truncated_at, shelved.truncated_row),
            )
            for file in by_feed[name]
            for shelved in [_shelved(file)]
        ]
        exports = pl.DataFrame(_exports(snapshots, taken), _OF_EXPORTS)
        files = pl.DataFrame(rows, _OF_ANY, orient="row")
        frames[mirrored.table] = files.join(exports, on="file_id", how="left", maintain_order="left")
    return frames


def _named_day(file: LoadedFile) -> datetime:
    """A date that was still to come, in every time zone, is not that of the export."""
    named = date_in_name(file.request.path)
    return named if named and named < _arrival(file) + timedelta(1) else _UNNAMED


def _taken_at(snapshots: list[LoadedFile]) -> dict[int, datetime]:
    """An export is at least as new as its newest row. With no times of its own, it is as new as its arrival, but no
    newer than one that is named for a later day: last week's export, dropped late, must not bring paid bills back."""
    taken: dict[int, datetime] = {}
    ceilings: dict[str, datetime] = {}
    for file in sorted(snapshots, key=lambda file: (_named_day(file), file.id), reverse=True):
        latest, named, arrival = _shelved(file).latest, date_in_name(file.request.path), _arrival(file)
        ceiling = min(arrival, ceilings.get(ledger := file.request.options.ledger, arrival))
        taken[file.id] = max(latest, min(named, arrival) if named else latest) if latest else ceiling
        if _named_day(file) != _UNNAMED:
            ceilings[ledger] = min(ceiling, taken[file.id])
    return taken


def _exports(snapshots: list[LoadedFile], taken: dict[int, datetime]) -> list[dict[str, Any]]:
    parts: dict[object, list[LoadedFile]] = defaultdict(list)
    for file in snapshots:
        parts[folder_of(file.request.path) if file.request.options.export == "folder" else file.id].append(file)

    def time_of(files: list[LoadedFile]) -> datetime:
        return max(taken[file.id] for file in files)

    rows = []
    in_order = sorted(parts.values(), key=lambda files: (time_of(files), _named_day(files[0]), files[0].id))
    for rank, files in enumerate(in_order):
        mode: str = files[0].request.options.snapshots or "unset"
        if mode == "complete" and any(file.stored.rejected_rows for file in files):
            mode = "unsure"  # a row in quarantine is not an absent one
        shared = {"export_id": files[0].id, "export_at": time_of(files), "export_rank": rank, "mode": mode}
        rows += [
            shared
            | {"file_id": f.id, "is_dated": bool(date_in_name(f.request.path))}
            | {"debt": _shelved(f).debt, "repeats": f.stored.duplicate_rows}
            for f in files
        ]
    return rows
