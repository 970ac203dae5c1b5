"""A designation on the UK Sanctions List, whose XML and CSV have the same fields."""

import re
from collections.abc import Iterable, Sequence

from cashops.domains.counterparties.watchlists.entries import COMPANY, INDIVIDUAL, VESSEL, Entry

FORM = "UK"
_KINDS = {"individual": INDIVIDUAL, "entity": COMPANY, "ship": VESSEL}


def iso_date(written: str) -> str:
    """An unknown day or month is written as `dd`, `mm` or `00`, and an unknown year as `19yy`."""
    if found := re.fullmatch(r"(0?[1-9]|[123]\d)/(0?[1-9]|1[012])/(\d{4})", written.strip()):
        return "-".join(part.zfill(2) for part in reversed(found.groups()))
    return " to ".join(re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", written))


def entry(
    unique_id: str,
    kind: str,
    *,
    names: Iterable[Sequence[str]],
    non_latin_names: list[str],
    births: list[str],
    countries: list[str],
    numbers: list[str],
    regimes: list[str],
) -> Entry:
    """Each name comes with its type and strength. A variation of the primary name counts as a good alias."""
    found = Entry(unique_id, None, _KINDS.get(kind.strip().lower()), programme=regimes, identifiers=numbers)
    for written, name_type, strength in names:
        name = " ".join(written.split())
        if not found.name and name_type.strip().lower() == "primary name":
            found.name = name
        elif name != found.name:
            (found.weak_aliases if strength.strip().lower().startswith("low") else found.aliases).append(name)
    found.aliases += non_latin_names
    found.name = found.name or next(filter(None, found.aliases + found.weak_aliases), "")
    found.date_of_birth = list(map(iso_date, births))
    found.country = [country for written in countries for country in written.split("|")]
    return found
