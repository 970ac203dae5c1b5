"""Turns a body's text into typed fields, and says what is wrong with each cell that will not turn."""

from collections.abc import Iterator

import polars as pl

from cashops.intake.amounts import read_amounts
from cashops.intake.bodies import Body
from cashops.intake.dates import read_dates, time_of_day
from cashops.intake.layouts import AMOUNT_PARTS, Content, Layout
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
_BLANK = " \t\r\n\u00a0\u202f\u200b\ufeff"
_SIDES = {
    "c": 1,
    "cr": 1,
    "credit": 1,
    "crdt": 1,
    "h": 1,
    "d": -1,
    "dr": -1,
    "db": -1,
    "debit": -1,
    "dbit": -1,
    "s": -1,
}


class _Typing:
    """The rows so far, with each field's original text kept beside it as `text:<field>`."""

    def __init__(self, body: Body, layout: Layout) -> None:
        self.body, self.layout = body, layout
        self.present = [name for name in layout.fields if any(name in header.positions for header in body.headers)]
        blanks = [pl.lit(None, content.polars).alias(name) for name, content in layout.fields.items()]
        self.rows = body.rows.with_columns(pl.col(name).alias(f"text:{name}") for name in layout.fields)
        self.rows = self.rows.with_columns(blanks).with_columns(
            pl.when(pl.col(f"text:{name}").str.contains(f"[^{_BLANK}]")).then(f"text:{name}") for name in self.present
        )
        self.faults = [pl.DataFrame(schema=FAULTS)]

    def title(self, name: str) -> pl.Expr:
        titles = [header.title(name) for header in self.body.headers]
        return pl.lit(titles[0]) if len(set(titles)) == 1 else pl.lit(pl.Series(titles)).gather(pl.col("header"))

    def fault(self, name: str | None, message: pl.Expr | pl.Series) -> None:
        """Reject the rows where `message` is not null."""
        found = self.rows.with_columns(message=message).filter(pl.col("message").is_not_null())
        value = pl.col(f"text:{name}").str.strip_chars(_BLANK) if name else pl.lit(None, pl.String)
        column = self.title(name) if name else pl.lit(None, pl.String)
        self.faults.append(found.with_columns(column=column, value=value).select(FAULTS.names()))

    def stacked(self, names: list[str]) -> pl.DataFrame:
        """Several fields' cells, one below the other, so that a convention is decided from them all."""
        return pl.concat(
            self.rows.with_columns(
                text=f"text:{name}", column=self.title(name), is_month=self.layout.fields[name] is Content.MONTH
            ).select("sheet", "row", "text", "column", "is_month")
            for name in names
        )

    def unstack(self, names: list[str], read: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
        for number, name in enumerate(names):
            part = read.slice(number * self.rows.height, self.rows.height)
            self.rows = self.rows.with_columns(part["value"].alias(name))
            self.fault(name, part["fault"])
            yield name, part

    def having(self, *contents: Content) -> list[str]:
        return [name for name in self.layout.having(*contents) if name in self.present]


def read_values(
    body: Body, layout: Layout, options: FeedOptions, typed: bool, home_currency: str
) -> tuple[pl.DataFrame, pl.DataFrame, dict[str, str]]:
    """The typed rows, their faults, and the conventions that were used."""
    work = _Typing(body, layout)
    work.fault(None, pl.col("misshapen"))
    _texts(work, typed)
    decisions: dict[str, str | None] = {}
    if names := work.having(Content.DATE, Content.MONTH, Content.TIME):
        read, decisions["date_order"] = read_dates(work.stacked(names), options.date_order)
        list(work.unstack(names, read))
    for name in work.having(Content.TIME):
        midnight = pl.col(name).cast(Content.TIME.polars)
        work.rows = work.rows.with_columns(midnight + time_of_day(work.rows[f"text:{name}"]))
    dress: dict[str, pl.DataFrame] = {}
    for content in (Content.MONEY, Content.RATE):
        if names := work.having(content):
            cells = work.stacked(names)
            if "debit" in names or "credit" in names:  # accountants put a dash on the side that is not used
                cells = cells.with_columns(text=pl.when(~pl.col("text").str.contains(r"^[^\w#]+$")).then("text"))
            # A rate such as 1.085 never has thousands, so its point needs no other evidence.
            mark = options.decimal or (_mark_of_rates(cells) if content is Content.RATE else None)
            read, decisions["decimal"] = read_amounts(cells, typed, mark, home_currency, content.polars)
            dress |= dict(work.unstack(names, read))
    if layout.is_ledger:
        _describe_for_furniture(work)
    work.rows = work.rows.with_columns(
        pl.col(name).fill_null(value) for name, value in options.constants.items() if name in layout.fields
    )
    if layout.is_ledger:
        _signed_amount(work, dress, options)
        _currency(work, dress)
    work.rows = work.rows.with_columns(layout.derived)
    _require(work)
    rows = work.rows.drop(pl.selectors.starts_with("text:"), *(AMOUNT_PARTS if layout.is_ledger else ()))
    return rows, pl.concat(work.faults), {name: value for name, value in decisions.items() if value}


def _mark_of_rates(cells: pl.DataFrame) -> str | None:
    marks = [mark for mark in ".," if cells["text"].str.contains(mark, literal=True).any()]
    return "." if marks == ["."] else None


def normalised(texts: pl.Series) -> pl.Series:
    """Text that looks the same must compare the same: a Mac splits accents off, and a web page pastes hard spaces."""
    if not (texts.str.len_bytes() > texts.str.len_chars()).any():
        return texts
    return texts.str.normalize("NFC").str.replace_all(HARD_SPACES, " ")


def _texts(work: _Typing, typed: bool) -> None:
    identifiers = work.having(Content.IDENTIFIER)
    stripped = (
        pl.col(f"text:{name}").str.strip_chars(_BLANK).alias(name) for name in work.having(Content.TEXT) + identifiers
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


def _describe_for_furniture(work: _Typing) -> None:
    money = work.layout.having(Content.MONEY)
    others = [name for name in work.present if name not in money]
    needed = [name for group in work.layout.required for name in group if name in others]
    label = r"(?i)^\s*(sub|grand )?totals?:?\s*$"
    identifiers = [pl.col(name).str.contains(label) for name in work.having(Content.IDENTIFIER)]
    is_label = pl.any_horizontal(False, *identifiers).fill_null(False)
    work.rows = work.rows.with_columns(
        dated=pl.any_horizontal(not needed, *(pl.col(name).is_not_null() for name in needed)),
        has_amount_text=pl.any_horizontal(pl.col(f"text:{name}").is_not_null() for name in money),
        detail=pl.sum_horizontal(0, *(pl.col(f"text:{name}").is_not_null() for name in others)),
        key_is_label=is_label,
    )


def _signed_amount(work: _Typing, dress: dict[str, pl.DataFrame], options: FeedOptions) -> None:
    """Inflows become positive. Debit and credit, as columns or marks, say the direction themselves."""
    amount, debit, credit = pl.col("amount"), pl.col("debit"), pl.col("credit")
    side = pl.col("debit_credit").str.to_lowercase().str.strip_chars(".").replace_strict(_SIDES, default=None)
    unknown_side = side.is_null() & pl.col("debit_credit").is_not_null()
    work.fault("debit_credit", pl.when(unknown_side).then(pl.lit("is neither debit nor credit. Write D or C.")))
    net = pl.when(debit.is_not_null() | credit.is_not_null()).then(credit.fill_null(0) - debit.fill_null(0))
    disagree = pl.lit("does not equal the row's credit less its debit. Correct one, or `ignore` a column.")
    work.fault("amount", pl.when(amount.abs() != net.abs()).then(disagree))
    directed = pl.lit(dress["amount"]["directed"]) if "amount" in dress else pl.lit(False)
    # Beside a side, a minus is either the same thing said twice or a reversal. It is the first if every debit has it.
    said_twice = ((amount < 0) == (side < 0)).all() | ((amount < 0) == (side > 0)).all()
    size = pl.when(said_twice).then(amount.abs()).otherwise(amount)
    signed = (
        pl.when(side.is_not_null())
        .then(pl.when(side < 0).then(-size).otherwise(size))
        .when(directed | (options.sign == "inflow_positive"))
        .then(amount)
        .otherwise(-amount)
    )
    work.rows = work.rows.with_columns(
        amount=pl.coalesce(net, signed).cast(Content.MONEY.polars), negative_debit=pl.when(debit != 0).then(debit < 0)
    )


def _currency(work: _Typing, dress: dict[str, pl.DataFrame]) -> None:
    if "currency" not in work.layout.fields:
        return
    stated = pl.col("currency").str.to_uppercase()
    unreadable = pl.lit("is not a currency. Write its three-letter code, like USD.")
    work.fault("currency", pl.when(~stated.str.contains("^[A-Z]{3}$")).then(unreadable))
    work.rows = work.rows.with_columns(currency=pl.coalesce(stated, *(part["currency"] for part in dress.values())))


def _require(work: _Typing) -> None:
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
