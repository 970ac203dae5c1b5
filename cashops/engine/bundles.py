"""Joins small parsed files into larger ones, since a query takes as long to open a file as to read a thousand rows."""

from pathlib import Path

import duckdb

from cashops.core import parquet
from cashops.core.files import digest, replacing

FILES_IN_A_BUNDLE, LARGEST_BYTES = 50, 250_000


def _bundle(schema: str, paths: list[str]) -> str:
    """It lies with the last of its files, and so is cleared away with that."""
    folders = [Path(path).parent for path in paths]
    name = f"{Path(paths[0]).stem}-{digest(Path(schema).name, [folder.name for folder in folders])}.parquet"
    if not (target := folders[-1] / name).exists():
        with replacing(target) as draft, duckdb.connect(config={"autoinstall_known_extensions": False}) as con:
            con.execute(f"copy (from {parquet.scan([schema, *paths])}) to ? (format parquet)", [str(draft)])
    return str(target)


def bundled(files: list[str]) -> list[str]:
    """Takes and gives a list like `parsed_files.parquet_files`'s. The last stays apart: several never become one."""
    schema, *paths = files
    found, waiting = [schema], list[str]()
    for path in paths[:-1]:
        (waiting if Path(path).stat().st_size <= LARGEST_BYTES else found).append(path)
        if len(waiting) == FILES_IN_A_BUNDLE:
            found.append(_bundle(schema, waiting))
            waiting = []
    return [*found, *waiting, *paths[-1:]]
