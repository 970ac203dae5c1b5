"""The gate that every request and websocket passes: host, origin, credential, CSRF token and size."""

import hashlib
import hmac
import re
from typing import Literal
from urllib.parse import quote

from anyio import to_thread
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cashops.access import permissions
from cashops.access.credentials import Kind
from cashops.access.permissions import SignedOut
from cashops.web.site import Credential, Site

CSRF_HEADER = "X-CSRF-Token"
PREFIX = "/api/v1"
UPLOADS, WEBHOOK = f"{PREFIX}/uploads", f"{PREFIX}/collections/mail-webhook"
PROBES = ("/healthz", "/readyz")
LARGEST_BODY = 10 * 1024**2
POLICY_CLOSE: Message = {"type": "websocket.close", "code": 1008}
# The setting under `console` that gives a server's address behind a proxy.
Address = Literal["url", "dagster_url"]

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_STATIC = re.compile(r"/static/.*|/favicon\.ico|/_nicegui/[\d.]+/(static|libraries|components|esm)/.*")
_NO_LOGIN = re.compile(rf"/healthz|/readyz|/login|/logout|/join/[\w-]+|{WEBHOOK}")
_HEADERS = {
    # Vue compiles its templates in the browser, which needs the two `unsafe` sources.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval'; img-src 'self' data:; "
    "font-src 'self' data:; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def problems(status: int, *sentences: str) -> JSONResponse:
    return JSONResponse({"problems": sentences}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.scope["cashops.site"]
    return site


def credential_of(connection: HTTPConnection, takes_tokens: bool = False) -> Credential | None:
    """In the console, a token opens only the API."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (takes_tokens or connection.scope["path"].startswith(f"{PREFIX}/")):
        return Credential(Kind.TOKEN, token.strip())
    secret = connection.cookies.get(site_of(connection).cookie)
    return Credential(Kind.SESSION, secret) if secret else None


def csrf_token(secret: str) -> str:
    """Only a page that was served with the cookie can know it."""
    return hmac.new(secret.encode(errors="replace"), b"csrf", hashlib.sha256).hexdigest()


def has_csrf_token(given: str, secret: str | None) -> bool:
    return bool(secret and hmac.compare_digest(given.encode(errors="replace"), csrf_token(secret).encode()))


def from_elsewhere(connection: HTTPConnection, setting: Address) -> Response | None:
    """The refusal of a request to a name that is not this server's, or from a page that is not its own."""
    url = getattr(site_of(connection).settings.console, setting)
    host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
    # Otherwise a web page could point a name of its own at this machine, and pass for the same origin.
    is_named = _LOOPBACK.fullmatch(host) or (url and host == url.partition("://")[2])
    if connection.scope["path"] not in PROBES and not is_named:
        return problems(400, f"This server does not go by that name. Set `console.{setting}` in rules/settings.yaml.")
    if origin is not None and origin != url and not (_LOOPBACK.fullmatch(host) and origin == f"http://{host}"):
        return problems(403, "This request came from another site.")
    return None


def signed_out(connection: HTTPConnection, is_page: bool) -> Response:
    if not is_page:
        return problems(401, "Sign in, or send a token as `Authorization: Bearer`.")
    wanted = f"{quote(connection.scope['path'])}?{connection.url.query}".removesuffix("?")
    return RedirectResponse("/login" if wanted == "/" else f"/login?then={quote(wanted, safe='')}", 303)


class Guard:
    def __init__(self, app: ASGIApp, site: Site, setting: Address = "url") -> None:
        self.app, self.site, self.setting = app, site, setting

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        scope["cashops.site"] = self.site
        # The console is never served under a path, and NiceGUI would write this header into its pages.
        scope["headers"] = [header for header in scope["headers"] if header[0] != b"x-forwarded-prefix"]
        connection, is_static = HTTPConnection(scope), bool(_STATIC.fullmatch(scope["path"]))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | ({} if is_static else {"Cache-Control": "no-store"}))
            await send(message)

        refusal = None if is_static else await to_thread.run_sync(self._refusal, connection)
        if scope["type"] == "websocket":
            return await (send(POLICY_CLOSE) if refusal else self.app(scope, receive, send))
        return await (refusal or self.app)(scope, self._limited(receive, scope["path"]), with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        path, headers = connection.scope["path"], connection.headers
        if foreign := from_elsewhere(connection, self.setting):
            return foreign
        if _NO_LOGIN.fullmatch(path):
            return self._too_large(connection)
        credential = credential_of(connection)
        try:
            context = self.site.context(credential)
        except SignedOut:
            is_page = connection.scope.get("method") == "GET" and not path.startswith(("/api/", "/_nicegui"))
            return signed_out(connection, is_page)
        assert credential
        connection.scope["cashops.context"] = context
        if path.startswith("/_nicegui_ws/"):
            # A browser names the origin of every websocket and POST, and here no header can carry a token.
            needs_origin = connection.scope.get("method") != "GET"
            return problems(403, "This request names no origin.") if needs_origin and "origin" not in headers else None
        changes = connection.scope.get("method") not in ("GET", "HEAD")
        if changes and credential.kind is Kind.SESSION:
            given = headers.get(CSRF_HEADER, "")
            if not has_csrf_token(given, credential.secret):
                return problems(403, f"With a session, send the `csrf_token` of {PREFIX}/me as {CSRF_HEADER}.")
        if _is_upload(path) and not permissions.allows(context.actor, permissions.OPERATOR):
            return problems(403, f"Uploading needs the {' or '.join(permissions.OPERATOR)} role.")
        return self._too_large(connection)

    def _limit(self, path: str) -> int:
        return self.site.settings.console.upload_limit_mb * 1024**2 if _is_upload(path) else LARGEST_BODY

    def _too_large(self, connection: HTTPConnection) -> Response | None:
        length, limit = connection.headers.get("content-length", ""), self._limit(connection.scope["path"])
        return problems(413, over_limit(limit)) if length.isdecimal() and int(length) > limit else None

    def _limited(self, receive: Receive, path: str) -> Receive:
        """For a body that does not state its length."""
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > 1024**2 and size > self._limit(path):
                raise HTTPException(413, over_limit(self._limit(path)))
            return message

        return counting


def _is_upload(path: str) -> bool:
    return path == UPLOADS


def over_limit(limit: int) -> str:
    return f"That is over the limit of {limit // 1024**2:,} MB. Your administrator can raise it."
