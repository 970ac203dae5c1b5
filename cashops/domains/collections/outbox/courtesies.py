"""Reminders before the due date, and monthly statements. They need no record, and permit nothing.

Each is stored before it leaves, and one that may have left is never sent again.
"""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from cashops.core import operations
from cashops.core.errors import Refused
from cashops.domains.collections import sql
from cashops.domains.collections.lifecycle.facts import ZERO, Balance, Bill, Facts
from cashops.domains.collections.lifecycle.store import IS_LIVE, in_batches
from cashops.domains.collections.lifecycle.sweep_context import UNITS_AT_A_TIME, SweepContext
from cashops.domains.collections.outbox import notice_templates
from cashops.domains.collections.outbox.composing import Composer
from cashops.domains.collections.outbox.drafts import IS_COURTESY_DRAFT
from cashops.domains.collections.outbox.notice_templates import Wording
from cashops.domains.collections.records import courtesies, records
from cashops.engine.statements import run_sql
from cashops.messaging import mail, transports
from cashops.messaging.transports import Result, Transport

# A statement that could not go on its day goes within so many more, or not that month.
_STATEMENT_DAYS = 7
_WRITING = "sending"
_STATES = {Result.SENT: "sent", Result.UNKNOWN: "unknown", Result.BOUNCED: "bounced", Result.FAILED: "failed"}


class Due(NamedTuple):
    kind: str
    facts: Facts
    balance: Balance
    bills: list[Bill]


def name_of(notice_id: int, kind: str) -> str:
    return f"{kind}-{notice_id}"


def due(context: SweepContext) -> Iterator[Due]:
    chosen, today = context.policy.settings.notices, context.run.as_of
    is_statement_time = bool(chosen.statement_day and 0 <= today.day - chosen.statement_day <= _STATEMENT_DAYS)
    if not (chosen.days_before_due or is_statement_time):
        return
    of = courtesies.c
    recent = of.sent_on >= min(today.replace(day=1), today - timedelta(chosen.days_before_due or 0))
    earlier = context.rows(sa.select(of.kind, of.bill_unit_id, of.currency, of.bills, of.sent_on).where(recent))
    reminded = {bill for row in earlier if row.kind == "upcoming" for bill in row.bills}
    stated = {tuple(row[1:3]) for row in earlier if row.kind == "statement" and row.sent_on >= today.replace(day=1)}
    chased = {unit for (unit,) in context.rows(sa.select(records.c.bill_unit_id).where(IS_LIVE))}
    paused = {unit for (unit,) in context.rows(sa.select(records.c.bill_unit_id).filter_by(state="paused"))}
    asked = {"as_of": today, "statements_are_due": is_statement_time, "days_before": chosen.days_before_due or 0}
    units = [unit for (unit,) in run_sql(context.con, sql.read("courtesy_units"), asked).fetchall()]
    for some in in_batches(units, UNITS_AT_A_TIME):
        for unit, facts in context.facts(some).items():
            is_barred = (
                facts.hold or facts.do_not_contact or facts.filtered_by or context.policy.is_shadow(facts.segment)
            )
            for balance in facts.balances if facts.email and not is_barred and unit not in paused else ():
                if context.rules.unknown_entity(balance):
                    continue
                days = range(1 + chosen.days_before_due if chosen.days_before_due and unit not in chased else 0)
                soon = [bill for bill in balance.bills if (bill.due_date - today).days in days]
                soon = [bill for bill in soon if bill.bill_id not in reminded and bill.balance > bill.disputed]
                for kind, bills, is_wanted in (
                    ("upcoming", soon, True),
                    ("statement", balance.bills, is_statement_time and (unit, balance.currency) not in stated),
                ):
                    if is_wanted and sum((bill.balance - bill.disputed for bill in bills), ZERO) > balance.credit:
                        yield Due(kind, facts, balance, bills)


