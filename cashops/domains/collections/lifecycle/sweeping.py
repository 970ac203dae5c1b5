"""Finds the units and records that need a monitor's attention, and gives each its turn."""

import logging
from collections.abc import Collection
from datetime import date, timedelta

import polars as pl
import sqlalchemy as sa

from cashops.core import operations
from cashops.domains.collections import sql
from cashops.domains.collections.lifecycle import execution, exits, monitors
from cashops.domains.collections.lifecycle.machines import IN_DOUBT
from cashops.domains.collections.lifecycle.store import IS_LEADER, IS_LIVE, in_batches, is_undoable
from cashops.domains.collections.lifecycle.sweep_context import CASES_IN_A_TRANSACTION, UNITS_AT_A_TIME, SweepContext
from cashops.domains.collections.records import messages, payment_plans, records
from cashops.engine.statements import query, run_sql

log = logging.getLogger(__name__)

_SEEN = ("bill_unit_id", "currency", "unit_digest", "bills_digest", "overdue_amount")


def sweep(context: SweepContext, last_day: date | None) -> None:
    seen = context.rows(sa.select(*(sa.cast(records.c[name], sa.Text) for name in _SEEN)).where(IS_LIVE, IS_LEADER))
    live = pl.DataFrame(list(map(tuple, seen)), dict.fromkeys(_SEEN, pl.String), orient="row")
    triggers = query(context.con, sql.read("triggers"), {**context.values, "live": live, "last_day": last_day})
    context.changes.update(dict.fromkeys(triggers.select("monitor", "bill_unit_id").iter_rows(), 0))
    undoable = [unit for (unit,) in context.rows(sa.select(records.c.bill_unit_id).where(is_undoable(context.policy)))]
    # A record that exits may leave its unit eligible at once, in another currency or for a newer bill.
    _review(context, {*triggers["bill_unit_id"], *_stirred(context), *undoable})


def sweep_marked(context: SweepContext) -> bool:
    """Look again at the records that sending has moved on, and say whether there were any."""
    units = _stirred(context)
    _review(context, units)
    return bool(units)


def _stirred(context: SweepContext) -> set[str]:
    return {
        unit
        for (unit,) in context.rows(sa.select(records.c.bill_unit_id).where(records.c.review_on <= context.run.as_of))
    }


def _review(context: SweepContext, units: Collection[str]) -> None:
    """Children come first, so that one whose own record ends can follow its payer's. One that has stopped
    following is found only when its payer has had its turn, so it gets a second one."""
    wanted = pl.DataFrame({"bill_unit_id": list(units)}, {"bill_unit_id": pl.String})
    in_order = [unit for (unit,) in run_sql(context.con, sql.read("review_order"), {"wanted": wanted}).fetchall()]
    released: list[str] = []
    for number, some in enumerate(in_batches(in_order, UNITS_AT_A_TIME)):
        log.debug("Reviewing unit %s of %s", f"{number * UNITS_AT_A_TIME + 1:,}", f"{len(in_order):,}")
        facts = context.facts(some)
        for batch in in_batches(some, CASES_IN_A_TRANSACTION):
            with context.working("entry") as store:
                monitors.review(store, {unit: facts[unit] for unit in batch}, context.policy, context.fates)
            released += [each.bill_unit_id for case in store.cases for each in case.followers if each.exited_on]
    if released:
        _review(context, released)


def take_answers(context: SweepContext) -> None:
    """Billing's acknowledgements, and the hand-offs that have waited too long for one."""
    is_open = (messages.c.kind != "notice") & messages.c.state.in_([*IN_DOUBT, "sent"])
    waiting = context.rows(sa.select(messages.c.message_id, messages.c.record_id, messages.c.sent_on).where(is_open))
    found = context.con.execute(
        "select handoff_id, outcome, note from collections.acknowledgements "
        "where outcome in ('done', 'refused') and handoff_id in (select unnest(?::varchar[]))",
        [[str(row.message_id) for row in waiting]],
    )
    answers = {int(key): (outcome, note) for key, outcome, note in found.fetchall()}
    overdue = context.run.as_of - timedelta(context.policy.settings.handoffs.acknowledge_days)
    wanted = sorted({row.record_id for row in waiting if row.message_id in answers or row.sent_on < overdue})
    for batch in in_batches(wanted, CASES_IN_A_TRANSACTION):
        with context.working("execution") as store:
            for case in store.load(batch):
                for message in list(case.messages):
                    if message.message_id in answers and message.state in (*IN_DOUBT, "sent"):
                        outcome, note = answers[message.message_id]
                        remark = note or (None if outcome == "done" else "no reason given")
                        execution.answered(case, message, is_done=outcome == "done", remark=remark)
                execution.chase_answers(case, context.policy)


def end_promises(context: SweepContext) -> None:
    """Stores how each plan of one instalment ended, so that a late payment or a new plan does not rewrite it."""
    if ended := run_sql(context.con, sql.read("ended_promises"), context.values).fetchall():
        with operations.transaction(context.run.project) as db:
            for plan_id, outcome, paid in ended:
                db.execute(payment_plans.update().filter_by(plan_id=plan_id).values(outcome=outcome, paid=str(paid)))


def archive(context: SweepContext) -> None:
    before = context.run.as_of - timedelta(context.policy.settings.archive_after_days)
    old = context.rows(sa.select(records.c.record_id).where(records.c.state == "exited", records.c.exited_on <= before))
    for batch in in_batches([key for (key,) in old], CASES_IN_A_TRANSACTION):
        with context.working("archival") as store:
            for case in store.load(batch):
                if case.record.state == "exited":
                    exits.archive(case)
