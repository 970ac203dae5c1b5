"""The gate before the Dagster UI: the console's users, sessions and tokens, on Dagster's own port.

Its messages can quote a value of any tier, so reading it needs full clearance. A run's configuration can name any
file, so starting one, or changing anything else, needs an administrator as well.
"""

import time

from anyio import to_thread
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cashops.access import permissions
from cashops.access.credentials import Kind
from cashops.access.permissions import SignedOut
from cashops.console import STATIC
from cashops.web import guard, signing_in
from cashops.web.site import Site

PROBE = "/server_info"
# A websocket outlasts the check that let it in, so what it sends is checked again this often.
RECHECK_SECONDS = 2
_SIGNING_IN = ("/login", "/logout", "/static/console.css", "/static/icon.svg")
_MAY_ACT = "cashops.may_act"


def may_act(connection: HTTPConnection) -> bool:
    return bool(connection.scope.get(_MAY_ACT))


class DagsterGuard:
    def __init__(self, dagster: ASGIApp, site: Site) -> None:
        self.dagster, self.site = dagster, site
        # Under a host name of its own, the UI does not get the console's cookie, so it has the form too.
        forms = FastAPI(openapi_url=None)
        forms.include_router(signing_in.router)
        forms.mount("/static", StaticFiles(directory=STATIC))
        self._forms = guard.Guard(forms, site, "dagster_url")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (scope["type"] == "http" and scope["path"] == PROBE):
            return await self.dagster(scope, receive, send)
        if scope["path"] in _SIGNING_IN:
            return await self._forms(scope, receive, send)
        scope["cashops.site"] = self.site
        refusal = await to_thread.run_sync(self._refusal, HTTPConnection(scope))
        if scope["type"] == "http":
            return await (refusal or self.dagster)(scope, receive, send)
        return await (send(guard.POLICY_CLOSE) if refusal else self._websocket(scope, receive, send))

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        if foreign := guard.from_elsewhere(connection, "dagster_url"):
            return foreign
        credential, method = guard.credential_of(connection, takes_tokens=True), connection.scope.get("method")
        is_page = method == "GET" and connection.scope["path"] != "/graphql"
        try:
            actor = self.site.context(credential).actor
        except SignedOut:
            return guard.signed_out(connection, is_page)
        if actor.entities or not permissions.allows(actor, permissions.FULLY_CLEARED):
            needed = "the whole group" if actor.entities else f"the {' or '.join(permissions.FULLY_CLEARED)} role"
            why = f"The Dagster UI can quote any data, so it needs {needed}."
            return (
                signing_in.plain_page(403, title="Not for your roles", problem=why)
                if is_page
                else guard.problems(403, why)
            )
        assert credential
        # Dagster's pages carry no CSRF token. A link from another site brings the cookie along, so a GET only reads.
        if method not in ("GET", "HEAD") and credential.kind is Kind.SESSION and "origin" not in connection.headers:
            return guard.problems(403, "This request names no origin.")
        connection.scope[_MAY_ACT] = method not in ("GET", "HEAD") and permissions.allows(
            actor, permissions.ADMINISTRATOR
        )
        return None

    async def _websocket(self, scope: Scope, receive: Receive, send: Send) -> None:
        checked_at, is_closed = time.monotonic(), False

        async def is_shut_out(patience: float) -> bool:
            nonlocal checked_at, is_closed
            if not is_closed and time.monotonic() - checked_at >= patience:
                checked_at = time.monotonic()
                if await to_thread.run_sync(self._refusal, HTTPConnection(scope)) and not is_closed:
                    is_closed = True
                    await send(guard.POLICY_CLOSE)
            return is_closed

        async def checked_receive() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and await is_shut_out(0):
                return {"type": "websocket.disconnect", "code": guard.POLICY_CLOSE["code"]}
            return message

        async def checked_send(message: Message) -> None:
            if not await is_shut_out(RECHECK_SECONDS):
                await send(message)

        await self.dagster(scope, checked_receive, checked_send)
