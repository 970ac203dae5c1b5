"""Assembles the web application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from cashops.console import api, signing_in
from cashops.console.guard import Guard
from cashops.console.registry import PREFIX
from cashops.console.site import Site

STATIC = Path(__file__).with_name("static")


async def _health() -> dict[str, str]:
    return {"status": "ok"}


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
    app.include_router(signing_in.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    api.install(app)
    return app


def build(site: Site) -> Guard:
    """NiceGUI is global, so a process can do this once."""
    from cashops.console.widgets import shell

    app = without_pages()
    shell.install(app, STATIC / "icon.svg")
    return Guard(app, site)
