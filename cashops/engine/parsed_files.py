"""The cache of parsed files: bronze files as typed Parquet, under a key of the bytes, the options and the code.

A file usually has a folder of its own, which any process may look in. A feed that may have a hundred thousand files
uses a `Catalogue` instead, which a run reads in one go.
"""

import hashlib
import itertools
import json
import shutil
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import polars as pl

from cashops import registry
from cashops.core import bronze
from cashops.core.errors import Problem, Refused
from cashops.core.files import digest, replacing, write_text
from cashops.core.project import Project
from cashops.engine import code_versions
from cashops.engine.feeds import Feed
from cashops.engine.worker import Worker
from cashops.intake.options import FeedOptions
from cashops.intake.reader import Reading

SUMMARY = "summary.json"
_ROWS_HELD = 200_000


@cache
def _domain_of(feed: str) -> str:
    return registry.inbox_folders()[feed.partition("/")[0]]


@cache
def reading_code(domain: str) -> str:
    """The version of the code that reads the files of one domain's inbox."""
    return code_versions.of_modules(__name__, f"{registry.get(domain).package}.{registry.inboxes()[domain].feeds}")


@dataclass(frozen=True)
class Stored:
    """A reading's key and row accounting."""

    key: str
    all_rows: int
    loaded_rows: int
    duplicate_rows: int
    furniture_rows: int
    rejected_rows: int
    notes: list[str]


@dataclass(frozen=True)
class Request:
    feed: Feed
    path: str
    sha256: str
    options: FeedOptions
    home_currency: str
    # The options of its first reading. They never change, so they are no part of the key.
    first: FeedOptions | None = None

    @property
    def domain(self) -> str:
        return _domain_of(self.feed.name)

    @property
    def key(self) -> str:
        return digest(
            reading_code(self.domain),
            self.path,
            self.sha256,
            self.options.model_dump_json(exclude_unset=True),
            self.home_currency,
        )

    def folder(self, project: Project) -> Path:
        return project.parsed_files / registry.inboxes()[self.domain].folder / self.key

    def cached(self, project: Project) -> Stored | None:
        summary = self.folder(project) / SUMMARY
        try:
            return Stored(**json.loads(summary.read_bytes())["counts"])
        except (FileNotFoundError, ValueError, TypeError, KeyError):  # a damaged one is read again
            return None

    def read(self, project: Project, worker: Worker) -> Stored:
        return worker.call(self.path, read_and_store, self, project)

    def source(self, project: Project) -> Path:
        """The file's copy in bronze."""
        source = bronze.path_of(project, self.sha256)
        if not source.exists():
            raise Refused(Problem(f"Its copy, {source}, is missing. Restore it from a backup.", self.path))
        return source


@contextmanager
def refusing_crashes(path: str) -> Iterator[None]:
    """Turns a parser's crash into a refusal that names the file."""
    try:
        yield
    except (Refused, OSError, KeyboardInterrupt):
        raise
    except BaseException as error:  # the parsers' panics are not Exceptions
        message = f"It could not be read ({type(error).__name__}: {str(error)[:200]}). Export it again, or remove it."
        raise Refused(Problem(message, path)) from error


def read_and_store(request: Request, project: Project, keep_in: Project | None = None) -> Stored:
    source = request.source(project)
    content = source.read_bytes()
    if hashlib.sha256(content).hexdigest() != request.sha256:
        raise Refused(Problem(f"Its copy, {source}, has been changed. Restore it from a backup.", request.path))
    with refusing_crashes(request.path):
        reading = request.feed.read(content, request.path, request.options, request.home_currency)
        if request.first:
            request.feed.add_first_reading(reading, content, request.path, request.first, request.home_currency)
    return store(reading, request, keep_in or project)


def store(reading: Reading, request: Request, project: Project) -> Stored:
    for name, frame in reading.frames.items():
        with replacing(request.folder(project) / f"{name}.parquet") as draft:
            frame.with_columns(reading=pl.lit(request.key)).with_row_index("line").write_parquet(
                draft, compression="lz4"
            )
    stored = Stored(
        request.key,
        reading.all_rows,
        reading.frames["rows"].height,
        reading.duplicate_rows,
        reading.furniture_rows,
        reading.rejected_rows,
        reading.notes,
    )
    write_text(
        request.folder(project) / SUMMARY, json.dumps({"counts": asdict(stored), "frames": list(reading.frames)})
    )
    return stored


def parquet_files(
    project: Project, domain: str, keys: Collection[str], frame: str, schema: pl.Schema, *, is_optional: bool = False
) -> list[str]:
    """The files that hold one frame of some readings, after an empty one, so that there is always a schema."""
    folder = project.parsed_files / registry.inboxes()[domain].folder
    empty = folder / f"empty-{digest(schema)}.parquet"
    if not empty.exists():
        with replacing(empty) as draft:
            pl.DataFrame(schema={"line": pl.UInt32, **schema, "reading": pl.String}).write_parquet(draft)
    if is_optional:
        keys = [key for key in keys if frame in json.loads((folder / key / SUMMARY).read_bytes())["frames"]]
    return [str(empty), *(str(folder / key / f"{frame}.parquet") for key in keys)]


