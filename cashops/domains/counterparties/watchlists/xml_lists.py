"""The XML of the UN's consolidated list, the EU's financial sanctions file (1.1) and the UK Sanctions List."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

import polars as pl

from cashops.core.errors import Refused
from cashops.domains.counterparties.watchlists import entries, uk
from cashops.domains.counterparties.watchlists.entries import COMPANY, INDIVIDUAL, Entry
from cashops.intake import limits


def _texts(element: Element, *paths: str) -> list[str]:
    return [text for path in paths for each in element.iterfind(path) if (text := (each.text or "").strip())]


def _words(element: Element, *paths: str) -> str:
    return " ".join(_texts(element, *paths))


def _attributes(element: Element, path: str, name: str) -> list[str]:
    return [value for each in element.iterfind(path) if (value := each.get(name, "").strip())]


def _un(root: Element) -> Iterator[Entry]:
    for kind, tag in ((INDIVIDUAL, "INDIVIDUAL"), (COMPANY, "ENTITY")):
        for party in root.iterfind(f"*/{tag}"):
            name = _words(party, "FIRST_NAME", "SECOND_NAME", "THIRD_NAME", "FOURTH_NAME")
            entry = Entry(_words(party, "REFERENCE_NUMBER") or _words(party, "DATAID"), name, kind)
            entry.aliases += _texts(party, "NAME_ORIGINAL_SCRIPT")
            for alias in party.iterfind(f"{tag}_ALIAS"):
                is_weak = _words(alias, "QUALITY").lower() == "low"
                (entry.weak_aliases if is_weak else entry.aliases).extend(_words(alias, "ALIAS_NAME").split(";"))
            for born in party.iterfind("INDIVIDUAL_DATE_OF_BIRTH"):
                roughly = "circa " * (_words(born, "TYPE_OF_DATE") == "APPROXIMATELY")
                entry.date_of_birth += [
                    *(roughly + written for written in _texts(born, "DATE", "YEAR")),
                    " to ".join(_texts(born, "FROM_YEAR", "TO_YEAR")),
                ]
            entry.country = _texts(party, "NATIONALITY/VALUE", f"{tag}_ADDRESS/COUNTRY")
            entry.identifiers = _texts(party, "INDIVIDUAL_DOCUMENT/NUMBER")
            entry.programme = _texts(party, "UN_LIST_TYPE")
            yield entry


def _eu_birth(born: Element) -> str:
    span = " to ".join(filter(None, (born.get("yearRangeFrom"), born.get("yearRangeTo"))))
    written = born.get("birthdate") or born.get("year") or span
    if born.get("calendarType") == "ISLAMIC" and (years := re.findall(r"\b1[34]\d\d\b", written)):
        # Iran counts solar years from the same start, and the list does not tell the two apart.
        lunar, solar = int(int(years[0]) * 0.970229 + 621.5), int(years[-1]) + 622
        return f"{lunar} to {solar}"
    return "circa " * (born.get("circa") == "true" and bool(written)) + written


def _eu(root: Element) -> Iterator[Entry]:
    for party in root.iterfind("sanctionEntity"):
        names: dict[bool, list[str]] = {True: [], False: []}
        for alias in party.iterfind("nameAlias"):
            parts = " ".join(alias.get(part, "") for part in ("firstName", "middleName", "lastName"))
            if name := " ".join((alias.get("wholeName") or parts).split()):
                names[alias.get("strong") != "false"].append(name)
        kind = {"person": INDIVIDUAL, "enterprise": COMPANY}.get("".join(_attributes(party, "subjectType", "code")))
        # No name is marked as the main one, and those in each of the Union's languages come in no order.
        first = min(names[True] or names[False] or [""], key=lambda name: not name.isascii())
        entry = Entry(party.get("euReferenceNumber") or party.get("logicalId", ""), first, kind)
        entry.aliases, entry.weak_aliases = [name for name in names[True] if name != first], names[False]
        entry.date_of_birth = list(map(_eu_birth, party.iterfind("birthdate")))
        places = (each for tag in ("citizenship", "address") for each in _attributes(party, tag, "countryIso2Code"))
        entry.country = [code for code in places if code != "00"]  # which says that it is not known
        # A passport that is known to be false, lost or expired is still one that this person has used.
        entry.identifiers = [
            each for name in ("number", "latinNumber") for each in _attributes(party, "identification", name)
        ]
        entry.programme = _attributes(party, "regulation", "programme")
        yield entry


def _uk(root: Element) -> Iterator[Entry]:
    numbers = ("PassportNumber", "NationalIdentifierNumber", "BusinessRegistrationNumber", "IMONumber")
    parts = [f"Name{place}" for place in range(1, 7)]
    for party in root.iterfind("Designation"):
        yield uk.entry(
            _words(party, "UniqueID"),
            _words(party, "IndividualEntityShip"),
            names=[
                (_words(each, *parts), _words(each, "NameType"), _words(each, "AliasStrength"))
                for each in party.iterfind("Names/Name")
            ],
            non_latin_names=_texts(party, ".//NameNonLatinScript"),
            births=_texts(party, ".//DOB"),
            countries=_texts(party, ".//Nationality", ".//AddressCountry"),
            numbers=_texts(party, *(f".//{tag}" for tag in numbers)),
            regimes=_texts(party, "RegimeName"),
        )


# By the root's tag.
_FORMS: dict[str, tuple[str, Callable[[Element], Iterator[Entry]]]] = {
    "CONSOLIDATED_LIST": ("UN", _un),
    "export": ("EU", _eu),
    "Designations": (uk.FORM, _uk),
}


def has_known_root(start: str) -> bool:
    return bool(re.match(rf"(?s)\s*(<[?!][^>]*>\s*)*<(\w+:)?({'|'.join(_FORMS)})\b", start[:2000]))


def _published_on(root: Element) -> date | None:
    written = root.get("dateGenerated") or root.get("generationDate") or uk.iso_date(_words(root, "DateGenerated"))
    with suppress(ValueError):
        return date.fromisoformat(written[:10])
    return None


def read(text: str) -> pl.DataFrame:
    try:
        limits.check_xml(text := text.lstrip())
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ExpatError) as error:
        raise Refused(f"Its XML is cut short or damaged ({error}). Download the list again.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in _FORMS:
        raise Refused("It is not the UN's, the EU's or the UK's list in XML. For OFAC's, use its CSV files.")
    form, entries_of = _FORMS[root.tag]
    return entries.whole(list(entries_of(root)), form, _published_on(root))
