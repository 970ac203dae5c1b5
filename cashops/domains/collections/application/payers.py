"""Whose money a receipt may be: by its bank account, by what people decided before, by name, and by parent."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA

_LEGAL_FORMS = frozenset(
    {"the", "and", "inc", "incorporated", "corp", "corporation", "co", "company", "ltd", "limited", "llc", "llp", "lp"}
    | {"plc", "pty", "gmbh", "ag", "kg", "ug", "sa", "sas", "sarl", "sl", "slu", "srl", "spa", "bv", "nv", "ab", "oy"}
)
# A name that fits more customers than this says nothing, and one whose start is commoner is only compared whole.
MOST_PAYERS, _MOST_COMPARED = 200, 2000
_LONGEST_NAME, _MOST_WORDS_READ = 8, 60
# In letters. Anything shorter may be in a text by chance.
_SHORTEST_JOINED, _SHORTEST_CUT = 8, 13
Words = tuple[str, ...]


class Customer(NamedTuple):
    # The unit that owes its invoices.
    unit: str
    name: str | None
    account_id: str
    # The top of its chain of parents.
    family: str
    bank_account: str | None


class Payers(NamedTuple):
    # Those that the receipt names outright, and all that it may be from.
    sure: frozenset[str] = frozenset()
    possible: frozenset[str] = frozenset()
    # How they were found, as the end of "The payer is known by…".
    evidence: str = ""

    @property
    def likeliest(self) -> frozenset[str]:
        return self.sure or self.possible


def _all_words(text: str | None) -> Words:
    return tuple(re.findall(r"[a-z0-9]+", re.sub(r"['.]", "", anyascii(text or "").lower())))


def words_of(name: str | None) -> Words:
    words = _all_words(name)
    return tuple(word for word in words if word not in _LEGAL_FORMS) or words


def account_key(number: str | None) -> str:
    return re.sub(r"[^A-Z0-9]", "", (number or "").upper()).lstrip("0")


def _stands_for(short: str, word: str) -> bool:
    """`pac` for pacific, `mfg` for manufacturing, and `comercial` for commercial. A number is only itself."""
    if short == word or short[0] != word[0] or not (short.isalpha() and word.isalpha()):
        return short == word
    letters = iter(word)
    return all(letter in letters for letter in short) or (len(short) > 4 and OSA.distance(short, word) == 1)


def _abbreviates(given: Words, name: Words) -> bool:
    """From the first word on, in order. Later words of the name may be left out."""
    rest = iter(name[1:])
    return _stands_for(given[0], name[0]) and all(any(_stands_for(short, word) for word in rest) for short in given[1:])


def _keys(words: Words) -> Iterator[str]:
    """What a shortened name still has in common with the whole one."""
    yield words[0][:3]
    for word in words[1:]:
        yield f"{words[0][:3]} {word if word.isdigit() else word[0]}"


class Directory:
    def __init__(self, customers: Iterable[Customer], learned: Iterable[tuple[str | None, str | None, str]]) -> None:
        """`learned` has a payer's name, its bank account, and the unit that it turned out to pay for."""
        self._by_name, self._by_initials = defaultdict[Words, set[str]](set), defaultdict[str, set[str]](set)
        self._by_account, self._by_id = defaultdict[str, set[str]](set), defaultdict[Words, set[str]](set)
        self._learned_names, self._families = defaultdict[Words, set[str]](set), defaultdict[str, set[str]](set)
        self._names_by_key, self._family_of = defaultdict[str, set[Words]](set), dict[str, set[str]]()
        self._names_by_start = defaultdict[str, set[Words]](set)
        self._known: dict[Words, Payers] = {}
        for customer in customers:
            self._add(customer)
        for name, account, unit in learned:
            self._learned_names[words_of(name)].add(unit)
            self._by_account[account_key(account)].add(unit)
        self._by_account.pop("", None)
        self._learned_names.pop((), None)

    def _add(self, customer: Customer) -> None:
        unit = customer.unit
        self._family_of[unit] = self._families[customer.family]
        self._family_of[unit].add(unit)
        for number in re.split("[,;]", customer.bank_account) if customer.bank_account else ():
            self._by_account[account_key(number)].add(unit)
        for key in {unit, customer.account_id}:
            # Notices ask for it to be quoted. One that is only letters, or a short number, could be any word.
            if re.search("[0-9]", key) and len(key) >= (6 if key.isdigit() else 4):
                self._by_id[_all_words(key)].add(unit)
        if not (words := words_of(customer.name)):
            return
        self._by_name[words].add(unit)
        if len(joined := "".join(words)) >= _SHORTEST_JOINED:
            self._names_by_start[joined[:_SHORTEST_JOINED]].add(words)
        for key in _keys(words):
            self._names_by_key[key].add(words)
        for spelled in {words, _all_words(customer.name)}:
            for count in range(2, min(len(spelled), 5) + 1):
                self._by_initials["".join(word[0] for word in spelled[:count])].add(unit)

    def payers(self, name: str | None, account: str | None, text: str | None) -> Payers:
        if units := self._by_account.get(account_key(account)):
            return self._with_family(units, self._named(words_of(name)).possible, "its bank account")
        named = self._named(words_of(name))
        if named.sure:
            return named
        # Many banks give no name apart, and only a text that has it somewhere.
        for index, words, evidence in (
            (self._by_id, _all_words(text), "the account that it quotes"),
            (self._by_name, words_of(f"{name or ''} {text or ''}"), "a name in its text"),
        ):
            units = _longest_in(words, index)
            if units and (not named.possible or units <= named.possible):
                return self._with_family(units, named.possible | self._longer_names(units, words), evidence)
        if not named.possible and (units := self._squeezed_in(words_of(f"{name or ''} {text or ''}"))):
            return self._with_family((), units, "a short form of its name")
        return named

    def _squeezed_in(self, words: Words) -> set[str]:
        """Banks fit a name to a field of 16 or 18 characters by cutting it, and payers by leaving out its spaces."""
        words = words[:_MOST_WORDS_READ]
        found = set[str]()
        for start in range(len(words)):
            runs = list(accumulate(words[start : start + _LONGEST_NAME]))
            names = self._names_by_start.get(runs[-1][:_SHORTEST_JOINED], ())
            for name in names if len(names) <= MOST_PAYERS else ():
                joined = "".join(name)
                if joined in runs or any(len(run) >= _SHORTEST_CUT and joined.startswith(run) for run in runs[1:]):
                    found |= self._by_name[name]
        return found

    def _longer_names(self, units: set[str], words: Words) -> set[str]:
        """A bank may have cut the name short, so `Alder Foods` may also be Alder Foods West."""
        found = set[str]()
        for run in _runs(words):
            if units & self._by_name.get(run, set()):
                found |= self._named(run).possible
        return found

    def _with_family(self, sure: Iterable[str], others: Iterable[str], evidence: str) -> Payers:
        sure = frozenset(sure)
        possible = sure.union(others)
        for wider in (possible.union(*(self._family_of.get(unit, ()) for unit in possible)), possible, sure):
            if len(wider) <= MOST_PAYERS:
                return Payers(sure, wider, evidence)
        return Payers()

    def _named(self, words: Words) -> Payers:
        if words and words not in self._known:
            block = min((self._names_by_key.get(key, set()) for key in _keys(words)), key=len)
            alike = [name for name in block if _abbreviates(words, name)] if len(block) <= _MOST_COMPARED else []
            others = set[str]().union(*(self._by_name[name] for name in alike))
            if len(words) == 1:
                others |= self._by_initials.get(words[0], set())
            exact, learned = self._by_name.get(words, set()), self._learned_names.get(words, set())
            evidence = "an earlier decision" if learned else "its name" if exact else "a short form of its name"
            self._known[words] = self._with_family(exact | learned, others, evidence)
        return self._known.get(words, Payers())


def _runs(words: Words) -> Iterator[Words]:
    """Longest first."""
    words = words[:_MOST_WORDS_READ]
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        yield from (words[start : start + length] for start in range(len(words) - length + 1))


def _longest_in(words: Words, index: dict[Words, set[str]]) -> set[str]:
    found = [run for run in _runs(words) if run in index and len("".join(run)) > 3]
    return set[str]().union(*(index[run] for run in found if len(run) == len(found[0])))
