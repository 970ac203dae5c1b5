"""Makes each movement of money count once, however many statements show it, and none that the bank has withdrawn."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field, fields
from datetime import date, timedelta
from decimal import Decimal
from itertools import takewhile

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.bank.copies import Copy, Movement, Report
from cashops.domains.cash.bank.formats.model import reference_of
from cashops.domains.cash.bank.tables import BANK_OVERLAPS
from cashops.domains.cash.bank.weighing import MOST_DAYS_MOVED, weigh
from cashops.domains.cash.step_inputs import BankLineFiles, Currency, StatementFiles
from cashops.engine.warehouse import query

QUERIES = ("bank_statements", "bank_places", "bank_overlaps")
_NEAR = timedelta(MOST_DAYS_MOVED)


@dataclass
class _Account:
    """An account's movements, as its statements are taken in order."""

    # The days on which any of its statements has a line, in order.
    busy_days: list[date]
    by_day: dict[date, list[Movement]] = field(default_factory=lambda: defaultdict(list))
    total: Decimal = Decimal(0)
    # Each statement that has a closing balance, and the balance before any line that it implies.
    starts: list[tuple[Report, Decimal]] = field(default_factory=list)
    finals: list[Report] = field(default_factory=list)

    def take(self, report: Report) -> None:
        closing = report.closing_balance if report.lines_through == report.last_date else None
        # A statement that begins later may follow a gap which this one fills.
        start = next((start for each, start in reversed(self.starts) if each.first_date <= report.first_date), None)
        is_stale = False
        if report.copies or not report.net_change:
            known = self._near(report)
            proved_start = None if self._follows_a_gap(report) else start
            self._take_lines(report, known, self._targets(report, known, proved_start, closing))
            is_stale = any(
                each.counts and each.copies[-1].day == report.last_date and each.copies[-1].report is not report
                for each in known
            )
        elif not report.is_withdrawn:
            self.total += report.net_change
        # One that lacks lines of its last day, and does not tie with them, was made before they were booked.
        if closing is not None and not report.is_withdrawn and not (is_stale and closing - self.total != start):
            self.starts.append((report, closing - self.total))
        if not report.is_interim:
            self.finals.append(report)

    def _follows_a_gap(self, report: Report) -> bool:
        """Whether the last lines before it are in a statement still to be taken, so that no balance can tie yet."""
        before = bisect_left(self.busy_days, report.first_date)
        return bool(before and self.finals) and self.finals[-1].last_date < self.busy_days[before - 1]

    def _near(self, report: Report) -> list[Movement]:
        """Those of its period that it could repeat: none that a statement which it follows on from has shown."""
        first, last = report.first_date - _NEAR, report.last_date
        if (last - first).days < len(self.by_day):
            days = [first + timedelta(number) for number in range((last - first).days + 1)]
        else:
            days = sorted(day for day in self.by_day if first <= day <= last)
        found = (each for day in days for each in self.by_day.get(day, ()))
        return [each for each in found if all(copy.report.sequence != report.sequence for copy in each.copies)]

    def _targets(
        self, report: Report, known: list[Movement], start: Decimal | None, closing: Decimal | None
    ) -> list[Decimal]:
        """How much of the known lines it must repeat or withdraw, for its closing balance to tie."""
        if closing is None:
            return []
        before = [] if start is None else [start + self.total]
        if report.rolls_forward is False and report.opening_balance is not None:
            # It may list only what its day's interim reports did not.
            listed = (each.copies[0].amount for each in known if each.counts and report.covers(each.copies[-1]))
            before.append(report.opening_balance + sum(listed))
        return [balance + report.net_change - closing for balance in before]

    def _take_lines(self, report: Report, known: list[Movement], targets: list[Decimal]) -> None:
        repeated = {}
        for finding in weigh(report, known, targets):
            if finding.new:
                repeated[finding.new] = finding.movement
            else:
                self._count(finding.movement, False)
        for copy in report.copies:
            is_late = report.is_interim and self._is_settled(copy.day)
            counts = not (report.is_withdrawn or copy.is_deletion or is_late)
            if movement := repeated.get(copy):
                movement.copies.append(copy)
            else:
                self.by_day[copy.day].append(movement := Movement([copy], False))
            if counts:
                self._count(movement, True)

    def _is_settled(self, day: date) -> bool:
        return any(each.settles(day) for each in takewhile(lambda each: each.last_date >= day, reversed(self.finals)))

    def _count(self, movement: Movement, counts: bool) -> None:
        self.total += (counts - movement.counts) * movement.copies[0].amount
        movement.counts = counts

    def movements(self) -> list[Movement]:
        found = [each for day in sorted(self.by_day) for each in self.by_day[day]]
        return _corrected(found) if any(copy.corrects for each in found for copy in each.copies) else found


