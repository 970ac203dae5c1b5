"""Assembles the web application."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from cashops.console import STATIC, api
from cashops.core import operations, versions
from cashops.core.errors import Refused
from cashops.web import signing_in
from cashops.web.guard import PREFIX, Guard, site_of
from cashops.web.site import Site


async def _health() -> dict[str, str]:
    return {"status": "ok"}


def _readiness(request: Request) -> JSONResponse:
    """It needs no login, so it gives no reason. `cashops doctor` does."""
    project = site_of(request).project
    try:
        with operations.reading(project):
            for domain in versions.domains(project):
                versions.current(project, domain)
    except (Refused, OSError):
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ready"})


def without_pages() -> FastAPI:
    app = FastAPI(
        title="cashops",
        version=version("cashops"),
        openapi_url=f"{PREFIX}/openapi.json",
        # Both would fetch their scripts from the internet.
        docs_url=None,
        redoc_url=None,
    )
    app.add_api_route("/healthz", _health, methods=["GET", "HEAD"], include_in_schema=False)
    app.add_api_route("/readyz", _readiness, methods=["GET", "HEAD"], include_in_schema=False)
    app.include_router(signing_in.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    api.install(app)
    return app


def build(site: Site) -> Guard:
    """NiceGUI is global, so a process can do this once."""
    from cashops.web.widgets import shell

    app = without_pages()
    shell.install(app, STATIC / "icon.svg")
    return Guard(app, site)
