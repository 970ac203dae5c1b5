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


def is_uk_table(start: str) -> bool:
    return bool(re.match(r'(?i)\s*("?report date.*\n)?.*\bunique id"?[,;\t]"?ofsi group id\b', start))


def is_closed_list(start: str) -> bool:
    """OFSI's consolidated list, as CSV or XML."""
    return bool(re.match(r'\s*"?Last Updated.*\n"?Name 6\b', start)) or "<ArrayOfFinancialSanctionsTarget" in start


def _date(line: str) -> date | None:
    with suppress(ValueError, OverflowError):
        return parser.parse(line.partition(":")[2].strip('",;\t\r '), dayfirst=True).date()
    return None


def _rows(table: str) -> pl.DataFrame:
    separator = re.findall(r'(?i)unique id"?(.)', table[:2000])[0]
    try:
        rows = pl.read_csv(io.StringIO(table), separator=separator, infer_schema=False)
    except pl.exceptions.ComputeError:
        raise Refused(f"Its rows do not fit its header. {_AGAIN}") from None
    rows = rows.rename(lambda name: name.strip().lower()).filter(pl.any_horizontal(pl.all().is_not_null()))
    wanted = [_ID, *_NAMES, "name type", "alias strength", "designation type"]
    wanted += [name for names in _DETAILS.values() for name in names]
    if lacking := [name for name in wanted if name not in rows.columns]:
        raise Refused(f"It lacks columns of the UK Sanctions List: {', '.join(lacking)}. Download it again.")
    if table.rstrip().rpartition("\n")[2].count(separator) < rows.width - 1 and not table.endswith("\n"):
        raise Refused(f"Its last row is not whole. {_AGAIN}")
    return rows.select(wanted).fill_null("")


def read(text: str) -> pl.DataFrame:
    first, _, rest = text.lstrip().partition("\n")
    is_dated = "report date" in first.lower()
    rows = _rows(rest if is_dated else text.lstrip())
    name = pl.concat_list(pl.concat_str(_NAMES, separator=" "), "name type", "alias strength")
    details = {key: pl.concat_list(names).explode().unique(maintain_order=True) for key, names in _DETAILS.items()}
    designations = rows.group_by(_ID, maintain_order=True).agg(
        kind=pl.first("designation type"), names=name.unique(maintain_order=True), **details
    )
    found = [uk.entry(row.pop(_ID).strip(), **row) for row in designations.iter_rows(named=True)]
    return entries.whole(found, uk.FORM, _date(first) if is_dated else None)
