"""Remittance advices. A bad one must not stop the run, and whatever says whose it is must still hold them."""

import re
from contextlib import suppress
from dataclasses import replace

import polars as pl

from cashops.core.errors import Refused
from cashops.core.text import decode
from cashops.engine.feeds import Feed
from cashops.engine.parsed_files import refusing_crashes
from cashops.intake import sheets
from cashops.intake.layouts import PLACE, Content, Layout
from cashops.intake.options import FeedOptions
from cashops.intake.reader import Reading, read_table

_LAYOUT = Layout(
    {"receipt_id": Content.IDENTIFIER, "memo": Content.TEXT, "reference": Content.IDENTIFIER, "amount": Content.MONEY},
    (("receipt_id",),),
    is_export=True,
    subject="receipts",
)
_MOST_SEARCHED, _MOST_NUMBERS = 1_000_000, 5000


class _Advices(Feed):
    def read(self, content: bytes, path: str, options: FeedOptions, home_currency: str) -> Reading:
        try:
            with refusing_crashes(path):
                return super().read(content, path, options, home_currency)
        except Refused as refusal:
            problem = refusal.problems[0]
        lenient = options.model_copy(update={"bad_rows": "quarantine", "unknown_columns": "warn"})
        as_text = replace(_LAYOUT, fields={**_LAYOUT.fields, "amount": Content.TEXT})
        rows = amounts = pl.DataFrame(schema=_LAYOUT.schema)
        with suppress(Refused), refusing_crashes(path):
            rows = read_table(content, path, as_text, lenient, home_currency).frames["rows"]
            amounts = super().read(content, path, lenient, home_currency).frames["rows"]
        place = list(PLACE)
        rows = rows.drop("amount").join(amounts.select(*place, "amount"), place, "left", nulls_equal=True).sort(place)
        # What is in no row that could be read stands under the file's name, as an advice for money yet to be seen.
        read = {*rows["receipt_id"], *rows["reference"]}
        lost = [each for each in _numbers_in(content, path) if each not in read]
        loose = [{"receipt_id": path, "reference": each, "source_row": 0} for each in lost[:_MOST_NUMBERS]]
        rows = pl.concat([rows.select(_LAYOUT.schema.names()), pl.DataFrame(loose, _LAYOUT.schema)])
        note = f"{path} was set aside, apart from what could be read of it. {problem}"
        return Reading({"rows": rows}, rows.height, notes=[note])


def _numbers_in(content: bytes, path: str) -> list[str]:
    """Whatever may be an invoice's number: each word that has a digit, and the likes of `INV 7`."""
    text = decode(content[:_MOST_SEARCHED]).replace("\0", "")
    with suppress(Refused), refusing_crashes(path):
        lines = (line for sheet in sheets.read_sheets(content, path, len) for line in sheet.lines.head(_MOST_NUMBERS))
        text = "\n".join(lines)[:_MOST_SEARCHED]
    words = re.findall(r"[^\W_]+(?:[-/_.][^\W_]+)*", text) + re.findall(r"\b[A-Za-z]{1,5} [0-9][0-9/-]*", text)
    return list(dict.fromkeys(each for each in words if 2 < len(each) <= 40 and re.search("[0-9]", each)))


REMITTANCES = _Advices("billing/remittances", "Remittance advices: which invoices each receipt is for.", _LAYOUT)
