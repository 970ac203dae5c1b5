"""`up`: the console, and the Dagster UI and daemon over one code server, until Ctrl-C."""

import json
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, Any

import sqlalchemy as sa
import typer

from cashops.cli.domains import FRONTS
from cashops.cli.supervising import Child, interrupt_on_signals
from cashops.core import locks, odd_paths, operations, runs, settings
from cashops.core.errors import Refused
from cashops.core.files import write_text
from cashops.core.project import Project
from cashops.core.runs import Outcome
from cashops.terminal import output
from cashops.terminal.options import ConsolePort, DagsterPort, project_of

HOST = "127.0.0.1"
START_SECONDS = 300
# Dagster and its runs give way to the console, where a person is waiting.
DAGSTER_NICENESS = 9
TURN_SECONDS = 1
Stage = Callable[[], None]


def _require_free(host: str, port: int, option: str) -> None:
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise Refused(f"{host}:{port} cannot be used ({error.strerror}). Choose a port with {option}.") from None


def _require_alive(children: list[Child]) -> None:
    """One that cannot even start needs a person."""
    for child in children:
        if child.process.poll() is not None:
            raise Refused(f"The {child.name} stopped, so the rest were stopped too. See data/logs/{child.name}.log.")


def _await(address: tuple[str, int] | str, children: list[Child]) -> None:
    """For a host and port, or the path of a socket."""
    family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        _require_alive(children)
        with suppress(OSError), socket.socket(family) as probe:
            probe.settimeout(1)
            return probe.connect(address)
        time.sleep(0.2)
    raise Refused(f"Nothing answered at {address} within {START_SECONDS} seconds. See data/logs.")


def _last_attempts(project: Project) -> list[sa.Row[Any]]:
    with operations.reading(project) as db:
        return [attempt for domain in FRONTS if (attempt := runs.latest(db, domain))]


def _report(project: Project, last: sa.Row[Any]) -> None:
    opening = f"{datetime.now(settings.load_or_default(project).timezone):%H:%M:%S}  {last.job.title()}"
    if last.outcome == Outcome.DONE:
        output.result(f"{opening} is at version {last.version}, as of {last.as_of}.")
    else:
        output.problems(last.problems)
        output.note(f"{opening} published nothing. The last good version is still being served.")


def _watch(project: Project, children: list[Child]) -> None:
    """It outlasts a database that goes away and a disk that fills, and tells of each fault once."""
    seen, told = _last_attempts(project), ""
    while True:
        time.sleep(TURN_SECONDS)
        try:
            for child in children:
                child.tend()
            before, seen = seen, _last_attempts(project)
            for last in (attempt for attempt in seen if attempt not in before):
                _report(project, last)
            told = ""
        except Exception as fault:  # a database's driver can raise anything
            if told != (told := str(fault).partition("\n")[0]):
                output.problems([told])


def _announce_console(project: Project, port: int) -> None:
    from cashops.access import users

    url = settings.load_or_default(project).console.url or f"http://{HOST}:{port}"
    output.result(f"The console is at {url}", "bold")
    if secret := users.first_link(project, datetime.now(UTC)):
        output.result(
            f"Nobody has signed in yet. This link works once, and makes you its first user:\n  {url}/join/{secret}"
        )


def _announce_dagster(project: Project, dagster_port: int) -> None:
    dagster_url = settings.load_or_default(project).console.dagster_url or f"http://{HOST}:{dagster_port}"
    output.result(f"The Dagster UI, with the same sign-in, is at {dagster_url}")
    output.result(f"Watching {project.rules} and {project.inbox}. Ctrl-C stops everything.")


def _set_up_dagster(project: Project) -> None:
    from cashops.orchestration import launching

    launching.open_instance(project).dispose()


def serve(
    project: Project, port: int, dagster_port: int, host: str = HOST, ui_host: str = HOST, stages: Sequence[Stage] = ()
) -> None:
    """The console is announced after the first of the `stages`, and sensors start after the last."""
    if locks.is_held(project, "up"):
        raise Refused(f"`cashops up` is already running for {project.root}.")
    if port == dagster_port:
        raise Refused("The console and the Dagster UI need a port each. Change --port or --dagster-port.")
    _require_free(host, port, "--port")
    _require_free(ui_host, dagster_port, "--dagster-port")
    interrupt_on_signals()
    with suppress(KeyboardInterrupt), locks.holding(project, "up"), ExitStack() as stack:
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # so that this process need not hold Dagster
            apart.submit(_set_up_dagster, project).result()
        # The code server runs whatever it is asked to, so it has no port: only a socket, in a private folder.
        code_socket = str(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cashops-")), "code"))
        workspace = odd_paths.dagster_home(project) / "workspace.yaml"
        location = {"socket": code_socket, "location_name": "cashops"}
        write_text(workspace, json.dumps({"load_from": [{"grpc_server": location}]}))
        children: list[Child] = []

        def start(name: str, module: str, *arguments: str, niceness: int = DAGSTER_NICENESS) -> None:
            # -P keeps the current folder off the import path.
            command = (sys.executable, "-P", "-m", f"cashops.{module}", *arguments)
            children.append(Child(project, name, *command, niceness=niceness))
            stack.callback(children[-1].stop)

        output.note("Starting the console and Dagster…")
        quiet = ("--log-level", "warning")
        start("console", "console", str(project.root), str(port), f"http://{HOST}:{dagster_port}", host, niceness=0)
        for number, stage in enumerate(stages):
            stage()
            if not number:
                _await((host, port), children)
                _announce_console(project, port)
        # Each sensor's tick takes a worker for as long as it watches.
        code = ("api", "grpc", "-m", "cashops.definitions", "--socket", code_socket, "--max-workers", "16", *quiet)
        start("code-server", "orchestration.internals.code_server", *code)
        _await(code_socket, children)
        start("daemon", "orchestration.internals.daemon", "run", "-w", str(workspace), *quiet)
        stack.enter_context(locks.holding(project, locks.LONG_WATCH))
        start("webserver", "cli.dagster_ui", str(project.root), str(workspace), ui_host, str(dagster_port))
        _await((ui_host, dagster_port), children)
        _await((host, port), children)
        if not stages:
            _announce_console(project, port)
        _announce_dagster(project, dagster_port)
        _watch(project, children)
    output.note("Stopped.")


def up(
    context: typer.Context,
    port: ConsolePort = 8080,
    dagster_port: DagsterPort = 3000,
    host: Annotated[str, typer.Option(help="Where the console listens. In a container, 0.0.0.0.")] = HOST,
    dagster_host: Annotated[str, typer.Option(help="Where the Dagster UI listens, behind the same sign-in.")] = HOST,
) -> None:
    """Start the console, the Dagster UI and the daemon, with sensors on. One Ctrl-C stops them all."""
    serve(project_of(context), port, dagster_port, host, dagster_host)
