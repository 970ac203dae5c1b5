"""The JSON API: a route for every endpoint, and the few that carry files."""

import inspect
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from anyio import to_thread
from fastapi import APIRouter, Depends, FastAPI, Header, Query, Request
from fastapi.dependencies import utils as fastapi_fields
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, create_model
from starlette.exceptions import HTTPException

from cashops.access import idempotency, permissions, uploads
from cashops.access.idempotency import Conflict
from cashops.access.permissions import Forbidden, SignedOut
from cashops.admin.monitoring import metrics
from cashops.console import board_pack
from cashops.core.cells import for_json
from cashops.core.errors import Refused
from cashops.domains.collections.outbox import receipts
from cashops.web import endpoints, scoping
from cashops.web.endpoints import Download, Endpoint
from cashops.web.exports import tables
from cashops.web.guard import PREFIX, UPLOADS, WEBHOOK, credential_of, csrf_token, problems, site_of
from cashops.web.listings import Page, Paging
from cashops.web.site import NothingPublished, RequestContext

# FastAPI remembers the fields of 128 models, and cannot describe an API whose routes have more than that.
vars(fastapi_fields)["get_cached_model_fields"] = cache(vars(fastapi_fields)["get_cached_model_fields"])

_MEDIA_TYPES = tables.MEDIA_TYPES | {"pdf": "application/pdf"}
_STATUSES: dict[type, int] = {Forbidden: 403, NothingPublished: 404, Conflict: 409}
Key = Annotated[str, Header(alias="Idempotency-Key", min_length=1, max_length=200, description="Any text of yours.")]
Entity = Annotated[str | None, Field(max_length=200, description="One entity of a group, in its own currency.")]


@dataclass(frozen=True)
class Problems:
    problems: list[str]


@dataclass(frozen=True)
class Me:
    name: str
    roles: list[str]
    csrf_token: str


@dataclass(frozen=True)
class Uploaded:
    upload: str


def _context_of(request: Request) -> RequestContext:
    context: RequestContext = request.scope["cashops.context"]
    return context


def _with_entity(endpoint: Endpoint[Any]) -> type[BaseModel]:
    own = endpoint.arguments
    return (
        create_model(own.__name__, __base__=own, entity=(Entity, None)) if scoping.is_by_entity(endpoint.path) else own
    )


def _for_entity(request: Request, given: object) -> RequestContext:
    return scoping.of_entity(_context_of(request), getattr(given, "entity", None))


def _stamped(context: RequestContext, response: Response) -> Response:
    """Names the run behind whatever was read."""
    for domain, open_version in context.open_versions.items():
        if open_version:
            response.headers[f"Cashops-{domain.title()}-Run"] = open_version.version.run_id
    return response


def _plain(value: object) -> object:
    return for_json(asdict(value) if is_dataclass(value) and not isinstance(value, type) else value)


def _file(context: RequestContext, name: str, content: bytes, media_type: str = "") -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    media_type = media_type or _MEDIA_TYPES[name.rpartition(".")[2]]
    return _stamped(context, Response(content, media_type=media_type, headers=headers))


def _listing(endpoint: Endpoint[Any]) -> Callable[..., Response]:
    form = Annotated[Literal["json", "csv", "xlsx", "parquet"], Field(description="A file has every row.")]
    asked = create_model(
        "Asked", __base__=(_with_entity(endpoint), Paging), __config__=ConfigDict(extra="forbid"), format=(form, "json")
    )

    def route(request: Request, given: Annotated[asked, Query()]) -> Response:
        context, values = _for_entity(request, given), dict(given)
        source = endpoint(context, **{name: values[name] for name in endpoint.arguments.model_fields})
        paging = cast(Paging, given).in_zone(context.site.settings.timezone)
        if (kind := values["format"]) == "json":
            return _stamped(context, JSONResponse(_plain(source.page(paging))))
        return _file(context, f"{endpoint.name}.{kind}", tables.written(source.frame(paging), kind))

    return route


def _reading(endpoint: Endpoint[Any]) -> Callable[..., Response]:
    asked: Any = Annotated[_with_entity(endpoint), Query()] if endpoint.style == "read" else endpoint.arguments

    def route(request: Request, given: asked) -> Response:
        context = _for_entity(request, given)
        own = {name: getattr(given, name) for name in endpoint.arguments.model_fields}
        if isinstance(found := endpoint(context, **own), Download):
            return _file(context, found.name, found.content, found.media_type)
        return _stamped(context, JSONResponse(_plain(found)))

    return route


