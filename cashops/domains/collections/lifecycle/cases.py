"""A record with all that belongs to it. It changes as a whole, and is saved in one transaction."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from cashops.domains.collections.lifecycle.machines import ACTIONS, LIVE, PENDING, RECORDS
from cashops.domains.collections.lifecycle.objects import Action, Dispute, Message, Promise, Record, Task


class Turn(NamedTuple):
    """Who is acting, and when."""

    actor: str
    today: date
    now: datetime
    # The next unused key for a kind of object.
    next_id: Callable[[type], int]


@dataclass
class Case:
    turn: Turn
    record: Record
    actions: list[Action] = field(default_factory=list)
    promises: list[Promise] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    # The records of the children that it pays for.
    followers: list[Record] = field(default_factory=list)
    # New in this turn.
    events: list[dict[str, Any]] = field(default_factory=list)
    recoveries: list[dict[str, Any]] = field(default_factory=list)

    @property
    def today(self) -> date:
        return self.turn.today

    @property
    def is_live(self) -> bool:
        return self.record.state in LIVE

    @property
    def pending(self) -> list[Action]:
        return [action for action in self.actions if action.state in PENDING]

    def action_of(self, message: Message) -> Action | None:
        return next((action for action in self.actions if action.action_id == message.action_id), None)

    def message_of(self, action: Action) -> Message | None:
        return next((each for each in reversed(self.messages) if each.action_id == action.action_id), None)

    @property
    def drafts(self) -> list[Message]:
        """The notices that were written to files, and that nobody has said were sent."""
        return [
            each for each in self.messages if (each.transport, each.state, each.settled_on) == ("outbox", "sent", None)
        ]

    def withdraw_drafts(self, reason: str) -> None:
        for message in self.drafts:
            self.move_message(message, "withdrawn", reason)
            message.settled_on = self.today

    def mark_for_review(self) -> None:
        """Have the monitors look at it next time."""
        if self.is_live:
            self.record.review_on = self.today

    @property
    def is_stirred(self) -> bool:
        return self.record.review_on is not None and self.record.review_on <= self.today

    def log(self, kind: str, key: int, source: str | None, target: str, reason: str | None) -> None:
        self.events.append(
            {
                "record_id": key if kind == "record" else self.record.record_id,
                "at": self.turn.now,
                "day": self.today,
                "actor": self.turn.actor,
                "object": kind,
                "object_id": key,
                "from_state": source,
                "to_state": target,
                "reason": reason,
            }
        )

    def note(self, words: str) -> None:
        """Put something in the record's history that is not a change of its state."""
        self.log("record", self.record.record_id, self.record.state, self.record.state, words)

    def move_record(self, target: str, reason: str | None = None, only: Record | None = None) -> None:
        """Its followers move with it."""
        for record in [only] if only else [self.record, *(each for each in self.followers if each.state in LIVE)]:
            RECORDS.require(record.state, target)
            self.log("record", record.record_id, record.state, target, reason)
            record.state, record.pause_reason = target, reason if target == "paused" else None
            if target == "exited":
                record.exited_on, record.exit_reason, record.review_on = self.today, reason, None

    def move_action(self, action: Action, target: str, reason: str | None = None) -> None:
        ACTIONS.require(action.state, target)
        self.log("action", action.action_id, action.state, target, reason)
        action.state, action.reason = target, reason
        if target not in PENDING:
            action.done_on = self.today
            for task in self.tasks:
                # An address is still wanted when its notice has been passed over.
                if task.action_id == action.action_id and task.kind != "address":
                    self.close(task, "done" if target == "completed" else "cancelled")

    def move_message(self, message: Message, target: str, remark: str | None = None) -> None:
        self.log("message", message.message_id, message.state, target, remark)
        message.state, message.remark, message.next_attempt_at = target, remark, None

    def resolve(self, matter: Promise | Dispute, state: str, reason: str | None = None) -> None:
        kind, key = ("promise", matter.promise_id) if isinstance(matter, Promise) else ("dispute", matter.dispute_id)
        self.log(kind, key, matter.state, state, reason)
        matter.state, matter.resolved_on = state, self.today

    def reopen(self, matter: Promise | Dispute, reason: str) -> None:
        self.resolve(matter, "open", reason)
        matter.resolved_on = None

    def queue(self, kind: str, action: Action | None, amount: Decimal, details: dict[str, Any]) -> Message:
        key, action_id = self.turn.next_id(Message), action.action_id if action else None
        message = Message(key, self.record.record_id, action_id, kind, amount, self.turn.now, uuid.uuid4().hex)
        message.details = details
        self.messages.append(message)
        self.log("message", key, None, "queued", kind)
        return message

    def ask(self, kind: str, summary: str, action: Action | None = None) -> None:
        """Put a task in the worklist, unless it is there or has been done."""
        action_id = action.action_id if action else None
        done = kind, "done", action_id, summary
        for task in self.tasks:
            if task.kind == kind and task.state == "open" and (kind == "address" or task.action_id == action_id):
                if action_id or kind == "address" or task.summary == summary:
                    task.summary = summary
                    return
            # An address is wanted for as long as there is none, whatever was said before.
            elif kind != "address" and (task.kind, task.state, task.action_id, task.summary) == done:
                return
        self.tasks.append(Task(self.turn.next_id(Task), self.record.record_id, action_id, kind, summary, self.today))

    def close(self, task: Task, state: str = "cancelled") -> None:
        if task.state == "open":
            task.state, task.closed_on, task.closed_by = state, self.today, self.turn.actor

    def drop_tasks(self, *kinds: str) -> None:
        for task in self.tasks:
            if task.kind in kinds:
                self.close(task)
