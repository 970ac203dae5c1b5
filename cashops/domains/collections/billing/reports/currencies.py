"""The currency of each bill: from a column, a symbol, the amount's header or the title."""

import polars as pl

from cashops.core.errors import quoted
from cashops.domains.collections.billing.feeds import AGES
from cashops.domains.collections.billing.reports import columns, words
from cashops.domains.collections.billing.reports.amounts import header
from cashops.intake import currencies, lexicon
from cashops.intake.amounts import read_amounts
from cashops.intake.layouts import Content
from cashops.intake.options import FeedOptions
from cashops.intake.values import Typing

# Those whose names are in the vocabulary.
_NAMED = ("USD", "EUR", "GBP", "CAD", "AUD", "CHF")
_CURRENCY = pl.col("currency")


def _symbols(work: Typing, fields: list[str], home: str) -> pl.Expr:
    """The currency that each amount's symbol shows. A bare $ says nothing where it may be our own."""
    found: list[pl.Expr] = []
    for name in fields:
        text = work.rows[f"text:{name}"]
        if text.str.contains(r"[\pL\p{Sc}]").any():
            read = read_amounts(work.stacked([name]), False, ".", home, Content.MONEY.polars)[0]["currency"]
            found.append(pl.when((pl.lit(read) != home) | ~pl.lit(text).str.contains(r"^[^\pL]*\$")).then(read))
    return pl.coalesce(found or [pl.lit(None, pl.String)])


def fill_in(work: Typing, options: FeedOptions, home: str, *, is_familiar: bool) -> list[str]:
    """Fills in each row's currency, and gives what showed it. What stays blank is the bill unit's."""
    fields = [name for name in ("amount_due", "debit", "credit", *AGES) if name in work.present]
    constant, title = options.constants.get("currency", "").upper(), header(work, fields[0])
    stated = pl.coalesce(
        pl.when(_CURRENCY.is_in(list(options.codes.get("currency", ())))).then(_CURRENCY),
        *(pl.when(words.holds_phrase("currency", code)).then(pl.lit(code)) for code in _NAMED),
        _CURRENCY,
    )
    codes, where = lexicon.currencies_in(title), f"the header {quoted(title)}"
    is_converted = bool(codes) or columns.is_in_home_currency(title) or "foreign_total" in work.present
    written_in = work.rows.filter(pl.col("due_date").is_not_null()).select(stated).to_series()
    if "foreign_due" in work.present:
        stated = pl.when(pl.col("foreign_due").is_not_null()).then(stated)
    elif is_converted:  # the column gives the currency that the bill was written in, and not that of this amount
        stated = pl.col("local_currency")
    work.rows = work.rows.with_columns(currency=pl.coalesce(stated, _symbols(work, fields, constant or home)))
    has_column = "currency" in work.present and not is_converted
    if not codes and not has_column:
        codes, where = currencies.in_title(work.body.title_rows), "its title"
    shown = work.rows["currency"].drop_nulls().unique()
    if not (codes or has_column) and len(shown) == 1 and "foreign_due" not in work.present:
        dollars = any(work.rows[f"text:{name}"].str.contains("$", literal=True).any() for name in fields)
        codes, where = (set() if dollars else set(shown)), "the sign on its amounts"
    if constant:
        currencies.refuse_other_than(constant, codes, where)
    elif codes:
        work.rows = work.rows.with_columns(_CURRENCY.fill_null(code := currencies.the_one_named(codes, where)))
        return [f"it is in {code}, by {where}"]
    elif is_converted and not len(shown) and len(written_in) and (written_in != home).fill_null(False).all():
        why = f"{quoted(title)} is in the currency of its books, and no invoice is in {home}."
        raise currencies.which(why, [written_in[0], home])
    elif not (is_familiar or len(shown)):
        currencies.ask_if_written_abroad(work.conventions.get("decimal"), home)
    return []


def in_own_currency(rows: pl.DataFrame, work: Typing) -> pl.DataFrame:
    """Puts amounts in the currency that was billed, since a customer is not asked for their value in our books."""
    if "foreign_due" not in work.present or "currency" not in work.present:
        return rows
    is_foreign = pl.col("foreign_due").is_not_null() & pl.col("text:currency").is_not_null()
    is_same = pl.col("foreign_due") == pl.col("amount_due")
    total = pl.coalesce("foreign_total", pl.when(is_same).then("total"))
    return rows.with_columns(
        amount_due=pl.when(is_foreign).then("foreign_due").otherwise("amount_due"),
        total=pl.when(is_foreign).then(total).otherwise("total"),
    )