def send(context: SweepContext, composer: Composer, transport: Transport, batch: Sequence[Due]) -> str | None:
    """Sends up to the transport's `at_a_time`. Says why the others should wait, if they should."""
    worded, stop = list[tuple[Due, Wording]](), None
    try:
        for one in batch:
            worded.append((one, _wording(context, one)))
    except Refused as refusal:
        stop = str(refusal).rstrip(".")
    if not worded:
        return stop
    rows = [_row(context, transport, one, wording) for one, wording in worded]
    with operations.transaction(context.run.project) as db:
        made = courtesies.insert().returning(courtesies.c.notice_id, sort_by_parameter_order=True)
        keys = db.scalars(made, rows).all()
    parcels = [
        partial(composer.parcel, name_of(key, one.kind), row["token"], context.now, wording, one.facts, one.balance)
        for key, row, (one, wording) in zip(keys, rows, worded, strict=True)
    ]
    outcomes = transports.send_all(transport, parcels)
    _settle(context, {key: outcome.result for key, outcome in zip(keys, outcomes, strict=True)})
    outage = next((each for each in outcomes if each.is_outage), None)
    return f"the {transport.name} transport is failing ({outage.remark})" if outage else stop


def _wording(context: SweepContext, one: Due) -> Wording:
    return notice_templates.word(
        *(context.rules.templates, one.kind, one.facts, one.balance, context.policy.settings, context.run.as_of),
        bills=one.bills,
        company=context.rules.company_for(one.facts, one.balance),
    )


def _row(context: SweepContext, transport: Transport, one: Due, wording: Wording) -> dict[str, Any]:
    return {
        **{"kind": one.kind, "bill_unit_id": one.facts.bill_unit_id, "currency": one.balance.currency},
        **{"bills": [bill.bill_id for bill in one.bills], "bills_digest": one.balance.digest},
        **{"recipient": one.facts.email, "subject": wording.subject, "body": wording.body, "token": uuid.uuid4().hex},
        **{"transport": transport.name, "sent_on": context.run.as_of},
        "state": _WRITING if transport.name == mail.Outbox.name else "unknown",
    }


def _settle(context: SweepContext, results: Mapping[int, Result]) -> None:
    """One that clearly did not leave is forgotten, and so is due again."""
    with operations.transaction(context.run.project) as db:
        for result in set(results.values()):
            alike = courtesies.c.notice_id.in_([key for key, each in results.items() if each is result])
            change = courtesies.update().values(state=_STATES[result]) if result in _STATES else courtesies.delete()
            db.execute(change.where(alike))


def recover(context: SweepContext) -> None:
    """Settles those that a run which died was writing to the outbox, by whether their files are there."""
    if rows := context.rows(sa.select(courtesies.c.notice_id, courtesies.c.kind).filter_by(state=_WRITING)):
        paths = {key: mail.eml_path(context.run.project, name_of(key, kind)) for key, kind in rows}
        _settle(context, {key: Result.SENT if path.exists() else Result.NOT_SENT for key, path in paths.items()})


def withdraw_stale(context: SweepContext, move: Callable[[str], str | None]) -> None:
    """A written one that nobody has sent is set aside once it no longer says what is so."""
    drafts = context.rows(
        sa.select(*courtesies.c["notice_id", "kind", "bill_unit_id", "currency", "bills", "bills_digest"]).where(
            IS_COURTESY_DRAFT
        )
    )
    for some in in_batches(drafts, 5000):
        found, stale = context.facts({row.bill_unit_id for row in some}), []
        for row in some:
            facts = found[row.bill_unit_id]
            balance = facts.balance(row.currency)
            is_late = row.kind == "upcoming" and any(
                each.bill_id in row.bills for each in balance.overdue_bills(context.run.as_of)
            )
            if (is_late or facts.hold or facts.do_not_contact or balance.digest != row.bills_digest) and not move(
                name_of(row.notice_id, row.kind)
            ):
                stale.append(row.notice_id)
        with operations.transaction(context.run.project) as db:
            db.execute(courtesies.update().where(courtesies.c.notice_id.in_(stale)).values(state="withdrawn"))
