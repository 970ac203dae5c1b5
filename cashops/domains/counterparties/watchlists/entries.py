"""The one shape that every kind of list is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

import polars as pl

from cashops.core.errors import Refused
from cashops.intake.layouts import PLACE

INDIVIDUAL, COMPANY, VESSEL = TYPES = ("individual", "company", "vessel")
# OFAC publishes one list as several files. Any other file is a whole list, and so has only the first part.
ENTRIES = "entries"
# Each holds any number of values.
SEVERAL = ("aliases", "weak_aliases", "date_of_birth", "country", "identifiers", "programme")
SEPARATOR = "; "
SCHEMA = pl.Schema(
    {
        **dict.fromkeys(("entry_id", "name", "entry_type", *SEVERAL, "form", "part"), pl.String()),
        "published_on": pl.Date(),
        **PLACE,
    }
)


@dataclass
class Entry:
    entry_id: str
    name: str | None = None
    entry_type: str | None = None
    aliases: list[str] = field(default_factory=list)
    weak_aliases: list[str] = field(default_factory=list)
    date_of_birth: list[str] = field(default_factory=list)
    country: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)
    programme: list[str] = field(default_factory=list)


def _joined(values: Iterable[str]) -> str | None:
    tidy = (" ".join(value.replace(";", ",").split()) for value in values)
    return SEPARATOR.join(dict.fromkeys(filter(None, tidy))) or None


def frame(entries: Iterable[Entry], form: str, part: str = ENTRIES, published_on: date | None = None) -> pl.DataFrame:
    """`source_row` counts the entries, in the order of the file."""
    about = {"form": form, "part": part, "published_on": published_on}
    rows = [
        vars(entry) | {name: _joined(getattr(entry, name)) for name in SEVERAL} | about | {"source_row": number}
        for number, entry in enumerate(entries, start=1)
    ]
    return pl.DataFrame(rows, SCHEMA)


def whole(found: Sequence[Entry], form: str, published_on: date | None) -> pl.DataFrame:
    """Of a list that is one file."""
    for number, entry in enumerate(found, start=1):
        if not (entry.entry_id and entry.name):
            raise Refused(f"Its entry number {number} has no {'name' if entry.entry_id else 'id'}. Download it again.")
    return frame(found, form, published_on=published_on)
