"""Which of a file's columns is which of ours, by its header and by what it holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cashops.core.errors import quoted
from cashops.intake import lexicon
from cashops.intake.layouts import Content, HeaderMatcher, Layout, simplified, unnamed
from cashops.intake.options import FeedOptions
from cashops.intake.questions import Answer, Asked, Question
from cashops.intake.survey import Survey

# Columns that bear on the figures. One that is blank so far is not ignored, since a later file may fill it.
_AWAITED = ("currency", "void_flag", "void_date", "posted_flag", "other_status")


@dataclass(frozen=True)
class Mapped:
    """One of a file's columns, and which of ours it is read as."""

    header: str
    column: str | None
    example: str
    # The other columns that it fills.
    also: tuple[str, ...] = ()


def as_mapped(survey: Survey, layout: Layout, options: FeedOptions) -> list[Mapped]:
    positions = HeaderMatcher(layout, options).match(survey.headers).positions
    ours = [[field for field, found in positions.items() if at in found] for at in range(len(survey.headers))]
    return [
        Mapped(header, next(iter(ours[at]), None), next(iter(survey.cells(at)), ""), tuple(ours[at][1:]))
        for at, header in enumerate(survey.headers)
        if header
    ]


class Mapping:
    """A mapping as it is worked out. It starts from what the feed's entry and our own names give."""

    def __init__(self, survey: Survey, layout: Layout, options: FeedOptions) -> None:
        self.survey, self.layout, self.options = survey, layout, options
        header = HeaderMatcher(layout, options).match(survey.headers)
        self.found = {field: positions[0] for field, positions in header.positions.items()}
        self.is_complete = not header.missing
        names = list(map(simplified, survey.headers))
        unknown = {at: cell for at, cell in enumerate(survey.headers) if cell in header.unknown}

        def is_one_column(at: int) -> bool:
            """A header may stand twice, over the same cells."""
            twins = [other for other in unknown if names[other] == names[at]]
            return at == twins[0] and all(survey.cells(other) == survey.cells(at) for other in twins)

        self.free = {at: cell for at, cell in unknown.items() if is_one_column(at)}
        self.ignored = [cell for cell in unknown.values() if cell not in self.free.values()]
        headless = (at for at, name in enumerate(names) if not name and at not in self.found.values())
        self.free |= {at: unnamed(at) for at in headless if len(survey.cells(at)) > 0.8 * len(survey.rows)}
        self.columns: dict[str, str] = {}
        # Other keys of the entry that the columns call for.
        self.keys: dict[str, Any] = {}

    def header(self, position: int) -> str:
        return self.survey.headers[position] if simplified(self.survey.headers[position]) else unnamed(position)

    def is_chosen(self, field: str) -> bool:
        """Whether the feed's entry names a header for it that this file has."""
        given = map(simplified, self.options.columns.get(field, ()))
        return field in self.found and simplified(self.header(self.found[field])) in given

    def lacks(self, field: str) -> bool:
        return field in self.layout.fields and field not in self.found

    def fits(self, field: str, position: int) -> bool:
        content = self.layout.fields[field]
        if content in (Content.DATE, Content.TIME):
            return self.survey.holds_dates(position) or self.survey.mostly(position, re.compile(r"\d{3,5}$").match)
        if content is Content.MONEY:
            return self.survey.holds_numbers(position)
        return field != "currency" or self.survey.mostly(position, re.compile("[A-Za-z]{3}$").match)

    def named(self, name: str, field: str | None = None) -> list[int]:
        """The free columns that the vocabulary calls `name`, and that could hold `field`."""
        found = lexicon.columns_named(self.layout.subject, name, self.free) if self.layout.subject else []
        return [at for at in found if (field or name) in self.layout.fields and self.fits(field or name, at)]

    def take(self, field: str, position: int | None) -> None:
        if position is not None:
            self.release(field)
            self.found[field], self.columns[field] = position, self.header(position)
            self.free.pop(position, None)

    def take_by_name(self, field: str, test: Callable[[int], object] = lambda _: True) -> None:
        """A column that is blank throughout gives way to one that is not."""
        if self.lacks(field):
            named = sorted(self.named(field), key=lambda at: not self.survey.cells(at))
            self.take(field, next(filter(test, named), None))

    def release(self, field: str) -> None:
        """Frees the column that was taken for a field."""
        if (position := self.found.pop(field, None)) is not None and position not in self.found.values():
            self.free[position] = self.header(position)
        self.columns.pop(field, None)

    def which(self, field: str, text: str, positions: Sequence[int]) -> Asked:
        answers = (Answer(self.header(at), f"such as {quoted(self.survey.cells(at)[0])}") for at in positions)
        return Asked(Question(f"columns.{field}", text, tuple(answers)))

    def ask_for_id(self, field: str, name: str, text: str) -> None:
        """For a list of names. Any column that tells its rows apart can be their id, and so can the name itself."""
        look = self.survey
        if field in self.found and not look.cells(self.found[field]) and look.rows and not self.is_chosen(field):
            self.release(field)
        if field in self.found and self.lacks(name):
            own = {self.found[field]: self.header(self.found[field])}
            if self.is_chosen(field) and lexicon.columns_named(self.layout.subject or "", name, own):
                self.take(name, self.found[field])
        elif self.lacks(field) and name in self.found and look.rows and field not in self.options.constants:
            offered = (at for at in (*self.free, self.found[name]) if not look.holds_dates(at))
            if distinct := [at for at in offered if len(set(look.cells(at))) == len(look.rows)]:
                raise self.which(field, text, distinct)

    def entry(self, ignoring_the_rest: bool) -> dict[str, Any]:
        """What has to be added to the feed's entry."""
        ours = {simplified(field) for field in self.layout.fields if field not in self.layout.evidence}
        # One that bears our name and holds something else has to be ignored, or it would be read by that name.
        blank = {at: each for at, each in self.free.items() if not self.survey.cells(at)}
        awaited = {at for name in _AWAITED for at in lexicon.columns_named("cash", name, blank)}
        named = (each for at, each in self.free.items() if each in self.survey.headers and at not in awaited)
        unused = [each for each in named if ignoring_the_rest or simplified(each) in ours]
        ignore = list(dict.fromkeys([*unused, *self.ignored] if ignoring_the_rest else unused))
        return {key: value for key, value in {"columns": self.columns, **self.keys, "ignore": ignore}.items() if value}


def by_names(survey: Survey, layout: Layout, options: FeedOptions) -> Mapping:
    """For records that hold no money to be proved."""
    mapping = Mapping(survey, layout, options)
    for field in layout.fields:
        mapping.take_by_name(field)
    return mapping


def with_additions(options: FeedOptions, entry: dict[str, Any]) -> FeedOptions:
    """Unlike a subfolder's entry, it keeps the headers that are mapped or ignored already."""
    columns = {field: (*options.columns.get(field, ()), header) for field, header in entry.get("columns", {}).items()}
    lists = {"columns": {field: list(dict.fromkeys(headers)) for field, headers in columns.items()}}
    ignore = {"ignore": list(dict.fromkeys([*options.ignore, *entry["ignore"]]))} if "ignore" in entry else {}
    return options.with_entry(entry | (lists if columns else {}) | ignore)
