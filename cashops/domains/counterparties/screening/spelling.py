"""Names as the words that screening compares, and how alike two words are."""

from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import OSA

from cashops.domains.counterparties.conforming import names, text
from cashops.domains.counterparties.conforming.vocabulary import Vocabulary

MOST_WORDS = 10
TWO_SLIPS, SHORTEST_WITH_TWO_SLIPS = 0.72, 6
_TITLES = "mr mrs ms miss dr prof sir dame lord president minister general gen colonel col major maj captain capt"
_TITLES += " lt brigadier haji hajji hadji mullah maulavi maulana sheikh shaikh shaykh"
# What is named after a person is that person's.
_TITLES += " the family trust estate of"
# They join the parts of a name, and one source drops what another keeps.
_PARTICLES = "al el ul bin ibn ben bint binti bn de del della da dos di du van von der den la le and jr sr"
# Letters that transliterations swap.
_SOUNDS = {"shch": "sh", "sch": "sh", "tch": "ch", "ch": "ch", "dzh": "j", "dj": "j", "zh": "j", "ph": "f", "kh": "h"}
_SOUNDS |= {"gh": "g", "dh": "d", "th": "t", "ck": "k", "tz": "s", "ts": "s", "x": "ks", "c": "k", "q": "k", "w": "v"}
_SOUNDS |= {
    "xi": "si",
    "hsi": "si",
    "ce": "se",
    "ci": "si",
    "y": "i",
    "z": "s",
    "ou": "u",
    "oo": "u",
    "ee": "i",
    "eo": "o",
}
_DIGITS_FOR_LETTERS = {"0": "o", "1": "i", "3": "e", "4": "a", "5": "s", "7": "t", "9": "g"}
# Scripts that leave their vowels unwritten, or whose transliteration loses them.
_WITHOUT_VOWELS = r"[\p{Arabic}\p{Hebrew}\p{Devanagari}\p{Bengali}\p{Thai}\p{Khmer}\p{Myanmar}]"
# Family names that Koreans spell otherwise than the standard romanisation does.
_KOREAN = {"김": "kim", "박": "pak", "최": "choe"}


class Word(NamedTuple):
    plain: str
    # With the letters that transliterations swap made one, and then only its consonants.
    sound: str
    skeleton: str


def sounds(words: pl.Series) -> pl.Series:
    disguised = words.str.contains(r"^[a-z]+[0-9][a-z0-9]*$") & words.str.contains(r"(?:[a-z].*){3}")
    spelt = words.str.replace_many(_DIGITS_FOR_LETTERS).zip_with(disguised, words)
    folded = text.replace_longest(spelt, _SOUNDS)
    return folded.str.replace_many([letter * 2 for letter in ascii_lowercase], list(ascii_lowercase))


def skeletons(sound: pl.Series) -> pl.Series:
    """Arabic writes u and v with one letter, and has no p."""
    consonants = sound.str.replace_all("[aeiouv]", "").str.replace_many(["p", "j"], ["b", "g"])
    return consonants.str.replace_many([letter * 2 for letter in ascii_lowercase], list(ascii_lowercase))


def lacks_vowels(written: pl.Series) -> pl.Series:
    return written.str.contains(_WITHOUT_VOWELS)


def person_words(written: pl.Series) -> pl.Series:
    """Words in their written order, separated by spaces."""
    spaced = written.str.replace_all(r"\p{Hangul}", " $0 ").str.replace_many(_KOREAN)
    spaced = spaced.str.replace_all(r"(^|\s)ال(\S{3})", "$1$2").str.replace_all(r"\b(\pL)\.", "$1 ")
    # An Arabic h after one of these is a sound of its own, and no part of zh, kh, th, dh or sh.
    words = text.plain(spaced.str.replace_all("([زكکتطدسص])([هح])", "${1}a${2}"))
    bare = text.unfenced(text.replace_words(text.fenced(words), dict.fromkeys(f"{_TITLES} {_PARTICLES}".split(), "")))
    return bare.fill_null(words.replace("", None))


def company_words(written: pl.Series, vocabulary: Vocabulary) -> pl.DataFrame:
    """`words`, without the legal form, and that form's family as `legal_form`."""
    return names.company_names(written, vocabulary).rename({"name_key": "words"})


@lru_cache(maxsize=500_000)
def likeness(one: Word, other: Word, by_consonants: bool) -> float:
    """1 for the same word, less for another spelling or a slip, and 0 for another word."""
    if one.plain == other.plain:
        return 1
    shorter, longer = sorted((len(one.plain), len(other.plain)))
    if one.sound == other.sound:
        return 0.96 if longer > 2 else 0.8
    if one.plain.isdigit() or other.plain.isdigit() or shorter < 2:
        return 0
    has_same_consonants = one.skeleton == other.skeleton
    if by_consonants and has_same_consonants:
        return (0, 0.7, 0.8, 0.87, 0.92)[min(len(one.skeleton), 4)]
    edits = min(OSA.distance(one.sound, other.sound), OSA.distance(one.plain, other.plain))
    if edits == 1:
        slip = 0.92 if longer >= 8 else 0.86 if longer >= 6 else 0.8 if longer == 5 else 0.66 if longer == 4 else 0
        return max(slip, 0.88 if longer >= 5 else 0.82 if longer == 4 else 0.66) if has_same_consonants else slip
    if edits == 2 and has_same_consonants and shorter >= 5:
        return 0.8 if len(one.skeleton) >= 3 else 0.66
    if edits == 2 and shorter >= SHORTEST_WITH_TWO_SLIPS:
        return TWO_SLIPS if shorter >= 8 else 0.62 * (one.sound[0] == other.sound[0])
    return 0
