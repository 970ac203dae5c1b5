"""Collections, as a run sees it."""

import os
import time
from dataclasses import dataclass
from datetime import date

import polars as pl
import sqlalchemy as sa
from duckdb import DuckDBPyConnection

from cashops.actions import approvals
from cashops.actions.audit import Change
from cashops.actions.collections import casework, receipts, sweeping, transports
from cashops.actions.collections.sending import Sender
from cashops.actions.collections.shift import Shift
from cashops.collections import history, pinning
from cashops.collections.chain import CHAIN
from cashops.collections.pinning import Terms
from cashops.collections.tables.common import DOMAIN
from cashops.collections.tables.lifecycle import EXPORT_REQUESTS
from cashops.collections.tables.reports import AGEING
from cashops.intake.pinning import Pinned
from cashops.intake.running import Domain
from cashops.storage import operations
from cashops.storage.builder import Builder
from cashops.storage.collection_records import sweeps
from cashops.storage.locks import holding
from cashops.storage.problems import counted
from cashops.storage.runs import Run

# Each round can send one more step of the same day. Any that are left go in the next run.
_MOST_ROUNDS = 10


@dataclass(repr=False)
class RunsDesk:
    run: Run
    pinned: Pinned
    terms: Terms
    began: float

    def __repr__(self) -> str:
        """The monitors work again whenever this changes."""
        return repr((self.pinned.fingerprint, [bool(os.environ.get(name)) for name in transports.SECRETS]))

    def ask_about(self, exports: pl.DataFrame) -> pl.DataFrame:
        now, rows = self.run.started_at, list[dict[str, object]]()
        with operations.transaction(self.run.project) as db:
            asked = {r.details["export_id"]: r.id for r in approvals.pending(db) if r.action == history.CLOSE_BILLS}
            for export in exports.filter("awaits_approval").iter_rows(named=True):
                if not (number := asked.pop(export["export_id"], None)):
                    bills = counted(export["closed_bills"], "open bill")
                    reason = f"it lacks {bills}, {export['closed_share']:.0%} of the debt"
                    details = {"export_id": export["export_id"], "last_file_id": export["last_file_id"]}
                    change = Change(DOMAIN, history.CLOSE_BILLS, export["source_file"], reason, details)
                    number = approvals.ask(db, casework.MONITOR, change, now)
                rows.append({"export_id": export["export_id"], "request": number})
            for number in asked.values():
                casework.withdraw(db, number, now)
        return EXPORT_REQUESTS.frame(rows)

    def monitor(self, con: DuckDBPyConnection) -> pl.DataFrame:
        run = self.run
        shift = Shift(run, con, self.terms.rules, self.terms.policy, self.pinned.values, self.began)
        with operations.transaction(run.project) as db:
            last_day = history.days(db).last
            db.execute(sweeps.insert().values(run_id=run.id, as_of=run.as_of, is_replay=run.as_of < run.today))
        # An answer decides whether a debt that has gone was written off or paid, so it comes first.
        sweeping.take_answers(shift)
        sweeping.sweep(shift, last_day)
        if not run.project.scratch_marker.exists():
            with holding(run.project, "collections_sending"):
                _send(shift, last_day)
        sweeping.archive(shift)
        return shift.log


def _send(shift: Shift, last_day: date | None) -> None:
    sender = Sender(shift)
    sender.recover()
    sender.clear_drafts(last_day)
    receipts.poll(shift)
    sweeping.sweep_stirred(shift)
    for _ in range(_MOST_ROUNDS):
        sender.send()
        if not sweeping.sweep_stirred(shift):
            break
    else:
        shift.wake_at(shift.now)
    receipts.plan_poll(shift)


def pin(run: Run) -> Pinned:
    began = time.monotonic()
    pinned, terms = pinning.pin(run)
    if terms:
        pinned.values["desk"] = RunsDesk(run, pinned, terms, began)
    return pinned


def _record_receivables(db: sa.Connection, run: Run, builder: Builder) -> None:
    history.record_receivables(db, run.as_of, builder.warehouse.frame(AGEING))


COLLECTIONS = Domain(CHAIN, pin, _record_receivables, lambda _: ())
