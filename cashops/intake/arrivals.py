"""Admits new files from the inbox to bronze, and lists every file that is loaded."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa

from cashops.intake import inbox, limits
from cashops.intake.feeds import Feed, FeedsFile
from cashops.intake.inbox import Drop, is_live
from cashops.intake.readings import Request, Stored
from cashops.intake.worker import Worker
from cashops.storage import bronze, operations
from cashops.storage.problems import Problem, Refused
from cashops.storage.records import arrivals, sightings
from cashops.storage.runs import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LoadedFile:
    id: int
    arrived_at: datetime
    request: Request
    stored: Stored


def folder_of(path: str) -> str:
    return str(PurePosixPath(path).parent)


def history(db: sa.Connection, domain: str) -> Sequence[sa.Row[Any]]:
    return db.execute(sa.select(arrivals).where(arrivals.c.domain == domain).order_by(arrivals.c.id)).all()


@dataclass
class Intake:
    """One run's pass over a domain's inbox. It goes on past a bad file, so that all are reported at once."""

    run: Run
    domain: str
    feeds: Sequence[Feed]
    feeds_file: FeedsFile
    home_currency: str
    worker: Worker
    # Raises Refused if a new file, though it was read whole, may not be loaded.
    vet: Callable[[Request, Stored], None] | None = None
    problems: list[Problem] = field(default_factory=list)
    # Drops that were refused or belong to no feed. They are part of the run's fingerprint.
    left: list[Drop] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)

    def admit(self) -> None:
        project = self.run.project
        with operations.reading(project) as db:
            drops = inbox.new_drops(project, db, self.domain)
        if wait := max((drop.seconds_to_settle(time.time()) for drop in drops), default=0):
            time.sleep(wait)
        for drop in drops:
            feed = next((feed for feed in self.feeds if feed.holds(folder_of(drop.path))), None)
            if not feed:
                self.strays.append(drop.path)
                self.left.append(drop)
                continue
            try:
                self._admit(drop, feed)
            except Refused as refusal:
                self.problems += [replace(p, file=p.file or drop.path) for p in refusal.problems]
                self.left.append(drop)

    def _request(self, feed: Feed, path: str, sha256: str) -> Request:
        return Request(feed, path, sha256, self.feeds_file.options(folder_of(path)), self.home_currency)

    def _stored(self, request: Request) -> Stored:
        if stored := request.cached(self.run.project):
            return stored
        log.info("Reading %s", request.path)
        return request.read(self.run.project, self.worker)

    def _admit(self, drop: Drop, feed: Feed) -> None:
        project = self.run.project
        limits.check_size(drop.size)
        try:
            sha256 = bronze.keep_file(project, project.inbox / drop.path)
        except (PermissionError, FileNotFoundError) as error:
            raise Refused(f"It cannot be opened ({error.strerror}). Allow cashops to read it, or remove it.") from None
        if Drop.of(project, drop.path) != drop:
            raise Refused("It is still being written. Run again when the copy has finished.")
        with operations.reading(project) as db:
            related = sa.or_(arrivals.c.sha256 == sha256, arrivals.c.path == drop.path)
            query = sa.select(arrivals).where(arrivals.c.feed == feed.name, related).order_by(arrivals.c.id)
            earlier = db.execute(query).all()
        superseded = self._supersedes(drop, sha256, earlier)
        if superseded is not None:
            request = self._request(feed, drop.path, sha256)
            stored = self._stored(request)
            if self.vet:
                self.vet(request, stored)
        with operations.transaction(project) as db:
            if superseded is not None:
                row = {"domain": self.domain, "feed": feed.name, "path": drop.path, "sha256": sha256, "size": drop.size}
                insert = arrivals.insert().values(**row, arrived_at=self.run.started_at, run_id=self.run.id)
                new = db.scalar(insert.returning(arrivals.c.id))
                db.execute(arrivals.update().where(arrivals.c.id.in_(superseded)).values(superseded_by=new))
            db.execute(sightings.delete().where(sightings.c.path == drop.path))
            db.execute(sightings.insert().values(path=drop.path, domain=self.domain, signature=drop.signature))

    def _supersedes(self, drop: Drop, sha256: str, earlier: Sequence[sa.Row[Any]]) -> list[int] | None:
        """None if the drop adds nothing; otherwise the earlier arrivals that it makes redundant."""
        same_name = [arrival for arrival in earlier if arrival.path == drop.path and is_live(arrival)]
        if same_name and same_name[-1].sha256 == sha256:
            return None
        if undone := [arrival.id for arrival in same_name if arrival.sha256 == sha256]:
            return undone  # saved over, then put back: it is the latest again
        for copy in (arrival for arrival in earlier if arrival.sha256 == sha256):
            if is_live(copy):
                log.info("Passing over %s: it is the same file as %s", drop.path, copy.path)
                return None
            # A retracted file may still be moved to the folder where it belonged.
            if copy.retracted_at and folder_of(copy.path) == folder_of(drop.path):
                log.info("Passing over %s: it was retracted", drop.path)
                return None
        # A slow copy can be read when half done. The whole file then takes its place.
        return [
            arrival.id
            for arrival in same_name
            if arrival.size < drop.size and bronze.begins_with(self.run.project, sha256, arrival.sha256, arrival.size)
        ]

    def loaded(self, known: Sequence[sa.Row[Any]]) -> list[LoadedFile]:
        """Each live file, read again from bronze if its feed's options have changed."""
        feeds = {feed.name: feed for feed in self.feeds}
        files = []
        for arrival in filter(is_live, known):
            request = self._request(feeds[arrival.feed], arrival.path, arrival.sha256)
            try:
                files.append(LoadedFile(arrival.id, arrival.arrived_at, request, self._stored(request)))
            except Refused as refusal:
                advice = (
                    "This file was loaded earlier. Put its feed's entry back, or take it out with `cashops retract`."
                )
                self.problems += [*refusal.problems, Problem(advice, arrival.path)]
        return files
