"""Finds a budget's header, and which month each of its columns is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, pairwise, zip_longest

import polars as pl

from cashops.core.errors import Problem, Refused
from cashops.intake import dates, lexicon
from cashops.intake.options import FeedOptions
from cashops.intake.sheets import GAP, Sheet, as_text

_NAMED = ("parameter", "gl_account", "entity", "budget_name", "direction", "currency", "year", "month", "amount")
_SCALES = {
    1_000_000: r"(?i)\b(millions?|mio|millones)\b|[$£€]\s?m\b",
    1000: r"(?i)\b(thousands?|tsd|milliers|[kt](eur|usd|gbp))\b|(?<![\d,.])000(?!\d)|[$£€]\s?k\b|\b[kt][$£€]",
}
MOST_MONTHS_DOWN = 300
_NO_HEADER = (
    "No row of it is a budget's header. It needs a column of lines or accounts, and either a column for each month, "
    "such as Jan 2027, or the columns month and amount."
)


@dataclass(frozen=True)
class Header:
    row: int
    cells: list[str]
    title: str
    positions: dict[str, int]
    # By position. There are none if the months are in a column.
    months: dict[int, date]
    # The column that adds up all the months.
    total: int | None
    # Whether the file has its months down and its lines across, and the sheet has been turned.
    is_turned: bool = False

    @property
    def scale(self) -> int:
        """What its title says that each amount stands for."""
        return next((factor for factor, words in _SCALES.items() if re.search(words, self.title)), 1)

    @property
    def figures(self) -> list[int]:
        if not self.months:
            return [self.positions["amount"]]
        return list(self.months) if self.total is None else [*self.months, self.total]

    def label_of(self, cells: list[str]) -> str | None:
        """From its own column; or else the first words, since a nested report indents by leaving cells blank."""
        named = [self.positions[name] for name in ("parameter", "gl_account") if name in self.positions]
        beside = range(min(self.figures)) or range(max(self.figures) + 1, len(cells))
        free = [at for at in beside if at not in self.positions.values()]
        return next((cells[at] for at in (*named, *free) if at < len(cells) and cells[at]), None)

    def month_of(self, cells: list[str]) -> str | None:
        """As it is written in the column of months, with the year if that has a column too."""
        month, year = (dict(enumerate(cells)).get(self.positions.get(name, -1), "") for name in ("month", "year"))
        # A number may count the periods of a fiscal year, so only a name is taken.
        if year and month.rstrip(".").isalpha():
            return f"{month} {year}"
        return month or None

    def months_of(self, texts: Iterable[str | None], options: FeedOptions) -> dict[str | None, date]:
        return {} if self.months else dict(_months([each for each in dict.fromkeys(texts) if each], options).items())


def _readings(text: str) -> dict[str, date]:
    found = dates.readings(re.sub(r"[ T]00:00.*", "", text), months=True)
    return {order: day for order, day in found.items() if day}


def _months(texts: list[str], options: FeedOptions) -> dict[str, date]:
    """01/02/2027 beside 01/03/2027 is February, since only that order makes them different months."""
    meanings = {text: found for text in texts if (found := _readings(text))}
    orders = [options.date_order] if options.date_order else ["ymd", "dmy", "mdy"]
    ways = [
        {text: (found.get(order) or next(iter(found.values()))).replace(day=1) for text, found in meanings.items()}
        for order in orders
    ]
    most = max(len(set(way.values())) for way in ways)
    first, *others = (way for way in ways if len(set(way.values())) == most)
    if any(other != first for other in others):
        raise Refused("Its dates could have the day or the month first. Write the months like Jan 2027.")
    return first


def _is_figure(cell: str) -> bool:
    return bool(re.fullmatch(r"\W*\d+([.,]\d{1,3})?\W*", cell))


def _is_month(cell: str) -> bool:
    return not _is_figure(cell) and bool(_readings(cell) or (cell.rstrip(".").isalpha() and _readings(f"{cell} 2000")))


def _positions(cells: list[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for name in _NAMED:
        free = {at: cell for at, cell in enumerate(cells) if at not in found.values()}
        if named := lexicon.columns_named("budget", name, free):
            found[name] = named[0]
    return found


def score(cells: list[str]) -> int:
    """How much a row looks like the header."""
    cells = [cell.strip() for cell in cells]
    if {"month", "amount"} <= _positions(cells).keys():
        return 1000
    has_figures = any(_is_figure(each) and not re.fullmatch(r"20\d\d", each) for each in cells[:2])
    return 0 if has_figures else sum(map(_is_month, cells[1:]))


def _with_years(names: list[str], title: str, file_name: str) -> list[str]:
    """For months that have no year. One that runs from January is the title's; any other needs both its years there."""
    numbers = [next(iter(_readings(f"{name} 2000").values())).month for name in names]
    turns = list(accumulate((later < earlier for earlier, later in pairwise(numbers)), initial=0))
    for words in (title, file_name):
        years = sorted(set(map(int, re.findall(r"(?<!\d)20\d\d(?!\d)", words))))
        years += [
            2000 + int(end)
            for end in re.findall(r"(?<!\d)20\d\d[-/–](\d\d)(?![-/\d])", words)
            if [1999 + int(end)] == years
        ]
        if len(years) == turns[-1] + 1:
            return [f"{name} {years[turn]}" for name, turn in zip(names, turns, strict=True)]
    raise Refused("Its months have no year, and its title does not settle it. Write them like Jan 2027.")


