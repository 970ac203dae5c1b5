"""Merges a feed's snapshots and changes, working only on the keys that new files and decisions touch."""

from pathlib import Path
from typing import Any

import polars as pl

from cashops.domains.collections import sql
from cashops.domains.collections.billing.feeds import BILLS, Mirrored
from cashops.engine.incremental import Patch
from cashops.engine.parsed_files import write_parts

# If any of these changes for a file that is already merged, or the file is retracted, the feed is merged afresh.
_REBUILD_COLUMNS = ("file_id", "reading", "ledger", "mode", "export_id", "export_at", "taken_at", "place")
_IS_OPEN = "is_open(owed(amount_due, status), if(is_owed(status), disputed, 0))"


def _rebuild_key(files: pl.DataFrame) -> int:
    return int(files.select(_REBUILD_COLUMNS).hash_rows().bitwise_xor() or 0)  # type: ignore[arg-type]


def _comes_late(new: pl.DataFrame, files: pl.DataFrame) -> bool:
    """Whether a new export falls among the old ones. Which rows have come back is told from each export to the next."""
    old = files.head(files.height - new.height)
    first, last = new["export_rank"].min(), old["export_rank"].max()
    return isinstance(first, int) and isinstance(last, int) and first < last and not files["has_times"].all()


def merge(patch: Patch, feed: Mirrored, files: pl.DataFrame, decisions: pl.DataFrame, parsed_folder: str) -> None:
    con = patch.con
    new = files.filter(pl.col("file_id") > patch.memo.get("last_file", 0))
    is_followable = patch.memo.get("rebuild_key") == _rebuild_key(files.head(files.height - new.height))
    if not patch.is_whole and (not is_followable or new["truncations"].count() or _comes_late(new, files)):
        patch.start_afresh()
        new = files
    parts = sorted(path for folder in new["folder"].unique() for path in Path(parsed_folder, folder).iterdir())
    # DuckDB judges them all by the first. After a small one, it would sort a huge export in memory, and run out.
    paths = list(map(str, sorted(parts, key=lambda path: -path.stat().st_size)))
    con.register("all_files", files)
    con.register("all_decisions", decisions)
    con.execute("set variable new_readings = ?", [paths or [_empty(feed, parsed_folder)]])
    con.execute("set variable last_file = ?", [patch.memo.get("last_file", 0)])
    con.execute("set variable last_decision = ?", [patch.memo.get("last_decision", 0)])
    con.execute(sql.read("merge_files"))
    snapshot = str(files.drop_nulls("snapshot_began_at").select("file_id", "snapshot_began_at").rows())
    names: dict[str, Any] = {"feed": feed, "is_open": _IS_OPEN if feed is BILLS else "true"}
    con.execute(
        sql.read(
            "merge_start",
            **names,
            is_whole=patch.is_whole,
            is_truncated=bool(files["truncations"].count()),
            may_close="complete" in new["mode"],
            may_lack=bool((new["mode"] != "partial").any()) or patch.memo.get("snapshot") != snapshot,
        )
    )
    patch.take_out(feed.key, "touched")
    # Reading an export has already shown whether any of its keys repeats.
    is_one_export = patch.is_whole and files.height == 1 and bool(files["export_id"][0]) and not files["repeats"][0]
    required_bits = sum(feed.bits[name] for name in feed.required)
    con.execute(sql.read("merge_fold", **names, is_one_export=is_one_export, required_bits=required_bits))
    patch.put_in(sql.read("merge_rows", feed=feed))
    con.execute("; ".join(f"drop table {name}" for name in ("earlier", "versions", "exported", "ordered", "folded")))
    patch.memo.update(
        last_file=files["file_id"].max() or 0,
        last_decision=decisions["decision_id"].max() or 0,
        rebuild_key=_rebuild_key(files),
        snapshot=snapshot,
    )


def _empty(feed: Mirrored, parsed_folder: str) -> str:
    folder = Path(parsed_folder, f"empty-{feed.name}")
    write_parts([pl.DataFrame(schema=feed.schema)], folder)
    return str(next(folder.iterdir()))
