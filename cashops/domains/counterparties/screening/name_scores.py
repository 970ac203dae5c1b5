"""How alike two names are, from 0 to 1, whatever the order, spacing and script of their words."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from cashops.domains.counterparties.screening.spelling import Word, likeness

# A word that weighs this much or less tells nobody apart.
COMMON = 0.3
_INITIAL = 0.7
# What is lost if all of one name's weight is in words that the other lacks. By whether it is a person's, since
# people drop middle names freely.
DROPPED = {True: 0.36, False: 0.55}
# Each name has a word that the other lacks, as relatives and sister companies do.
CONTRADICTION = 0.25
# Two people have only one word in common.
ONE_WORD = 0.15
# Banks and ledgers cut a name short, and so its last word.
_CUT_SHORT, SHORTEST_CUT = 0.8, 4


class Name(NamedTuple):
    words: tuple[Word, ...]
    lacks_vowels: bool


class _Link(NamedTuple):
    credit: float
    # The positions of the words that it joins, in each name.
    ours: range
    theirs: range


@cache
def spans(size: int) -> list[range]:
    """The neighbouring words of a name that may be run together."""
    every = (range(start, end) for start in range(size) for end in range(start + 2, size + 1))
    return [span for span in every if len(span) <= 3 or len(span) == size]


@lru_cache(maxsize=50_000)
def _runs(name: Name) -> list[tuple[range, Word]]:
    return [
        (span, Word(*map("".join, zip(*name.words[span.start : span.stop], strict=True))))
        for span in spans(len(name.words))
    ]


def _ends_short(name: Name, at: range, whole: Word) -> bool:
    last = name.words[-1].plain
    return at.stop == len(name.words) > 1 and SHORTEST_CUT <= len(last) < len(whole.plain) and not last.isdigit()


def _links(one: Name, other: Name, is_person: bool) -> list[_Link]:
    """The best pairing of their words. Each is used once."""
    by_consonants = one.lacks_vowels != other.lacks_vowels
    ours, theirs = ([(range(at, at + 1), word) for at, word in enumerate(name.words)] for name in (one, other))
    offers = []
    for here, word in ours:
        for there, its in theirs:
            is_initial = is_person and (word.plain == its.plain[0] or its.plain == word.plain[0])
            credit = likeness(word, its, by_consonants) or _INITIAL * is_initial
            if (
                its.plain.startswith(word.plain)
                if len(word.plain) < len(its.plain)
                else word.plain.startswith(its.plain)
            ):
                credit = max(credit, _CUT_SHORT * (_ends_short(one, here, its) or _ends_short(other, there, word)))
            if credit:
                offers.append(_Link(credit, here, there))
    for runs, words, is_ours in ((_runs(one), theirs, True), (_runs(other), ours, False)):
        for span, run in runs:
            for at, word in words:
                # A word that is merely like one of the run's would otherwise swallow its short neighbour.
                least = 0.9 if len(run.plain) == len(word.plain) or by_consonants else 0.95
                if (
                    abs(len(run.plain) - len(word.plain)) <= 3
                    and (credit := likeness(run, word, by_consonants)) >= least
                ):
                    offers.append(_Link(credit, span, at) if is_ours else _Link(credit, at, span))
    chosen, used, used_back = [], set[int](), set[int]()
    for link in sorted(offers, key=lambda link: (-link.credit, -len(link.ours) - len(link.theirs))):
        if used.isdisjoint(link.ours) and used_back.isdisjoint(link.theirs):
            chosen.append(link)
            used.update(link.ours)
            used_back.update(link.theirs)
    return chosen


def score(one: Name, other: Name, weights: Mapping[str, float], is_person: bool) -> float:
    """`weights` has the words that are not rare. Any other weighs 1."""
    ours, theirs = ([weights.get(word.plain, 1) for word in name.words] for name in (one, other))
    if "".join(word.plain for word in one.words) == "".join(word.plain for word in other.words):
        return float(is_person or len(ours) > 1 or max(*ours, *theirs) > COMMON)
    if len(ours) > 1 and sorted(one.words) == sorted(other.words):
        return 1
    links = _links(one, other, is_person)
    sizes = [max(sum(ours[at] for at in link.ours), sum(theirs[at] for at in link.theirs)) for link in links]
    if not links:
        return 0
    agreed = sum(sizes)
    credit = sum(link.credit * size for link, size in zip(links, sizes, strict=True)) / agreed
    left = [size for at, size in enumerate(ours) if not any(at in link.ours for link in links)]
    right = [size for at, size in enumerate(theirs) if not any(at in link.theirs for link in links)]
    dropped = sum(left + right) / (agreed + sum(left + right))
    found = credit - dropped * DROPPED[is_person]
    found -= CONTRADICTION * bool(left and right)
    if is_person:
        return max(found - _doubt_of_people(links, sizes, left, right), 0)
    telling = [
        link for link in links if min(max(ours[at] for at in link.ours), max(theirs[at] for at in link.theirs)) > COMMON
    ]
    is_one_slip = len(links) == 1 and credit < 0.8
    return max(found, 0) if (telling or len(links) > 2) and not is_one_slip else 0


def _doubt_of_people(links: list[_Link], sizes: list[float], left: list[float], right: list[float]) -> float:
    """One word is not a person's name, unless it is all that both have. Nor are two short or common ones of many."""
    whole = [link for link in links if link.credit != _INITIAL]
    words = sum(max(len(link.ours), len(link.theirs)) for link in whole)
    if not (left or right):
        return 0 if whole else 1
    if words < 2:
        return ONE_WORD
    return 0.08 * (sum(sizes) < 1.2)
