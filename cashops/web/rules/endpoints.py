"""Rule files: their text and rows, an edit's effect, saving, and their history."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from cashops.access import permissions, rule_edits
from cashops.access.arguments import Number, Reason
from cashops.access.rule_edits import Draft
from cashops.core import operations
from cashops.core.errors import Refused
from cashops.core.text import decode
from cashops.engine import feeds, fingerprints, inspectors
from cashops.engine.rule_text import RuleText
from cashops.web import domains, remembered_rules
from cashops.web.endpoints import Done, listing, read, trial, write
from cashops.web.freshness import freshness
from cashops.web.listings import Kind, Source, listed
from cashops.web.site import RequestContext
from cashops.web.version_cache import Row

EDITOR = (*permissions.OPERATOR, *permissions.ADMINISTRATOR)
_WITHOUT_FILES = "These figures lack the latest change of files, which no update has taken in (`cashops files`)."
Path = Annotated[str, Field(description="Under rules/, such as cash/rules.csv.")]
BasedOn = Annotated[str, Field(description="The `version` of the copy that you edited.")]


@dataclass(frozen=True)
class Copy:
    path: str
    # The SHA-256 of its bytes.
    version: str
    # A workbook has none.
    text: str | None


class FileEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: Path
    based_on: BasedOn
    text: str


Edits = Annotated[list[FileEdit], Field(min_length=1, max_length=30)]


@dataclass(frozen=True)
class Edit:
    """An edit that is valid, as each domain that reads its files understands its rules before and after."""

    # The new content of each file, by its path.
    files: Mapping[str, bytes]
    # There is no `before` if the rules on disk have mistakes.
    before: Mapping[str, object]
    after: Mapping[str, object]


@dataclass(frozen=True)
class Checked:
    difference: str
    # What it comes to, which the preview leads with.
    effect: list[str] = field(default_factory=list)
    # For cash: how many rows would move, the largest of them, and the change in each line and month.
    moved: int | None = None
    moves: list[Row] = field(default_factory=list)
    by_line: list[Row] = field(default_factory=list)
    by_month: list[Row] = field(default_factory=list)
    # The latest closing cash before and after, if the opening balance was edited.
    closing_cash: tuple[Decimal | None, Decimal | None] | None = None
    notes: list[str] = field(default_factory=list)
    # Other figures, by title, such as a simulation of the collections policy. For a template: a notice.
    tables: dict[str, list[Row]] = field(default_factory=dict)
    notice: str | None = None
    # The domain, if a run is about to take in a file that these figures lack. Ask again once that has published.
    waits_for: str | None = None


@listing("/rules")
def files(context: RequestContext) -> Source:
    """The rule files that can be edited here."""
    rows = [
        {"path": each.path, "title": each.title, "about": each.doc, "edited_by": " or ".join(each.need)}
        for each in domains.rule_files().values()
    ]
    return listed(rows, path="text", title="text", about="text", edited_by="text")


@read("/rules/file")
def copy(context: RequestContext, path: Path, version: str | None = None) -> Copy:
    """A rule file as it is now, or as it was at a version."""
    file = domains.rule_file(path)
    content = (
        rule_edits.content_of(context.project, path, version) if version else rule_edits.on_disk(context.project, path)
    )
    return Copy(
        path, rule_edits.sha256(content), (decode(content) or file.built_in) if rule_edits.is_text(content) else None
    )


def as_rows(found: Copy) -> RuleText:
    if not (table := domains.rule_file(found.path).table):
        raise Refused(f"rules/{found.path} is not a table.")
    if found.text is None:
        raise Refused(f"rules/{found.path} is kept as a workbook. Edit it in a spreadsheet, or save it as CSV.")
    return RuleText(found.text, table.layout)


@listing("/rules/rows")
def rows(context: RequestContext, path: Path) -> Source:
    """A rule table's rows as they were typed, each with the version of the file."""
    found = copy(context, path=path)
    entries = [{"row": row, **cells, "version": found.version} for row, cells in as_rows(found).rows().items()]
    table = domains.rule_file(path).table
    columns: dict[str, Kind] = {"row": "integer", **dict.fromkeys(table.fields if table else (), "text")}
    return listed(entries, **columns, version="text")


def _current(context: RequestContext, path: str, based_on: str) -> bytes:
    permissions.require(context.actor, domains.rule_file(path).need)
    with operations.reading(context.project) as db:
        return rule_edits.require_current(context.project, db, path, based_on)


@trial("/rules/draft", EDITOR)
def draft(
    context: RequestContext,
    path: Path,
    based_on: BasedOn,
    row: Number | None = None,
    cells: dict[str, str] | None = None,
) -> Copy:
    """The text with one row changed. With no `row` it is added, and with no `cells` removed. It saves nothing."""
    _current(context, path, based_on)
    text = as_rows(copy(context, path=path, version=based_on))
    if cells is None:
        text.remove(row or 0)
    else:
        text.put(row, cells)
    return Copy(path, based_on, str(text))


