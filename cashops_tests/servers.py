"""Real servers on loopback, started for the tests."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

HOST = "127.0.0.1"
PASSWORD = "p@ss w/rd"


def free_port():
    with socket.socket() as listener:
        listener.bind((HOST, 0))
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time"
        time.sleep(0.02)
    return found


def postgres_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        (folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(folder, self.user)
        self._call("initdb", "--no-sync", "-U", "owner", "-A", "scram-sha-256", "--pwfile", "password", "-E", "UTF8")

    def _call(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h {HOST} -p {self.port} -k '' -c fsync=off -c max_connections=200"
        self._call("pg_ctl", "start", "-l", "log", "-o", options)

    def stop(self):
        self._call("pg_ctl", "stop", "-m", "immediate")

    def url(self, database):
        return sa.URL.create("postgresql+psycopg", "owner", PASSWORD, HOST, self.port, database)

    @property
    def address(self):
        """As a user would write it."""
        return self.url("postgres").set(drivername="postgresql").render_as_string(hide_password=False)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with sa.create_engine(self.url("postgres"), poolclass=sa.NullPool, isolation_level="AUTOCOMMIT").begin() as db:
            db.exec_driver_sql(f"create database {name}")
        return self.url(name)


@contextmanager
def postgres():
    with tempfile.TemporaryDirectory(prefix="cashops-postgres-") as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
