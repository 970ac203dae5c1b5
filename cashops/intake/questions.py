"""What the importer asks when a file can be read in several ways and nothing in it says which."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from cashops.core.errors import Problem, Refused

# Keys whose value is a list, which `--set` takes with commas.
LIST_KEYS = ("cash_accounts", "other_accounts", "header", "sheets", "ignore")

CONSTANTS = ("cash_code", "currency")


@dataclass(frozen=True)
class Answer:
    value: str
    meaning: str
    # What the file comes to under this answer.
    figures: str = ""
    # The key that it sets. By default, its question's.
    key: str = ""


@dataclass(frozen=True)
class Question:
    # A key of feeds.yaml, with dots between its levels, or the name of a column that takes a constant.
    key: str
    text: str
    answers: tuple[Answer, ...]
    # Whether the answers are only examples of what may be typed.
    is_open: bool = False
    # The cell that raised it.
    place: Problem | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "answers", tuple(replace(each, key=each.key or self.key) for each in self.answers))

    def __str__(self) -> str:
        lines = (
            f"  --set {shlex.quote(f'{each.key}={each.value}')}  {each.meaning}{each.figures and f': {each.figures}'}"
            for each in self.answers
        )
        where = ["In that file, it goes under `constants`."] * (self.key in CONSTANTS)
        how = f"Answer with `cashops inspect FILE --write` and {'the like of' if self.is_open else 'one of'} these"
        return "\n".join([f"{self.text} {how}, or in rules/feeds.yaml:", *lines, *where])


class Asked(Refused):
    """The file is not loaded until someone answers."""

    def __init__(self, question: Question, file: str | None = None) -> None:
        super().__init__(replace(question.place or Problem(""), message=str(question), file=file))
        self.question, self.file = question, file

    def __reduce__(self) -> tuple[Any, ...]:
        return Asked, (self.question, self.file), {"problems": self.problems}


def as_entry(settings: dict[str, str], constants: tuple[str, ...] = CONSTANTS) -> dict[str, Any]:
    """`{"statuses.Held": "cash", "cash_code": "OPS"}` as it would stand in feeds.yaml."""
    entry: dict[str, Any] = {}
    for key, value in settings.items():
        *levels, last = ["constants", key] if key in constants else key.split(".", 1 + key.startswith("codes."))
        inner = entry
        for level in levels:
            inner = inner.setdefault(level, {})
        inner[last] = [each.strip() for each in value.split(",") if each.strip()] if key in LIST_KEYS else value
    return entry
