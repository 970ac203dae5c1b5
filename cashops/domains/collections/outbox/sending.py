"""Empties the outbox. A message is marked as leaving before it is sent, so that a crash never sends one twice."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from cashops.core import operations
from cashops.core.errors import Refused, counted
from cashops.domains.collections import history
from cashops.domains.collections.columns import SANCTIONS
from cashops.domains.collections.lifecycle import action_states, execution, gates
from cashops.domains.collections.lifecycle.cases import Case
from cashops.domains.collections.lifecycle.facts import Facts
from cashops.domains.collections.lifecycle.objects import Action, Message
from cashops.domains.collections.lifecycle.store import Store, in_batches
from cashops.domains.collections.lifecycle.sweep_context import CASES_IN_A_TRANSACTION, UNITS_AT_A_TIME, SweepContext
from cashops.domains.collections.outbox import courtesies, guards, handoffs, notice_templates, restore_pause
from cashops.domains.collections.outbox.composing import Composer
from cashops.domains.collections.records import messages, records
from cashops.messaging import credentials, mail, transports
from cashops.messaging.mailgun import Mailgun
from cashops.messaging.transports import NoSecret, Outcome, Parcel, Result, Transport

log = logging.getLogger(__name__)

AMENDS, NOTICES = ("restore", "reverse_write_off"), ("notice",)
WAITED = "waited for a billing file to be loaded"
_QUEUED = sa.select(
    *(messages.c[name] for name in ("message_id", "record_id", "is_approved", "remark")), records.c.bill_unit_id
).join_from(messages, records)


def _name(message: Message) -> str:
    return f"action-{message.action_id}" if message.kind == "notice" else f"{message.message_id:08}-{message.kind}"


def _loaded(store: Store, rows: Sequence[Any], saved: Sequence[Case] = ()) -> list[tuple[Case, Message]]:
    wanted = {row.message_id for row in rows}
    cases = store.load([row.record_id for row in rows], saved)
    return [(case, message) for case in cases for message in case.messages if message.message_id in wanted]


class Sender:
    """Sends a run's queued messages, and records what became of each. The caller holds the sending lock."""

    def __init__(self, context: SweepContext) -> None:
        self._context, self._settings = context, context.policy.settings
        self._arrivals, self._frequency = guards.Arrivals(context), guards.Frequency(context)
        self._composer, self._wordings = Composer(context), dict[int, notice_templates.Wording]()
        # Why each transport cannot be used for the rest of this run.
        self._outages: dict[str, str] = {}
        with operations.reading(context.run.project) as db:
            # This run may have added to them since it read the do-not-contact list.
            self._complained = {address for address, _ in db.execute(history.COMPLAINTS)}
            self.is_paused = bool(restore_pause.pause(db))

    def recover(self) -> None:
        """Settle what a run that died was sending."""
        project = self._context.run.project
        courtesies.recover(self._context)
        if not (rows := self._context.rows(_QUEUED.where(messages.c.state == "sending"))):
            return
        with self._context.working("execution") as store:
            for case, message in _loaded(store, rows):
                path = {"outbox": mail.eml_path, "file": handoffs.file_path}.get(message.transport or "")
                result = Result.NOT_SENT if message.transport == "outbox" else Result.UNKNOWN
                if path and path(project, _name(message)).exists():
                    result = Result.SENT
                self._settle(case, message, Outcome(result, "the run stopped while sending it"))

    def clear_drafts(self, since: date | None) -> None:
        """Sets aside withdrawn drafts and those of exited records, since a notice may lie long in the outbox."""
        has_exited = records.c.exited_on >= (since or self._context.run.as_of)
        written = sa.select(messages.c.kind, messages.c.action_id, messages.c.record_id).join_from(messages, records)
        written, project = written.where(messages.c.transport == mail.Outbox.name), self._context.run.project
        for some in in_batches(self._context.reopened, CASES_IN_A_TRANSACTION):
            for row in self._context.rows(written.where(messages.c.record_id.in_(some), messages.c.state == "sent")):
                self._move_draft(row, mail.aside_path(project, _name(row)), mail.eml_path(project, _name(row)))
        is_withdrawn = (messages.c.state == "withdrawn") & (messages.c.settled_on >= (since or self._context.run.as_of))
        for row in self._context.rows(written.where(has_exited | is_withdrawn)):
            self._move_draft(row, mail.eml_path(project, _name(row)), mail.aside_path(project, _name(row)))

        courtesies.withdraw_stale(
            self._context, lambda name: mail.move(mail.eml_path(project, name), mail.aside_path(project, name))
        )

    def _move_draft(self, row: Any, source: Path, target: Path) -> None:
        if failure := mail.move(source, target):
            with self._context.working("execution") as store:
                summary = (
                    f"Move {source.name} from the outbox's {source.parent.name} to {target.parent.name} ({failure})."
                )
                store.load([row.record_id])[0].ask("failure", summary)

    def send(self) -> None:
        for kinds, noun in ((AMENDS, "restoration"), (SANCTIONS, "hand-off"), (NOTICES, "notice")):
            self._context.notes.pop(noun, None)
            if waiting := self._send_all(kinds):
                parts = [f"{counted(count, noun)} must wait: {cause}." for cause, count in waiting.items()]
                self._context.notes[noun] = " ".join(parts)
        retries = sa.select(sa.func.min(messages.c.next_attempt_at)).filter_by(state="queued")
        [(soonest,)] = self._context.rows(retries.where(messages.c.next_attempt_at > self._context.run.started_at))
        if soonest:
            self._context.wake_at(soonest)

    def _transport(self, kinds: tuple[str, ...]) -> Transport:
        project, settings = self._context.run.project, self._settings
        if kinds != NOTICES:
            return (
                handoffs.Files(project)
                if settings.handoffs.transport == "file"
                else handoffs.Webhook(settings.handoffs)
            )
        if settings.mail.transport == "outbox":
            return mail.Outbox(project, settings.mail)
        if settings.mail.transport == "smtp" and settings.mail.smtp:
            return mail.Smtp(settings.mail, credentials.secret_for(project, "smtp", settings.mail.smtp))
        return Mailgun(settings.mail)

    def _send_all(self, kinds: tuple[str, ...]) -> Counter[str]:
        """Sends the messages of these kinds, and returns how many are left waiting, by cause."""
        context, waiting = self._context, Counter[str]()
        queued = _QUEUED.where(messages.c.state == "queued", messages.c.kind.in_(kinds)).order_by(messages.c.message_id)
        is_due = messages.c.next_attempt_at.is_(None) | (messages.c.next_attempt_at <= context.run.started_at)
        rows = context.rows(queued.where(is_due))
        if kinds == NOTICES:
            unapproved = [row.message_id for row in rows if not row.is_approved]
            if cause := guards.large_batch(context, unapproved):
                waiting[cause], rows = len(unapproved), [row for row in rows if row.is_approved]
        try:
            transport = self._transport(kinds) if rows else None
        except NoSecret as missing:
            return waiting + Counter({str(missing): len(rows)})
        if transport:
            self._send_rows(transport, kinds, rows, waiting)
        waiting.update(
            f"the last attempt failed ({row.remark}), and another follows"
            for row in context.rows(queued.where(~is_due))
        )
        return +waiting

    def _send_rows(self, transport: Transport, kinds: tuple[str, ...], rows: list[Any], waiting: Counter[str]) -> None:
        left, deferred = len(rows), []
        stop = None if kinds == AMENDS else self._doubt()
        for some in in_batches(rows, UNITS_AT_A_TIME):
            if stop := stop or self._stop(transport, kinds):
                break
            log.debug("Sending by %s: %s to go", transport.name, f"{left:,}")
            facts = self._context.facts({row.bill_unit_id for row in some})
            for batch in in_batches(some, transport.at_a_time):
                if stop := self._stop(transport, kinds):
                    break
                left -= len(batch)
                if kinds != AMENDS:
                    self._arrivals.look()
                    deferred += (held := [row for row in batch if self._arrivals.hold(row.remark == WAITED)])
                    batch = [row for row in batch if not self._arrivals.hold(row.remark == WAITED)] if held else batch
                if batch:
                    self._send_batch(transport, batch, facts, waiting)
        if stop:
            waiting[stop] += left
        for batch in in_batches(deferred, UNITS_AT_A_TIME):
            waiting[f"{self._arrivals.unloaded} is not loaded, and may hold a payment"] += len(batch)
            with self._context.working("execution") as store:
                for _, message in _loaded(store, batch):
                    message.remark = WAITED if message.state == "queued" else message.remark

    def _stop(self, transport: Transport, kinds: tuple[str, ...]) -> str | None:
        if self.is_paused:
            return "sending is paused after a restore (`cashops resume-sending`)"
        if kinds == NOTICES and (opening := guards.next_opening(self._context)):
            self._context.wake_at(opening)
            return f"the sending hours begin on {opening:%A at %H:%M}"
        return self._outages.get(transport.name)

    def _send_batch(
        self, transport: Transport, rows: Sequence[Any], facts: dict[str, Facts], waiting: Counter[str]
    ) -> None:
        parcels: dict[int, Callable[[], Parcel]] = {}
        with self._context.working("execution") as store:
            for case, message in _loaded(store, rows):
                own = facts[case.record.bill_unit_id]
                if self._is_ready(case, message, own, waiting):
                    execution.leaving(case, message)
                    message.transport = transport.name
                    parcels[message.message_id] = self._packed(case, message, own)
        outcomes = dict(zip(parcels, transports.send_all(transport, parcels.values()), strict=True))
        if not outcomes:
            return
        with self._context.working("execution") as later:
            for case, message in _loaded(later, [row for row in rows if row.message_id in outcomes], store.cases):
                if message.state == "sending":  # or its receipt has come first
                    self._settle(case, message, outcomes[message.message_id])
        if outage := next((each for each in outcomes.values() if each.is_outage), None):
            self._outages[transport.name] = f"the {transport.name} transport is failing ({outage.remark})"
            self._context.wake_at(self._context.now + execution.FIRST_RETRY)

    def _packed(self, case: Case, message: Message, facts: Facts) -> Callable[[], Parcel]:
        """Its parcel is made later, since attachments take too long to make under the database's lock."""
        named = _name(message), message.token, case.turn.now
        if message.kind != "notice":
            return partial(Parcel, *named, "", "", "", handoffs.payload(case, message))
        wording = self._wordings.pop(message.message_id)
        return partial(self._composer.parcel, *named, wording, facts, facts.balance(case.record.currency))

    def send_courtesies(self) -> None:
        """They pass the same guards as notices, but wait for another day rather than for an approval."""
        try:
            stop = self._send_courtesies(courtesies.due(self._context))
        except NoSecret as missing:
            stop = str(missing)
        if stop:
            self._context.notes["courtesy"] = f"Reminders and statements must wait: {stop}."

    def _send_courtesies(self, due: Iterator[courtesies.Due]) -> str | None:
        """Says why some must wait, if any must."""
        context, transport, room = self._context, None, 0.0
        for first in due:
            if not transport:
                transport, room = self._transport(NOTICES), guards.room_today(context)
                if stop := self._stop_courtesies(transport) or self._doubt():
                    return stop
            if room <= 0:
                return "the day's limit of notices is reached"
            wanted = (one for one in chain([first], due) if self._may_write_to(one.facts.email or ""))
            batch = list(islice(wanted, int(min(room, transport.at_a_time))))
            if stop := self._stop_courtesies(transport) or courtesies.send(context, self._composer, transport, batch):
                return stop
            room -= len(batch)
        return None

    def _stop_courtesies(self, transport: Transport) -> str | None:
        self._arrivals.look()
        return self._stop(transport, NOTICES) or (self._arrivals.unloaded and "a new file may hold a payment")

    def _may_write_to(self, address: str) -> bool:
        return address.lower() not in self._complained and self._frequency.allows(address)

    def _doubt(self) -> str | None:
        doubts = guards.quiet_feed, guards.broken_connector, guards.unread_statement, guards.unread_mail
        return next(filter(None, (doubt(self._context) for doubt in doubts)), None)

    def _is_ready(self, case: Case, message: Message, facts: Facts, waiting: Counter[str]) -> bool:
        """The last look at the balance and the gates, under the lock that people's decisions take."""
        action = case.action_of(message)
        if message.state != "queued" or not action:
            return message.state == "queued"
        obstacle = gates.obstacle(case, action, facts, self._context.policy)
        if obstacle or case.record.is_shadow:
            action_states.recall(case, action, obstacle.reason if obstacle else "left to the legacy engine")
            case.mark_for_review()
            return False
        if message.kind != "notice":
            return self._is_approved(case, message, *execution.sanction(case, action, facts))
        if (facts.email or "").lower() in self._complained:
            waiting["the address has complained"] += 1
            return False
        if not self._frequency.allows(facts.email or ""):
            waiting["the address has had its share for the week (`guards.notices_per_week`)"] += 1
            return False
        return self._word(case, message, action, facts)

    def _is_approved(self, case: Case, message: Message, amount: Decimal, details: dict[str, Any]) -> bool:
        """Whether a sanction may leave. An approval covers no more than the amount that was shown."""
        is_covered = message.is_approved and amount <= message.amount
        message.amount, message.details = amount, details
        if not is_covered and self._settings.handoffs.needs_approval(amount, case.record.currency):
            message.is_approved, message.request = False, None
            case.move_message(message, "awaiting_approval", "the amount has grown")
        return message.state == "queued"

    def _word(self, case: Case, message: Message, action: Action, facts: Facts) -> bool:
        balance = facts.balance(case.record.currency)
        suspension = next((each.due_on for each in case.pending if each.action == "suspend"), None)
        if suspension:
            late = case.today - action.due_on if action.caught_up or suspension <= case.today else timedelta()
            suspension = max(suspension + late, case.today + timedelta(self._settings.notice_days))
        rules = self._context.rules
        charged = rules.charges.get((case.record.profile, action.step), notice_templates.NO_CHARGES)
        try:
            wording = notice_templates.word(
                *(rules.templates, action.template or "", facts, balance, self._settings, case.today),
                suspension=suspension,
                charged=charged,
                company=rules.company_for(facts, balance),
            )
        except Refused as refusal:
            execution.failed(case, message, str(refusal))
            return False
        self._wordings[message.message_id], message.subject, message.body = wording, wording.subject, wording.body
        message.recipient, message.amount = facts.email, balance.payable
        about = {"copies": [*facts.others("to"), *facts.others("cc")]}
        about |= {name: str(value) for name, value in charged._asdict().items() if value}  # type: ignore[misc]
        message.details = {name: value for name, value in about.items() if value}
        return True

    def _settle(self, case: Case, message: Message, outcome: Outcome) -> None:
        is_amends = message.kind in AMENDS
        if outcome.result is Result.SENT:
            message.provider_id = outcome.provider_id
            execution.sent(case, message)
        elif outcome.result is Result.BOUNCED:
            execution.bounced(case, message, outcome.remark)
        elif outcome.result is Result.UNKNOWN and message.kind != "restore":  # restoring twice does no harm
            execution.unknown(case, message, outcome.remark)
        else:
            most = 1 if outcome.result is Result.FAILED else self._settings.mail.attempts
            execution.not_sent(case, message, outcome.remark, None if is_amends else most)
