"""The collections job: reads a run's inputs, and does for its steps what reaches outside the warehouse."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl
import sqlalchemy as sa
from duckdb import DuckDBPyConnection

from cashops.access import approvals
from cashops.access.audit import Change
from cashops.core import operations
from cashops.core.errors import counted
from cashops.core.locks import holding
from cashops.core.runs import Run
from cashops.domains.collections import history, inputs
from cashops.domains.collections.application import stored
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.inputs import Terms
from cashops.domains.collections.lifecycle import casework, sweeping
from cashops.domains.collections.lifecycle.sweep_context import SweepContext
from cashops.domains.collections.lifecycle.tables import EXPORT_REQUESTS
from cashops.domains.collections.outbox import applications, guards, receipts
from cashops.domains.collections.outbox.sending import Sender
from cashops.domains.collections.pipeline import PIPELINE
from cashops.domains.collections.records import sweeps
from cashops.domains.collections.replies import answering, fetching
from cashops.domains.collections.reports.tables import AGEING
from cashops.engine.builder import Builder
from cashops.engine.inputs import RunInputs
from cashops.engine.job import Job
from cashops.messaging import transports

# Each round can send one more step of the same day. Any that are left go in the next run.
_MOST_ROUNDS = 10


@dataclass(repr=False)
class RunSideEffects:
    """One run's `SideEffects`. Its steps hand each other nothing in memory, since each may be run alone."""

    run: Run
    run_inputs: RunInputs
    terms: Terms
    began: float
    _is_recorded: bool = False

    def __repr__(self) -> str:
        """What the acting steps are stamped with, so they work again whenever it changes."""
        secrets = [bool(os.environ.get(name)) for name in transports.SECRETS]
        return repr((self.run_inputs.fingerprint, secrets, self.run_inputs.values["mailbox_trouble"]))

    def ask_about(self, exports: pl.DataFrame) -> pl.DataFrame:
        now, rows = self.run.started_at, list[dict[str, object]]()
        with operations.transaction(self.run.project) as db:
            asked = {r.details["export_id"]: r.id for r in approvals.pending(db) if r.action == history.CLOSE_BILLS}
            for export in exports.filter("awaits_approval").iter_rows(named=True):
                if not (number := asked.pop(export["export_id"], None)):
                    bills = counted(export["closed_bills"], "open invoice")
                    reason = f"it lacks {bills}, {export['closed_share']:.0%} of the debt"
                    details = {"export_id": export["export_id"], "last_file_id": export["last_file_id"]}
                    change = Change(DOMAIN, history.CLOSE_BILLS, export["source_file"], reason, details)
                    number = approvals.ask(db, casework.MONITOR, change, now)
                rows.append({"export_id": export["export_id"], "request": number})
            for number in asked.values():
                casework.withdraw(db, number, now)
        return EXPORT_REQUESTS.frame(rows)

    def sweep(self, con: DuckDBPyConnection) -> pl.DataFrame:
        with operations.reading(self.run.project) as db:
            last_day = history.days(db).last
        context = self._begin(con)
        # An answer decides whether a debt that has gone was written off or paid, so it comes first.
        sweeping.take_answers(context)
        self._store_applications(context)
        sweeping.sweep(context, last_day)
        sweeping.end_promises(context)
        # After the sweep, so that a reply also pauses a record that has just opened.
        answering.take_in(context)
        # Whoever has paid loses their drafts now, even if nothing is sent afterwards.
        self._with_outbox(context, lambda sender: sender.clear_drafts(last_day))
        return context.log

    def _store_applications(self, context: SweepContext) -> None:
        if context.con.execute("from collections.received limit 1").fetchall() or context.applications.height:
            has_every_file = not guards.unread_statement(context)
            with operations.transaction(self.run.project) as db:
                stored.record(db, context.con, context.applications, self.run.as_of, has_every_file=has_every_file)

    def send(self, con: DuckDBPyConnection) -> pl.DataFrame:
        context = self._begin(con)
        self._with_outbox(context, partial(_send, context))
        return context.log

    def archive(self, con: DuckDBPyConnection) -> pl.DataFrame:
        context = self._begin(con)
        sweeping.archive(context)
        return context.log

    def _begin(self, con: DuckDBPyConnection) -> SweepContext:
        """Starts a step's work on records. Any step may be a run's first, and that one records the run."""
        run = self.run
        if not self._is_recorded:
            with operations.transaction(run.project) as db:
                db.execute(sweeps.insert().values(run_id=run.id, as_of=run.as_of, is_replay=run.as_of < run.today))
            self._is_recorded = True
        return SweepContext(run, con, self.terms.rules, self.terms.policy, self.run_inputs.values, self.began)

    def _with_outbox(self, context: SweepContext, work: Callable[[Sender], None]) -> None:
        """Works under the sending lock, once what a dead run left is settled. A scratch project has no outbox."""
        if not self.run.project.scratch_marker.exists():
            with holding(self.run.project, "collections_sending"):
                sender = Sender(context)
                sender.recover()
                work(sender)


def _send(context: SweepContext, sender: Sender) -> None:
    receipts.poll(context)
    sweeping.sweep_marked(context)
    for _ in range(_MOST_ROUNDS):
        sender.send()
        if not sweeping.sweep_marked(context):
            break
    else:
        context.wake_at(context.now)
    sender.send_courtesies()
    if not sender.is_paused:
        applications.hand_over(context)
    receipts.plan_poll(context)
    if context.policy.settings.mail.imap:
        context.wake_at(context.now + fetching.POLL_EVERY)


def read(run: Run) -> RunInputs:
    began = time.monotonic()
    run_inputs, terms = inputs.read(run)
    if terms:
        run_inputs.values["side_effects"] = RunSideEffects(run, run_inputs, terms, began)
    return run_inputs


def _record_receivables(db: sa.Connection, run: Run, builder: Builder) -> None:
    history.record_receivables(db, run.as_of, builder.warehouse.frame(AGEING))


JOB = Job(PIPELINE, read, _record_receivables)
