"""The reference tables: those built in, extended by the ones in `rules/counterparties/`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
import pycountry
from ruamel.yaml import YAML

from cashops.domains.counterparties.conforming import legal_forms
from cashops.domains.counterparties.conforming.text import plain_list

FAMILIES = ("limited", "corporation", "partnership", "other")
WORD_KINDS = ("noise", "common", "marker", "spelling", "address_noise", "address_spelling", "placeholder")
# Companies there are registered by state or province, and two of those may issue the same number.
_FEDERAL = ("US", "CA")
# For an entry of the values table that names no source.
EVERY_SOURCE = ""


@dataclass(frozen=True)
class Vocabulary:
    """Every key is plain text, as `text.plain` gives it."""

    # To an ISO 3166-1 code, or an ISO 3166-2 one such as US-DE.
    places: dict[str, str]
    # To its family, and whether it may stand anywhere in a name.
    legal_forms: dict[str, tuple[str, bool]]
    # To what stands in its place; noise gives nothing.
    name_spellings: dict[str, str]
    address_spellings: dict[str, str]
    common_words: list[str]
    markers: list[str]
    # By field, then by source and the value as written.
    values: dict[str, dict[tuple[str, str], str]]
    placeholders: list[str]
    mail_providers: list[str]


@cache
def _reference() -> dict[str, Any]:
    return dict(YAML(typ="safe").load(Path(__file__).with_name("reference.yaml")))


def meanings(field: str) -> tuple[str, ...]:
    """A field's enumerated values, from the least risk to the most."""
    return tuple(_reference()["values"][field])


def enumerated_fields() -> tuple[str, ...]:
    return tuple(_reference()["values"])


def _listed(entries: str) -> list[str]:
    return [entry for entry in plain_list(entries.split(",")) if entry]


def _by_spelling(groups: Mapping[str, str]) -> dict[str, str]:
    pairs = [(written, meant) for meant, entries in groups.items() for written in entries.split(",") if written]
    return dict(zip(plain_list(written for written, _ in pairs), (meant for _, meant in pairs), strict=True))


@cache
def built_in_places() -> dict[str, str]:
    names: dict[str, str] = {}
    for country in _FEDERAL:
        for region in sorted(
            (each for each in pycountry.subdivisions if each.country_code == country), key=lambda each: each.code
        ):
            names |= {region.name: region.code, region.code: region.code}
    for entry in pycountry.countries:  # after the regions, so that Georgia is the country
        for kind in ("alpha_2", "alpha_3", "numeric", "name", "official_name", "common_name"):
            names[getattr(entry, kind, entry.name)] = entry.alpha_2
    return dict(zip(plain_list(names), names.values(), strict=True)) | _by_spelling(_reference()["countries"])


def _rows(tables: Mapping[str, pl.DataFrame], name: str) -> Iterable[tuple[str, dict[str, Any]]]:
    rows = tables[name].to_dicts() if name in tables else []
    return zip(plain_list(row["written"] for row in rows), rows, strict=True)


def build(tables: Mapping[str, pl.DataFrame]) -> Vocabulary:
    """`tables` are the checked rule tables, by name. An entry there overrides a built-in one."""
    reference = _reference()
    forms = legal_forms.listed() | {
        form: (family, position == "anywhere")
        for family, positions in reference["legal_forms"].items()
        for position, entries in positions.items()
        for form in _listed(entries)
    }
    forms |= {form: (row["family"], row["position"] == "anywhere") for form, row in _rows(tables, "legal_forms")}
    own: dict[str, dict[str, str]] = {kind: {} for kind in WORD_KINDS}
    for word, row in _rows(tables, "words"):
        own[row["kind"]][word] = plain_list([row["means"] or ""])[0]
    names, addresses = reference["name_words"], reference["address_words"]
    values = {
        field: {
            (EVERY_SOURCE, written): meant
            for written, meant in _by_spelling({meant: f"{meant},{more}" for meant, more in groups.items()}).items()
        }
        for field, groups in reference["values"].items()
    }
    for written, row in _rows(tables, "values"):
        values[row["field"]][row["source"] or EVERY_SOURCE, written] = row["means"]
    return Vocabulary(
        places=built_in_places() | {name: row["country"] for name, row in _rows(tables, "countries")},
        legal_forms=forms,
        name_spellings=_spellings(names) | own["noise"] | own["spelling"],
        address_spellings=_spellings(addresses) | own["address_noise"] | own["address_spelling"],
        common_words=[*_listed(names["common"]), *own["common"]],
        markers=[*_listed(names["marker"]), *own["marker"]],
        values=values,
        placeholders=["", *_listed(reference["placeholders"]), *own["placeholder"]],
        mail_providers=[domain.strip() for domain in reference["mail_providers"].split(",")],
    )


def _spellings(words: Mapping[str, Any]) -> dict[str, str]:
    return dict.fromkeys(_listed(words["noise"]), "") | _by_spelling(words["spellings"])
