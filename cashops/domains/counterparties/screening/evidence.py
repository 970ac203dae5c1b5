"""What, beside the name, speaks for or against a party being a listed one. Each finding is points and a sentence."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from dateutil import parser

from cashops.domains.counterparties.watchlists.entries import INDIVIDUAL, SEPARATOR, VESSEL

WEAK_ALIAS = -0.25
# The most that a birthday and a country can add, so that a name which scores less than a hit by more cannot be one.
SAME_BIRTHDAY, SAME_COUNTRY = 0.12, 0.03
_SAME_YEAR, _OTHER_BIRTHDAY, _OTHER_COUNTRY, _OTHER_TYPE, _A_VESSEL = 0.06, -0.15, -0.06, -0.15, -0.22
# A shared identifier makes a hit whatever the names, unless the countries differ.
SAME_IDENTIFIER = 0.85
# By how many years a birth that a list calls approximate may be out.
_ROUGHLY = 5

Finding = tuple[float, str]


def _days_and_years(listed: str) -> tuple[set[date], set[int]]:
    """07/10/1952 is taken both ways round. The years are those of entries that give no day."""
    days, years = set[date](), set[int]()
    for written in listed.split(SEPARATOR):
        if re.fullmatch(r"\d{5}", written):  # as a spreadsheet counts days
            days.add(date(1899, 12, 30) + timedelta(int(written)))
        stated = [int(year) for year in re.findall(r"(?<!\d)(?:18|19|20)\d\d(?!\d)", written)]
        if len(stated) == 1 and len(re.findall(r"\d+|[A-Za-z]{3,}", written.removeprefix("circa "))) >= 3:
            with suppress(ValueError, OverflowError):
                orders = (False,) if written[:4].isdigit() else (False, True)
                days |= {parser.parse(written.removeprefix("circa "), dayfirst=each).date() for each in orders}
                continue
        years |= set(range(min(stated), max(stated) + 1) if stated else ())
    return days, years


def _birth(born: date, listed: str) -> Iterator[Finding]:
    days, years = _days_and_years(listed)
    if born in days:
        yield SAME_BIRTHDAY, "The date of birth is the same"
    elif born.year in years:
        yield _SAME_YEAR, "The year of birth is the same"
    elif every_year := years | {day.year for day in days}:
        is_near = min(abs(born.year - year) for year in every_year) <= (_ROUGHLY if "circa" in listed else 1)
        yield (0, "The dates of birth are close") if is_near else (_OTHER_BIRTHDAY, "The dates of birth differ")


def _name(pair: Mapping[str, Any]) -> Finding:
    score = pair["name_score"]
    how = "the same as" if score > 0.995 else "nearly" if score >= 0.9 else "like" if score else "unlike"
    ours = f'Its former name "{pair["written"]}"' if pair["is_former"] else f'"{pair["written"]}"'
    theirs = f'"{pair["listed"]}"' + (f', an alias of "{pair["name"]}"' if pair["listed"] != pair["name"] else "")
    return score, f"{ours} is {how} {theirs}"


def findings(pair: Mapping[str, Any]) -> Iterator[Finding]:
    """`pair` has a party's columns, an entry's, and how alike a name of each is."""
    yield _name(pair)
    if pair["is_weak"]:
        yield WEAK_ALIAS, "The list calls that alias weak"
    if pair["shared_identifier"]:
        yield SAME_IDENTIFIER, "They have the same identifying number"
    if pair["born"] and pair["date_of_birth"]:
        yield from _birth(pair["born"], pair["date_of_birth"])
    if pair["countries"] and pair["listed_countries"]:
        if shared := sorted({*pair["countries"]} & {*pair["listed_countries"]}):
            yield SAME_COUNTRY, f"Both have the country {shared[0]}"
        else:
            yield _OTHER_COUNTRY, "Their countries differ"
    if pair["entry_type"] == VESSEL:
        yield _OTHER_TYPE if pair["is_person"] is None else _A_VESSEL, "The entry is a vessel or an aircraft"
    elif pair["entry_type"] and pair["is_person"] == (pair["entry_type"] != INDIVIDUAL):
        yield _OTHER_TYPE, "Only one is a person"


def weighed(pair: Mapping[str, Any]) -> tuple[float, str]:
    """The score, and an explanation whose points add up to it, short of the limit of 1."""
    found = list(findings(pair))
    explanation = " ".join(f"{words} ({points:+.2f})." for points, words in found)
    return round(min(sum(points for points, _ in found), 1), 4), explanation