def _corrected(movements: list[Movement]) -> list[Movement]:
    """Apply each line that names another as replaced or deleted, once, however many downloads hold either."""
    by_id: dict[str | None, list[Movement]] = defaultdict(list)
    corrections: dict[object, Movement] = {}
    for movement in movements:
        first = _correcting(movement)
        key = (first.corrects, first.bank_id, first.amount, first.is_deletion)
        if first.corrects and corrections.setdefault(key, movement) is not movement:
            corrections[key].counts |= movement.counts
            _absorb(corrections[key], movement)
        for bank_id in {copy.bank_id for copy in movement.copies}:
            by_id[bank_id].append(movement)
    stated = [(each, _correcting(each)) for each in corrections.values()]
    for correction, new in sorted(stated, key=lambda each: (each[1].report.last_date, each[1].line)):
        # A purchase and its fee may share an id.
        named = [each for each in by_id[new.corrects] if each is not correction and each.copies]
        likeness = {
            each: (
                abs(old.amount) != abs(new.amount),
                old.wording != new.wording,
                abs(old.day - new.day),
                not each.counts,
            )
            for each in named
            for old in each.copies[-1:]
        }
        if target := min(named, key=likeness.__getitem__, default=None):
            target.counts = False
            if (
                target.copies[0].amount == new.amount and not new.is_deletion and correction.copies
            ):  # only its day or wording was wrong
                _absorb(correction, target)
    return [each for each in movements if each.copies]


def _correcting(movement: Movement) -> Copy:
    return next((copy for copy in movement.copies if copy.corrects), movement.copies[0])


def _absorb(movement: Movement, earlier: Movement) -> None:
    movement.copies, earlier.copies = earlier.copies + movement.copies, []


def _contested(reports: list[Report]) -> set[Report]:
    """Those near in time to one of another sequence. The lines of the rest are taken as they stand, and never read."""
    found: set[Report] = set()
    reaching: list[Report] = []
    for report in sorted(reports, key=lambda each: each.first_date):
        reaching = [each for each in reaching if each.last_date + _NEAR >= report.first_date]
        if others := [each for each in reaching if each.sequence != report.sequence]:
            found |= {report, *others}
        reaching.append(report)
    # Any line of an OFX file may be corrected by a later one.
    return found | {each for each in reports if each.is_withdrawn or each.format == "OFX"}


def bank_overlaps(
    con: DuckDBPyConnection, statement_files: StatementFiles, bank_line_files: BankLineFiles, currency: Currency
) -> pl.DataFrame:
    stated = query(con, sql.read("bank_statements"), {"statement_files": statement_files, "currency": currency})
    placed = query(con, sql.read("bank_places"), {})
    statements = stated.drop("rolls_forward").join(placed, on=["file_id", "statement_no"]).sort("position")
    names = [each.name for each in fields(Report)][:-1]
    accounts = [
        [Report(*row) for row in group.select(names).iter_rows()]
        for _, group in statements.group_by("account_key", "currency", maintain_order=True)
    ]
    wanted = {(each.file_id, each.statement_no): each for reports in accounts for each in _contested(reports)}
    contested = pl.DataFrame(list(wanted), {"file_id": pl.Int64, "statement_no": pl.Int64}, orient="row")
    lines = query(con, sql.read("bank_overlaps"), {"bank_line_files": bank_line_files, "contested": contested})
    for file_id, statement_no, line, day, amount, wording, reference, bank_id, *more in lines.iter_rows():
        report = wanted[file_id, statement_no]
        report.copies.append(Copy(report, line, day, amount, wording, reference, reference_of(bank_id), *more))
    rows: list[tuple[int, int, int, bool]] = []
    for reports in accounts:
        account = _Account(sorted({copy.day for report in reports for copy in report.copies}))
        for report in reports:
            account.take(report)
        for movement in account.movements():
            if len(movement.copies) > 1 or not movement.counts:
                number, shown = len(rows), movement.shown if movement.counts else None
                rows += [(copy.report.file_id, copy.line, number, copy is shown) for copy in movement.copies]
    return pl.DataFrame(rows, BANK_OVERLAPS.schema, orient="row")
