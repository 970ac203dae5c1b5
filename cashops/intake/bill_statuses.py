"""What a bill's status means for its debt. The words are data, in `intake/vocabulary/bill_statuses.yaml`."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache

import polars as pl
from ruamel.yaml import YAML

from cashops.core.errors import Problem, counted
from cashops.intake import lexicon
from cashops.intake.questions import Answer, Asked, Question

NOT_OWED = ("paid", "draft", "void", "written_off")
MEANINGS = ("open", "disputed", *NOT_OWED)
_ANSWERS = ("it is owed", "it is in dispute", "it is paid", "it is only a draft", "it is void", "it is written off")
_TEXT = "is not a status that cashops knows. Is such an invoice owed?"


def asked(place: Problem, amounts: pl.Series) -> Asked:
    """`place` is the first cell that has an unknown status, and `amounts` are those of all its rows."""
    rows = f"{counted(len(amounts), 'row')}, for {amounts.sum():,.2f}"
    answers = (
        Answer(meaning, words, f"{rows}, would {'not ' * (meaning in NOT_OWED)}count as owed")
        for meaning, words in zip(MEANINGS, _ANSWERS, strict=True)
    )
    return Asked(Question(f"codes.status.{place.value}", _TEXT, tuple(answers), place=place))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text.casefold())))


@cache
def vocabulary() -> dict[str, str]:
    """Each known status, reduced to its letters, and its meaning."""
    sources = YAML(typ="safe").load(lexicon.VOCABULARY / "bill_statuses.yaml")
    known: dict[str, str] = {}
    for meaning, words in (entry for source in sources.values() for entry in source.items()):
        for word in words:
            if meaning not in MEANINGS or known.setdefault(_letters(word), meaning) != meaning:
                raise LookupError(f"bill_statuses.yaml cannot give {word} the meaning {meaning}")
    return known


def meaning_of(status: str, codes: Mapping[str, str]) -> str | None:
    """One of MEANINGS; or a numeric code that `codes` does not explain, as it is, which leaves the amount to decide.

    "Overdue (Viewed)" is open, "Invoice : Paid In Full" is paid, and "3" stays "3".
    """
    status = next((meant for code, meant in codes.items() if code.casefold() == status.casefold()), status)
    if not (letters := _letters(status)):
        return status if any(map(str.isdecimal, status)) else None
    known = vocabulary()
    parts = [letters] if letters in known else filter(None, map(_letters, re.split(r"[(),:;/|]| [-–] ", status)))
    found = {known.get(part) for part in parts}
    meanings = found - {"open"} or found
    if len(meanings) > 1 or None in meanings:
        raise ValueError(
            f'{_TEXT} Answer with `codes` in rules/feeds.yaml, as in `codes: {{status: {{"{status}": open}}}}`. '
            f"It may be {', '.join(MEANINGS[:-1])} or {MEANINGS[-1]}."
        )
    return meanings.pop()
