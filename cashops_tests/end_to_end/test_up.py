"""The rule-edit loop with real processes: `init`, `up`, a drop, an edit, a bad edit, a bill, a killed child, Ctrl-C."""

import signal
import subprocess
import urllib.request
from contextlib import suppress

import httpx
import psutil

from cashops.core import operations, runs
from cashops_tests.benchmarks.measuring import CASHOPS, free_port, wait_for
from cashops_tests.console.support import secret_for
from cashops_tests.domains.collections.support import Billing
from cashops_tests.support import Books

PATIENCE = 240


def is_ready(url):
    with suppress(OSError), urllib.request.urlopen(f"{url}/readyz"):
        return True


def listening(process):
    with suppress(psutil.NoSuchProcess):
        return [each for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    return []


def test_sensors_publish_a_drop_and_an_edit_and_ctrl_c_stops_everything(tmp_path):
    subprocess.run([CASHOPS, "init", tmp_path], check=True, capture_output=True)
    books, port, console_port = Books(tmp_path), free_port(), free_port()

    def shows(parameter):
        return books.version and books.published("select parameter from cash.cashflow_monthly") == [(parameter,)]

    def is_refused():
        with operations.reading(books.project) as db:
            return runs.latest(db, "cash").outcome == runs.Outcome.REFUSED

    command = [CASHOPS, "-C", tmp_path, "up", "--port", str(console_port), "--dagster-port", str(port)]
    server = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        books.drop("post_date,amount,gl_account", "2024-01-31,500,4000")
        wait_for(lambda: shows("Uncategorized"), PATIENCE)
        [preloaded, *_] = (child for child in server.children(recursive=True) if "preloaded" in str(child.cmdline()))
        books.map(Sales="4000 operating")
        wait_for(preloaded.children, PATIENCE)
        wait_for(lambda: shows("Sales"), PATIENCE)
        books.rules("r1,GL_EXACT,4000,,,,Sails")
        wait_for(is_refused, PATIENCE)
        assert shows("Sales")
        billing = Billing(books)
        billing.customer()
        wait_for(lambda: billing.live == ["U"] and billing.notices, PATIENCE)
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/server_info") as answer:
            assert b"dagster_version" in answer.read()
        sockets = [each for child in server.children(recursive=True) for each in listening(child)]
        assert sorted(each.laddr.port for each in sockets) == sorted([port, console_port])
        graphql, runs_asked = f"http://127.0.0.1:{port}/graphql", {"query": "{runsOrError {... on Runs {count}}}"}
        assert httpx.post(graphql, json=runs_asked).status_code == 401
        reader = {"Authorization": f"Bearer {secret_for(books.project, 'analyst')}"}
        assert (
            httpx.post(graphql, json=runs_asked, headers=reader, timeout=PATIENCE).json()["data"]["runsOrError"][
                "count"
            ]
            >= 3
        )
        change = {"query": "mutation {reloadWorkspace {__typename}}"}
        assert "UnauthorizedError" in httpx.post(graphql, json=change, headers=reader).text
        [_, _, link] = (server.stdout.readline().strip() for _ in range(3))
        with urllib.request.urlopen(link) as answer:
            assert b"Set up your console" in answer.read()
        [console] = (child for child in server.children() if "cashops.console" in child.cmdline())
        console.kill()
        wait_for(lambda: not console.is_running() and is_ready(link.partition("/join")[0]), PATIENCE)
        children = server.children(recursive=True)
    finally:
        server.send_signal(signal.SIGINT)
        status = server.wait(PATIENCE)
    assert status == 0
    _, left = psutil.wait_procs(children, timeout=60)
    assert [child.cmdline() for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
