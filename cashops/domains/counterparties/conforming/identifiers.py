"""Identifiers and contact details as keys. A blank, a placeholder or an invalid value gives no key."""

import hashlib
import string
from collections.abc import Callable

import polars as pl

from cashops.domains.counterparties.conforming.vocabulary import Vocabulary

IDENTIFIERS = ("lei", "ein", "registration_number", "vat", "customer_number")
TITLES = {
    "lei": "LEI",
    "ein": "EIN",
    "registration_number": "registration number",
    "vat": "VAT number",
    "customer_number": "customer number",
    "person_id": "person id",
}
# Could be real, and is as often typed to get past a form. It joins only names that agree.
DOUBTFUL = r"^(1+|2+|3+|4+|5+|6+|7+|8+|9+|1234567890?|987654321)$"
_UNISSUED_EIN_PREFIXES = "00|07|08|09|17|18|19|28|29|49|69|70|78|79|89|96|97"
_VAT_PREFIXES = {"EL": "GR", "XI": "GB"}


def compact(given: pl.Series) -> pl.Series:
    """Null for a placeholder: anything with no digit but zeros, or with only nines."""
    found = given.str.replace(r"^(\d+)\.0$", "$1").str.to_uppercase().str.replace_all(r"[^\pL0-9]", "")
    return _only(found, found.str.contains("[1-9]") & ~found.str.contains("^[A-Z]{0,2}9{4,}$"))


def _only(values: pl.Series, wanted: pl.Series) -> pl.Series:
    return pl.select(pl.when(wanted).then(values)).to_series()


def _lei(found: pl.Series) -> pl.Series:
    """ISO 17442: twenty characters that, read as a number, leave 1 when divided by 97.

    Nearly every LEI is distinct, and python-stdnum, which takes one at a time, is four times slower than this.
    """
    letters = list(string.ascii_uppercase)
    digits = _only(found, found.str.contains("^[A-Z0-9]{18}[0-9]{2}$"))
    digits = digits.str.replace_many(letters, [str(number) for number in range(10, 36)]).str.zfill(40)
    remainder = pl.zeros(len(found), pl.Int64, eager=True)
    for start in range(0, 40, 10):
        remainder = (remainder * 10**10 + digits.str.slice(start, 10).cast(pl.Int64)) % 97
    return _only(found, remainder == 1)


def _ein(found: pl.Series) -> pl.Series:
    padded = _only(found, found.str.contains("^[0-9]{8,9}$")).str.zfill(9)  # a spreadsheet drops the leading zero
    return _only(padded, ~padded.str.contains(f"^({_UNISSUED_EIN_PREFIXES})"))


def without_leading_zeros(found: pl.Series) -> pl.Series:
    found = found.str.strip_chars_start("0")
    lettered = found.str.contains(r"^\pL+0").arg_true()
    return found.scatter(lettered, found.gather(lettered).str.replace(r"^(\pL+)0+", "$1")) if len(lettered) else found


def _vat(found: pl.Series) -> pl.Series:
    bare = found.str.replace(r"^(CHE|[A-Z]{2})", "").str.replace("(MWST|TVA|IVA|MVA)$", "")
    return without_leading_zeros(_only(bare, bare.str.contains("^.{5,15}$")))


KEYS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "lei": _lei,
    "ein": _ein,
    "registration_number": without_leading_zeros,
    "vat": _vat,
    "customer_number": without_leading_zeros,
}


def vat_country(found: pl.Series) -> pl.Series:
    return found.str.extract("^([A-Z]{2})").replace(_VAT_PREFIXES)


def person_key(number: str) -> str:
    """A passport or national number is kept only as this hash of its compact form."""
    return hashlib.sha256(number.encode()).hexdigest()[:24]


def account_number(given: pl.Series) -> pl.Series:
    return without_leading_zeros(compact(given).str.strip_prefix("IBAN"))


def phone(given: pl.Series) -> pl.Series:
    """The last nine digits, which are the same with or without a country code or trunk zero."""
    digits = given.str.replace(r"(?i)\s*(x|ext)\.?\s*\d+\s*$", "").str.replace_all("[^0-9]", "").str.tail(9)
    return _only(digits, (digits.str.len_bytes() >= 7) & ~digits.str.contains(f"^0+$|{DOUBTFUL}"))


def email(given: pl.Series) -> pl.Series:
    found = given.str.to_lowercase().str.extract(r"[^\s<>@,;:]+@[^\s<>@,;]+\.\pL{2,}", 0)
    return _only(found, ~found.str.contains("^(none|no|na|n/a|noemail|unknown|test)@"))


def domain(website: pl.Series, emails: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    host = website.str.to_lowercase().str.extract(r"^(?:\w+://)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)")
    found = host.fill_null(emails.str.split("@").list.last())
    return _only(found, ~found.is_in(vocabulary.mail_providers))
