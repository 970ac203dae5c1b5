"""Invoice numbers, as billing writes them and as customers quote them."""

import re
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from rapidfuzz.distance import OSA

_DIGITS = re.compile(r"[0-9]+")
_TOKEN = re.compile(r"[^\W_]+(?:[-/_.][^\W_]+)*")
_LETTERED = re.compile(r"([A-Za-z]{1,30})([-/_.]?[0-9]{3,}(?:[-/.][0-9]+)*)")
# A bare number this long names one invoice. A shorter one may as well be a check's, or a year.
_TELLING_DIGITS = 6
MOST_QUOTED = 500


class Reference(NamedTuple):
    """`inv-00421` has the key `INV421`, the digits `00421` and the number `421`."""

    key: str
    digits: str
    number: str

    @classmethod
    def of(cls, text: str) -> "Reference":
        groups = _DIGITS.findall(text)
        unpadded = _DIGITS.sub(lambda found: found[0].lstrip("0") or "0", text.upper())
        # INV-1-23 and INV-12-3 are different invoices, so a mark between two numbers stays.
        key = re.sub(r"[^\w~]|_", "", re.sub(r"(?<=[0-9])[\W_]+(?=[0-9])", "~", unpadded))
        return cls(key, "".join(groups), groups[-1].lstrip("0") if groups else "")

    @property
    def is_telling(self) -> bool:
        """Whether it is unlikely to be in a payment's text by chance."""
        return len(self.digits) >= _TELLING_DIGITS or any(map(str.isalpha, self.key))

    def shortens(self, whole: "Reference") -> bool:
        """`421` and `Invoice #2026-421` both shorten `INV-2026-00421`."""
        return bool(self.number) and (
            self.digits.lstrip("0") == whole.digits.lstrip("0")
            or (self.number == whole.number and whole.key.endswith(self.key.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")))
        )

    def mistypes(self, whole: "Reference") -> bool:
        """By one digit that is wrong, missing, extra, or swapped with the next."""
        return len(self.digits) > 2 and OSA.distance(self.digits, whole.digits, score_cutoff=1) == 1


def quoted_in(text: str | None) -> list[Reference]:
    """All that may be an invoice number: `INV-7/INV-8`, `INV 7`, and the 7 and 8 by themselves."""
    found, tokens = list[str](), _TOKEN.findall(normalize("NFKC", text or ""))
    for before, token in zip(["", *tokens], tokens, strict=False):
        if not _DIGITS.search(token) or re.fullmatch(r"[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{2,4}", token):
            continue
        found.append(token)
        if before.isalpha() and token[0].isdigit():
            found.append(before + token)
        if "/" in token:
            found += filter(_DIGITS.search, token.split("/"))
    return list(dict.fromkeys(map(Reference.of, found[:MOST_QUOTED])))


def buried_in(text: str | None) -> list[Reference]:
    """Numbers that a bank has run into other words, as in `REF.INV-421INV-422`, or broken at a line's end."""
    tokens = _TOKEN.findall(normalize("NFKC", text or ""))[:MOST_QUOTED]
    found = [
        one + other for one, other in pairwise(tokens) if one[-1].isdigit() and other[0].isdigit() and not one.isdigit()
    ]
    for token in tokens:
        for letters, number in _LETTERED.findall(token):
            found += [start + number for start in (letters, letters[-3:], letters[-2:]) if start + number != token]
    return list(dict.fromkeys(map(Reference.of, found[:MOST_QUOTED])))
