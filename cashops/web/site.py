"""One project as the console serves it, and one person's look at it."""

import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any, TypeVar, cast

from cashops.access import credentials
from cashops.access.actors import Actor
from cashops.access.credentials import Kind
from cashops.access.permissions import SignedOut, clearance
from cashops.core import settings
from cashops.core.errors import Refused
from cashops.core.files import content_of, digest
from cashops.core.project import Project
from cashops.core.settings import ProjectSettings
from cashops.web.throttle import Throttle
from cashops.web.version_cache import OpenVersion, VersionCache

T = TypeVar("T")

# Something slow to find out is kept this many times as long as it took, so that polling cannot swamp the machine.
PATIENCE = 20


class NothingPublished(Refused):
    def __init__(self, domain: str) -> None:
        super().__init__(f"{domain.title()} has published nothing yet. Upload its first file.")
        self.domain = domain


@dataclass(frozen=True)
class Credential:
    kind: Kind
    secret: str = field(repr=False)


class Site:
    def __init__(self, project: Project, dagster_url: str = "") -> None:
        self.project, self._dagster_url = project, dagster_url
        self.version_cache, self.throttle = VersionCache(project), Throttle()
        # Browsers share cookies between ports, so each project names its own.
        self.cookie = f"cashops_{digest(str(project.root))[:8]}"
        self._settings: tuple[object, ProjectSettings] = (), ProjectSettings()
        self._recent: dict[Hashable, tuple[float, int | None, Any]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    @property
    def settings(self) -> ProjectSettings:
        """The last that were valid, so that a slip in the file does not shut everyone out."""
        path = self.project.rules / settings.FILE
        with suppress(Refused, OSError):
            if (content := content_of(path)) != self._settings[0]:
                self._settings = content, settings.load(self.project)
        return self._settings[1]

    def run_url(self, run_id: str) -> str:
        return f"{self.settings.console.dagster_url or self._dagster_url}/runs/{run_id}"

    def recently(self, key: Hashable, work: Callable[[], T], open_version: OpenVersion | None) -> T:
        """Something that follows the inbox. It is found out again at once after a write or a new version."""
        number = open_version.version.number if open_version else None
        with self._locks.setdefault(key, threading.Lock()):
            start, recent = time.monotonic(), self._recent
            until, of_number, answer = recent.get(key, (0, None, None))
            if start >= until or of_number != number:
                answer = work()
                recent[key] = start + PATIENCE * (time.monotonic() - start), number, answer
        return cast(T, answer)

    def forget(self) -> None:
        self._recent = {}

    def context(self, credential: Credential | None) -> "RequestContext":
        now = datetime.now(UTC)
        user = credential and credentials.holder(self.project, credential.kind, credential.secret, now)
        if not user:
            raise SignedOut
        return RequestContext(self, user.actor, user.id, now)


@dataclass
class RequestContext:
    """It sees one version of each domain throughout."""

    site: Site
    actor: Actor
    # The command line has no user.
    user_id: int = 0
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    open_versions: dict[str, OpenVersion | None] = field(default_factory=dict)
    # For a write from a page: the versions that the page showed.
    seen: dict[str, OpenVersion | None] = field(default_factory=dict)
    # With one, only that entity's view of each version is seen.
    entity: str | None = None

    @property
    def project(self) -> Project:
        return self.site.project

    @property
    def today(self) -> date:
        return self.site.settings.today(self.now)

    def published(self, domain: str) -> OpenVersion | None:
        if domain not in self.open_versions:
            from cashops.web import domains  # the sign-in before Dagster's UI has no need of it, or of Polars

            kind = own.opened_as if (own := domains.everything().get(domain)) else OpenVersion
            self.open_versions[domain] = self.site.version_cache.current(domain, clearance(self.actor), kind)
        whole = self.open_versions[domain]
        return whole.of_entity(self.entity) if whole and self.entity else whole

    def entities(self) -> dict[str, str]:
        """The full names of those that this person may choose from."""
        whole, allowed = replace(self, entity=None).published("cash"), [each.lower() for each in self.actor.entities]
        every = whole.entities() if whole else {}
        return {entity: name for entity, name in every.items() if not allowed or entity.lower() in allowed}

    def open_version(self, domain: str) -> OpenVersion:
        if not (open_version := self.published(domain)):
            raise NothingPublished(domain)
        return open_version

    @property
    def cash(self) -> OpenVersion:
        return self.open_version("cash")
