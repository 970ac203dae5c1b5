"""The Dagster UI's process, behind the console's sign-in, which `cashops up` starts: PROJECT WORKSPACE HOST PORT.

Most people never open it, so Dagster is loaded only when the first of them has got past the sign-in.
"""

import sys
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import anyio
import uvicorn
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from cashops.console.dagster_guard import PROBE, DagsterGuard, may_act
from cashops.core.project import Project
from cashops.web.site import Site


class LoadedAtFirstVisit:
    def __init__(self, workspace: Path, stack: ExitStack) -> None:
        self._workspace, self._stack = workspace, stack
        self._app: ASGIApp | None = None
        self._turn = anyio.Lock()

    def _load(self) -> ASGIApp:
        from cashops.orchestration.internals import webserver

        return self._stack.enter_context(webserver.application(self._workspace, may_act))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] == PROBE:  # as Dagster answers it
            parts = ("dagster_webserver", "dagster", "dagster_graphql")
            return await JSONResponse({f"{part}_version": version(part) for part in parts})(scope, receive, send)
        async with self._turn:
            self._app = self._app or await anyio.to_thread.run_sync(self._load)
        return await self._app(scope, receive, send)


if __name__ == "__main__":
    root, workspace, host, port = sys.argv[1:]
    with ExitStack() as opened:
        uvicorn.run(
            DagsterGuard(LoadedAtFirstVisit(Path(workspace), opened), Site(Project(Path(root)))),
            host=host,
            port=int(port),
            lifespan="off",
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=3,
        )
