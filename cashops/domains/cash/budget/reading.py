"""Reads a budget as people keep it: months across or in a column, lines or accounts down, with headings and totals."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate
from typing import Any

import polars as pl

from cashops.core.errors import Problem, Refused, counted
from cashops.domains.cash.budget import headers
from cashops.domains.cash.budget.headers import Header
from cashops.engine.feeds import Feed
from cashops.engine.rule_files import RuleFiles, says_none
from cashops.engine.tables import Kind
from cashops.intake import lexicon
from cashops.intake.amounts import read_amounts
from cashops.intake.options import FeedOptions
from cashops.intake.questions import Asked
from cashops.intake.reader import MOST_PROBLEMS_PER_FILE, TOTALS, Reading, naming_file
from cashops.intake.sheets import GAP, Sheet, read_sheets

RULE_FILE = "cash/budget.csv"
KEYS = frozenset({"date_order", "decimal", "sheets"})
FIGURES = pl.Schema(
    dict.fromkeys(("budget_name", "entity", "label", "gl_account", "direction", "currency", "headings"), pl.String())
    | {"month": pl.Date(), "amount": Kind.MONEY.polars, "source_row": pl.Int64()}
    | {"source_sheet": pl.String(), "is_chosen": pl.Boolean()}
)
MOST_CELLS, MOST_HEADINGS = 500_000, 100
_TOTAL = re.compile(rf"^{lexicon.phrases('total')}\b|\b{lexicon.phrases('total')}:?$")
_RESULT = re.compile(rf"^{lexicon.phrases('budget_result', 'opening', 'closing')}:?$")
# Their amounts have three decimals.
_IN_THOUSANDTHS = ("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND")


@dataclass
class Row:
    number: int
    cells: list[str]
    # By the position of their columns.
    amounts: dict[int, Decimal]

    def cell(self, position: int | None) -> str | None:
        return (self.cells[position] if position is not None and position < len(self.cells) else "") or None


def _rows(sheet: Sheet, header: Header, options: FeedOptions, currency: str) -> list[Row]:
    numbered = enumerate(sheet.lines.slice(header.row), header.row + 1)
    # The lines of a sheet that has been turned are all named in one row of the file.
    lines = [(header.row if header.is_turned else number, line) for number, line in numbered]
    rows = [Row(number, [" ".join(cell.split()) for cell in line.split(GAP)], {}) for number, line in lines]
    rows = [row for row in rows if any(row.cells) and not next(filter(None, row.cells)).startswith("#")]
    rows = [row for row in rows if row.cells != header.cells]
    if len(rows) * len(header.figures) > MOST_CELLS:
        raise Refused(f"A budget may have {MOST_CELLS:,} figures. Split it by year or by entity.")
    # A dash stands for nothing, and a percentage is no money.
    cells = [
        (row, at, text)
        for row in rows
        for at in header.figures
        if (text := row.cell(at)) and re.search(r"[\w#]", text) and not text.endswith("%")
    ]
    given = [(sheet.name, row.number, text, header.cells[at], False) for row, at, text in cells]
    schema = {"sheet": pl.String, "row": pl.UInt32, "text": pl.String, "column": pl.String, "is_evidence": pl.Boolean}
    frame = pl.DataFrame(given, schema, orient="row")
    try:
        read, _ = read_amounts(frame, sheet.typed, options.decimal, currency, Kind.MONEY.polars)
    except Asked:
        if header.scale > 1 or currency in _IN_THOUSANDTHS:
            raise
        # Nobody budgets to a tenth of a cent, so 1,100 and 1.100 are whole.
        mark = "." if frame["text"].str.contains(",").any() else ","
        read, _ = read_amounts(frame, sheet.typed, mark, currency, Kind.MONEY.polars)
    problems = []
    for (row, at, text), (value, fault) in zip(cells, read.select("value", "fault").iter_rows(), strict=True):
        if fault:
            problems.append(Problem(fault, None, sheet.name, row.number, header.cells[at], text))
        elif value is not None:
            row.amounts[at] = value
    if problems:
        raise Refused(*problems[:MOST_PROBLEMS_PER_FILE])
    return rows


def _way_of(words: str | None) -> str | None:
    """`Cost of sales` is a cost."""
    ways = (("budget_outflow", "outflow"), ("budget_inflow", "inflow"))
    return next((way for topic, way in ways if lexicon.mentions(words, topic)), None)


def _is_sum(total: Row, above: list[Row], header: Header) -> bool:
    """Of the rows from some row on, each of which may be rounded."""
    columns = [at for at in header.months if at in total.amounts]
    sums = (list(accumulate(row.amounts.get(at, Decimal(0)) for row in reversed(above))) for at in columns)
    return any(
        all(abs(abs(each) - abs(total.amounts[at])) <= count / 2 for at, each in zip(columns, reached, strict=True))
        for count, reached in enumerate(zip(*sums, strict=True), 1)
    )


def _entities(rows: list[Row], header: Header) -> list[str | None]:
    """A blank is the whole group, unless each entity is written once, at the head of its block, as merged cells are."""
    written = [row.cell(header.positions.get("entity")) for row in rows]
    named = list(filter(None, written))
    filled: list[str | None] = pl.Series(written, dtype=pl.String).forward_fill().to_list()
    blank = [
        (row, entity)
        for row, own, entity in zip(rows, written, filled, strict=True)
        if row.amounts and entity and not own and not _is_worked_out(header.label_of(row.cells))
    ]
    if not blank or len(set(named)) < len(named):
        return written
    if {entity for _, entity in blank} == {named[-1]}:
        message = f"The row names no entity. It could be of {named[-1]} or of the whole group. Fill it in."
        raise Refused(Problem(message, row=blank[0][0].number))
    return filled


def _is_worked_out(label: str | None) -> bool:
    return not label or bool(_RESULT.match(label) or _TOTAL.search(label))


def _currency(row: Row, header: Header) -> str | None:
    """From its column, or else the symbol on its figures."""
    symbol = re.search("[€£]", "".join(filter(None, map(row.cell, header.figures))))
    written = row.cell(header.positions.get("currency")) or (symbol and symbol[0])
    return lexicon.CURRENCY_NAMES.get(written.upper(), written.upper()) if written else None


def _figures(rows: list[Row], header: Header, options: FeedOptions) -> list[dict[str, Any]]:
    figures, way, lines, problems = list[dict[str, object]](), None, list[Row](), []
    named = header.positions
    months = header.months_of([header.month_of(row.cells) for row in rows if row.amounts], options)
    entities, headings = _entities(rows, header), header.title.splitlines()
    for row, entity in zip(rows, entities, strict=True):
        account, label = row.cell(named.get("gl_account")), header.label_of(row.cells)
        if not row.amounts:
            way = _way_of(label) or way
            headings = [*(each for each in headings if each != label), label or ""][-MOST_HEADINGS:]
        elif not label or _is_worked_out(label):
            is_checked = header.months and label and not _RESULT.match(label) and any(row.amounts.values())
            is_part = _way_of(label) or not {"inflow", "outflow"} <= {each["direction"] for each in figures}
            if is_checked and is_part and not _is_sum(row, lines, header):
                problems.append(
                    Problem(
                        "is not the sum of the rows above it. Is a row missing or hidden?", row=row.number, value=label
                    )
                )
            elif not label and not _is_sum(row, lines, header):
                problems.append(Problem("The row has figures, and names no line. Fill it in.", row=row.number))
            # What follows the total of the income is no longer under that heading.
            way = None if way == "inflow" == _way_of(label) else way
        else:
            lines.append(row)
            own = {month: row.amounts.get(at, Decimal(0)) for at, month in header.months.items()}
            if not header.months:
                if not (month := months.get(header.month_of(row.cells))):
                    problems.append(
                        Problem(
                            "is not a month. Write it like 2024-01.",
                            row=row.number,
                            value=row.cell(named["month"]) or "",
                        )
                    )
                    continue
                own = {month: row.amounts[named["amount"]]}
            elif header.total in row.amounts and abs(row.amounts[header.total] - sum(own.values())) > len(own) / 2:
                stated, added = row.amounts[header.total], sum(own.values())
                message = f"has a total of {stated:,.2f}, but its months add up to {added:,.2f}."
                problems.append(Problem(f"{message} Is a month missing?", row=row.number, value=label))
            number = re.match(r"\d[\w.-]*", label)
            facts = {"budget_name": row.cell(named.get("budget_name")), "entity": entity}
            facts |= {"currency": _currency(row, header), "headings": "\n".join(headings)}
            facts |= {"label": label, "gl_account": account or (number and number[0])}
            facts |= {"direction": _way_of(row.cell(named.get("direction"))) or way}
            figures += [
                facts | {"month": month, "amount": amount, "source_row": row.number} for month, amount in own.items()
            ]
    if problems:
        raise Refused(*problems[:MOST_PROBLEMS_PER_FILE])
    return figures


def _of_sheet(sheet: Sheet, header: Header, options: FeedOptions, currency: str) -> pl.DataFrame:
    try:
        figures = pl.DataFrame(_figures(_rows(sheet, header, options, currency), header, options), FIGURES)
    except Asked:
        raise
    except Refused as refusal:
        raise Refused(*(replace(each, sheet=sheet.name) for each in refusal.problems)) from None
    return figures.with_columns(
        pl.col("amount") * header.scale,
        headings=f"{sheet.name or ''}\n" + pl.col("headings"),
        source_sheet=pl.lit(sheet.name),
        is_chosen=sheet.name in options.sheets,
    ).cast(FIGURES)


def read(content: bytes, name: str, options: FeedOptions, currency: str) -> Reading:
    with naming_file(name):
        sheets = read_sheets(content, name, headers.score)
        found = headers.find(sheets, name, options)
        frame = pl.concat(_of_sheet(sheet, header, options, currency) for sheet, header in found)
    rows = frame.group_by("source_sheet", "source_row", "label", maintain_order=True).agg(pl.sum("amount"))
    every, (sheet, header) = sum(len(each.lines) for each in sheets), found[0]
    decisions = {"format": sheet.form, "header": f"row {header.row}"} | (
        {"amounts": f"times {header.scale:,}"} if header.scale > 1 else {}
    )
    frames = {"rows": rows, "figures": frame, "totals": pl.DataFrame(schema=TOTALS)}
    return Reading(frames, every, furniture_rows=max(every - len(rows), 0), decisions=decisions)


def figures(reading: Reading) -> str:
    found = reading.frames["figures"]
    if found.is_empty():
        return "no figures"
    first, last = found["month"].sort().gather([0, -1])
    return f"{counted(found['label'].n_unique(), 'line')}, from {first:%B %Y} to {last:%B %Y}"


def of_rules(files: RuleFiles, conventions: FeedOptions, currency: str) -> pl.DataFrame | None:
    def parse(content: bytes) -> tuple[pl.DataFrame, int]:
        if says_none(content):
            return pl.DataFrame(schema=FIGURES), 0
        reading = read(content, f"rules/{files.found[RULE_FILE][0]}", conventions, currency)
        return reading.frames["figures"], len(reading.frames["rows"])

    return files.settings(RULE_FILE, parse)


@dataclass(frozen=True)
class BudgetFeed(Feed):
    def read(self, content: bytes, path: str, options: FeedOptions, home_currency: str) -> Reading:
        return read(content, path, options, home_currency)

    def repeats(self, path: str, earlier: str) -> bool:
        """A budget under another name is another budget."""
        return path == earlier
