"""Reads a list of supplier bills as accounting systems print them, and tests it against its own totals."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import polars as pl

from cashops.core.errors import Problem, Refused, counted, quoted
from cashops.engine.feeds import Feed
from cashops.intake import bill_statuses, headings, importer, lexicon, mapping, survey
from cashops.intake.layouts import Content, HeaderMatcher, Layout
from cashops.intake.mapping import Mapping
from cashops.intake.non_data_rows import Findings
from cashops.intake.options import TABLE_KEYS, FeedOptions
from cashops.intake.questions import Answer, Asked, Question
from cashops.intake.reader import Reading, finished, naming_file, typed_table
from cashops.intake.sheets import Sheet, read_sheets
from cashops.intake.survey import Survey
from cashops.intake.values import Typing

_ID, _TEXT, _DATE, _MONEY = Content.IDENTIFIER, Content.TEXT, Content.DATE, Content.MONEY
_EVIDENCE = dict.fromkeys(("total", "amount_paid", "balance", "line_amount"), _MONEY) | {"document_type": _TEXT}
LAYOUT = Layout(
    {"bill_id": _ID, "supplier": _TEXT, "due_date": _DATE, "amount_due": _MONEY}
    | dict.fromkeys(("bill_date", "expected_date", "paid_date"), _DATE)
    | dict.fromkeys(("gl_account", "cash_code"), _ID)
    | dict.fromkeys(("currency", "entity", "status", "description"), _TEXT)
    | _EVIDENCE,
    (("bill_id",), ("supplier",), ("due_date",), ("amount_due",)),
    is_export=True,
    is_report=True,
    subject="payables",
    evidence=tuple(_EVIDENCE),
)
KEYS = TABLE_KEYS | {"sign", "codes", "invoice_lines"}
TITLES = pl.Schema({"title": pl.String()})
UNNUMBERED = "(no number)"
_TOTAL = rf"^[\x00\s]*{lexicon.phrases('total')}\b"
_DUE = pl.col("amount_due")


def _is_running(look: Survey, balance: int, amount: int) -> bool:
    balances, amounts = look.numbers(balance), look.numbers(amount)
    steps = [(b or 0) - (a or 0) == step for a, b, step in zip(balances, balances[1:], amounts[1:], strict=False)]
    return 2 * sum(steps) > len(steps)


def find_columns(look: Survey, options: FeedOptions, name: str = "") -> Mapping:
    """What is owed is a column of its own, or a balance, or the bills' totals if the file shows which are open."""
    found = mapping.by_names(look, LAYOUT, options)
    at = found.found
    if not found.lacks("amount_due"):
        return found
    if "balance" in at and not ("total" in at and _is_running(look, at["balance"], at["total"])):
        source = "balance"
    elif "total" not in at or "amount_paid" in at:
        return found
    elif at.keys() & {"status", "paid_date"} or lexicon.mentions(f"{look.title} {name}", "payables_title"):
        source = "total"
    else:
        header = found.header(at["total"])
        text = f"Nothing in it says which bills are paid. Is all of {quoted(header)} still owed on each?"
        raise Asked(Question("columns.amount_due", text, (Answer(header, "it is; if not, export the open bills"),)))
    position = at[source]
    found.release(source)
    found.take("amount_due", position)
    return found


def _mark_rows(work: Typing) -> None:
    """Sets `is_bill`, and takes the supplier from the headings where there is no column for it."""
    dated = pl.coalesce("due_date", "bill_date").is_not_null()
    rows = work.rows.with_columns(dated=dated, has_figure=_DUE.is_not_null())
    is_total = ~pl.col("dated") & pl.col("line").str.contains(_TOTAL)
    filled = pl.col("line").str.count_matches(r"[^\x00]*[^\x00\s][^\x00]*")
    is_heading = ~pl.col("dated") & pl.col("text:amount_due").is_null() & (filled <= 2)
    # A subtotal may have no label at all.
    is_total |= ~pl.col("dated") & ~pl.col("line").str.contains(r"\pL")
    rows = rows.with_columns(is_total=is_total, is_bill=~(is_total | is_heading))
    if "supplier" not in work.present:
        rows = rows.with_columns(supplier=headings.find(rows, work.body.title_rows)["heading"])
    work.rows = rows


