"""The UK Sanctions List as CSV: a line with its date, a header, and a row for each mix of an entry's details."""

import io
import re
from contextlib import suppress
from datetime import date

import polars as pl
from dateutil import parser

from cashops.core.errors import Refused
from cashops.domains.counterparties.watchlists import entries, uk

_ID = "unique id"
_NAMES = [f"name {place}" for place in range(1, 7)]
_DETAILS = {
    "non_latin_names": ["name non-latin script"],
    "births": ["d.o.b"],
    "countries": ["nationality(/ies)", "address country"],
    "numbers": ["passport number", "national identifier number", "business registration number (s)", "imo number"],
    "regimes": ["regime name"],
}
_AGAIN = "The list may have been cut short. Download it again."


def _header(text: str) -> re.Match[str] | None:
    return re.search(r"(?i)(?:^|[\r\n])(?=[^\r\n]*\bofsi group id\b)([^\r\n]*\bunique id\b[^\r\n]*)", text[:5000])


def is_uk_table(start: str) -> bool:
    return bool(_header(start))


def is_closed_list(start: str) -> bool:
    """OFSI's consolidated list, as CSV or XML."""
    return bool(re.match(r'\s*"?Last Updated.*\n"?Name 6\b', start)) or "<ArrayOfFinancialSanctionsTarget" in start


def _date(preamble: str) -> date | None:
    with suppress(ValueError, OverflowError):
        if stated := re.search(r"(?i)report date:\s*([\w /-]+)", preamble):
            day: date = parser.parse(stated[1], dayfirst=True).date()
            return day
    return None


def _rows(table: str, header: str) -> pl.DataFrame:
    separator = max(",;\t", key=header.count)
    try:
        rows = pl.read_csv(io.StringIO(table), separator=separator, infer_schema=False)
    except pl.exceptions.ComputeError:
        raise Refused(f"Its rows do not fit its header. {_AGAIN}") from None
    rows = rows.rename(lambda name: name.strip().lower()).select(pl.all().str.strip_chars())
    rows = rows.filter(pl.any_horizontal(pl.all() != ""))
    wanted = [_ID, *_NAMES, "name type", "alias strength", "designation type"]
    wanted += [name for names in _DETAILS.values() for name in names]
    if lacking := [name for name in wanted if name not in rows.columns]:
        raise Refused(f"It lacks columns of the UK Sanctions List: {', '.join(lacking)}. Download it again.")
    if table.rstrip().rpartition("\n")[2].count(separator) < rows.width - 1 and not table.endswith("\n"):
        raise Refused(f"Its last row is not whole. {_AGAIN}")
    return rows.select(wanted).fill_null("")


def read(text: str) -> pl.DataFrame:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header = _header(text)
    assert header
    rows = _rows(text[header.start(1) :], header[1])
    name = pl.concat_list(pl.concat_str(_NAMES, separator=" "), "name type", "alias strength")
    details = {key: pl.concat_list(names).explode().unique(maintain_order=True) for key, names in _DETAILS.items()}
    designations = rows.group_by(_ID, maintain_order=True).agg(
        kind=pl.first("designation type"), names=name.unique(maintain_order=True), **details
    )
    found = [uk.entry(row.pop(_ID), **row) for row in designations.iter_rows(named=True)]
    return entries.whole(found, uk.FORM, _date(text[: header.start(1)]))
