"""Collections' tables in the operations database. A change here needs a migration.

`collections.lifecycle.objects` says what the columns of records, and of what belongs to them, mean.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.types import TypeEngine

from cashops.core.records import Moment, Money, metadata

_JSON = sa.JSON(none_as_null=True)
_Type = type[TypeEngine[Any]] | TypeEngine[Any]


def _required(kind: _Type, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: _Type, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _only_one(name: str, column: str, where: str) -> sa.Index:
    return sa.Index(name, column, unique=True, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


def _of_a_record(name: str, key: str, *parts: sa.schema.SchemaItem) -> sa.Table:
    return sa.Table(
        f"collection_{name}",
        metadata,
        sa.Column(key, sa.Integer, primary_key=True),
        sa.Column("record_id", sa.Integer, sa.ForeignKey("collection_records.record_id"), nullable=False),
        *parts,
        sa.Index(f"{name}_by_record", "record_id"),
    )


records = sa.Table(
    "collection_records",
    metadata,
    sa.Column("record_id", sa.Integer, primary_key=True),
    *_required(sa.Text, "bill_unit_id", "currency", "state", "ladder", "unit_digest", "bills_digest", "basis"),
    *_optional(sa.Text, "account_id", "segment", "profile", "exit_reason", "pause_reason", "paused_by", "paused_for"),
    *_required(sa.Date, "opened_on", "entered_on"),
    *_optional(sa.Date, "exited_on", "paused_until", "notified_on", "review_on"),
    *_required(sa.Boolean, "is_shadow", "has_returned"),
    *_required(sa.Integer, "entry_days", "revision"),
    *_optional(sa.Integer, "follows_record_id", "last_file_id"),
    *_required(Money, "exit_amount", "opening_amount", "lost_amount", "overdue_amount", "credit_amount"),
    *_required(Money, "paid_to_date", "written_off_to_date"),
    *_required(_JSON, "bills"),
    *_optional(_JSON, "suspended_units", "writing_off", "movements", "before_exit"),
    _only_one("one_live_record_per_unit", "bill_unit_id", "state in ('open', 'active', 'paused')"),
    sa.Index("records_by_unit", "bill_unit_id"),
    sa.Index("records_by_leader", "follows_record_id"),
    sa.Index("records_by_review", "review_on"),
    sa.Index("records_by_revision", "revision"),
    sa.Index("records_by_state", "state", "exited_on"),
)

actions = _of_a_record(
    "actions",
    "action_id",
    *_required(sa.Integer, "position", "step", "day"),
    *_required(sa.Text, "action", "state"),
    *_optional(sa.Text, "template", "outcome", "reason"),
    *_required(sa.Date, "planned_on", "due_on"),
    *_optional(sa.Date, "done_on"),
    *_required(sa.Boolean, "caught_up"),
)

promises = _of_a_record(
    "promises",
    "promise_id",
    *_required(Money, "amount", "paid"),
    *_required(sa.Date, "due_on", "made_on"),
    *_optional(sa.Date, "resolved_on"),
    *_required(sa.Text, "made_by", "state"),
)

disputes = _of_a_record(
    "disputes",
    "dispute_id",
    *_required(sa.Text, "source", "reason", "opened_by", "state"),
    *_optional(sa.Text, "bill_id"),
    *_optional(Money, "amount"),
    *_required(sa.Date, "opened_on"),
    *_optional(sa.Date, "resolved_on"),
)

# The outbox.
messages = _of_a_record(
    "messages",
    "message_id",
    *_optional(sa.Integer, "action_id", "request"),
    *_required(sa.Text, "kind", "token", "state"),
    *_optional(sa.Text, "transport", "recipient", "subject", "body", "provider_id", "remark"),
    *_required(Money, "amount"),
    *_required(_JSON, "details"),
    *_required(sa.Boolean, "is_approved"),
    *_required(sa.Integer, "attempts"),
    *_required(Moment, "queued_at"),
    *_optional(Moment, "next_attempt_at", "sent_at"),
    *_optional(sa.Date, "sent_on", "settled_on"),
    _only_one("one_message_per_action", "action_id", "state not in ('withdrawn', 'failed', 'bounced', 'refused')"),
    sa.Index("messages_by_state", "state", "kind"),
    sa.Index("messages_by_token", "token", unique=True),
    sa.Index("messages_by_day", "sent_on"),
)

tasks = _of_a_record(
    "tasks",
    "task_id",
    *_optional(sa.Integer, "action_id"),
    *_required(sa.Text, "kind", "summary", "state"),
    *_optional(sa.Text, "closed_by"),
    *_required(sa.Date, "opened_on"),
    *_optional(sa.Date, "closed_on"),
)

# Every change of state. Rows are only ever added.
events = _of_a_record(
    "events",
    "event_id",
    *_required(Moment, "at"),
    *_required(sa.Date, "day"),
    *_required(sa.Text, "actor", "object", "to_state"),
    *_optional(sa.Text, "from_state", "reason"),
    *_required(sa.Integer, "object_id"),
)

recoveries = _of_a_record(
    "recoveries",
    "recovery_id",
    *_required(sa.Date, "day"),
    *_required(sa.Integer, "step"),
    *_required(sa.Text, "action"),
    *_required(Money, "recovered", "written_off"),
)

# Each run in which the monitors began to work, whether or not it went on to publish.
sweeps = sa.Table(
    "collection_sweeps",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    *_required(sa.Text, "run_id"),
    *_required(sa.Date, "as_of"),
    *_required(sa.Boolean, "is_replay"),
    *_optional(Moment, "polled_at"),
    sa.Index("sweeps_by_run", "run_id"),
    sa.Index("sweeps_by_day", "as_of"),
    sa.Index("sweeps_by_poll", "polled_at"),
)

# A person's choice between the two versions of a row in conflict. `version` is the snapshot's, as JSON.
conflict_decisions = sa.Table(
    "conflict_decisions",
    metadata,
    sa.Column("decision_id", sa.Integer, primary_key=True),
    *_required(sa.Text, "feed", "key"),
    *_required(sa.Boolean, "is_accepted"),
    *_optional(sa.Text, "version", "source_sheet"),
    *_required(Moment, "seen_at"),
    *_required(sa.Integer, "file_id", "source_row"),
)

# The payments and returned bills that a person has looked into, which hold their unit no longer.
hold_releases = sa.Table(
    "hold_releases",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("evidence", sa.Text, primary_key=True),
)

# The segments that people have made live, or put back in shadow.
cutovers = sa.Table("cutovers", metadata, sa.Column("segment", sa.Text, primary_key=True), *_required(sa.Text, "mode"))

# What was owed at each month's last run, which later bills cannot give back.
receivables = sa.Table(
    "receivables",
    metadata,
    sa.Column("month", sa.Date, primary_key=True),
    sa.Column("currency", sa.Text, primary_key=True),
    *_required(sa.Date, "as_of"),
    *_required(Money, "receivable", "not_yet_due", "overdue_amount", "written_off_to_date"),
    *_optional(Money, "billed_to_date", "billed_90_days"),
)

# The mail webhook's signature does not cover its body, so each may be used once.
webhook_tokens = sa.Table(
    "webhook_tokens", metadata, sa.Column("token", sa.Text, primary_key=True), *_required(Moment, "seen_at")
)

# Which receipt pays which invoice. A row is applied; undone or rejected by a person; or withdrawn with its receipt.
applications = sa.Table(
    "receipt_applications",
    metadata,
    sa.Column("application_id", sa.Integer, primary_key=True),
    *_required(sa.Text, "receipt_id", "bill_id", "bill_unit_id", "currency", "state", "reason"),
    *_required(Money, "amount", "receipt_amount", "balance_after", "remainder"),
    *_optional(sa.Text, "payer", "payer_account", "decided_by"),
    *_required(sa.Boolean, "is_booked"),
    *_required(sa.Date, "receipt_date", "applied_on"),
    *_optional(sa.Date, "ended_on"),
    *_optional(sa.Integer, "handoff_id", "reversal_id"),
    sa.Index("applications_by_receipt", "receipt_id"),
    sa.Index("applications_by_bill", "bill_id"),
)
# Whose a person has said that a receipt is. With no unit, it is no customer's.
receipt_decisions = sa.Table(
    "receipt_decisions",
    metadata,
    sa.Column("receipt_id", sa.Text, primary_key=True),
    *_optional(sa.Text, "bill_unit_id", "payer", "payer_account"),
)
application_handoffs = sa.Table(
    "application_handoffs",
    metadata,
    sa.Column("handoff_id", sa.Integer, primary_key=True),
    *_required(sa.Text, "token"),
    *_required(_JSON, "payload"),
    *_optional(Moment, "sent_at"),
)
# What people have given in place of billing's.
customer_details = sa.Table(
    "customer_details",
    metadata,
    sa.Column("bill_unit_id", sa.Text, primary_key=True),
    *_optional(sa.Text, "email", "cc", "language", "owner", "address"),
)

# Each message that came back, for each customer that it was tied to. `address` is one that complained.
returned_mail = sa.Table(
    "returned_mail",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    *_required(sa.Integer, "file_id"),
    *_required(sa.Text, "kind"),
    *_required(sa.Date, "sent_on"),
    *_optional(sa.Text, "bill_unit_id", "address"),
    *_optional(sa.Integer, "record_id", "message_id"),
)
mailboxes = sa.Table(
    "mailboxes",
    metadata,
    sa.Column("mailbox", sa.Text, primary_key=True),
    *_required(sa.BigInteger, "validity"),
    *_optional(sa.BigInteger, "last_uid"),
    *_optional(Moment, "read_at"),
)

# `instalments` has each one's date and amount, and `bills` what was unpaid on each when it was agreed.
payment_plans = sa.Table(
    "payment_plans",
    metadata,
    sa.Column("plan_id", sa.Integer, primary_key=True),
    *_required(sa.Text, "bill_unit_id", "currency", "made_by"),
    *_required(_JSON, "instalments", "bills"),
    *_required(sa.Date, "made_on"),
    *_optional(sa.Date, "ended_on"),
    # Of a plan of one instalment, which is a promise: how it ended, and what had been paid by then.
    *_optional(sa.Text, "outcome", "paid"),
)
# Reminders before the due date, and monthly statements.
courtesies = sa.Table(
    "courtesy_notices",
    metadata,
    sa.Column("notice_id", sa.Integer, primary_key=True),
    *_required(sa.Text, "kind", "bill_unit_id", "currency", "bills_digest", "token", "state"),
    *_required(sa.Text, "transport", "recipient", "subject", "body"),
    *_required(_JSON, "bills"),
    *_required(sa.Date, "sent_on"),
    sa.Index("courtesies_by_day", "sent_on"),
    sa.Index("courtesies_by_state", "state", "transport"),
)