def _printed_totals(rows: pl.DataFrame) -> list[tuple[int, Decimal, Decimal]]:
    """A total is of the bills since some earlier row: a group's, or the whole list's."""
    running = rows.with_columns(so_far=pl.when("is_bill").then(_DUE).otherwise(0).fill_null(0).cum_sum())
    starts, previous, totals = {Decimal(0)}, Decimal(0), []
    for index, is_total, printed, so_far in (
        running.filter(~pl.col("is_bill")).select("index", "is_total", _DUE, "so_far").rows()
    ):
        if is_total and printed is not None:
            totals.append((index, printed, printed if so_far - printed in starts else so_far - previous))
            previous = so_far
        starts.add(so_far)
    return totals


def _with_signs(work: Typing, options: FeedOptions) -> None:
    """What is owed becomes positive, and a credit negative."""
    amounts = work.rows.filter("is_bill")["amount_due"]
    if not options.given("sign") and (amounts < 0).sum() > (amounts > 0).sum():
        answers = (
            Answer("inflow_positive", "what is owed has a minus"),
            Answer("outflow_positive", "they are credits"),
        )
        raise Asked(Question("sign", "Most of its amounts are negative. What are they?", answers))
    kind = pl.col("document_type")
    is_credit = kind.str.contains(rf"\b{lexicon.phrases('credit_document')}\b").fill_null(False)
    owed = -_DUE if options.given("sign") == "inflow_positive" else _DUE
    work.rows = work.rows.with_columns(amount_due=pl.when(is_credit).then(-_DUE.abs()).otherwise(owed))


def _with_statuses(work: Typing, options: FeedOptions) -> None:
    meanings = {}
    for word, row in (
        work.rows.filter("is_bill")
        .drop_nulls("status")
        .unique("status", keep="first", maintain_order=True)
        .select("status", "row")
        .rows()
    ):
        try:
            meaning = bill_statuses.meaning_of(word, options.codes.get("status", {}))
        except ValueError:
            place = Problem("", row=row, column="status", value=word)
            raise bill_statuses.asked(place, work.rows.filter("is_bill", status=word)["amount_due"]) from None
        meanings[word] = meaning if meaning in bill_statuses.MEANINGS else None
    said = pl.col("status").replace_strict(meanings, default=None, return_dtype=pl.String)
    # Beside a column of what is open, a day of payment may be that of a part.
    is_whole = not work.rows["total"].count() and not _is_open_amount(work)
    is_paid = (_DUE == 0) | (pl.col("paid_date").is_not_null() & is_whole)
    is_owed = ~said.is_in(bill_statuses.NOT_OWED).fill_null(False)
    work.rows = work.rows.with_columns(
        status=pl.when(is_paid & is_owed).then(pl.lit("paid")).otherwise(said.fill_null("open"))
    )


def _is_open_amount(work: Typing) -> bool:
    return not lexicon.columns_named("payables", "total", {0: work.body.headers[0].title("amount_due")})


def _with_currency(work: Typing) -> None:
    """From its column, or else the amount's symbol or header."""
    named = lexicon.currencies_in(work.body.headers[0].title("amount_due"))
    symbol = pl.col("text:amount_due").str.extract(r"([€£]|\b[A-Z]{3}\b)").replace(lexicon.CURRENCY_NAMES)
    of_header = pl.lit(named.pop() if len(named) == 1 else None, pl.String)
    given = pl.col("currency").str.to_uppercase().replace(lexicon.CURRENCY_NAMES)
    work.rows = work.rows.with_columns(currency=pl.coalesce(given, symbol, of_header))


def _without_further_lines(work: Typing, options: FeedOptions) -> None:
    """Some exports have a row for each line of a bill, and repeat on each what is due on the whole."""
    bill = pl.struct("supplier", "bill_id", "entity", "due_date", "amount_due")
    is_repeat = pl.col("is_bill") & ~bill.is_first_distinct() & (pl.col("bill_id") != UNNUMBERED)
    way = options.invoice_lines or ("repeat" if "line_amount" in work.present else None)
    differ = pl.struct("gl_account", "description").is_first_distinct().over(bill)
    if not way and work.rows.select((is_repeat & differ).any()).item():
        answers = (Answer("repeat", "each repeats what is due on the bill"), Answer("add", "each gives its own part"))
        raise Asked(Question("invoice_lines", "A bill has several rows of one amount. What is that amount?", answers))
    if way == "repeat":
        work.rows = work.rows.with_columns(is_bill=pl.col("is_bill") & ~is_repeat)


