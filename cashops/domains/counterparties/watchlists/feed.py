"""The feed of watchlists. Each folder in `data/inbox/watchlists/` is one list."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

import polars as pl

from cashops.core.errors import Refused
from cashops.core.text import decode
from cashops.domains.counterparties.conforming import text
from cashops.domains.counterparties.watchlists import entries, ofac, uk_table, xml_lists
from cashops.domains.counterparties.watchlists.entries import COMPANY, INDIVIDUAL, SEVERAL, VESSEL
from cashops.engine.feeds import Feed
from cashops.intake import markup
from cashops.intake.layouts import Content, Layout
from cashops.intake.options import TABLE_KEYS, FeedOptions
from cashops.intake.reader import REJECTED, Reading, naming_file, read_table

FOLDER = "watchlists"
# An entry of any other type is compared both as a person and as a company.
_TYPES = {
    **dict.fromkeys(("individual", "person", "natural person"), INDIVIDUAL),
    **dict.fromkeys(("company", "entity", "organisation", "organization", "enterprise"), COMPANY),
    **dict.fromkeys(("vessel", "ship", "aircraft"), VESSEL),
}
_SNIFFED = 40_000


def list_of(folder: str) -> str | None:
    top, name = [*folder.split("/"), ""][:2]
    return name if top == FOLDER and name else None


def _is_xml(start: str) -> bool:
    is_table = markup.is_spreadsheet_xml(start) or "<table" in start.lower()
    return start.lstrip().startswith("<") and not is_table


def _reader(content: bytes, name: str) -> Callable[[str], pl.DataFrame] | None:
    """Of a list as its publisher writes it."""
    start = decode(content[:_SNIFFED])
    if uk_table.is_closed_list(start):
        return _refusing("OFSI's consolidated list was closed in January 2026. Load the UK Sanctions List instead.")
    if _is_xml(start):
        return xml_lists.read
    if uk_table.is_uk_table(start):
        return uk_table.read
    if re.match(r'(?i)\s*"?(fileGenerationDate|Date_file)"?[,;]', start):
        return _refusing("It is the EU's list as CSV. Load its XML, version 1.1, which is on the same page.")
    return ofac.read if ofac.is_ofac(start, PurePosixPath(name).name) else None


def _refusing(why: str) -> Callable[[str], pl.DataFrame]:
    def read(_: str) -> pl.DataFrame:
        raise Refused(why)

    return read


def is_official(content: bytes, name: str) -> bool:
    return bool(_reader(content, name))


def is_recognised(content: bytes, name: str) -> bool:
    """Whether a file that might be anything is one of the official lists."""
    reader = _reader(content, name)
    return xml_lists.has_known_root(decode(content[:_SNIFFED])) if reader is xml_lists.read else bool(reader)


@dataclass(frozen=True)
class WatchlistFeed(Feed):
    def holds(self, path: str) -> bool:
        return bool(list_of(path))

    def repeats(self, path: str, earlier: str) -> bool:
        return list_of(path) == list_of(earlier)

    def read(self, content: bytes, path: str, options: FeedOptions, home_currency: str) -> Reading:
        with naming_file(path):
            if reader := _reader(content, path):
                rows = reader(decode(content))
                reading = Reading({"rows": rows, "rejected": pl.DataFrame(schema=REJECTED)}, len(rows))
            else:
                reading = self._table(content, path, options, home_currency)
            if reading.frames["rows"].is_empty():
                raise Refused("It has no entries, so nobody would be screened against it. Download the list again.")
        return reading

    def _table(self, content: bytes, path: str, options: FeedOptions, home_currency: str) -> Reading:
        assert self.layout
        try:
            reading = read_table(content, path, self.layout, options, home_currency)
        except Refused as refusal:
            raise Refused(*(each for each in refusal.problems if "bad_rows" not in each.message)) from None
        rows = reading.frames["rows"].with_columns(
            pl.col(SEVERAL).str.replace_all(r"\s*[;|\n]\s*", entries.SEPARATOR),
            text.plain(reading.frames["rows"]["entry_type"]).replace_strict(
                _TYPES, default=None, return_dtype=pl.String
            ),
            form=pl.lit("table"),
            part=pl.lit(entries.ENTRIES),
            published_on=pl.lit(None, pl.Date),
        )
        reading.frames["rows"] = rows.select(entries.SCHEMA.names())
        return reading


WATCHLIST = WatchlistFeed(
    f"{FOLDER}/LIST",
    "Each list of sanctioned or barred parties, as it is published or as a table.",
    Layout(
        {"entry_id": Content.IDENTIFIER, **dict.fromkeys(("name", "entry_type", *SEVERAL), Content.TEXT)},
        (("entry_id",), ("name",)),
        key="entry_id",
        is_export=True,
        subject="watchlists",
    ),
    # A row that was set aside would be a party that nobody is screened against.
    TABLE_KEYS - {"bad_rows"},
)
