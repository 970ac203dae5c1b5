"""OFAC's 50% rule: what blocked parties together own half of is blocked, and blocks in turn.

Shares are never multiplied. If a listed person has 50% of A, and A has 50% of B, then B is blocked.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

HALF = 50 - 1e-9
_OWNING = ("owner", "beneficial_owner")


class Tie(NamedTuple):
    """A party's present role at a counterparty."""

    counterparty_id: str
    party_id: str
    party_name: str
    role: str
    percent: float | None
    # Whether that is only the least that it can be.
    is_band: bool = False

    @property
    def is_ownership(self) -> bool:
        """A share is a share, whatever its holder is called."""
        return self.role in _OWNING or bool(self.percent)


@dataclass(frozen=True)
class Reach:
    """How one hit bears on one counterparty."""

    counterparty_id: str
    hit_id: str
    relation: str
    is_blocking: bool
    words: str


def _blocked_share(ties: Iterable[Tie]) -> float:
    """A declared beneficial share may be held through a company that is among the owners, so those two never add."""
    direct, people = defaultdict[str, float](float), defaultdict[str, float](float)
    for tie in ties:
        if tie.percent:
            if tie.role != "beneficial_owner":
                direct[tie.party_id] = max(direct[tie.party_id], tie.percent)
            if tie.role == "beneficial_owner" or not tie.party_id.startswith("CP-"):
                people[tie.party_id] = max(people[tie.party_id], tie.percent)
    return max(sum(direct.values()), sum(people.values()))


def _blocked(hits: Mapping[str, set[str]], ties_of: Mapping[str, list[Tie]]) -> dict[str, set[str]]:
    """The hits through which each party is blocked."""
    held_by = defaultdict(set)
    for counterparty, ties in ties_of.items():
        for tie in ties:
            held_by[tie.party_id].add(counterparty)
    blocked, changed = {party: set(own) for party, own in hits.items()}, set(hits)
    while changed:
        for counterparty in held_by[changed.pop()]:
            owners = [tie for tie in ties_of[counterparty] if tie.party_id in blocked and tie.is_ownership]
            through = {hit for tie in owners for hit in blocked[tie.party_id]}
            if _blocked_share(owners) >= HALF and not through <= blocked.setdefault(counterparty, set()):
                blocked[counterparty] |= through
                changed.add(counterparty)
    return blocked


def _tie_in_words(tie: Tie, is_listed: bool) -> str:
    who = tie.party_name if is_listed else f"{tie.party_name}, which is blocked through its owners,"
    if not tie.is_ownership:
        return f"{who} is its {tie.role}."
    if tie.percent is None:
        return f"{who} owns a share that is not known."
    return f"{who} owns {'at least ' * tie.is_band}{tie.percent:g}%."


def reaches(standing: Mapping[str, set[str]], cleared: Mapping[str, set[str]], ties: Sequence[Tie]) -> list[Reach]:
    """`standing` has each party's open and confirmed hits. A cleared one is only shown beside its party."""
    ties_of = defaultdict(list)
    for tie in sorted(ties, key=lambda tie: (not tie.is_ownership, -(tie.percent or 0), tie.party_id, tie.role)):
        ties_of[tie.counterparty_id].append(tie)
    blocked, found = _blocked(standing, ties_of), dict[tuple[str, str], Reach]()
    for counterparty, own in ties_of.items():
        share = _blocked_share(tie for tie in own if tie.party_id in blocked)
        for tie in own:
            direct = standing.get(tie.party_id, set()) | cleared.get(tie.party_id, set())
            for hit in direct | blocked.get(tie.party_id, set()):
                is_owner, words = tie.is_ownership, _tie_in_words(tie, hit in direct)
                is_blocking = is_owner and share >= HALF and hit in blocked.get(tie.party_id, ())
                if is_blocking:
                    words += f" Blocked parties own {share:g}% together, so it is blocked by the 50% rule."
                relation = ("owner" if hit in direct else "indirect_owner") if is_owner else "officer"
                found.setdefault((counterparty, hit), Reach(counterparty, hit, relation, is_blocking, words))
    for hits, is_blocking in ((standing, True), (cleared, False)):
        for party, own_hits in hits.items():
            if party.startswith("CP-"):
                found |= {(party, hit): Reach(party, hit, "itself", is_blocking, "") for hit in own_hits}
    return list(found.values())
