"""Which version of a domain is being served, and whether it is up to date."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal

import sqlalchemy as sa

from cashops import registry
from cashops.access import catalogue
from cashops.access.retraction import Reinstate, Retract
from cashops.core import locks, operations, runs
from cashops.core.errors import counted
from cashops.core.records import audit
from cashops.core.runs import Outcome
from cashops.core.versions import Version
from cashops.engine import fingerprints
from cashops.web import domains
from cashops.web.domains import RunningDomainName
from cashops.web.endpoints import read
from cashops.web.site import RequestContext


@dataclass(frozen=True)
class Freshness:
    domain: str
    # Waiting: something has changed, and the daemon will start a run. Stale: there is no daemon to start one.
    state: Literal["empty", "current", "waiting", "running", "stale", "failed"]
    changes: list[str] = field(default_factory=list)
    # What stopped the last run.
    problems: list[str] = field(default_factory=list)
    version: int | None = None
    as_of: date | None = None
    published_at: datetime | None = None
    run_id: str | None = None
    run_url: str | None = None
    # Whether a figure may differ once those changes are taken in.
    is_behind: bool = False
    # Whether those changes include a file that has arrived, or has been taken back or put back.
    lacks_files: bool = False


def _is_behind(db: sa.Connection, version: Version, now: dict[str, str]) -> bool:
    """Closing a month, say, makes a version stale and changes no figure."""
    harmless = [each.name for each in catalogue.everything() if not each.moves_figures]
    since = audit.c.id > int(version.fingerprint["decisions"])
    decided = sa.select(audit.c.id).filter_by(domain=version.domain).where(since, audit.c.action.not_in(harmless))
    differs = (now[part] != version.fingerprint.get(part) for part in now.keys() - {"decisions", "date", "due"})
    return any(differs) or bool(db.scalar(decided.limit(1)))


def _lacks_files(db: sa.Connection, version: Version, now: dict[str, str]) -> bool:
    since, on_files = audit.c.id > int(version.fingerprint["decisions"]), (Retract.name, Reinstate.name)
    decided = sa.select(audit.c.id).filter_by(domain=version.domain).where(since, audit.c.action.in_(on_files))
    return now["inputs"] != version.fingerprint.get("inputs") or bool(db.scalar(decided.limit(1)))


def _freshness(context: RequestContext, domain: str) -> Freshness:
    project, open_version = context.project, context.published(domain)
    with operations.reading(project) as db:
        state = fingerprints.State.now(project, db, domain)
        now, last = state.fingerprint(db, domain, context.today), runs.latest(db, domain)
        if not open_version and not state.has_inputs(db, domain):
            return Freshness(domain, "empty")
        is_behind = bool(open_version and _is_behind(db, open_version.version, now))
        lacks_files = not open_version or _lacks_files(db, open_version.version, now)
    first = "its first files have arrived" if registry.get(domain).inbox else "there is now something to join"
    changes = fingerprints.changes(open_version.version.fingerprint, now) if open_version else [first]
    has_failed = last and last.outcome != Outcome.DONE and last.fingerprint in (now, {})
    facts = {
        "changes": changes,
        "problems": last.problems if changes and last and has_failed else [],
        "is_behind": is_behind,
        "lacks_files": lacks_files,
    }
    if version := open_version and open_version.version:
        facts |= {"version": version.number, "as_of": version.as_of, "published_at": version.published_at}
        facts |= {"run_id": version.run_id, "run_url": context.site.run_url(version.run_id)}
    if not changes or has_failed:
        return Freshness(domain, "failed" if changes else "current", **facts)
    doing = "running" if locks.is_held(project, domain) else "waiting" if locks.is_held(project, "up") else "stale"
    return Freshness(domain, doing, **facts)  # type: ignore[arg-type]


@read("/freshness")
def freshness(context: RequestContext, domain: RunningDomainName = registry.NAMES[0]) -> Freshness:
    """Which version of a domain is being served, and whether anything has changed since."""
    found = context.site.recently(("freshness", domain), lambda: _freshness(context, domain), context.published(domain))
    return replace(found, problems=fit_to_read(context, domain, found.problems))


def fit_to_read(context: RequestContext, domain: str, sentences: list[str]) -> list[str]:
    own = domains.everything().get(domain)
    if context.actor.entities and sentences:
        return [f"{counted(len(sentences), 'message')} that only someone who sees the whole group may read."]
    if not (own and sentences) or own.shows_messages(context):
        return sentences
    return [f"{counted(len(sentences), 'message')} that only an analyst or approver may read."]