def _writing(endpoint: Endpoint[Any]) -> Callable[..., Response]:
    def route(request: Request, given: endpoint.arguments, key: Key) -> Response:  # type: ignore[name-defined]
        context = _context_of(request)
        asked = idempotency.request_digest(context.user_id, key, endpoint.path, given)
        answer = idempotency.once(
            context.project, context.user_id, key, asked, context.now, lambda: asdict(endpoint(context, **dict(given)))
        )
        return JSONResponse(answer)

    return route


def _add(router: APIRouter, endpoint: Endpoint[Any]) -> None:
    async def allowed(request: Request) -> None:
        """Ahead of the arguments, so that a mistake in them tells nothing to someone who may not ask."""
        permissions.require(actor := _context_of(request).actor, endpoint.need)
        if not scoping.is_open_to(actor, endpoint.path):
            scoping.require_whole(actor)

    roles = "any" if endpoint.need == permissions.ANYONE else " or ".join(endpoint.need)
    gives = Page if endpoint.style == "listing" else inspect.signature(endpoint.function).return_annotation
    router.add_api_route(
        endpoint.path,
        {"listing": _listing, "write": _writing}.get(endpoint.style, _reading)(endpoint),
        methods=["GET" if endpoint.style in ("read", "listing") else "POST"],
        dependencies=[Depends(allowed)],
        response_model=None if gives is Download else gives,
        response_class=Response if gives is Download else JSONResponse,
        operation_id=endpoint.name,
        summary=endpoint.doc.partition(". ")[0].rstrip("."),
        description=f"{endpoint.doc}\n\nRole: {roles}.",
        tags=[endpoint.path.split("/")[1]],
    )


def me(request: Request) -> Me:
    """Who you are. With a session, each POST needs `csrf_token` in the header X-CSRF-Token."""
    actor, credential = _context_of(request).actor, credential_of(request)
    return Me(actor.name, sorted(actor.roles), csrf_token(credential.secret if credential else ""))


def export(request: Request, entity: Entity = None, format: Literal["xlsx", "pdf"] = "xlsx") -> Response:
    """The board pack, as an Excel workbook; or its first page, as a PDF."""
    context = scoping.of_entity(_context_of(request), entity)
    return _file(context, board_pack.file_name(context, format), board_pack.written(context, format))


def scrape(request: Request) -> Response:
    """Metrics, in Prometheus's text format."""
    scoping.require_whole((context := _context_of(request)).actor)
    return Response(metrics.text(context.project, context.now), media_type=metrics.CONTENT_TYPE)


async def upload(request: Request, name: str) -> Uploaded:
    """Put a file, which is the body, aside to be inspected and loaded. Sending it twice is harmless."""
    scoping.require_whole((context := _context_of(request)).actor)
    with tempfile.TemporaryDirectory(dir=context.project.data, prefix=".") as folder:
        with (path := Path(folder, "upload")).open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return Uploaded(await to_thread.run_sync(uploads.put_aside, context.project, name, path, context.now))


async def mail_webhook(request: Request) -> Response:
    """Mailgun's delivery receipts. It needs Mailgun's signature instead of a login."""
    arguments = site_of(request).project, await request.body(), datetime.now(UTC)
    return Response(status_code=await to_thread.run_sync(receipts.handle_webhook, *arguments))


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, SignedOut):
        return problems(401, "Sign in again.")
    if isinstance(error, HTTPException):
        return problems(error.status_code, error.detail)
    refusal = endpoints.refusal(error.errors()) if isinstance(error, RequestValidationError) else error
    assert isinstance(refusal, Refused)
    status = next((status for kind, status in _STATUSES.items() if isinstance(refusal, kind)), 422)
    return problems(status, *map(str, refusal.problems))


def _no_route(path: str) -> Response:
    return problems(404, f"There is no such route for this method. {PREFIX}/openapi.json lists them.")


def install(app: FastAPI) -> None:
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problems, "description": "Why it was not done."}}
    router = APIRouter(prefix=PREFIX, dependencies=[Depends(HTTPBearer(auto_error=False))], responses=errors)
    for endpoint in endpoints.everything():
        _add(router, endpoint)
    router.add_api_route("/me", me, tags=["people"], operation_id="me")
    router.add_api_route("/board-pack", export, tags=["cash"], operation_id="board_pack", response_class=Response)
    router.add_api_route("/metrics", scrape, tags=["operations"], operation_id="prometheus", response_class=Response)
    router.add_api_route(
        UPLOADS.removeprefix(PREFIX), upload, methods=["POST"], tags=["uploads"], operation_id="upload"
    )
    app.include_router(router)
    app.add_api_route(WEBHOOK, mail_webhook, methods=["POST"], tags=["collections"], operation_id="mail_webhook")
    app.add_api_route("/api/{path:path}", _no_route, methods=["GET", "POST", "PUT", "DELETE"], include_in_schema=False)
    for kind in (Refused, SignedOut, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)
