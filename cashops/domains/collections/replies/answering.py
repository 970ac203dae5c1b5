"""Ties each message that has come back to its notice. It can pause a customer or stop mail to one, and nothing else."""

import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import polars as pl
import sqlalchemy as sa

from cashops.domains.collections import sql
from cashops.domains.collections.lifecycle import execution, pauses
from cashops.domains.collections.lifecycle.cases import Case
from cashops.domains.collections.lifecycle.store import IS_LEADER, IS_LIVE, Store, in_batches
from cashops.domains.collections.lifecycle.sweep_context import CASES_IN_A_TRANSACTION, SweepContext
from cashops.domains.collections.records import courtesies, messages, records, returned_mail
from cashops.messaging import refusals
from cashops.messaging.refusals import Fault

Mail = dict[str, Any]
# A reply still counts for a record that opens this long after it.
_STAYS_FRESH = timedelta(14)
_OF_PEOPLE = ("reply", "unreadable")
_NOTICES = (
    sa.select(*messages.c["message_id", "record_id", "recipient"], records.c.bill_unit_id)
    .join_from(messages, records)
    .where(messages.c.kind == "notice", messages.c.attempts > 0)
    .order_by(messages.c.message_id.desc())
)


def take_in(context: SweepContext) -> None:
    """Each is dealt with once, except that a reply waits a while for its customer to have a record."""
    if not context.con.execute("from collections.replies limit 1").fetchall():
        return
    of = returned_mail.c
    is_waiting = of.kind.in_(_OF_PEOPLE) & of.record_id.is_(None) & (of.sent_on >= context.run.as_of - _STAYS_FRESH)
    done = {key for (key,) in context.rows(sa.select(of.file_id).where(~is_waiting))}
    context.con.register("asked_replies", pl.DataFrame({"file_id": list(done)}, {"file_id": pl.Int64}))
    new = context.con.sql(
        "from collections.replies anti join asked_replies using (file_id) order by sent_at, file_id"
    ).pl()
    if new.is_empty():
        return
    mails = new.to_dicts()
    senders = [key for mail in mails for address in _writers(mail) for key in (address, _domain(address))]
    context.con.register("asked_senders", pl.DataFrame({"sender": senders}, {"sender": pl.String}))
    customers = dict(context.con.execute(sql.read("senders")).fetchall())
    for batch in in_batches(mails, CASES_IN_A_TRANSACTION):
        with context.working("execution") as store:
            rows = [row for mail in batch for row in _tied(store, mail, customers)]
            store.db.execute(returned_mail.delete().where(of.file_id.in_([mail["file_id"] for mail in batch])))
            store.db.execute(returned_mail.insert(), rows)
        if any(row["address"] for row in rows):
            # The do-not-contact list is an input, so a complaint needs another run to reach it.
            context.wake_at(context.now)


def _writers(mail: Mail) -> list[str]:
    """The addresses that a person's message may be from."""
    return list(filter(None, [mail["sender"], *json.loads(mail["addresses"])])) if mail["kind"] in _OF_PEOPLE else []


def _domain(address: str) -> str:
    return "@" + address.rpartition("@")[2]


def _notice_of(db: sa.Connection, mail: Mail) -> Any:
    """By the id that it quotes, or else the latest that had gone to its address."""
    ids, addresses = json.loads(mail["message_ids"]), json.loads(mail["addresses"])
    is_quoted = messages.c.token.in_([each.partition("@")[0] for each in ids])
    if found := db.execute(_NOTICES.where(is_quoted).limit(1)).first():
        return found
    is_ours = sa.func.lower(messages.c.recipient).in_(_writers(mail) or addresses or [mail["sender"]])
    was_sent = messages.c.sent_on <= mail["sent_at"].date() + timedelta(1)
    return db.execute(_NOTICES.where(messages.c.provider_id.in_(ids) | (is_ours & was_sent)).limit(1)).first()


def _tied(store: Store, mail: Mail, customers: Mapping[str, Sequence[str]]) -> list[Mail]:
    notice, kind, addresses = _notice_of(store.db, mail), mail["kind"], json.loads(mail["addresses"])
    row = {
        "file_id": mail["file_id"],
        "kind": kind,
        "sent_on": mail["sent_at"].date(),
        "address": None,
        "record_id": None,
    }
    row |= {"message_id": notice and notice.message_id, "bill_unit_id": notice and notice.bill_unit_id}
    if kind in _OF_PEOPLE:
        written_to = notice.bill_unit_id if notice else _about_courtesy(store.db, mail).get("bill_unit_id")
        known = {unit for address in _writers(mail) for unit in customers.get(address, ())}
        known |= {written_to} if written_to else set()
        # A notice is often passed to a colleague, who writes afresh.
        units = sorted(known or {unit for address in _writers(mail) for unit in customers.get(_domain(address), ())})
        return [row | {"bill_unit_id": unit, "record_id": _pause(store, unit, mail)} for unit in units] or [row]
    if not notice:
        return [row | _about_courtesy(store.db, mail)]
    case = store.case(notice.record_id)
    [message] = [each for each in case.messages if each.message_id == notice.message_id]
    if kind == "complaint":
        copies = set(map(str.lower, message.details.get("copies", ())))
        row["address"] = next((each for each in addresses if each in copies), notice.recipient.lower())
        case.note(f"complaint: {row['address']} reported a notice as spam, and gets no more")
    elif addresses and set(addresses) <= set(map(str.lower, message.details.get("copies", ()))):
        case.note(f"copy {'not ' * (kind != 'delivered')}delivered: {', '.join(addresses)}")
    elif kind == "delivered":
        execution.delivered(case, message)
    elif kind == "bounce":
        remark = mail["diagnosis"] or "it came back"
        execution.accepted(case, message)
        (execution.blocked if refusals.fault(550, remark) is Fault.OURS else execution.bounced)(case, message, remark)
    return [row | {"record_id": notice.record_id}]


def _about_courtesy(db: sa.Connection, mail: Mail) -> Mail:
    tokens, of = [each.partition("@")[0] for each in json.loads(mail["message_ids"])], courtesies.c
    is_about = of.token.in_(tokens) | sa.func.lower(of.recipient).in_(json.loads(mail["addresses"]))
    if not (found := db.execute(sa.select(courtesies).where(is_about).order_by(of.notice_id.desc()).limit(1)).first()):
        return {}
    if mail["kind"] == "bounce":
        db.execute(courtesies.update().filter_by(notice_id=found.notice_id).values(state="bounced"))
    return {"bill_unit_id": found.bill_unit_id} | (
        {"address": found.recipient.lower()} if mail["kind"] == "complaint" else {}
    )


def _pause(store: Store, unit: str, mail: Mail) -> int | None:
    fresh = records.c.opened_on <= mail["sent_at"].date() + _STAYS_FRESH
    live = sa.select(records.c.record_id).filter_by(bill_unit_id=unit).where(IS_LIVE, IS_LEADER, fresh)
    record_id: int | None = store.db.scalar(live)
    if record_id:
        _ask_to_answer(store.case(record_id), mail)
    return record_id


def _ask_to_answer(case: Case, mail: Mail) -> None:
    who, when = mail["sender"] or "The customer", f"{mail['sent_at']:%Y-%m-%d at %H:%M}"
    what = "sent a message that cannot be read" if mail["kind"] == "unreadable" else "replied"
    case.ask("reply", f"{who} {what} on {when}. Notices are paused until you have dealt with it.")
    pauses.settle(case)
