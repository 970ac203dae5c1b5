"""Weighs one statement against the lines that earlier ones gave: which it repeats, and which it withdraws.

Ids, times and wording give a presumption for each. The closing balance then has the last word, if one change of the
presumptions makes it tie.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from cashops.domains.cash.bank.copies import Copy, Movement, Report

# How far a line's date may move between a pending and a booked copy, or between two formats.
MOST_DAYS_MOVED = 5
# What two copies of one amount must share, surest first. A blank part pairs with nothing.
_SAME_DAY: tuple[Callable[[Copy], tuple[Hashable, ...]], ...] = (
    lambda copy: (copy.day, copy.bank_id, copy.wording),
    lambda copy: (copy.day, copy.bank_id),
    lambda copy: (copy.day, copy.reference),
    lambda copy: (copy.day, copy.wording),
    lambda copy: (copy.day,),
)
_MOVED: tuple[Callable[[Copy], tuple[Hashable, ...]], ...] = (
    lambda copy: (copy.bank_id if copy.has_own_id else None,),
    lambda _: (),
)
_BY_ID = 2
_ABSENT = len(_SAME_DAY) + len(_MOVED)


@dataclass(eq=False, slots=True)
class Finding:
    """That a known movement is repeated by `new`, or, with no `new`, is withdrawn. Either way it adds no money."""

    movement: Movement
    old: Copy
    new: Copy | None
    # The higher, the weaker its evidence.
    rank: int
    holds: bool = True
    is_certain: bool = False

    @property
    def has_same_id(self) -> bool:
        return bool(self.new and self.old.bank_id and self.old.bank_id == self.new.bank_id)

    def differs_in(self, name: str) -> bool:
        old, new = getattr(self.old, name), getattr(self.new, name)
        return bool(old and new and old != new)


def weigh(report: Report, known: list[Movement], targets: list[Decimal]) -> list[Finding]:
    """The findings that hold. Each target is what the amounts of those would add up to, if a balance is to tie."""
    pairs = _pairs(report, known)
    if report.is_withdrawn:
        return [pair for pair in pairs if pair.rank < len(_SAME_DAY)]
    paired = {pair.movement for pair in pairs}
    left_out = [(each, each.copy_for(report)) for each in known if each.counts and each not in paired]
    absent = [Finding(each, old, None, _ABSENT) for each, old in left_out if report.covers(old)]
    evidence = _Evidence.of(report, pairs, absent)
    for pair in pairs:
        evidence.judge_pair(pair)
    absent = [each for each in absent if evidence.may_withdraw(each)]
    for each in absent:
        each.holds = evidence.is_withdrawn(each)
    findings = pairs + absent
    _tie([each for each in findings if each.movement.counts], targets)
    return [each for each in findings if each.holds]


def _pairs(report: Report, known: list[Movement]) -> list[Finding]:
    pairs = []
    olds = {each: each.copy_for(report) for each in sorted(known, key=lambda each: not each.counts)}
    news = [copy for copy in report.copies if not copy.is_deletion]
    for rank, shared in enumerate((*_SAME_DAY, *_MOVED)):
        waiting: dict[Hashable, list[Movement]] = defaultdict(list)
        for movement, old in reversed(olds.items()):
            if None not in (key := (old.amount, *shared(old))) and (len(key) > 1 or report.covers(old)):
                waiting[key].append(movement)
        unpaired = []
        for new in news:
            # A correction is no copy of the line that it corrects, however alike they are.
            others = [] if new.corrects and rank >= _BY_ID else waiting.get((new.amount, *shared(new)), [])
            near = (
                n for n in reversed(range(len(others))) if abs(olds[others[n]].day - new.day).days <= MOST_DAYS_MOVED
            )
            if (index := next(near, None)) is None:
                unpaired.append(new)
            else:
                movement = others.pop(index)
                pairs.append(Finding(movement, olds.pop(movement), new, rank))
        news = unpaired
    return pairs


@dataclass(frozen=True)
class _Evidence:
    """What a statement's other lines say of how to take any one."""

    report: Report
    # It lists again lines that are surely known already.
    repeats: bool
    # It leaves out as many known lines of its period as it might repeat.
    leaves_out: bool
    # The ids of its lines that pair with none.
    new_ids: set[str | None]

    @classmethod
    def of(cls, report: Report, pairs: list[Finding], absent: list[Finding]) -> "_Evidence":
        same_day = [each for each in pairs if each.rank < len(_SAME_DAY) and each.movement.counts]
        worded = [each for each in same_day if each.new and each.old.wording == each.new.wording]
        leaves_out = len(absent) >= max(len(same_day), 1)
        is_sure = any(each.has_same_id and each.old.has_own_id for each in same_day)
        is_alike = any(not each.differs_in("bank_id") for each in worded)
        is_no_accident = not report.may_be_an_update and (len(worded) > 1 or (len(same_day) > 2 and not absent))
        # No balance can tell whether a day that nets to nothing is given again, so that all its amounts agree must.
        is_level_day = not report.net_change and not absent and 1 < len(same_day) == len(report.copies)
        repeats = is_sure or (not leaves_out and (is_alike or is_no_accident or is_level_day))
        paired = {pair.new for pair in pairs}
        return cls(report, repeats, leaves_out, {copy.bank_id for copy in report.copies if copy not in paired})

    def judge_pair(self, pair: Finding) -> None:
        assert pair.new
        report, old = self.report, pair.old
        if old.day != pair.new.day:
            pair.holds = self._has_moved(pair)
        elif old.report.family != report.family:
            pair.is_certain = report.surrounds(old.day)
        else:
            pair.holds = self._is_repeated(pair)
            is_alike = old.wording == pair.new.wording and not pair.differs_in("bank_id")
            pair.is_certain = pair.holds and is_alike and (old.has_own_id or report.surrounds(old.day))
        pair.holds = pair.holds or self._is_superseded(pair) or (not pair.movement.counts and old.day == pair.new.day)

    def _lists_its_period(self, old: Copy) -> bool:
        report = self.report
        shares_the_day = report.surrounds(old.day) or old.report.surrounds(old.day) or report.ends_like(old.report)
        is_likely = shares_the_day and not self.leaves_out and not report.may_be_an_update
        return report.covers(old) and (self.repeats or is_likely)

    def _is_repeated(self, pair: Finding) -> bool:
        """Of two copies of one day and amount, in formats of one family."""
        assert pair.new
        report, old = self.report, pair.old
        is_at_another_time = pair.differs_in("booked_at")
        if pair.has_same_id and old.has_own_id:
            return report.covers(old) or not is_at_another_time
        if pair.differs_in("reference") or not report.covers(old):
            return False
        if pair.differs_in("bank_id") and report.may_be_an_update:
            return False
        if old.wording != pair.new.wording:
            return self._lists_its_period(old) or (pair.has_same_id and not self.leaves_out)
        if pair.differs_in("bank_id") or report.may_be_an_update:
            return self.repeats or not (is_at_another_time or self.leaves_out)
        return True

    def _has_moved(self, pair: Finding) -> bool:
        report, old = self.report, pair.old
        if (
            pair.has_same_id
            and old.has_own_id
            and (report.format == old.report.format == "OFX" or pair.movement.is_interim > report.is_interim)
        ):
            return True
        return self._lists_its_period(old) and report.surrounds(old.day) and not pair.differs_in("reference")

    def _is_superseded(self, finding: Finding) -> bool:
        """Whether the statement would withdraw this line by not listing it."""
        report, old = self.report, finding.old
        if not report.settles(old.day) or not report.covers(old):
            return False
        if finding.movement.is_interim or (finding.new and old.report.is_interim):
            return True
        earlier = old.report
        is_reissue = (report.first_date, report.opening_balance) == (earlier.first_date, earlier.opening_balance) and (
            bool(earlier.net_change) or self.repeats
        )
        is_within = report.ends_like(earlier) and report.first_line_date < old.day
        return (
            bool(report.rolls_forward)
            and report.page is None
            and (report.surrounds(old.day) or is_reissue or is_within)
        )

    def may_withdraw(self, absent: Finding) -> bool:
        """Not if it may be just an earlier cut of the other, or an interim report beside a final statement."""
        if self.report.is_interim:
            return absent.movement.is_interim and self.report.is_later_than(absent.old.report)
        if self.report.settles(absent.old.day) and (
            absent.movement.is_interim or self.report.ends_like(absent.old.report)
        ):
            return True
        return bool(self.new_ids) or self.report.is_later_than(absent.old.report)

    def is_withdrawn(self, absent: Finding) -> bool:
        has_another_amount = absent.old.has_own_id and absent.old.bank_id in self.new_ids
        return self._is_superseded(absent) or (has_another_amount and self._lists_its_period(absent.old))


def _tie(findings: list[Finding], targets: list[Decimal]) -> None:
    """Turn the doubtful findings that bring a balance level, if that takes one step."""

    def effect(turned: list[Finding]) -> Decimal:
        return sum((-each.old.amount if each.holds else each.old.amount for each in turned), Decimal(0))

    held = sum(each.old.amount for each in findings if each.holds)
    if held in targets:
        return
    doubts = sorted((each for each in findings if not each.is_certain), key=lambda each: -each.rank)
    steps = [(effect(turned), turned) for turned in _steps(doubts)]
    for target in targets:
        if turned := next((turned for change, turned in steps if held + change == target), None):
            for each in turned:
                each.holds = not each.holds
            return


def _steps(doubts: list[Finding]) -> Iterator[list[Finding]]:
    """The findings of one kind, then all of them, then each alone."""
    for holds in (False, True):
        alike = [each for each in doubts if each.holds == holds]
        yield from (list(kind) for _, kind in groupby(alike, key=lambda each: each.rank))
        yield alike
    yield from ([each] for each in doubts)