def _width(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _header(sheet: Sheet, name: str, options: FeedOptions) -> Header | None:
    best, row, cells = max(((score(cells), -row, cells) for row, cells in sheet.top()), default=(0, 0, []))
    if not best:
        return None
    cells = [" ".join(cell.split()) for cell in cells]
    below = [line.split(GAP) for line in sheet.lines.slice(-row, 50)]
    # A month in the corner is the first column's, or the first of a header that lacks its corner, or else a title.
    starts_with_figures = _is_month(cells[0]) and not any(re.search(r"[^\W\d]", each[0]) for each in below)
    if _is_month(cells[0]) and not starts_with_figures and _width(cells) < max(map(_width, below), default=0):
        cells = ["", *cells]
    title, positions = f"{as_text(sheet.rows_above(-row))}\n{cells[0]}", _positions(cells)
    if {"month", "amount"} <= positions.keys():
        return Header(-row, cells, title, positions, {}, None)
    texts = {at: cell for at, cell in enumerate(cells) if (at or starts_with_figures) and _is_month(cell)}
    if not any(map(_readings, texts.values())):
        texts = dict(zip(texts, _with_years(list(texts.values()), title, name.rpartition("/")[2]), strict=True))
    known = _months(list(texts.values()), options)
    months = {at: known[text] for at, text in texts.items() if text in known}
    if len(set(months.values())) < len(texts):
        message = "A month has several columns, or no year. Keep one column for each, written like Jan 2027."
        raise Refused(Problem(message, sheet=sheet.name, row=-row))
    totals = [at for at, cell in enumerate(cells) if re.fullmatch(lexicon.phrases("total"), cell)]
    is_of_all = len(totals) == 1 and len(months) <= 12 and not min(months) < totals[0] < max(months)
    # Words after the months are notes, unless none come before them.
    first = min((*months, *totals))
    named = {
        name: at
        for name, at in positions.items()
        if name not in ("month", "amount") and (at < first or not first or name in ("entity", "currency"))
    }
    return Header(-row, cells, title, named, months, totals[0] if is_of_all else None)


def _turned(sheet: Sheet, name: str, options: FeedOptions) -> tuple[Sheet, Header] | None:
    """For months down the first column, and a column for each line."""
    first = next((row for row, cells in sheet.top() if _is_month(cells[0].strip()) and _width(cells) > 1), 0)
    if first < 2 or len(sheet.lines) > MOST_MONTHS_DOWN:
        return None
    columns = zip_longest(*(line.split(GAP) for line in sheet.lines.slice(first - 2)), fillvalue="")
    turned = replace(sheet, lines=pl.Series([*sheet.lines.head(first - 2), *map(GAP.join, columns)]))
    header = _header(turned, name, options)
    return (turned, replace(header, is_turned=True)) if header else None


def find(sheets: list[Sheet], name: str, options: FeedOptions) -> list[tuple[Sheet, Header]]:
    """The sheets that are named, or else each visible one that holds a budget."""
    wanted = [each for each in sheets if each.name in options.sheets] or [each for each in sheets if not each.hidden]
    found = [(sheet, header) for sheet in wanted if (header := _header(sheet, name, options))]
    found = found or list(filter(None, (_turned(sheet, name, options) for sheet in wanted)))
    if not found:
        raise Refused(_NO_HEADER)
    return found
