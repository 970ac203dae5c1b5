"""What pages that span the domains need to know of each: its uploads, its rule files, and who may read what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from cashops import registry
from cashops.access import permissions
from cashops.core import settings
from cashops.core.errors import Refused, did_you_mean
from cashops.engine import feeds
from cashops.engine.rule_files import RuleFiles
from cashops.web import project_settings
from cashops.web.declarations import Concern, Found, Options, Place, RuleFile, SettingsForm, StartStep
from cashops.web.version_cache import OpenVersion

if TYPE_CHECKING:
    from cashops.web.rules.endpoints import Checked, Edit
    from cashops.web.site import RequestContext

    DomainName = str
    RunningDomainName = str
else:
    # Those that take files, and with them those that read what these publish.
    DomainName = Literal[tuple(registry.inboxes())]
    RunningDomainName = Literal[tuple(each.name for each in registry.domains() if each.inbox or each.upstream)]


@dataclass(frozen=True)
class Uploads:
    # What can be uploaded, which options of a reading matter, and the page that shows the result.
    takes: str
    options: tuple[str, ...]
    lands_on: str


@dataclass(frozen=True, kw_only=True)
class WebDomain:
    name: str
    uploads: Uploads | None = None
    # Adds whatever is wrong with its rules to their problems.
    parse_rules: Callable[[RuleFiles], object]
    rule_files: Sequence[RuleFile]
    # Finds those that its users name themselves.
    other_rule_file: Callable[[str], RuleFile | None] = lambda _: None
    settings_forms: Sequence[SettingsForm] = ()
    # What an edit of its rule files would do, given the lines that differ.
    preview: "Callable[[RequestContext, Edit, str], Checked] | None" = None
    # The values that a form offers, by a rule table's column or a setting's `offers`. It is given the file's path.
    choices: "Callable[[RequestContext, str], Mapping[str, Options]]" = lambda *_: {}
    # By a command's words after `cashops`, for each that its messages name.
    commands: Mapping[str, Place] = field(default_factory=dict)
    # By check. One that is not here can wait, and leads to the domain's first page.
    concerns: Mapping[str, Concern] = field(default_factory=dict)
    # The guided start of the role whose files it takes.
    start: "Callable[[RequestContext], Sequence[StartStep]]" = lambda _: ()
    # The best few results for the search box. It is asked only once it has published.
    search: "Callable[[RequestContext, str], Sequence[Found]]" = lambda *_: ()
    opened_as: type[OpenVersion] = OpenVersion
    # Whether the endpoint at a path can serve one entity alone.
    by_entity: Callable[[str], bool] = lambda _: False
    # Whether a person may read its tables, and its checks' sentences, which may quote a value of any tier.
    shows_tables: "Callable[[RequestContext], bool]" = lambda _: True
    shows_messages: "Callable[[RequestContext], bool]" = lambda _: True


@cache
def everything() -> dict[str, WebDomain]:
    return {each.name: each for each in registry.parts("web.site", WebDomain)}


def uploads() -> dict[str, Uploads]:
    return {name: each.uploads for name, each in everything().items() if each.uploads}


def rule_files() -> dict[str, RuleFile]:
    """connectors.yaml is left out: it says where secrets are sent, so it is edited only on the machine."""
    shared = (
        RuleFile(
            feeds.FILE, "Upload", "How files are read.", permissions.ADMINISTRATOR, list(uploads()), page="/upload"
        ),
        RuleFile(
            settings.FILE, "Settings", "Time zone, approvals and limits.", permissions.ADMINISTRATOR, list(uploads())
        ),
    )
    return {each.path: each for each in (*(own for d in everything().values() for own in d.rule_files), *shared)}


def settings_forms() -> dict[str, SettingsForm]:
    own = (form for each in everything().values() for form in each.settings_forms)
    return {form.name: form for form in (*own, *project_settings.forms())}


def owner_of(path: str) -> WebDomain | None:
    """The domain in whose folder a rule file lies."""
    return everything().get(path.partition("/")[0])


def rule_file(path: str) -> RuleFile:
    owner = owner_of(path)
    if found := rule_files().get(path) or (owner and owner.other_rule_file(path)):
        return found
    raise Refused(f"{path} is not a rule file that can be opened here.{did_you_mean(path, rule_files())}")
