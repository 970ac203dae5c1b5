"""The settings forms: their values, an edit's effect, and saving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from cashops.access import permissions, rule_edits
from cashops.access.arguments import Reason
from cashops.access.rule_edits import Draft
from cashops.core import yaml_files, yaml_text
from cashops.core.cells import for_json
from cashops.core.errors import Refused, did_you_mean
from cashops.web import domains
from cashops.web.declarations import Setting, SettingsForm
from cashops.web.endpoints import Done, listing, read, trial, write
from cashops.web.listings import Source, listed
from cashops.web.rules import endpoints as rules
from cashops.web.site import RequestContext

Value = str | bool | list[str] | None
Values = Annotated[dict[str, Value], Field(description="By key, as the file would have it. Null restores a default.")]


@dataclass(frozen=True)
class Filled:
    name: str
    # Of the file.
    version: str
    # By key: what the file says, and what holds if it says nothing.
    values: dict[str, Value]
    defaults: dict[str, Value]


def form_named(name: str) -> SettingsForm:
    if not (form := domains.settings_forms().get(name)):
        raise Refused(f"There is no such form.{did_you_mean(name, domains.settings_forms())}")
    return form


def settings_of(context: RequestContext, form: SettingsForm) -> list[Setting]:
    """A list has those of each entry, and of one more."""
    if form.listed_under:
        places = range(len(_entries(written(context, form.path), form)) + 1)
        return [replace(each, key=(form.listed_under, str(at), *each.keys)) for at in places for each in form.settings]
    return [*form.settings, *form.more(context)]


def _entries(document: Any, form: SettingsForm) -> list[Any]:
    found = document.get(form.listed_under) if isinstance(document, Mapping) else None
    return found if isinstance(found, list) else []


def value_at(document: Any, keys: Sequence[str]) -> Value:
    for key in keys:
        if isinstance(document, list):
            document = {str(place): entry for place, entry in enumerate(document)}
        document = document.get(key) if isinstance(document, Mapping) else getattr(document, key, None)
    found = for_json(document)
    if isinstance(found, list):
        return list(map(str, found))
    return found if found is None or isinstance(found, bool) else str(found)


def written(context: RequestContext, path: str) -> Any:
    """What a YAML rule file says, as text. One that cannot be read says nothing, and a run tells why."""
    try:
        document = yaml_files.as_written(f"rules/{path}", rule_edits.on_disk(context.project, path))
    except Refused:
        return {}
    return document if isinstance(document, dict) else {}


@listing("/settings")
def forms(context: RequestContext) -> Source:
    """The settings forms."""
    rows = [
        {"name": each.name, "title": each.title, "about": each.about, "edited_by": " or ".join(each.need)}
        for each in domains.settings_forms().values()
    ]
    return listed(rows, name="text", title="text", about="text", edited_by="text")


@read("/settings/form")
def filled(context: RequestContext, name: str) -> Filled:
    """One form's settings, as its file has them now."""
    form = form_named(name)
    content, own = rule_edits.on_disk(context.project, form.path), settings_of(context, form)
    document, defaults = yaml_files.as_written(f"rules/{form.path}", content), form.model()
    return Filled(
        name,
        rule_edits.sha256(content),
        {each.name: value_at(document, each.keys) for each in own},
        {each.name: each.default or value_at(defaults, each.keys) for each in own},
    )


def _draft(context: RequestContext, name: str, based_on: str, values: Mapping[str, Value]) -> Draft:
    form = form_named(name)
    permissions.require(context.actor, form.need)
    own, changes = {each.name: each for each in settings_of(context, form)}, dict[str, Any]()
    for key, value in values.items():
        if key not in own:
            raise Refused(f"{form.title} has no setting {key}.{did_you_mean(key, own)}")
        *levels, last = own[key].keys
        inner = changes
        for level in levels:
            inner = inner.setdefault(level, {})
        inner[last] = value
    content = rule_edits.on_disk(context.project, form.path)
    if not isinstance(document := yaml_files.as_written(f"rules/{form.path}", content), dict):
        raise Refused(f"rules/{form.path} does not hold settings. Mend it in the advanced editor.")
    if form.listed_under in changes:
        if document.get(form.listed_under) and not _entries(document, form):
            raise Refused(f"{form.title} is not written as a list. Mend it in the advanced editor.")
        changes[form.listed_under] = {int(place): entry for place, entry in changes[form.listed_under].items()}
    return Draft(form.path, rule_edits.encoded(form.path, yaml_text.with_values(content, changes)), based_on)


@trial("/settings/preview", rules.EDITOR)
def preview(context: RequestContext, name: str, based_on: rules.BasedOn, values: Values) -> rules.Checked:
    """Check new values for some of a form's settings, and say what they would do. Nothing is saved."""
    return rules.previewed(context, [_draft(context, name, based_on, values)])


@write("/settings/save", rules.EDITOR)
def save(context: RequestContext, name: str, based_on: rules.BasedOn, values: Values, reason: Reason = None) -> Done:
    """Save new values for some of a form's settings. The rest of its file stays as it is."""
    done = rules.saved(context, [_draft(context, name, based_on, values)], reason)
    return replace(done, message=f"Saved {form_named(name).title}.")
