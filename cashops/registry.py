"""The one list of domains.

Each is a package of `cashops.domains`, whose `domain.py` describes it. Everything else of a domain is loaded only when
it is asked for, from a module of a fixed name, and a domain may lack any of these:

| Module | Holds |
| --- | --- |
| `job` | Its `engine.job.Job` |
| `sql` | Its `engine.sql_files.SqlFiles` |
| `records` | Its tables in the operations database |
| `shared_tables` | The tables that a domain below it reads |
| `held_bills` | The outlook's `flagged`, by which cash leaves bills out of a payment run |
| `actions` | Its `access.actions.Action`s, or the modules that declare them |
| `published` | `connect`, which opens one of its versions |
| `cli.commands`, `cli.summary` | Its `terminal.commands.Commands`, and its `terminal.fronts.Front` |
| `web.site`, `web.endpoints`, `web.pages` | Its `web.domains.WebDomain`, endpoints and pages |
| `starter_rules/` | The rule files of a new project |
"""

import importlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")

# In the order in which they run.
NAMES = ("cash", "collections", "counterparties", "outlook", "connectors")


@dataclass(frozen=True, kw_only=True)
class Inbox:
    # Under data/inbox.
    folder: str
    # The role whose files these are.
    owner: str
    # The domain's modules that declare its feeds, and its `engine.inspection.Inspector`.
    feeds: str
    inspection: str
    # Whether a file's name says when it was true, so that the same bytes under another name are news.
    is_dated_by_names: bool = False
    # More folders under data/inbox, for feeds that are of another kind than the rest.
    other_folders: tuple[str, ...] = ()

    @property
    def folders(self) -> tuple[str, ...]:
        return self.folder, *self.other_folders


@dataclass(frozen=True, kw_only=True)
class Domain:
    name: str
    about: str
    runs_when: str = "after a rule edit, a drop, a decision, a finished training, an upgrade, or midnight"
    inbox: Inbox | None = None
    # The tables whose changes make it stale, by the domain that publishes them.
    upstream: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # For one with no inbox: whether the domains that have published are enough to run on.
    has_enough: Callable[[Collection[str]], bool] = bool
    # The least time between two runs, unless its rules were edited.
    rest: timedelta = timedelta()
    # The name of the job that trains its models.
    training_job: str | None = None
    # An urgent one has a slot of its own, and never waits for memory. A slight one takes no slot.
    is_urgent: bool = False
    is_slight: bool = False

    @property
    def package(self) -> str:
        return f"cashops.domains.{self.name}"

    @property
    def folder(self) -> Path:
        return Path(__file__).with_name("domains") / self.name

    def module(self, name: str) -> ModuleType | None:
        path = self.folder.joinpath(*name.split("."))
        is_there = path.with_suffix(".py").exists() or (path / "__init__.py").exists()
        return importlib.import_module(f"{self.package}.{name}") if is_there else None

    def parts(self, module: str, kind: type[T]) -> list[T]:
        """The constants of one of its modules that are of a kind, with those in tuples."""
        constants = [value for name, value in getattr(self.module(module), "__dict__", {}).items() if name.isupper()]
        found = (each for value in constants for each in (value if isinstance(value, tuple) else [value]))
        return list({id(each): each for each in found if isinstance(each, kind)}.values())

    def part(self, module: str, kind: type[T]) -> T:
        [found] = self.parts(module, kind)
        return found


@cache
def get(name: str) -> Domain:
    domain: Domain = importlib.import_module(f"cashops.domains.{name}.domain").DOMAIN
    return domain


def domains() -> list[Domain]:
    return list(map(get, NAMES))


def inboxes() -> dict[str, Inbox]:
    """By domain."""
    return {domain.name: domain.inbox for domain in domains() if domain.inbox}


def inbox_folders() -> dict[str, str]:
    """The domain of each folder at the top of the inbox."""
    return {folder: domain for domain, inbox in inboxes().items() for folder in inbox.folders}


def parts(module: str, kind: type[T]) -> list[T]:
    return [each for domain in domains() for each in domain.parts(module, kind)]
