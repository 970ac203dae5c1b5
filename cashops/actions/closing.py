"""Closing a month pins what was reported. The figures stay live, and any change shows as a restatement."""

import io
from datetime import date
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from cashops.actions import retraction
from cashops.actions.actors import Role
from cashops.actions.approvals import Action, Request
from cashops.actions.audit import Change
from cashops.cash import changes, readers
from cashops.cash.tables.common import DOMAIN
from cashops.intake import fingerprints
from cashops.storage import bronze, operations, versions
from cashops.storage.problems import Refused
from cashops.storage.project import Project
from cashops.storage.records import audit, closes
from cashops.storage.versions import Version


def _standing(db: sa.Connection, month: date) -> sa.Row[Any] | None:
    return db.execute(sa.select(closes).filter_by(month=month, reopened_at=None)).first()


def _close(request: Request) -> None:
    details = request.change.details
    month = date.fromisoformat(details["month"])
    if earlier := _standing(request.db, month):
        raise Refused(
            f"{month:%Y-%m} was closed by {earlier.closed_by} on {earlier.closed_at:%Y-%m-%d}. Reopen it first."
        )
    if details["version"] not in versions.numbers(request.project, DOMAIN):
        raise Refused(f"Version {details['version']}, which this would pin, is no longer kept. Ask to close again.")
    amounts = {name: details[name] and Decimal(details[name]) for name in ("net_change", "closing_cash")}
    row = details | amounts | {"month": month, "closed_by": request.by, "closed_at": request.now}
    request.db.execute(closes.insert().values(row))


def _reopen(request: Request) -> None:
    month = date.fromisoformat(request.change.details["month"])
    if not (request.change.reason or "").strip():
        raise Refused("Reopening a month needs a reason.")
    if not (close := _standing(request.db, month)):
        raise Refused(f"{month:%Y-%m} is not closed.")
    request.db.execute(closes.update().filter_by(id=close.id).values(reopened_at=request.now))


CLOSE = Action("close", Role.TREASURER, _close)
REOPEN = Action("reopen", Role.TREASURER, _reopen)


def _require_current(project: Project, version: Version) -> None:
    """Only what moves actuals matters here. Closing January must not stand in the way of closing February."""
    with operations.reading(project) as db:
        now = fingerprints.State.now(project, db, DOMAIN).fingerprint(db, DOMAIN, version.as_of)
        later = sa.select(audit.c.id).where(
            audit.c.domain == DOMAIN,
            audit.c.id > int(version.fingerprint["decisions"]),
            audit.c.action.in_([retraction.RETRACT.name, retraction.REINSTATE.name]),
        )
        retracted = db.scalar(later)
    if retracted or any(now[part] != version.fingerprint[part] for part in ("rules", "inputs")):
        raise Refused("The rules or files have changed since the last run. `cashops run cash`, check it, then close.")


def close(project: Project, version: Version, month: date, reason: str | None, *, provisional: bool) -> Change:
    _require_current(project, version)
    with readers.connect(project, version) as con:
        found = con.execute(
            "select is_provisional, net_change, closing_cash from cash.cash_position_monthly "
            "where month = ? and is_actual",
            [month],
        ).fetchall()
        if not found:
            raise Refused(f"{month:%Y-%m} is not an actual month of version {version.number}, so it cannot be closed.")
        [(is_provisional, net_change, closing_cash)] = found
        if is_provisional and not provisional:
            raise Refused(
                f"The data stops short of the last business day of {month:%Y-%m}. "
                "Load the rest, or pass --provisional if there is no more."
            )
        changes.reported_rows(con, month).write_parquet(rows := io.BytesIO())
    details = {
        "month": month.isoformat(),
        "version": version.number,
        "net_change": str(net_change),
        "closing_cash": None if closing_cash is None else str(closing_cash),
        "rows_sha256": bronze.keep_bytes(project, rows.getvalue()),
    }
    return Change(DOMAIN, CLOSE.name, f"{month:%Y-%m}", reason, details)


def reopen(month: date, reason: str) -> Change:
    return Change(DOMAIN, REOPEN.name, f"{month:%Y-%m}", reason, {"month": month.isoformat()})
