"""The eleven monitors, and one record's turn through them."""

from collections.abc import Callable, Collection, Container, Mapping

from cashops.domains.collections.lifecycle import (
    action_states,
    balances,
    entry,
    execution,
    pauses,
    recoveries,
    scheduling,
    undoing,
)
from cashops.domains.collections.lifecycle.cases import Case
from cashops.domains.collections.lifecycle.facts import Facts, Fate
from cashops.domains.collections.lifecycle.machines import LIVE
from cashops.domains.collections.lifecycle.objects import Record
from cashops.domains.collections.lifecycle.policy import Policy
from cashops.domains.collections.lifecycle.store import Store

# The name under which each part of the work is logged. docs/collections.md says what each does.
MONITORS = (
    *("unit_change", "summary_change", "past_due_sweep", "entry", "exit"),
    *("promise_expiry", "dispute_resolution", "pause_hygiene", "scheduling", "execution", "archival"),
)
# What a record's `ladder` is set to by a person who wants it replanned.
REPLAN = "replan"
# Given some units, and some of their bills.
ReadFates = Callable[[Collection[str], Collection[str]], Mapping[str, Fate]]


def actor(monitor: str) -> str:
    return f"monitor {monitor}"


def _as(monitor: str, case: Case) -> Case:
    case.turn = case.turn._replace(actor=actor(monitor))
    return case


def review(
    store: Store, facts: Mapping[str, Facts], policy: Policy, read_fates: ReadFates, *, replan: bool = False
) -> None:
    """Give each unit its turn: its live record takes up billing, and may exit; then it may enter; then it goes on."""
    last = store.last_records(facts)
    cases = store.load([record.record_id for record in last.values() if record.state in LIVE])
    cases += _undo_exits(store, facts, policy, last)
    own_facts = [facts[case.record.bill_unit_id] for case in cases]
    moved = [
        bill
        for case, own in zip(cases, own_facts, strict=True)
        for bill in recoveries.falls(case, own.balance(case.record.currency))
    ]
    fates = read_fates([unit for own in own_facts for unit in (own.bill_unit_id, *(own.children or ()))], moved)
    for case, own in zip(cases, own_facts, strict=True):
        last[case.record.bill_unit_id] = case.record
        balances.take_up(_as("exit", case), own, policy, fates)
        if replan and case.record.ladder != policy.ladder_digest(own.balance(case.record.currency).profile):
            case.record.ladder = REPLAN
    taken = store.live_units([unit for each in facts.values() for unit in (each.bill_unit_id, *(each.children or ()))])
    turn = store.turn._replace(actor=actor("entry"))
    for unit, each in facts.items():
        if unit not in taken and (balance := each.eligible):
            store.cases.append(opened := entry.open_case(turn, each, balance, policy, last.get(unit)))
            if unit in last and undoing.was_presumed_paid(last[unit]):
                undoing.hand_on(_as("entry", store.case(last[unit].record_id)), opened)
    for case in store.cases:
        if case.is_live:
            carry_on(case, facts[case.record.bill_unit_id], policy, taken)


def _undo_exits(store: Store, facts: Mapping[str, Facts], policy: Policy, last: dict[str, Record]) -> list[Case]:
    """Reconsiders exits that a withdrawn file may have caused, and returns the records that are live again."""
    live = {case.record.bill_unit_id: case for case in store.cases}
    exited = store.load(store.undoable(facts, policy))
    taken = store.live_units([case.record.bill_unit_id for case in exited])
    for case in exited:
        unit = _as("entry", case).record.bill_unit_id
        if unit in live:
            undoing.reconsider_beside(case, _as("entry", live[unit]), policy)
        elif last[unit].record_id == case.record.record_id:
            undoing.reconsider(case, facts[unit], policy, is_free=unit not in taken)
            last[unit] = case.record
        else:
            case.record.before_exit = None
    return [case for case in exited if case.is_live]


def carry_on(case: Case, facts: Facts, policy: Policy, taken: Container[str]) -> None:
    """Do all that a live record calls for today. `taken` has the units that already have a live record."""
    entry.gather_followers(_as("entry", case), facts, taken)
    _replan_if_wanted(case, facts, policy)
    if facts.is_paying:
        _as("pause_hygiene", case).withdraw_drafts(f"{facts.hold}")
    pauses.follow_disputes(_as("dispute_resolution", case), facts, policy)
    pauses.expire_promises(_as("promise_expiry", case), facts, policy)
    pauses.end_pauses(_as("pause_hygiene", case), facts, policy)
    while True:
        scheduling.advance(_as("scheduling", case), facts, policy)
        execution.start(_as("execution", case), facts, policy)
        # Another step of the same day may be next.
        if not case.is_stirred:
            return


def _replan_if_wanted(case: Case, facts: Facts, policy: Policy) -> None:
    """Lays out new steps if a person asked for that, or if the record had none and its profile now has."""
    record, profile = case.record, facts.balance(case.record.currency).profile
    is_wanted = record.ladder == REPLAN or (not case.actions and record.ladder != policy.ladder_digest(profile))
    if is_wanted and all(
        action.state != "in_progress" or action_states.can_recall(case, action) for action in case.pending
    ):
        entry.replan(case, profile, policy)
