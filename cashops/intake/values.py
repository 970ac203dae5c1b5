"""Turns a body's text into typed fields, and says what is wrong with each cell that will not turn."""

from collections.abc import Iterator

import polars as pl

from cashops.intake.amounts import read_amounts
from cashops.intake.bodies import Body
from cashops.intake.dates import period_in, read_dates, time_of_day, with_years
from cashops.intake.layouts import Content, Layout
from cashops.intake.options import FeedOptions

FAULTS = pl.Schema(
    {
        "index": pl.UInt32,
        "sheet": pl.String,
        "row": pl.UInt32,
        "column": pl.String,
        "value": pl.String,
        "message": pl.String,
    }
)
HARD_SPACES = "[\u00a0\u202f]"
BLANKS = " \t\r\n\u00a0\u202f\u200b\ufeff"
# A cell of these that cannot be read proves nothing, and harms nothing.
_ONLY_EVIDENCE = ("balance", "net")
# A ledger's dates are recent, so an older one is a slip. A company or a person may be much older.
_EARLIEST_YEAR, _EARLIEST_IN_RECORDS = 1900, 1000


class Typing:
    """The rows so far, with each field's original text kept beside it as `text:<field>`."""

    def __init__(self, body: Body, layout: Layout) -> None:
        self.body, self.layout = body, layout
        self.present = [name for name in layout.fields if any(name in header.positions for header in body.headers)]
        blanks = [pl.lit(None, content.polars).alias(name) for name, content in layout.fields.items()]
        self.rows = body.rows.with_columns(pl.col(name).alias(f"text:{name}") for name in layout.fields)
        self.rows = self.rows.with_columns(blanks).with_columns(
            pl.when(pl.col(f"text:{name}").str.contains(f"[^{BLANKS}]")).then(f"text:{name}") for name in self.present
        )
        self.faults = [pl.DataFrame(schema=FAULTS)]
        # The date order and decimal mark, where the file has any use for them.
        self.conventions: dict[str, str] = {}

    def title(self, name: str) -> pl.Expr:
        titles = [header.title(name) for header in self.body.headers]
        return pl.lit(titles[0]) if len(set(titles)) == 1 else pl.lit(pl.Series(titles)).gather(pl.col("header"))

    def fault(self, name: str | None, message: pl.Expr | pl.Series) -> None:
        """Reject the rows where `message` is not null."""
        found = self.rows.with_columns(message=message).filter(pl.col("message").is_not_null())
        value = pl.col(f"text:{name}").str.strip_chars(BLANKS) if name else pl.lit(None, pl.String)
        column = self.title(name) if name else pl.lit(None, pl.String)
        self.faults.append(found.with_columns(column=column, value=value).select(FAULTS.names()))

    def is_evidence(self, name: str) -> bool:
        return name in _ONLY_EVIDENCE and (name,) not in self.layout.required

    def stacked(self, names: list[str]) -> pl.DataFrame:
        """Several fields' cells, one below the other, so that a convention is decided from them all."""
        return pl.concat(
            self.rows.with_columns(
                text=f"text:{name}",
                column=self.title(name),
                is_month=self.layout.fields[name] is Content.MONTH,
                is_evidence=self.is_evidence(name),
            ).select("sheet", "row", "text", "column", "is_month", "is_evidence")
            for name in names
        )

    def unstack(self, names: list[str], read: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
        for number, name in enumerate(names):
            part = read.slice(number * self.rows.height, self.rows.height)
            self.rows = self.rows.with_columns(part["value"].alias(name))
            if not self.is_evidence(name):
                self.fault(name, part["fault"])
            yield name, part

    def having(self, *contents: Content) -> list[str]:
        return [name for name in self.layout.having(*contents) if name in self.present]


def read_values(body: Body, layout: Layout, options: FeedOptions, typed: bool, home_currency: str) -> Typing:
    """The typed rows and their faults. A ledger's also have `symbol`, and `directed` for an amount marked CR or DR."""
    work = Typing(body, layout)
    work.fault(None, pl.col("misshapen"))
    _texts(work, typed)
    order = mark = None
    if names := work.having(Content.DATE, Content.MONTH, Content.TIME):
        cells, period = work.stacked(names), period_in(body.title) if layout.is_ledger else None
        if period:
            cells = cells.with_columns(with_years(cells["text"], period))
        earliest = _EARLIEST_IN_RECORDS if layout.is_export else _EARLIEST_YEAR
        read, order = read_dates(cells, options.date_order, period, earliest)
        list(work.unstack(names, read))
    for name in work.having(Content.TIME):
        midnight = pl.col(name).cast(Content.TIME.polars)
        work.rows = work.rows.with_columns(midnight + time_of_day(work.rows[f"text:{name}"]))
    dress: dict[str, pl.DataFrame] = {}
    for content in (Content.MONEY, Content.RATE):
        if names := work.having(content):
            cells = work.stacked(names)
            if {"debit", "credit", "fee"} & set(names):  # accountants put a dash on the side that is not used
                cells = cells.with_columns(text=pl.when(~pl.col("text").str.contains(r"^[^\w#]+$")).then("text"))
            # A rate such as 1.085 never has thousands, so its point needs no other evidence.
            given = options.decimal or (_mark_of_rates(cells) if content is Content.RATE else None)
            read, mark = read_amounts(cells, typed, given, home_currency, content.polars)
            dress |= dict(work.unstack(names, read))
    work.conventions = {name: value for name, value in (("date_order", order), ("decimal", mark)) if value}
    if layout.is_ledger:
        symbols = [dress[name]["currency"] for name in ("amount", "debit", "credit") if name in dress]
        directed = dress["amount"]["directed"] if "amount" in dress else False
        work.rows = work.rows.with_columns(symbol=pl.coalesce(symbols), directed=directed)
    return work


def completed(work: Typing, options: FeedOptions) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows with their constants and derived fields, and the faults, now with the blanks that are not allowed."""
    work.rows = work.rows.with_columns(
        pl.col(name).fill_null(value) for name, value in options.constants.items() if name in work.layout.fields
    )
    work.rows = work.rows.with_columns(work.layout.derived)
    _require(work)
    return work.rows.drop(pl.selectors.starts_with("text:")), pl.concat(work.faults)


def _mark_of_rates(cells: pl.DataFrame) -> str | None:
    marks = [mark for mark in ".," if cells["text"].str.contains(mark, literal=True).any()]
    return "." if marks == ["."] else None


def normalised(texts: pl.Series) -> pl.Series:
    """Text that looks the same must compare the same: a Mac splits accents off, and a web page pastes hard spaces."""
    if not (texts.str.len_bytes() > texts.str.len_chars()).any():
        return texts
    return texts.str.normalize("NFC").str.replace_all(HARD_SPACES, " ")


def _texts(work: Typing, typed: bool) -> None:
    identifiers = work.having(Content.IDENTIFIER)
    stripped = (
        pl.col(f"text:{name}").str.strip_chars(BLANKS).alias(name) for name in work.having(Content.TEXT) + identifiers
    )
    work.rows = work.rows.with_columns(stripped)
    work.rows = work.rows.with_columns(normalised(work.rows[name]) for name in work.having(Content.TEXT) + identifiers)
    rounded = r"^\s*\d[.,]\d+[eE]\+\d+\s*$" + (r"|^\d{16,}$" if typed else "")
    for name in identifiers:
        text = pl.col(f"text:{name}")
        if not work.rows.select(text.str.contains(r"[+#='\"]|[0-9]{16}").any()).item():
            continue
        message = "has lost digits in a spreadsheet. Export it again, with this column as text."
        work.fault(name, pl.when(text.str.contains(rounded)).then(pl.lit(message)))
        broken = text.str.contains(r"^#(ERROR!|REF!|N/A|VALUE!|NAME\?)$")
        work.fault(name, pl.when(broken).then(pl.lit("is a formula's error. Correct it.")))
        value = pl.col(name).str.replace(r"""^="(.*)"$|^'(\d+)$""", "${1}${2}")  # the ways to keep zeros from Excel
        work.rows = work.rows.with_columns(pl.when(value != "").then(value))


def _require(work: Typing) -> None:
    faulty = pl.concat(work.faults)
    for group in work.layout.required:
        names = [name for name in group if name in work.present] or list(group)
        titles = [header.title(name) for header in work.body.headers for name in names]
        explained = faulty.filter(pl.col("column").is_in(titles) | pl.col("column").is_null())["index"]
        blank = pl.all_horizontal(pl.col(name).is_null() for name in group) & ~pl.col("index").is_in(
            explained.implode()
        )
        advice = "A blank amount is never taken as zero. Fill it in." if "amount" in group else "Fill it in."
        unused = pl.col(f"text:{names[0]}").is_not_null()
        message = pl.when(unused).then(pl.lit(f"counts as blank. {advice}")).otherwise(pl.lit(f"It is blank. {advice}"))
        work.fault(names[0], pl.when(blank).then(message))
