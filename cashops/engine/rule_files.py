"""A run's copy of the rule files: parses them, gathers all their problems, and keeps their history."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import TypeVar

import polars as pl
import sqlalchemy as sa

from cashops.core import bronze, yaml_files
from cashops.core.errors import Problem, Refused, did_you_mean
from cashops.core.records import rule_history
from cashops.core.runs import Run
from cashops.core.text import decode
from cashops.engine.feeds import FILE as FEEDS_FILE
from cashops.engine.feeds import RULES_ENTRY
from cashops.engine.tables import Source
from cashops.intake.layouts import Layout
from cashops.intake.options import FeedOptions
from cashops.intake.questions import Asked
from cashops.intake.reader import read_table

T = TypeVar("T")

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".parquet")
_FREE_COLUMNS = ("note", "notes", "comment", "comments")
_PLAIN = {"decimal": "250000 or 250,000.00", "date_order": "2026-01-31"}


def source(path: str, doc: str) -> Source:
    name = PurePosixPath(path)
    return Source(("rules", *name.with_suffix("").parts), f"{doc} Edited in `rules/{path}`.", name.suffix[1:])


def spellings(path: str, present: Iterable[str]) -> list[str]:
    """The files that stand for a rule file, whatever their case. A table may have any suffix that a feed's file can."""
    name = PurePosixPath(path)
    wanted = [str(name.with_suffix(suffix)) for suffix in TABLE_SUFFIXES] if name.suffix == ".csv" else [path]
    return sorted((each for each in present if each.lower() in wanted), key=lambda each: (each != path, each))


def _for_its_writer(asked: Asked) -> Problem:
    """Unlike an export, a rule table can simply be written more plainly."""
    question = asked.question
    if not (example := _PLAIN.get(question.key)):
        return asked.problems[0]
    choices = " or ".join(f'"{each.value}"' for each in question.answers)
    how = f"Write it like {example}, or set `{question.key}` to {choices} under `{RULES_ENTRY}` in rules/{FEEDS_FILE}."
    return replace(asked.problems[0], message=f"{question.text} {how}")


@dataclass
class RuleFiles:
    """`contents` is by path under rules/. A file that fails to parse gives None, and adds to `problems`."""

    contents: Mapping[str, bytes]
    problems: list[Problem] = field(default_factory=list)
    # For each file asked for, the one that was found and how many entries it has.
    found: dict[str, tuple[str | None, int]] = field(default_factory=dict)

    def settings(self, path: str, parse: Callable[[bytes], tuple[T, int]]) -> T | None:
        name = next(iter(spellings(path, self.contents)), None)
        self.found[path] = name, 0
        try:
            value, entries = parse(self.contents[name] if name else b"")
        except Refused as refusal:
            self.problems += refusal.problems
            return None
        self.found[path] = self.found[path][0], entries
        return value

    def yaml(self, path: str, shape: type[T]) -> T | None:
        return self.settings(path, lambda content: yaml_files.parse(shape, f"rules/{path}", content))

    def table(self, path: str, layout: Layout, conventions: FeedOptions, currency: str) -> pl.DataFrame | None:
        """The rows, with `source_file` and `source_row`. The file may be of any kind that a feed's can."""
        names = spellings(path, self.contents)
        self.found[path] = (names[0] if names else None), 0
        if len(names) > 1:
            self.problems.append(Problem(f"rules/{names[1]} is the same table. Keep only one.", f"rules/{names[0]}"))
            return None
        rows = pl.DataFrame(schema=layout.schema)
        if names and not says_none(self.contents[names[0]]):
            options = conventions.model_copy(
                update={"ignore": _FREE_COLUMNS, "unknown_columns": "fail", "bad_rows": "fail"}
            )
            try:
                reading = read_table(self.contents[names[0]], f"rules/{names[0]}", layout, options, currency)
            except Asked as asked:
                self.problems.append(_for_its_writer(asked))
                return None
            except Refused as refusal:
                self.problems += refusal.problems
                return None
            rows = reading.frames["rows"]
            self.found[path] = names[0], rows.height
        return rows.with_columns(source_file=pl.lit(f"rules/{names[0] if names else path}"))

    def unread(self) -> list[str]:
        """Warnings of files that look like rules, but that nothing reads."""
        read = {name for name, _ in self.found.values()}
        return [
            f"rules/{path} is not a rule file, and is not read.{did_you_mean(path, self.found)}"
            for path in self.contents
            if path not in read and path.lower().endswith((*TABLE_SUFFIXES, ".yaml", ".yml"))
        ]

    def _latest(self, db: sa.Connection) -> dict[str, tuple[str | None, int]]:
        newest = sa.select(sa.func.max(rule_history.c.id)).group_by(rule_history.c.path)
        rows = db.execute(sa.select(rule_history).where(rule_history.c.id.in_(newest)))
        return {row.path: (row.sha256, row.entries) for row in rows}

    def refuse_vanished(self, db: sa.Connection) -> None:
        """A file lost in a move would silently mean "no rules"."""
        for path, (_, entries) in self._latest(db).items():
            if entries and path in self.found and self.found[path][0] is None:
                message = "It had entries, and now it is missing. Put it back, or save it empty if you mean none."
                self.problems.append(Problem(message, f"rules/{path}"))

    def record(self, db: sa.Connection, run: Run) -> None:
        latest = self._latest(db)
        for path, (name, entries) in self.found.items():
            sha256 = bronze.keep_bytes(run.project, self.contents[name]) if name else None
            if sha256 != latest.get(path, (None, 0))[0]:
                row = {"path": path, "sha256": sha256, "entries": entries}
                db.execute(rule_history.insert().values(**row, seen_at=run.started_at, run_id=run.id))


def says_none(content: bytes) -> bool:
    """Whether a file has nothing but blank lines and comments."""
    return len(content) < 100_000 and all(
        not line.strip(' \t,;"') or line.lstrip(' "').startswith("#") for line in decode(content).splitlines()
    )
