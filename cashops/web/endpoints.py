"""Declares endpoints. A decorated function is checked for roles and arguments however it is reached."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from inspect import Parameter, Signature
from typing import Annotated, Any, Generic, Literal, TypeVar

from duckdb import DuckDBPyConnection
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from cashops import registry
from cashops.access import approvals, catalogue, permissions
from cashops.access.actions import Action, View
from cashops.access.arguments import Api, complaint
from cashops.access.audit import Change
from cashops.access.permissions import Need
from cashops.core.errors import Refused
from cashops.core.versions import Version
from cashops.web import scoping
from cashops.web.listings import Source
from cashops.web.site import RequestContext

T = TypeVar("T")
# A trial only reads, but its arguments are too large for a URL.
Style = Literal["read", "listing", "trial", "write"]


@dataclass(frozen=True)
class Done:
    message: str
    # If the change awaits approval, the number of its request.
    request: int | None = None
    # Of what was made, if anything.
    id: int | None = None
    # A token or link. It is shown once, and left out when an idempotency key is used again.
    secret: str | None = None


@dataclass(frozen=True)
class Download:
    """What a read gives when it is a file. Its name has only letters, digits, dots and hyphens."""

    name: str
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Endpoint(Generic[T]):
    path: str
    style: Style
    need: Need
    function: Callable[..., T]

    @cached_property
    def arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name.title().replace("_", ""), __config__=ConfigDict(extra="forbid"), **fields)

    @property
    def name(self) -> str:
        return re.sub(r"\W", "_", self.path.strip("/"))

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    def __call__(self, context: RequestContext, /, **given: Any) -> T:
        permissions.require(context.actor, self.need)
        try:
            arguments = self.arguments.model_validate(given)
        except ValidationError as failure:
            raise refusal(failure.errors()) from None
        context = scoping.for_endpoint(context, self.path, getattr(arguments, "entity", None))
        try:
            return self.function(context, **dict(arguments))
        finally:
            if self.style == "write":
                context.site.forget()


def refusal(errors: Any) -> Refused:
    def sentence(error: Any) -> str:
        place = " ".join(str(part) for part in error["loc"] if part not in ("body", "query", "header"))
        return f"{place.replace('_', ' ').capitalize() or 'The request'}: {complaint(error)}"

    return Refused(*map(sentence, errors))


_ENDPOINTS: dict[str, Endpoint[Any]] = {}


def _declared(path: str, style: Style, need: Need) -> Callable[[Callable[..., T]], Endpoint[T]]:
    def declare(function: Callable[..., T]) -> Endpoint[T]:
        assert path not in _ENDPOINTS, path
        endpoint = _ENDPOINTS[path] = Endpoint(path, style, need, function)
        return endpoint

    return declare


def read(path: str, need: Need = permissions.ANYONE) -> Callable[[Callable[..., T]], Endpoint[T]]:
    return _declared(path, "read", need)


def listing(path: str, need: Need = permissions.ANYONE) -> Callable[[Callable[..., Source]], Endpoint[Source]]:
    return _declared(path, "listing", need)


def trial(path: str, need: Need) -> Callable[[Callable[..., T]], Endpoint[T]]:
    return _declared(path, "trial", need)


def write(path: str, need: Need) -> Callable[[Callable[..., Done]], Endpoint[Done]]:
    return _declared(path, "write", need)


def import_all(kind: Literal["endpoints", "pages"]) -> None:
    """Those of the console itself, and of each domain."""
    packages = (
        importlib.import_module(f"cashops.console.{kind}"),
        *(d.module(f"web.{kind}") for d in registry.domains()),
    )
    for package in filter(None, packages):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def everything() -> list[Endpoint[Any]]:
    import_all("endpoints")
    for action in (each for each in catalogue.everything() if each.route):
        endpoint_of(action)
    return [_ENDPOINTS[path] for path in sorted(_ENDPOINTS)]


@cache
def endpoint_of(kind: type[Action]) -> Endpoint[Done]:
    """An action's route, from which its form is made."""
    parameters: dict[str, Parameter] = {}
    for name, field in kind.arguments().items():
        api = next((each for each in field.metadata if isinstance(each, Api)), Api(name))
        if api.name:
            labels = Field(title=field.title, description=field.description, json_schema_extra=field.json_schema_extra)
            parts: Any = (field.annotation, *field.metadata, labels)
            default = Parameter.empty if field.is_required() else field.default
            parameters[name] = Parameter(
                api.name, Parameter.KEYWORD_ONLY, default=default, annotation=api.kind or Annotated[parts]
            )

    def take(context: RequestContext, **given: Any) -> Done:
        try:
            action = kind(**{name: given[parameter.name] for name, parameter in parameters.items()})
        except ValidationError as failure:
            raise refusal(failure.errors()) from None
        return submit(context, action)

    listed = [Parameter("context", Parameter.POSITIONAL_ONLY), *parameters.values()]
    take.__doc__ = kind.__doc__
    take.__signature__ = Signature(listed, return_annotation=Done)  # type: ignore[attr-defined]
    return write(kind.route, kind.roles())(take)


@dataclass(frozen=True)
class _Shown(View):
    """The versions that one request sees, less what is above its reader's tier."""

    context: RequestContext

    def version(self, domain: str) -> Version:
        return self.context.open_version(domain).version

    def connect(self, domain: str) -> DuckDBPyConnection:
        return self.context.open_version(domain).cursor()


def _is_as_seen(context: RequestContext, action: Action, change: Change) -> bool:
    """Whether the action comes to the same change on the versions that its page showed."""
    now = context.open_versions
    earlier = {domain: seen for domain, seen in context.seen.items() if seen and now.get(domain, seen) is not seen}
    try:
        return (
            not earlier
            or action.change(_Shown(context.project, replace(context, open_versions=now | earlier))) == change
        )
    except Refused:
        return False


def change_as_seen(context: RequestContext, action: Action) -> Change:
    change = action.change(_Shown(context.project, context))
    if not _is_as_seen(context, action, change):
        raise Refused("A run has changed this since the page was drawn. Reload it, and decide on what it shows now.")
    return change


def submit(context: RequestContext, action: Action) -> Done:
    change = change_as_seen(context, action)
    number = approvals.submit(context.project, context.actor, action, context.now, change)
    said = f"This is request {number}. It takes effect when it is approved" if number else action.outcome(change)
    return Done(" ".join([f"{said}.", *action.notes(change)]), number)
