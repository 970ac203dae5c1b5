"""Edits one row of a rule table's text, and leaves every other line as its author wrote it."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass

from cashops.core.cells import is_formula
from cashops.core.errors import Problem, Refused
from cashops.intake.layouts import HeaderMatcher, Layout
from cashops.intake.options import FeedOptions
from cashops.intake.sheets import separator_of


@dataclass
class _Record:
    text: str
    cells: list[str]


class RuleText:
    """Rows are numbered as a spreadsheet shows them."""

    def __init__(self, text: str, layout: Layout) -> None:
        matcher = HeaderMatcher(layout, FeedOptions())
        self._fields, self._separator = layout.fields, separator_of(text, matcher.score)
        self._ending = "\r\n" if "\r\n" in text else "\n"
        lines = io.StringIO(
            text if text.endswith(("\n", "\r")) or not text else text + self._ending, newline=""
        ).readlines()
        reader, start = csv.reader(lines, delimiter=self._separator, skipinitialspace=True), 0
        self._records: list[_Record] = []
        try:
            for cells in reader:
                self._records.append(_Record("".join(lines[start : reader.line_num]), cells))
                start = reader.line_num
        except csv.Error as error:
            raise Refused(f"The file cannot be read as rows ({error}). Edit it as text.") from None
        headers = [i for i in range(len(self._records)) if self._has_cells(i) and self._is_header(i, matcher)]
        if not headers:
            self._records.append(self._written(list(layout.fields)))
        self._header = headers[0] if headers else len(self._records) - 1
        self._repeats = set(headers)
        self._places = {name: at[0] for name, at in matcher.match(self._records[self._header].cells).positions.items()}

    def _is_header(self, index: int, matcher: HeaderMatcher) -> bool:
        return not matcher.match(self._records[index].cells).missing

    def _has_cells(self, index: int) -> bool:
        joined = "".join(self._records[index].cells).strip()
        return bool(joined) and not joined.startswith("#")

    def _written(self, cells: list[str]) -> _Record:
        csv.writer(text := io.StringIO(), delimiter=self._separator, lineterminator="\r\n").writerow(cells)
        return _Record(text.getvalue().removesuffix("\r\n") + self._ending, cells)

    def rows(self) -> dict[int, dict[str, str]]:
        """Each row's cells as they were typed. Whatever follows a blank line and is one cell of prose is a footnote."""
        rows, after_gap = {}, False
        for index in range(self._header + 1, len(self._records)):
            cells = self._records[index].cells
            filled = [cell for cell in cells if cell.strip()]
            is_footnote = after_gap and len(filled) == 1 and " " in filled[0].strip()
            after_gap = not filled or is_footnote
            if self._has_cells(index) and index not in self._repeats and not is_footnote:
                typed = {name: cells[at].strip() for name, at in self._places.items() if at < len(cells)}
                rows[index + 1] = dict.fromkeys(self._fields, "") | typed
        return rows

    def _index(self, row: int) -> int:
        if row not in self.rows():
            raise Refused(f"Row {row} holds no entry.")
        return row - 1

    def _place(self, column: str) -> int:
        """A column that the file lacks is added beyond every cell that it has."""
        if column not in self._places:
            width = max(len(self._records[index].cells) for index in (self._header, *(row - 1 for row in self.rows())))
            for index in self._repeats | {self._header}:
                cells = self._records[index].cells
                self._records[index] = self._written([*cells, *[""] * (width - len(cells)), column])
            self._places[column] = width
        return self._places[column]

    def put(self, row: int | None, values: Mapping[str, str]) -> None:
        """Changes the cells given. With no row, it adds one after the last."""
        cells = [] if row is None else list(self._records[self._index(row)].cells)
        for column, value in values.items():
            if column not in self._fields:
                raise Refused(Problem(f"is not a column. They are {', '.join(self._fields)}.", value=column))
            if value.strip() or column in self._places:
                place = self._place(column)
                cells += [""] * (len(self._records[self._header].cells) - len(cells))
                if value.strip() != cells[place].strip():
                    cells[place] = _safe(column, value.strip())
        if "".join(cells).strip().startswith("#"):
            raise Refused("A row that starts with # is a comment. Start it with something else.")
        if row is None:
            self._records.insert(max(self.rows(), default=self._end_of_comments()), self._written(cells))
        else:
            self._records[row - 1] = self._written(cells)

    def _end_of_comments(self) -> int:
        end = self._header + 1
        while end < len(self._records) and "".join(self._records[end].cells).strip().startswith("#"):
            end += 1
        return end

    def move(self, row: int, before: int | None) -> None:
        """With no row to go before, it becomes the last."""
        source, target = self._index(row), self._index(before) if before else max(self.rows())
        self._records.insert(target - (source < target), self._records.pop(source))

    def remove(self, row: int) -> None:
        del self._records[self._index(row)]

    def __str__(self) -> str:
        return "".join(record.text for record in self._records)


def _safe(column: str, value: str) -> str:
    """People open these files in spreadsheets."""
    if is_formula(value.replace(",", "")):
        remedy = "Write it after `re:`, with a backslash before that sign." if column == "pattern" else "Reword it."
        raise Refused(Problem(f"would be run as a formula by a spreadsheet. {remedy}", column=column, value=value))
    return value
