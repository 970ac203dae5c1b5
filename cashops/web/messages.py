"""Draws a message in the console's own words.

A message names its action as the terminal needs it: a command in backticks, a setting, a rule file or a table. Here
each of those becomes a link to the page that does the same.

    Take the old file back (`cashops retract 7`).            Take the old file back ([Upload]).
    Set `currency` in rules/cash/settings.yaml.              Set [Reporting currency].
    cash/transactions/may.csv, row 4: "x" is not a date.     may.csv, row 4: "x" is not a date.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import PurePosixPath
from urllib.parse import urlencode

from cashops import registry
from cashops.core import settings
from cashops.core.errors import Refused
from cashops.engine import feeds, inspectors
from cashops.engine.job import job_of
from cashops.web import domains, formatting
from cashops.web.declarations import Place

_UPLOAD, _APPROVALS = Place("Upload", "/upload"), Place("Approvals", "/approvals")
_COMMANDS = {
    **dict.fromkeys(("files", "retract", "reinstate", "inspect"), _UPLOAD),
    **dict.fromkeys(("approvals", "approve", "reject"), _APPROVALS),
    "status": Place("Home", "/"),
    "users": Place("Users", "/users"),
    **dict.fromkeys(("query", "versions"), Place("All tables", "/tables")),
    **dict.fromkeys(("run", "up"), Place("the next update")),
    **dict.fromkeys(
        ("rebuild", "restore", "resume-sending", "init", "-C", "doctor", "extract", "connectors"),
        Place("your administrator's help"),
    ),
}
# Advice on how a file is read, and what the page that checks an upload offers for it.
_ON_UPLOAD = {
    r"Name them under `columns` in {file}(?:; `cashops inspect` will propose the entry)?": "Say what each column is",
    r"set `bad_rows: quarantine` in {file}": "choose that a bad row is set aside",
    r"Map them under `columns` or list them under `ignore` in {file}": "Say what each is, if it matters",
    r"Map or ignore it in {file}": "Say what it is",
    r"`cashops inspect FILE --afresh --write` mends (?:it|the entry)": "have its reading worked out afresh",
    r"Load it with `?--feed [\w/]+`?": "Whoever uploads such files can load it as one",
    r"set `?kind(?:=|: )cash_book`?(?: in {file})?": "say so",
    r"every open invoice \(`snapshots`\)": "every open invoice, under “The file lists”",
}
_FOLDER = r"(?:[^\s/,`]+(?: [^\s/,`]+){0,4}/)"


@dataclass(frozen=True)
class Piece:
    text: str
    href: str | None = None


@cache
def _commands() -> dict[str, Place]:
    return _COMMANDS | {name: place for each in domains.everything().values() for name, place in each.commands.items()}


def place_of_command(command: str) -> Place | None:
    words = command.split()
    return next(filter(None, (_commands().get(" ".join(words[:n])) for n in range(len(words), 0, -1))), None)


def _place_of_setting(key: str, path: str | None) -> Place | None:
    """Of one setting, or of the form that has those under it."""
    own = [form for form in domains.settings_forms().values() if path in (None, form.path)]
    for form in own:
        for setting in form.settings:
            if setting.name == key and not form.listed_under:
                return Place(f"{setting.group}: {setting.label}" if setting.group else setting.label, form.href)
    top = re.split(r"\W", key)[0]
    near = (form for form in own for setting in form.settings if (form.listed_under or setting.keys[0]) == top)
    return next((Place(form.title, form.href) for form in near), None)


def place_of_file(name: str) -> Place | None:
    """`name` may lack its folders, or be a table that is kept as a workbook."""
    path = PurePosixPath(name.removeprefix("rules/"))
    path = path if path.suffix in (".yaml", ".txt") else path.with_suffix(".csv")
    try:
        named = [each for each in domains.rule_files().values() if each.path.endswith(f"/{path}")]
        file = named[0] if named and str(path) != settings.FILE else domains.rule_file(str(path))
    except Refused:
        return None
    return Place(file.title, file.href)


def file_name(path: str) -> str:
    """A loaded file, or a folder of the inbox, by its source and its own name."""
    if path.startswith("rules/") and (place := place_of_file(path)):
        return place.title
    if not (kind := inspectors.kind_of(path)):
        return path
    return " › ".join(filter(None, kind.below(path))) or kind.title


def _as_pattern(advice: str) -> str:
    return advice.format(file=re.escape(f"rules/{feeds.FILE}"))


@cache
def _references() -> re.Pattern[str]:
    names = "|".join(re.escape(PurePosixPath(path).name) for path in domains.rule_files())
    folders = "|".join({kind.folder.partition("/")[0] for kind in inspectors.kinds()})
    domain_names = "|".join(registry.NAMES)
    file = rf"rules/[\w/-]+\.[a-z]+|(?:(?:{domain_names})/)?(?:{names})(?![\w,])"
    tables = (each.table for each in domains.rule_files().values() if each.table)
    headings = "|".join({name for table in tables for name in table.fields if "_" in name or name == "parameter"})
    advice = "|".join(_as_pattern(each).replace(" ", "[ ]") for each in _ON_UPLOAD)
    return re.compile(
        rf"""(?P<quoted>"[^"]*")
        | (?P<advice>{advice})
        | (?<=no\ column\ for\ )(?P<lacking>[a-z_]+(?:(?:\ or\ |,\ and\ for\ )[a-z_]+)*)(?=\.)
        | `cashops\ (?P<command>[^`]*)`
        | (?P<answers>\s*\(`--[^()]*\)|\ and\ [a-z\ ]+\ these,\ or\ in\ rules/{feeds.FILE}:(?s:.*))
        | (?:`(?P<key>[\w.]+)(?::\ (?P<value>[^`]*))?`\ (?:in|under)\ )?(?<![\w/.])(?P<file>{file})
            (?:,\ line\ \d+,\ (?P<faulty>[a-z_][\w.]*)(?=:))?
        | (?<![\w/.])(?:data/inbox/)?(?P<folder>(?:{folders})/(?:{_FOLDER.replace(" ", "[ ]")})*[\w-]*)
        | (?<![\w/.])(?P<table>(?:{domain_names})\.[a-z_]+)\b
        | (?<=,\ column\ )(?P<column>[a-z_]+)(?=:)
        | (?<![\w/.`-])(?P<heading>{headings})(?![\w/-]|\.\w)
        | `(?P<code>[^`]+)`""",
        re.VERBOSE,
    )


def _setting(key: str, value: str | None, file: str | None) -> Iterator[Piece]:
    """One that no form has is named in quotes, with the page of its file."""
    place, to = _place_of_setting(key, file and file.removeprefix("rules/")), Piece(f" to {value}" if value else "")
    yield from (Piece(place.title, place.href) if place else Piece(f"“{formatting.title(key)}”"), to)
    if not place and file and (own := place_of_file(file)):
        yield from (Piece(" in "), Piece(own.title, own.href))


def _label(column: str, message: str) -> str:
    """As the form has it, if the message is about a rule table."""
    file = next((each for each in domains.rule_files().values() if message.startswith(f"rules/{each.path}")), None)
    return (file and column in file.help and file.help[column].label) or formatting.title(column)


def _drawn(found: re.Match[str]) -> Iterator[Piece]:
    if advice := found["advice"]:
        words = next(words for each, words in _ON_UPLOAD.items() if re.fullmatch(_as_pattern(each), advice))
        yield from (Piece(f"{words} ("), Piece(_UPLOAD.title, _UPLOAD.href), Piece(")"))
    elif lacking := found["lacking"]:
        groups = (group.removesuffix(" or op").split(" or ") for group in lacking.split(", and for "))
        yield Piece(", nor for ".join(" or ".join(f"“{formatting.title(name)}”" for name in group) for group in groups))
    elif found["command"] is not None:
        place = place_of_command(found["command"]) or Place(found[0])
        yield Piece(place.title, place.href)
    elif key := found["key"] or found["faulty"]:
        yield from _setting(key, found["value"], found["file"])
    elif found["file"] and (own := place_of_file(found["file"])):
        yield Piece(own.title, own.href)
    elif found["folder"]:
        yield Piece(file_name(found["folder"]))
    elif (name := found["table"]) and name.partition(".")[2] in job_of(name.partition(".")[0]).pipeline.steps:
        yield Piece(formatting.title(name.partition(".")[2]), f"/tables?{urlencode({'name': name})}")
    elif found["column"]:
        yield Piece(_label(found["column"], found.string))
    elif found["heading"]:
        yield Piece(f"“{_label(found[0], found.string)}”" if found.string.startswith("rules/") else found[0])
    elif setting := re.fullmatch(r"([a-z_][\w.]*)(?:: (.*))?", found["code"] or ""):
        yield from _setting(setting[1], setting[2], None)
    elif not found["answers"]:
        yield Piece(found["code"] or found[0])


@lru_cache(maxsize=2048)
def pieces(message: str) -> tuple[Piece, ...]:
    """What stands in double quotes is a user's own text, and is left as it is."""
    drawn, end = list[Piece](), 0
    for found in _references().finditer(message):
        drawn += [Piece(message[end : found.start()]), *_drawn(found)]
        end = found.end()
    merged: list[Piece] = []
    for piece in (*drawn, Piece(message[end:])):
        if merged and not (piece.href or merged[-1].href):
            merged[-1] = Piece(merged[-1].text + piece.text)
        elif piece.text:
            merged.append(piece)
    return tuple(merged)


def plain(message: str) -> str:
    """For where there can be no link."""
    return "".join(piece.text for piece in pieces(message))
