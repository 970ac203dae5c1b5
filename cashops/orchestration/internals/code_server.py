"""`dagster`'s command line, with each run forked from a process that has the definitions loaded already.

Dagster's code server starts a new interpreter for each run, whose imports take longer than most runs do.
"""

import multiprocessing.forkserver
import runpy
from contextlib import suppress
from functools import cache
from types import SimpleNamespace

from alembic.script import ScriptDirectory

if __name__ == "__main__":
    warm = multiprocessing.get_context("forkserver")
    warm.set_forkserver_preload(["cashops.orchestration.internals.preloaded"])
    multiprocessing.forkserver.ensure_running()
    # The server has no setting for this. Should it stop asking here, runs only start more slowly.
    multiprocessing.get_context = lambda method=None: warm  # type: ignore[assignment]
    with suppress(ImportError):
        from dagster._core.storage import sql

        # Each sensor's tick opens the storage, which would read all of Dagster's migrations again.
        vars(sql)["ScriptDirectory"] = SimpleNamespace(from_config=cache(ScriptDirectory.from_config))
    runpy.run_module("dagster")
