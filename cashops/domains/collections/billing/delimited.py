"""Billing tables to versions of rows: by intake's quick path if a machine wrote them, or else by its general one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from cashops.core.errors import Problem, Refused
from cashops.core.text import decode
from cashops.domains.collections.billing import bill_rows
from cashops.domains.collections.billing.cells import CODED, REFERENCES, Cells
from cashops.domains.collections.billing.changes import Changes, Version, lack
from cashops.domains.collections.billing.feeds import OF_REPORTS
from cashops.domains.collections.billing.reports import columns as report_columns
from cashops.domains.collections.billing.reports import reading as reports
from cashops.intake import bill_statuses, plain_tables
from cashops.intake.layouts import Content, Header
from cashops.intake.plain_tables import NULLS, Irregular, Shape, each_distinct
from cashops.intake.questions import Answer, Asked, Question
from cashops.intake.reader import MOST_PROBLEMS_PER_FILE, Reading, read_table
from cashops.intake.sheets import TEXT_SUFFIXES
from cashops.intake.values import BLANKS, normalised

ROWS_AT_A_TIME = 500_000
# Gives the headers of a feed's snapshots.
SnapshotHeaders = Callable[[], set[tuple[str, ...]]]


@dataclass
class Remarks:
    """What a reader has learnt of a file, apart from its rows."""

    all_rows: int = 0
    rejected: list[str] = field(default_factory=list)
    unknown_columns: list[str] = field(default_factory=list)
    # The text above the header, which may say what day the export is of.
    title: str = ""


def shape_of(start: bytes, name: str, cells: Cells, snapshot_headers: SnapshotHeaders) -> Shape | None:
    """A file's separator and header, if it begins as a plain table does.

    AWS DMS writes no header. One comes from `header`, or for a file of changes, from the feed's snapshots.
    """
    if not name.lower().endswith(TEXT_SUFFIXES) or b"\0" in start:
        return None
    separator, row = plain_tables.first_row(start)
    header = cells.matcher.match(row)
    if not header.missing:
        return Shape(separator, header, has_header=True)
    has_op = bool(row) and row[0] in ("I", "U", "D")
    # A value may happen to be a column's name, such as "disputed". A header has more names than that.
    is_header = cells.mirrored.key in header.positions or 2 * len(header.positions) > len(row)
    if not ((has_op and not cells.is_snapshot) or (cells.options.header and not is_header)):
        return None
    fitting = {
        names if len(names) == len(row) else ("op", *names)
        for names in ({cells.options.header} if cells.options.header else snapshot_headers())
        if len(names) == len(row) or (has_op and len(names) == len(row) - 1)
    }
    if len(fitting) != 1:
        raise Refused(
            f"It has {len(row)} columns and no header row. List their names, in order, under `header` in "
            "rules/feeds.yaml; a leading I, U or D needs no name."
        )
    return Shape(separator, cells.matcher.match(list(fitting.pop())), has_header=False)


def _places(header: Header) -> dict[str, int]:
    return {name: place for name, place in plain_tables.places(header).items() if name not in OF_REPORTS}


def read_few(content: bytes, shape: Shape, cells: Cells) -> Changes:
    """A small file of changes, of which there may be thousands a day, without the cost of making frames."""
    places, fields = _places(shape.header), cells.matcher.layout.fields
    changes = Changes(cells, lines=int(shape.has_header), unknown_columns=dict.fromkeys(shape.header.unknown))
    try:
        for changes.lines, row in plain_tables.rows(content, shape):
            version: Version = {"source_row": changes.lines}
            for name, place in places.items():
                text = plain_tables.text(row[place], fields[name])
                version[name] = text and cells.readers[name](text)
            if not version.get("op"):
                raise Irregular
            changes.add(version)
    except (ValueError, Refused):
        raise Irregular from None
    return changes


def read_many(path: Path, shape: Shape | None, cells: Cells, remarks: Remarks) -> Iterator[pl.DataFrame]:
    """A delimited file of that shape, or with none a Parquet file, in pieces, however large it is."""
    if cells.is_snapshot and reports.is_report(cells.options):
        raise Irregular
    try:
        if shape:
            header, texts = shape.header, plain_tables.scan(path, shape)
        else:
            texts = pl.scan_parquet(path, glob=False)
            header = cells.matcher.match(texts.collect_schema().names())
            if any(texts.collect_schema().dtypes()[place].is_float() for place in _places(header).values()):
                raise Irregular
        places = _places(header)
        is_small_list = cells.is_snapshot and "due_date" in places and path.stat().st_size <= reports.LARGEST_REPORT
        if is_small_list and report_columns.may_say_paid(header.unknown):
            raise Irregular
        remarks.all_rows, remarks.unknown_columns = int(not shape or shape.has_header), header.unknown
        chosen = texts.select(pl.nth(place).cast(pl.String).alias(name) for name, place in places.items())
        for batch in chosen.collect_batches(chunk_size=ROWS_AT_A_TIME):
            rows = pl.DataFrame([_typed(column, cells) for column in batch])
            rows = rows.with_columns(source_row=pl.int_range(pl.len()) + remarks.all_rows + 1)
            remarks.all_rows += rows.height
            yield _finished(rows, set(places), cells)
    except (ValueError, Refused, pl.exceptions.PolarsError):
        raise Irregular from None


def _typed(texts: pl.Series, cells: Cells) -> pl.Series:
    name = texts.name
    content, read = cells.matcher.layout.fields[name], cells.readers[name]
    if content is Content.DATE or name in CODED:
        return each_distinct(texts, lambda text: read(text.strip(BLANKS)), content.polars)
    if content is Content.MONEY:
        is_plain = texts.str.contains(cells.amount_form).all()
        return texts.cast(content.polars) if is_plain else each_distinct(texts, read, content.polars)
    if content is Content.TIME:
        return _times(texts, cells)
    texts = plain_tables.texts(texts, content)
    return each_distinct(texts, read, content.polars) if _is_coded(name, cells) else normalised(texts)


def _is_coded(name: str, cells: Cells) -> bool:
    return name in CODED or name in cells.options.codes or (cells.options.epoch_seconds and name in REFERENCES)


def _times(texts: pl.Series, cells: Cells) -> pl.Series:
    if cells.options.epoch_seconds and texts.str.contains(r"^[0-9]{1,10}$").all():
        return (texts.cast(pl.Int64).replace(0, None) * 10**6).cast(Content.TIME.polars)
    times = plain_tables.iso_times(texts)
    return each_distinct(texts, cells.moment, Content.TIME.polars) if times is None else times


def read_general(content: bytes, name: str, cells: Cells, currency: str, *, is_inspection: bool = False) -> Reading:
    """A file as the general reader gives it. Codes, and times that count seconds, are left as text."""
    layout, options = cells.matcher.layout, cells.options
    counted = layout.having(Content.DATE, Content.TIME) if options.epoch_seconds else []
    loose = replace(
        layout,
        fields=dict(layout.fields) | dict.fromkeys(counted, Content.TEXT),
        required=tuple(group for group in layout.required if group[0] in (*cells.required, "op")),
        derived=bill_rows.stand_ins(cells) if "due_date" in layout.fields else (),
    )
    constants = {field: text if field == "currency" else "" for field, text in options.constants.items()}
    lenient = {"unknown_columns": "warn", "constants": constants}
    options = options.model_copy(update=lenient | ({} if cells.is_snapshot else {"bad_rows": "fail"}))
    if layout.subject == "bills" and cells.is_snapshot and not counted:
        return reports.read(content, name, loose, options, currency, is_inspection=is_inspection)
    return read_table(content, name, loose, options, currency)


def read_any(
    content: bytes, name: str, shape: Shape | None, cells: Cells, currency: str, remarks: Remarks
) -> pl.DataFrame:
    """Whatever the general reader can read. A file of changes is never loaded in part."""
    added = int(bool(shape and not shape.has_header))
    if shape and added:
        content = (shape.separator.join(shape.header.cells) + "\n" + decode(content)).encode()
    layout, options = cells.matcher.layout, cells.options
    counted = layout.having(Content.DATE, Content.TIME) if options.epoch_seconds else []
    try:
        reading = read_general(content, name, cells, currency)
    except Asked as asked:
        raise Asked(asked.question) from None
    except Refused as refusal:
        shown = [p for p in refusal.problems if cells.is_snapshot or "bad_rows" not in p.message]
        raise Refused(*(replace(p, file=None, row=p.row and p.row - added) for p in shown)) from None
    rows = reading.frames["rows"].with_columns(pl.col("source_row") - added)
    remarks.all_rows, remarks.unknown_columns = reading.all_rows - added, reading.unknown_columns
    remarks.title = reading.title
    remarks.rejected = [
        str(Problem(reason, name, sheet, row - added)) for sheet, row, reason in reading.frames["rejected"].iter_rows()
    ]
    for field_name, content_type in layout.fields.items():
        if field_name in OF_REPORTS:
            continue
        if field_name in counted or _is_coded(field_name, cells):
            rows = rows.with_columns(_explained(rows, field_name, cells, content_type.polars))
        elif content_type in (Content.TEXT, Content.IDENTIFIER):
            rows = rows.with_columns(pl.col(field_name).replace(dict.fromkeys(NULLS)))
    return _finished(rows, set(reading.columns), cells)


def _explained(rows: pl.DataFrame, name: str, cells: Cells, dtype: pl.DataType) -> pl.Series:
    """The meanings of a column of codes. All that are not understood are asked about at once."""
    problems: list[Problem] = []

    def read(text: str) -> object:
        try:
            return cells.readers[name](text)
        except ValueError as error:
            sheet, row = rows.filter(pl.col(name) == text).select("source_sheet", "source_row").row(0)
            problems.append(Problem(str(error), None, sheet, row, name, text))
            if len(problems) == MOST_PROBLEMS_PER_FILE:
                raise Refused(*problems) from None
            return None

    meanings = each_distinct(rows[name], read, dtype)
    if problems:
        refusal = _question(rows, problems[0]) or Refused(problems[0])
        refusal.problems += problems[1:]
        raise refusal
    return meanings


def _question(rows: pl.DataFrame, place: Problem) -> Asked | None:
    if place.column == "status" and "amount_due" in rows:
        return bill_statuses.asked(place, rows.filter(status=place.value)["amount_due"])
    if place.column == "currency":
        answers = tuple(Answer(code, f"it stands for {code}") for code in ("USD", "EUR", "GBP"))
        return Asked(
            Question(f"codes.currency.{place.value}", "is not a currency. Which is meant?", answers, True, place)
        )
    return None


def _finished(rows: pl.DataFrame, given: set[str], cells: Cells) -> pl.DataFrame:
    """The rules of `Changes.add`, for a frame."""
    mirrored = cells.mirrored
    rows = rows.with_columns(pl.lit(None, dtype).alias(n) for n, dtype in mirrored.schema.items() if n not in rows)
    constants = {name: text for name, text in cells.options.constants.items() if name in mirrored.fields}
    rows = rows.with_columns(pl.col(name).fill_null(pl.lit(cells.text(name, text))) for name, text in constants.items())
    if "due_date" in given:
        rows = bill_rows.completed(rows)
    if cells.is_snapshot:
        if misplaced := rows.filter(pl.col("op").is_in(["U", "D"]))["source_row"].head(1).to_list():
            raise Refused(
                Problem("This is a change, not a row of a snapshot. Move the file to cdc/.", row=misplaced[0])
            )
        rows = rows.with_columns(op=pl.lit("S"), changed_at=pl.lit(None, Content.TIME.polars))
    problems = []
    for name in ("op", *cells.required):
        is_needed = (pl.col("op") != "D") | pl.lit(name in ("op", mirrored.key))
        if rows[name].has_nulls():
            lacking = rows.filter(pl.col(name).is_null() & is_needed).head(
                MOST_PROBLEMS_PER_FILE if name in given else 1
            )
            places = lacking.select("source_sheet", "source_row", "op").iter_rows()
            problems += [Problem(lack(name, op, name in given), None, sheet, row) for sheet, row, op in places]
    if problems:
        raise Refused(*problems)
    if "contact_index" in given:
        rows = rows.with_columns(pl.concat_str(mirrored.key, "contact_index", separator="/", ignore_nulls=True))
    bits = sum(bit for name, bit in mirrored.bits.items() if name in given or name in constants)
    return rows.with_columns(given=pl.lit(bits, pl.Int64)).select(mirrored.schema.names())
