"""`up`: the console, and the Dagster UI and daemon over one code server, until Ctrl-C."""

import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import typer

from cashops.cli import terminal
from cashops.cli.domains import FRONTS
from cashops.cli.options import ConsolePort, DagsterPort, project_of
from cashops.storage import locks, operations, runs, settings
from cashops.storage.files import write_text
from cashops.storage.problems import Refused
from cashops.storage.project import Project
from cashops.storage.runs import Outcome

HOST = "127.0.0.1"
START_SECONDS, STOP_SECONDS = 120, 20
Children = dict[str, subprocess.Popen[bytes]]


def _free_port(port: int = 0, option: str = "") -> int:
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((HOST, port))
        except OSError as error:
            raise Refused(f"Port {port} cannot be used ({error.strerror}). Choose one with {option}.") from None
        return int(listener.getsockname()[1])


@contextmanager
def _child(project: Project, name: str, program: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    environment = os.environ | {"DAGSTER_HOME": str(project.dagster_home), "CASHOPS_PROJECT": str(project.root)}
    path = project.data / "logs" / f"{name}.log"
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as log:
        child = subprocess.Popen(
            [Path(sysconfig.get_path("scripts"), program), *arguments],
            cwd=project.dagster_home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield child
    finally:
        child.terminate()
        try:
            child.wait(STOP_SECONDS)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            child.kill()
            child.wait()


def _require_alive(children: Children) -> None:
    for name, child in children.items():
        if child.poll() is not None:
            raise Refused(f"The {name} stopped, so the rest were stopped too. See data/logs/{name}.log.")


def _await_port(port: int, children: Children) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        _require_alive(children)
        with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
            return
        time.sleep(0.2)
    raise Refused(f"Nothing answered on port {port} within {START_SECONDS} seconds. See data/logs.")


def _last_attempts(project: Project) -> list[sa.Row[Any]]:
    with operations.reading(project) as db:
        return [attempt for domain in FRONTS if (attempt := runs.latest(db, domain))]


def _report_runs(project: Project, children: Children) -> None:
    seen = _last_attempts(project)
    while True:
        time.sleep(0.5)
        _require_alive(children)
        before, seen = seen, _last_attempts(project)
        for last in (attempt for attempt in seen if attempt not in before):
            opening = f"{datetime.now(settings.load_or_default(project).timezone):%H:%M:%S}  {last.job.title()}"
            if last.outcome == Outcome.DONE:
                terminal.result(f"{opening} is at version {last.version}, as of {last.as_of}.")
            else:
                terminal.problems(last.problems)
                terminal.note(f"{opening} published nothing. The last good version is still being served.")


def _announce(project: Project, port: int, dagster_port: int) -> None:
    from cashops.actions import users

    url = settings.load_or_default(project).console.url or f"http://{HOST}:{port}"
    terminal.result(f"The console is at {url}", "bold")
    if secret := users.first_link(project, datetime.now(UTC)):
        terminal.result(
            f"Nobody has signed in yet. This link works once, and makes you its first user:\n  {url}/join/{secret}"
        )
    terminal.result(f"The Dagster UI, which has no login, is at http://{HOST}:{dagster_port}")
    terminal.result(f"Watching {project.rules} and {project.inbox}. Ctrl-C stops everything.")


def serve(project: Project, port: int, dagster_port: int) -> None:
    from cashops.graph import launching

    if locks.is_held(project, "up"):
        raise Refused(f"`cashops up` is already running for {project.root}.")
    if port == dagster_port:
        raise Refused("The console and the Dagster UI need a port each. Change --port or --dagster-port.")
    _free_port(port, "--port")
    _free_port(dagster_port, "--dagster-port")
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), locks.holding(project, "up"), ExitStack() as stack:
        launching.open_instance(project).dispose()
        code_port, workspace = _free_port(), project.dagster_home / "workspace.yaml"
        location = {"host": HOST, "port": code_port, "location_name": "cashops"}
        write_text(workspace, json.dumps({"load_from": [{"grpc_server": location}]}))
        children: Children = {}

        def start(name: str, *arguments: str) -> None:
            children[name] = stack.enter_context(_child(project, name, *arguments, "--log-level", "warning"))

        terminal.note("Starting the console and Dagster…")
        # -P keeps the current folder off the import path.
        console = ("-P", "-m", "cashops.console", str(project.root), str(port), f"http://{HOST}:{dagster_port}")
        children["console"] = stack.enter_context(_child(project, "console", sys.executable, *console))
        start("code-server", "dagster", "api", "grpc", "-m", "cashops.definitions", "-h", HOST, "-p", str(code_port))
        _await_port(code_port, children)
        start("daemon", "dagster-daemon", "run", "-w", str(workspace))
        start("webserver", "dagster-webserver", "-w", str(workspace), "-h", HOST, "-p", str(dagster_port))
        _await_port(dagster_port, children)
        _await_port(port, children)
        _announce(project, port, dagster_port)
        _report_runs(project, children)
    terminal.note("Stopped.")


def up(context: typer.Context, port: ConsolePort = 8080, dagster_port: DagsterPort = 3000) -> None:
    """Start the console, the Dagster UI and the daemon, with sensors on. One Ctrl-C stops them all."""
    serve(project_of(context), port, dagster_port)
