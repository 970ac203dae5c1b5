"""Sends each billing file that is not yet parsed to the quickest reader that can take it."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from cashops.core import bronze, operations
from cashops.core.errors import Problem, Refused
from cashops.core.files import digest, visible_files
from cashops.core.project import Project
from cashops.core.records import arrivals
from cashops.core.text import decode
from cashops.domains.collections.billing import delimited, row_versions, streams
from cashops.domains.collections.billing.cells import Cells
from cashops.domains.collections.billing.feeds import MIRRORED, SNAPSHOT, Mirrored
from cashops.domains.collections.billing.row_versions import BillingFile
from cashops.engine import code_versions
from cashops.engine.arrivals import folder_of
from cashops.engine.parsed_files import Catalogue, Request, Stored, refusing_crashes
from cashops.engine.worker import Worker
from cashops.intake.plain_tables import Irregular, Shape, first_line, first_row

log = logging.getLogger(__name__)

# A file of changes up to this size is read at once, rather than in a process of its own.
SMALL_BYTES = 2_000_000
# The name of `file_index`'s file, which lies beside the catalogue.
INDEX = "index.parquet"


def root(project: Project) -> Path:
    """Where the merged feeds' parsed files are kept."""
    return project.parsed_files / "collections"


class BillingReader:
    """Parses files for one run's intake. Its `catalogue` must be closed afterwards."""

    def __init__(self, project: Project, zone: tzinfo | None) -> None:
        self._project, self._zone, self._code = project, zone, code_versions.of_modules(__name__)
        self.catalogue = Catalogue(root(project), self._code, BillingFile, row_versions.FIELD_TYPES, beside=INDEX)
        self._folders: dict[str, tuple[Cells, str]] = {}
        self._headers: dict[Mirrored, set[tuple[str, ...]]] = {}

    def __call__(self, request: Request, worker: Worker) -> Stored:
        if request.feed.name not in MIRRORED:
            return request.cached(self._project) or request.read(self._project, worker)
        try:
            cells, way = self._folder(request)
            key = digest(way, request.path, request.sha256)
            parsed = self.catalogue.get(key, partial(self._read, request, cells, key, worker))
        except Refused as refusal:
            raise Refused(*(_in_file(problem, request.path) for problem in refusal.problems)) from None
        if parsed.unknown_columns and request.options.unknown_columns == "fail":
            message = "is not a known column. Map or ignore it in rules/feeds.yaml."
            raise Refused(*(Problem(message, request.path, value=column) for column in parsed.unknown_columns))
        return parsed

    def _folder(self, request: Request) -> tuple[Cells, str]:
        """How the files of this one's folder are read, and a hash of that."""
        folder = folder_of(request.path)
        if folder not in self._folders:
            mirrored = MIRRORED[request.feed.name]
            cells = Cells(mirrored, request.options, self._zone, is_snapshot=mirrored.holds_snapshots(folder))
            options = request.options.model_dump_json(exclude={"snapshots", "export", "ledger", "disputed"})
            self._folders[folder] = cells, digest(self._code, options, str(self._zone), request.home_currency)
        return self._folders[folder]

    def _read(self, request: Request, cells: Cells, key: str, worker: Worker) -> BillingFile:
        source, mirrored = request.source(self._project), cells.mirrored
        is_stream, shape = row_versions.shape_of(source, request.path, cells, partial(self._snapshot_headers, cells))
        if not cells.is_snapshot and source.stat().st_size <= SMALL_BYTES and (is_stream or shape):
            with suppress(Irregular):
                content = source.read_bytes()
                changes = delimited.read_few(content, shape, cells) if shape else streams.read(decode(content), cells)
                folder = self.catalogue.hold(mirrored.name, mirrored.schema, key, changes.rows)
                return row_versions.of_changes(changes, key, folder)
        log.info("Reading %s", request.path)
        arguments = source, request.path, shape, cells, request.home_currency, root(self._project) / key
        return worker.call(request.path, _read_apart, *arguments)

    def _snapshot_headers(self, cells: Cells) -> set[tuple[str, ...]]:
        mirrored = cells.mirrored
        if mirrored not in self._headers:
            folder = f"{mirrored.feed.name}/{SNAPSHOT}/"
            with operations.reading(self._project) as db:
                loaded = arrivals.c.path.startswith(folder, autoescape=True) & arrivals.c.retracted_at.is_(None)
                kept = [
                    bronze.path_of(self._project, sha) for sha in db.scalars(sa.select(arrivals.c.sha256).where(loaded))
                ]
            rows = (first_row(first_line(path))[1] for path in (*kept, *visible_files(self._project.inbox / folder)))
            self._headers[mirrored] = {tuple(row) for row in rows if mirrored.key in cells.matcher.match(row).positions}
        return self._headers[mirrored]


def _read_apart(source: Path, name: str, shape: Shape | None, cells: Cells, currency: str, folder: Path) -> BillingFile:
    with refusing_crashes(name):
        return row_versions.read_whole(source, name, shape, cells, currency, folder)


def _in_file(problem: Problem, path: str) -> Problem:
    return problem if problem.file == path else replace(problem, file=", ".join(filter(None, (path, problem.file))))
