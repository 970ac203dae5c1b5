"""Tables of money received."""

import re
from dataclasses import replace

import polars as pl

from cashops.core.errors import Problem, Refused
from cashops.engine.feeds import Feed
from cashops.intake import lexicon
from cashops.intake.layouts import Content, Layout
from cashops.intake.options import FeedOptions
from cashops.intake.reader import Reading

_LAYOUT = Layout(
    {"receipt_id": Content.IDENTIFIER, "receipt_date": Content.DATE, "amount": Content.MONEY}
    | {"payer_account": Content.IDENTIFIER}
    | dict.fromkeys(("payer", "reference", "currency"), Content.TEXT),
    (("receipt_id",), ("receipt_date",), ("amount",)),
    is_export=True,
    subject="receipts",
)


class _Receipts(Feed):
    def read(self, content: bytes, path: str, options: FeedOptions, home_currency: str) -> Reading:
        """A currency that is no code would fit no invoice, and be totalled apart."""
        reading = super().read(content, path, options, home_currency)
        rows, codes = reading.frames["rows"], {}
        firsts = rows.drop_nulls("currency").unique("currency", keep="first", maintain_order=True)
        for written, row in firsts.select("currency", "source_row").iter_rows():
            named = {written.upper()} if re.fullmatch("[A-Za-z]{3}", written) else lexicon.currencies_in(written)
            if len(named) != 1:
                message = "is not one currency. Write a code like USD."
                raise Refused(Problem(message, path, row=row, column="currency", value=written))
            [codes[written]] = named
        return replace(reading, frames=reading.frames | {"rows": rows.with_columns(pl.col("currency").replace(codes))})


RECEIPTS = _Receipts(
    "billing/receipts", "Money received, as a lockbox, a card processor or a cash book lists it.", _LAYOUT
)
