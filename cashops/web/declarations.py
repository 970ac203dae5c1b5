"""What a domain declares, in its `web/site.py`, so that the console's shared pages can speak of it in plain words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlencode

from pydantic import BaseModel

from cashops.access.actors import Role
from cashops.access.permissions import Need
from cashops.engine.rule_rows import RuleTable

if TYPE_CHECKING:
    from cashops.web.site import RequestContext

# `number` is a count or a rate, `share` is typed as a percentage and kept as a fraction, and `several` is a list.
FieldKind = Literal[
    "text", "lines", "code", "password", "amount", "number", "share", "date", "month", "flag", "several"
]  # fmt: skip
# Values, or by value its label.
Options = Sequence[str] | Mapping[str, str]


@dataclass(frozen=True)
class Place:
    """Where the console does what a message names as a command or a file. With no address it is only words."""

    title: str
    href: str | None = None


@dataclass(frozen=True)
class Help:
    """For a column of a rule table, in its form."""

    hint: str = ""
    label: str = ""
    options: Options = ()
    # Whether something other than the options may be typed.
    is_open: bool = False


@dataclass(frozen=True)
class RuleFile:
    path: str
    title: str
    doc: str
    # Who may edit it.
    need: Need
    # Those that read it.
    domains: Sequence[str]
    table: RuleTable[Any] | None = None
    # What stands in for it while it is missing.
    built_in: str = ""
    # By column. If there are any, the form asks for just these, in this order.
    help: Mapping[str, Help] = field(default_factory=dict)
    # Fills in the cells that the form does not ask for. A blank id is made up in any case.
    completed: Callable[[dict[str, str]], dict[str, str]] = lambda cells: cells
    # If another page than the shared one shows it.
    page: str = ""

    @property
    def href(self) -> str:
        return self.page or (f"/settings/table?{urlencode({'path': self.path})}" if self.table else "/settings")


def rule_table(role: Role, table: RuleTable[Any], title: str = "", doc: str = "", **more: Any) -> RuleFile:
    title = title or table.table.name.removeprefix("listed_").replace("_", " ").capitalize()
    return RuleFile(table.path, title, doc or table.table.doc, (role,), [table.table.domain], table, **more)


@dataclass(frozen=True)
class Setting:
    # Its keys in the file, with dots between them. In a tuple, those after the first may have dots of their own.
    key: str | tuple[str, ...]
    label: str
    kind: FieldKind = "text"
    hint: str = ""
    options: Options = ()
    is_open: bool = False
    # A heading, for a run of settings in a long form.
    group: str = ""
    # Which of its domain's `choices` it offers, if its options depend on the project.
    offers: str = ""
    # For an entry of a list, of which the file's model has none to give a default.
    default: bool | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.key.split(".")) if isinstance(self.key, str) else (*self.key[0].split("."), *self.key[1:])

    @property
    def name(self) -> str:
        return ".".join(self.keys)


@dataclass(frozen=True)
class SettingsForm:
    """Some keys of a YAML rule file. Its roles may change these, even if they may not edit the whole file."""

    name: str
    title: str
    about: str
    path: str
    # The file's model, which gives the defaults.
    model: type[BaseModel]
    need: Need
    settings: Sequence[Setting]
    # Those that depend on the project, such as one for each bank account.
    more: "Callable[[RequestContext], Sequence[Setting]]" = lambda _: ()
    # If its settings are those of each entry of a list: that list's key. The second's name is then `KEY.1.name`.
    listed_under: str = ""

    @property
    def href(self) -> str:
        return f"/settings/form?name={self.name}"


@dataclass(frozen=True)
class StartStep:
    """One step of a role's guided start."""

    title: str
    about: str
    href: str
    is_done: bool
    # The start counts as finished without it.
    is_optional: bool = False


class Urgency(IntEnum):
    NOW = 0
    SOON = 1
    LATER = 2


@dataclass(frozen=True)
class Concern:
    """How Home ranks a check's warnings, and where they are dealt with."""

    urgency: Urgency
    href: str
    # SQL on the published version, which gives the money at stake as `amount` and `currency`. Its first row is used.
    at_stake: str = ""


@dataclass(frozen=True)
class Found:
    """One result of the search box."""

    kind: str
    title: str
    href: str
    detail: str = ""
    amount: Decimal | None = None
    day: date | None = None
