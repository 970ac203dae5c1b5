"""Any script to plain lower-case words, and replacing whole words in bulk."""

from collections.abc import Iterable, Mapping

import polars as pl
from anyascii import anyascii


def plain(texts: pl.Series) -> pl.Series:
    """`S.A.` gives `sa`, `O'Neil & Söhne` gives `oneil and sohne`, and `Ветер` gives `veter`."""
    foreign = texts.filter(texts.str.len_bytes() != texts.str.len_chars()).unique()
    if len(foreign):
        spaced = foreign.str.normalize("NFKC").str.replace_all(r"\p{Han}|주식회사|유한회사", " $0 ")
        texts = texts.replace(foreign, pl.Series([anyascii(text) for text in spaced], dtype=pl.String))
    texts = texts.str.to_lowercase().str.replace_many(["'", "`", "&", "+"], ["", "", " and ", " and "])
    dotted = texts.str.contains(r"\.[a-z0-9]").arg_true()
    if len(dotted):  # only dots between single letters join them
        joined = texts.gather(dotted).str.replace_all(r"([a-z]{2})\.", "$1 ").str.replace_all(r"\.([a-z]{2})", " $1")
        texts = texts.scatter(dotted, joined.str.replace_all(".", "", literal=True))
    return texts.str.replace_all(r"[^a-z0-9]{2,}|[^a-z0-9 ]", " ").str.strip_chars()


def plain_list(texts: Iterable[str]) -> list[str]:
    return plain(pl.Series(list(texts), dtype=pl.String)).to_list()


def fenced(texts: pl.Series) -> pl.Series:
    """Gives each word a space of its own on both sides, so that neighbouring matches do not overlap."""
    return " " + texts.str.replace_all(" ", "  ", literal=True) + " "


def fence(phrase: str) -> str:
    return f" {phrase.replace(' ', '  ')} " if phrase else ""


def unfenced(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_all("  ", " ", literal=True).str.strip_chars()
    return texts.replace("", None)


def replace_longest(texts: pl.Series, replacements: Mapping[str, str]) -> pl.Series:
    patterns = sorted(replacements, key=lambda pattern: (-len(pattern), pattern))
    return texts.str.replace_many(patterns, [replacements[pattern] for pattern in patterns], leftmost=True)


def replace_words(texts: pl.Series, replacements: Mapping[str, str]) -> pl.Series:
    """In fenced texts."""
    return replace_longest(texts, {fence(old): fence(new) for old, new in replacements.items()})