def _read(sheets: list[Sheet], name: str, options: FeedOptions, currency: str, is_inspection: bool) -> Reading:
    look = survey.of(sheets, HeaderMatcher(LAYOUT, options))
    found = find_columns(look, options, name)
    if found.lacks("supplier") and lexicon.mentions(" | ".join(look.headers).replace("_", " "), "customer"):
        raise Refused(
            "This lists what customers owe, and not supplier bills. Load it with `--feed billing/bills/snapshot`."
        )
    entry: dict[str, Any] = found.entry(ignoring_the_rest=is_inspection)
    mapped = mapping.with_additions(options, entry)
    is_net = found.lacks("amount_due") and {"total", "amount_paid"} <= found.found.keys()
    worked_out = {"supplier": bool(look.title_rows), "amount_due": is_net}
    layout = replace(LAYOUT, required=tuple(group for group in LAYOUT.required if not worked_out.get(group[0])))
    table = typed_table(sheets, name, layout, mapped, currency)
    work = table.typing
    if is_net:
        owed = pl.col("total") - pl.col("amount_paid").fill_null(0)
        work.rows = work.rows.with_columns(
            owed.cast(_MONEY.polars).alias("amount_due"), pl.col("text:total").alias("text:amount_due")
        )
    _mark_rows(work)
    work.rows = work.rows.with_columns(
        pl.when("dated").then(pl.col("bill_id").fill_null(UNNUMBERED)).otherwise("bill_id")
    )
    _without_further_lines(work, mapped)
    totals = _printed_totals(work.rows)
    _with_signs(work, mapped)
    _with_statuses(work, mapped)
    _with_currency(work)
    # A credit falls due on no day.
    work.rows = work.rows.with_columns(
        due_date=pl.when(_DUE <= 0).then(pl.coalesce("due_date", "bill_date")).otherwise("due_date")
    )
    work.layout = LAYOUT
    reading = finished(table, mapped, Findings(work.rows.filter(~pl.col("is_bill"))["index"].to_list(), totals))[1]
    reading.frames["titles"] = pl.DataFrame({"title": [reading.title]}, TITLES)
    reading.entry, reading.options = entry | (work.conventions if entry else {}), mapped
    reading.evidence = [f"printed totals that tie: {len(totals):,}"] * bool(totals)
    return reading


def figures(reading: Reading) -> str:
    bills = reading.frames["rows"].filter(~pl.col("status").is_in(bill_statuses.NOT_OWED))
    sums = bills.group_by("currency").agg(_DUE.sum()).sort("currency").rows()
    owed = ", ".join(f"{amount:,.2f} {currency or ''}".strip() for currency, amount in sums) or "nothing"
    return f"{owed} owed on {counted(len(bills), 'bill')} of {counted(bills['supplier'].n_unique(), 'supplier')}"


def read(content: bytes, name: str, options: FeedOptions, currency: str, *, is_inspection: bool = False) -> Reading:
    with naming_file(name):
        sheets = read_sheets(content, name, survey.header_score(HeaderMatcher(LAYOUT, options)))
        try:
            return _read(sheets, name, options, currency, is_inspection)
        except Asked as asked:

            def outcome(chosen: FeedOptions) -> str:
                return figures(_read(sheets, name, chosen, currency, is_inspection))

            raise Asked(importer.with_figures(asked.question, options, outcome)) from None


@dataclass(frozen=True)
class PayablesFeed(Feed):
    def read(self, content: bytes, path: str, options: FeedOptions, home_currency: str) -> Reading:
        return read(content, path, options, home_currency)

    def repeats(self, path: str, earlier: str) -> bool:
        """Once a new bill is paid, the list is just what it was before, and that is news."""
        return path == earlier