def _parsed(context: RequestContext, contents: Mapping[str, bytes]) -> tuple[dict[str, object], list[str]]:
    parsed = {}
    problems: list[str] = []
    located = {rule_edits.located(context.project, path): content for path, content in contents.items()}
    for name in dict.fromkeys(name for path in contents for name in domains.rule_file(path).domains):
        own = fingerprints.rule_files(context.project, name) | located
        parsed[name], found = remembered_rules.parsed(domains.everything()[name].parse_rules, own)
        problems += found
    return parsed, list(dict.fromkeys(problems))


def vetted(context: RequestContext, drafts: Sequence[Draft]) -> Edit:
    """Mistakes that were already in other files do not stand in the way of mending these."""
    with operations.reading(context.project) as db:
        old = {each.path: rule_edits.require_current(context.project, db, each.path, each.based_on) for each in drafts}
    new = {each.path: each.content for each in drafts}
    if len(new) < len(drafts):
        raise Refused("A file is given twice. Give each once.")
    (before, known), (after, problems) = _parsed(context, old), _parsed(context, new)
    own = tuple(f"rules/{path}" for path in new)
    if faults := [each for each in problems if each not in known or each.startswith(own)]:
        raise Refused(*faults)
    return Edit(new, {} if known else before, {} if problems else after)


def previewed(context: RequestContext, drafts: Sequence[Draft]) -> Checked:
    """The caller has checked the role. The first file's domain says what the edit would do."""
    edit, project = vetted(context, drafts), context.project
    olds = {path: rule_edits.on_disk(project, path) or domains.rule_file(path).built_in.encode() for path in edit.files}
    difference = "\n".join(filter(None, (rule_edits.difference(olds[path], new) for path, new in edit.files.items())))
    if feeds.FILE in edit.files:
        return Checked(difference, notes=inspectors.effects_of_entries(project, decode(edit.files[feeds.FILE])))
    owner = domains.owner_of(drafts[0].path)
    if not (owner and owner.preview):
        return Checked(difference)
    checked, now = owner.preview(context, edit, difference), freshness(context, domain=owner.name)
    if now.lacks_files and now.state in ("waiting", "running"):
        return replace(checked, waits_for=owner.name)
    return replace(checked, notes=[*checked.notes, *[_WITHOUT_FILES] * bool(now.lacks_files and now.version)])


def saved(context: RequestContext, drafts: Sequence[Draft], reason: str | None) -> Done:
    """The caller has checked the role."""
    vetted(context, drafts)
    rule_edits.save(context.project, context.actor, drafts, reason, context.now)
    return Done(f"Saved the change to {' and '.join(f'rules/{each.path}' for each in drafts)}.")


def _draft(context: RequestContext, path: str, based_on: str, text: str | None, version: str | None = None) -> Draft:
    permissions.require(context.actor, domains.rule_file(path).need)
    if (text is None) == (version is None):
        raise Refused("Give the new text, or the version to go back to.")
    earlier = version and rule_edits.content_of(context.project, path, version)
    return Draft(path, earlier if isinstance(earlier, bytes) else rule_edits.encoded(path, text or ""), based_on)


@trial("/rules/preview", EDITOR)
def preview(
    context: RequestContext, path: Path, based_on: BasedOn, text: str | None = None, version: str | None = None
) -> Checked:
    """Check an edit, and say which transactions and totals it would move. Nothing is saved."""
    return previewed(context, [_draft(context, path, based_on, text, version)])


@write("/rules/save", EDITOR)
def save(
    context: RequestContext,
    path: Path,
    based_on: BasedOn,
    text: str | None = None,
    version: Annotated[str | None, Field(description="An earlier one to revert to, instead of `text`.")] = None,
    reason: Reason = None,
) -> Done:
    """Save a rule file. It is refused if it has a mistake, or with status 409 if the file has changed since."""
    reason = reason or (version and f"Reverted to {version[:8]}")
    return saved(context, [_draft(context, path, based_on, text, version)], reason)


@trial("/rules/preview-several", EDITOR)
def preview_several(context: RequestContext, edits: Edits) -> Checked:
    """Check edits of several files that only make sense together. Nothing is saved."""
    return previewed(context, [_draft(context, each.path, each.based_on, each.text) for each in edits])


@write("/rules/save-several", EDITOR)
def save_several(context: RequestContext, edits: Edits, reason: Reason = None) -> Done:
    """Save several rule files, all or none."""
    return saved(context, [_draft(context, each.path, each.based_on, each.text) for each in edits], reason)


@listing("/rules/history")
def history(context: RequestContext, path: Path) -> Source:
    """Every state that a rule file has had, newest first, with its author."""
    domains.rule_file(path)
    with operations.reading(context.project) as db:
        states = rule_edits.history(context.project, db, path)
    entries = [
        {"at": state.at, "author": state.author or "edited on disk", "reason": state.reason, "version": state.sha256}
        | {"previous": earlier and earlier.sha256}
        for earlier, state in zip([None, *states], states, strict=False)
    ]
    return listed(entries[::-1], at="time", author="text", reason="text", version="text", previous="text")


@read("/rules/difference")
def difference(context: RequestContext, path: Path, version: str, previous: str | None = None) -> Checked:
    """The lines that differ between two versions of a rule file."""
    domains.rule_file(path)
    old, new = (rule_edits.content_of(context.project, path, each) if each else b"" for each in (previous, version))
    return Checked(rule_edits.difference(old, new))
