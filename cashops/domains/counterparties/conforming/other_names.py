"""A record's own name, and the others that it has: trading, former, and in another script."""

import polars as pl

SEPARATOR = "; "
_OTHER = r"d ?/ ?b ?/ ?a|d\.b\.a|dba|doing business as|t/as?|trading as|formerly(?: known as)?|previously(?: known as)?"
_OTHER += r"|[afn]/k/a|[afn]\.k\.a|fka|(?-i:aka)|also known as|a (?:division|branch) of"
_SPLIT = rf"(?i)[\s,;(\[-]+(?:{_OTHER})(?:[.:]\s*|\s+)"
# Acme Ltd - Leeds Branch, or Acme Inc (Retail Division), is the same legal person as Acme.
_PART = (
    r"(?i)\s*(?:\s[-–]\s|[,(])[^,()]*\b(?:branch|division|div|depot|dept|niederlassung|filiale|succursale)\.?\)?\s*$"
)


def split(legal_names: pl.Series, given: pl.Series) -> pl.DataFrame:
    """`Alder Ltd t/a Blue Cafe` has the `own_name` Alder Ltd. `other_names` has both, and any that were `given`."""
    is_compound = legal_names.str.contains(f"{_SPLIT}|{_PART}") | given.is_not_null()  # few are, and lists are slow
    places = is_compound.fill_null(False).arg_true()
    tidy = pl.element().str.replace(_PART, "").str.strip_chars(" ,;()[]")
    parts = legal_names.gather(places).fill_null("").str.replace_all(_SPLIT, "\x1f").str.split("\x1f").list.eval(tidy)
    more = given.gather(places).fill_null("").str.replace_all(r"[;|\n]", "\x1f").str.split("\x1f").list.eval(tidy)
    every = parts.list.concat(more).list.eval(pl.element().filter(pl.element() != "").str.replace_all(";", ","))
    return pl.DataFrame(
        {
            "own_name": legal_names.clone().scatter(places, parts.list.first()),
            "other_names": given.clear(len(given)).scatter(
                places, every.list.unique(maintain_order=True).list.join(SEPARATOR)
            ),
        }
    )
