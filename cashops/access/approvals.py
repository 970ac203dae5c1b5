"""The one way in which a change is made: at once, or when a second person has approved it."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from cashops.access import audit, catalogue, permissions
from cashops.access.actions import Action, Request, View
from cashops.access.actors import Actor, Role
from cashops.access.audit import Change
from cashops.access.records import users
from cashops.core import operations, records, settings
from cashops.core.errors import Refused
from cashops.core.project import Project
from cashops.core.records import approvals

# Requests and refusals are logged apart from their domain, since they change none of its tables.
LOGGED_AS = "approvals"
# The key of a request's details that holds what its approver is shown.
FIGURES = "figures"
# How a request that no person made has come.
MONITORS = "monitor"


def submit(project: Project, actor: Actor, action: Action, now: datetime, change: Change | None = None) -> int | None:
    """Take an action. If the settings want it approved first, return the number of its request instead.

    `change` is what it came to on the versions that its maker saw. By default those are the current ones.
    """
    permissions.require(actor, action.roles())
    [number] = submit_all(project, actor, [(action, change or action.change(View(project)))], now)
    return number


def submit_all(
    project: Project, actor: Actor, taken: Sequence[tuple[Action, Change]], now: datetime
) -> list[int | None]:
    """Take several actions, or none of them if one is refused."""
    for action, change in taken:
        permissions.require(actor, action.roles())
        permissions.require(actor, action.roles(change))
    required = settings.load(project).approvals.required
    with ExitStack() as stack:
        for action, _ in taken:
            stack.enter_context(action.around(project))
        db = stack.enter_context(operations.transaction(project))
        return [
            _take(action, Request(project, db, change, actor.name, now), actor, action.name in required)
            for action, change in taken
        ]


def _take(action: Action, request: Request, actor: Actor, is_to_be_approved: bool) -> int | None:
    db, change = request.db, request.change
    trial = db.begin_nested()
    action.apply(request)
    if not (action.always_needs_approval or is_to_be_approved):
        trial.commit()
        audit.record(db, actor, change, request.now)
        return None
    trial.rollback()
    if figures := action.figures(request):
        change = replace(change, details=change.details | {FIGURES: figures})
    for waiting in pending(db):
        if (waiting.domain, waiting.action, waiting.details) == (change.domain, change.action, change.details):
            raise Refused(f"That is already request {waiting.id}, by {waiting.requested_by}.")
    return ask(db, actor, change, request.now)


def ask(db: sa.Connection, actor: Actor, change: Change, now: datetime) -> int:
    """Store a request, and return its number."""
    if change.details.get("amount") and FIGURES not in change.details:
        change = replace(change, details=change.details | {FIGURES: f"{Decimal(change.details['amount']):,.2f}"})
    insert = approvals.insert().values(**vars(change), requested_by=actor.name, requested_at=now, state="pending")
    number: int = db.execute(insert.returning(approvals.c.id)).scalar_one()
    audit.record(db, actor, Change(LOGGED_AS, "request", _title(number, change), change.reason), now)
    return number


def pending(db: sa.Connection) -> Sequence[sa.Row[Any]]:
    return db.execute(sa.select(approvals).filter_by(state="pending").order_by(approvals.c.id)).all()


def decide(
    project: Project, actor: Actor, number: int, now: datetime, *, approve: bool, reason: str | None = None
) -> Change:
    """Approving applies the change in the same transaction. Anyone may withdraw their own request."""
    allow_own = settings.load(project).approvals.allow_own
    with operations.transaction(project) as db:
        row = db.execute(sa.select(approvals).filter_by(id=number)).first()
        if not row:
            raise Refused(f"There is no request {number}. `cashops approvals` lists those that are waiting.")
        if row.state != "pending":
            raise Refused(f"Request {number} was already {row.state} by {row.decided_by}.")
        is_own = row.requested_by.casefold() == actor.name.casefold()
        if approve or not is_own:
            actor.require(Role.APPROVER)
        if approve and is_own and not allow_own:
            raise Refused(
                f"{actor.name} made request {number}, so someone else must approve it. "
                "A team of one can switch that off (`approvals.allow_own` in rules/settings.yaml)."
            )
        change = Change(row.domain, row.action, row.subject, row.reason, row.details)
        state = "approved" if approve else "rejected"
        db.execute(approvals.update().filter_by(id=number).values(state=state, decided_by=actor.name, decided_at=now))
        decision = Change(LOGGED_AS, "approve" if approve else "reject", _title(number, change), reason)
        audit.record(db, actor, replace(decision, details={"own_request": is_own}), now)
        action = catalogue.named(row.action)
        if approve:
            request = Request(project, db, change, row.requested_by, now)
            _require_standing(db, row, action.roles(change))
            if (shown := row.details.get(FIGURES)) and (figures := action.figures(request)) not in (shown, None):
                raise Refused(
                    f"The figures have changed since request {number} was made. They were: {shown}. "
                    f"They are now: {figures}. Reject it, so that it can be asked for again."
                )
            action.apply(request)
            maker = Actor(row.requested_by, f"request {number}, approved by {actor.name}", frozenset())
            details = change.details | {"request": number, "requested_by": maker.name, "approved_by": actor.name}
            audit.record(db, maker, replace(change, details=details), now)
        elif action.reject(Request(project, db, replace(change, reason=reason), actor.name, now)):
            audit.record(db, actor, replace(change, action=f"reject {change.action}", reason=reason), now)
        return change


def _require_standing(db: sa.Connection, row: sa.Row[Any], roles: Sequence[Role]) -> None:
    """A request is its maker's act, so it lapses with their access."""
    if not (user := db.execute(sa.select(users).filter_by(folded_name=row.requested_by.casefold())).first()):
        return
    asked = sa.select(records.audit.c.via).filter_by(domain=LOGGED_AS, action="request")
    via = db.scalar(asked.where(records.audit.c.subject.startswith(f"request {row.id}:"))) or ""
    if via == MONITORS:
        return
    # The command line has every role, whatever name it goes by.
    if user.disabled_at or not (set(roles) & set(user.roles) or via.startswith("cli")):
        lost = "is disabled" if user.disabled_at else f"no longer has the {' or '.join(roles)} role"
        raise Refused(f"{user.name}, who made request {row.id}, {lost}. Reject it, so that someone else can ask.")


def described(change: Change) -> str:
    figures = change.details.get(FIGURES)
    return f"{change.action.replace('_', ' ')} {change.subject}{f' ({figures})' if figures else ''}"


def _title(number: int, change: Change) -> str:
    return f"request {number}: {change.action.replace('_', ' ')} {change.subject}"