def prune(project: Project, domain: str, keys: Collection[str]) -> None:
    for folder in (project.parsed_files / registry.inboxes()[domain].folder).glob("*/"):
        if folder.name not in keys:
            shutil.rmtree(folder)


def number_of(key: str) -> int:
    """What marks a catalogued file's rows, in their column `reading`. It is far smaller than the key."""
    return int(key[:15], 16)


def write_parts(frames: Iterable[pl.DataFrame], folder: Path) -> None:
    """Replaces a folder with one Parquet file for each frame, holding only one in memory at a time."""
    shutil.rmtree(folder, ignore_errors=True)
    for number, frame in enumerate(frames):
        with replacing(folder / f"{number:05}.parquet") as draft:
            frame.write_parquet(draft, compression="lz4", statistics=False, row_group_size=125_000)


@dataclass(frozen=True)
class Catalogued(Stored):
    """A file in a `Catalogue`. Its rows are those with its number in the Parquet files of `folder`."""

    folder: str


@dataclass
class _Bundle:
    folder: str
    schema: pl.Schema
    rows: list[dict[str, Any]]


Entry = TypeVar("Entry", bound=Catalogued)
_CATALOGUED = {"key": pl.String(), "notes": pl.List(pl.String), "folder": pl.String()}


class Catalogue(Generic[Entry]):
    """Lists many parsed files in one Parquet file, and lets a run's small files share another for their rows.

    All that is in `root` is its own, but for the file `beside`. `types` are those of the fields that `kind` adds, where
    they are not integers.
    """

    def __init__(
        self, root: Path, version: str, kind: type[Entry], types: Mapping[str, pl.DataType], beside: str
    ) -> None:
        self._path, self._kind, self._beside = root / f"catalogue-{version}.parquet", kind, beside
        self._schema = pl.Schema({f.name: {**_CATALOGUED, **types}.get(f.name, pl.Int64()) for f in fields(kind)})
        is_saved = self._path.exists()
        self._saved = pl.read_parquet(self._path, glob=False) if is_saved else pl.DataFrame(schema=self._schema)
        self._kept = pl.Series(dtype=pl.String)
        self._asked: set[str] = set()
        self._new: dict[str, Entry] = {}
        self._bundles: dict[str, _Bundle] = {}

    def has(self, entries: pl.DataFrame) -> bool:
        """Whether an earlier run saved all of these, which are given by some of their fields."""
        return entries.join(self._saved, entries.columns, "anti").is_empty()

    def keep(self, keys: pl.Series) -> None:
        """Says that these are still loaded, though nobody will ask for them."""
        self._kept = keys

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self._saved["key"].to_list(), itertools.count()))

    def get(self, key: str, read: Callable[[], Entry]) -> Entry:
        if (place := self._places.get(key)) is not None:
            self._asked.add(key)
            return self._kind(*self._saved.row(place))
        if key not in self._new:
            self._new[key] = read()
        return self._new[key]

    def hold(self, feed: str, schema: pl.Schema, key: str, rows: list[dict[str, Any]]) -> str:
        """Keeps a small file's rows with others of its feed, and gives the folder that they will be in."""
        if feed not in self._bundles:
            self._bundles[feed] = _Bundle(uuid.uuid4().hex, schema, [])
        bundle, number = self._bundles[feed], number_of(key)
        for row in rows:
            row["reading"] = number
        bundle.rows += rows
        if len(bundle.rows) > _ROWS_HELD:
            self._write_bundle(feed)
        return bundle.folder

    def _write_bundle(self, feed: str) -> None:
        bundle = self._bundles.pop(feed)
        write_parts([pl.DataFrame(bundle.rows, bundle.schema)], self._path.with_name(bundle.folder))

    def close(self, *, saw_every_file: bool) -> None:
        """Saves what was read, and forgets the files that are no longer loaded."""
        for feed in list(self._bundles):
            self._write_bundle(feed)
        is_loaded = pl.col("key").is_in(self._kept.implode()) | pl.col("key").is_in(list(self._asked))
        kept = self._saved.filter(is_loaded) if saw_every_file else self._saved
        if not self._new and kept.height == self._saved.height:
            return
        columns = {name: [getattr(each, name) for each in self._new.values()] for name in self._schema}
        kept = pl.concat([kept, pl.DataFrame(columns, self._schema)])
        with replacing(self._path) as draft:
            kept.write_parquet(draft)
        in_use = {self._path.name, self._beside, *kept["folder"].unique()}
        for path in self._path.parent.iterdir():
            if path.name not in in_use:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
