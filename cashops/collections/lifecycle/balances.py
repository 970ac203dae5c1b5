"""Takes up a change in billing: counts what was recovered or written off, and exits the record if it should."""

from decimal import Decimal

from cashops.collections.lifecycle import exits, legacy, steps
from cashops.collections.lifecycle.cases import Case
from cashops.collections.lifecycle.facts import ZERO, Balance, Facts
from cashops.collections.lifecycle.machines import LIVE
from cashops.collections.lifecycle.policy import Policy


def remember(case: Case, facts: Facts, balance: Balance, policy: Policy) -> None:
    record = case.record
    record.account_id, record.segment = facts.account_id, facts.segment
    for each in (record, *(follower for follower in case.followers if follower.state in LIVE)):
        each.is_shadow = policy.is_shadow(facts.segment)
    if balance.entry_days is not None and balance.exit_amount is not None:
        record.entry_days, record.exit_amount = balance.entry_days, balance.exit_amount
    record.overdue_amount, record.credit_amount = balance.overdue, balance.credit
    record.paid_to_date, record.written_off_to_date = balance.paid_to_date, balance.written_off_to_date
    record.bills = {bill.bill_id: str(bill.balance) for bill in balance.bills}
    record.unit_digest, record.bills_digest, record.basis = facts.digest, balance.digest, policy.basis
    case.stir()


def take_up(case: Case, facts: Facts, policy: Policy) -> None:
    record, balance = case.record, facts.balance(case.record.currency)
    legacy.take_up_sanctions(case, facts, policy)
    is_restated = record.basis != policy.basis
    owed_before = record.overdue_amount - record.credit_amount
    written_off = ZERO if is_restated else _count(case, balance)
    remember(case, facts, balance, policy)
    for follower in case.followers:
        if follower.state in LIVE and follower.bill_unit_id not in (facts.children or ()):
            case.move_record("exited", "no_longer_follows", only=follower)
    head = next(iter(case.pending), None)
    is_writing_off = head and (head.action, head.state) == ("write_off", "in_progress")
    if head and written_off and is_writing_off and not steps.can_recall(case, head):
        steps.complete(case, head, "applied")
    if written_off and (balance.owed <= record.exit_amount or not case.pending):
        exits.leave(case, "written_off")
    elif balance.owed <= record.exit_amount:
        exits.leave(case, "restated" if is_restated else "paid" if balance.owed < owed_before else "below_exit")
    elif reason := _filtered_out(case, facts, policy):
        exits.leave(case, reason)


def _filtered_out(case: Case, facts: Facts, policy: Policy) -> str | None:
    settings = policy.settings
    for reason, status in (("account_status", facts.account_status), ("unit_status", facts.unit_status)):
        if not status or status.lower() in settings.chased_statuses:
            continue
        # Billing marks what it suspends for us as inactive, which must not end the collection.
        if status.lower() in settings.closed_statuses or not case.record.suspended_units:
            return reason
    return "exempt" if facts.exempt else None if facts.pays_for_itself else "paid_by_another"


def _count(case: Case, balance: Balance) -> Decimal:
    """Record how the debt fell since it was last seen, and return the part that was written off."""
    record = case.record
    now = {bill.bill_id: bill.balance for bill in balance.bills}
    fallen = {key: Decimal(before) - now.get(key, ZERO) for key, before in record.bills.items()}
    stated = balance.written_off_to_date - record.written_off_to_date
    written_off = max(ZERO, min(max(stated, _asked_for(case, balance, fallen)), sum(fallen.values(), ZERO)))
    # Credit counts when it arrives. When it is applied, it and the bills fall together.
    recovered = sum(fallen.values(), ZERO) - written_off + balance.credit - record.credit_amount
    if recovered or written_off:
        note_recovery(case, recovered, written_off)
    for promise in case.promises:
        if promise.state == "open":
            promise.paid = max(ZERO, promise.paid + recovered)
    return written_off


def _asked_for(case: Case, balance: Balance, fallen: dict[str, Decimal]) -> Decimal:
    """How much of the fall is a write-off that billing was asked for, rather than a payment made meanwhile."""
    if not (asked := case.record.writing_off):
        return ZERO
    taken = {key: max(ZERO, min(Decimal(amount), fallen.get(key, ZERO))) for key, amount in asked["bills"].items()}
    left = {key: str(Decimal(amount) - taken[key]) for key, amount in asked["bills"].items()}
    case.record.writing_off = asked | {"bills": left}
    is_certain = any((message.kind, message.state) == ("write_off", "acknowledged") for message in case.messages)
    return sum(taken.values(), ZERO) - (ZERO if is_certain else balance.paid_to_date - Decimal(asked["paid_to_date"]))


def note_recovery(case: Case, recovered: Decimal, written_off: Decimal) -> None:
    last = next((action for action in reversed(case.actions) if action.state == "completed"), None)
    case.recoveries.append(
        {"record_id": case.record.record_id, "day": case.today, "recovered": recovered, "written_off": written_off}
        | {"step": last.step if last else 0, "action": last.action if last else "entry"}
    )
    if written_off:
        case.record.lost_amount += written_off
