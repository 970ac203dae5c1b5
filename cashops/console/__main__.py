"""The console's process, which `cashops up` starts: PROJECT PORT DAGSTER_URL [HOST]."""

import gc
import os
import sys
from pathlib import Path

import uvicorn

from cashops.core.project import Project
from cashops.web.site import Site

if __name__ == "__main__":
    root, port, dagster_url, *host = sys.argv[1:]
    project = Project(Path(root))
    os.environ["NICEGUI_STORAGE_PATH"] = os.fspath(project.data / "logs" / ".nicegui")
    from cashops.console import app

    served = app.build(Site(project, dagster_url))
    # Or each full collection would go through all that was imported, and stop every request for a quarter of a second.
    gc.freeze()
    gc.set_threshold(20_000)
    # A request lets go of the interpreter at every query, and by default may wait 5 ms to have it back.
    sys.setswitchinterval(0.001)
    # No access log, since the path of a sign-in link is a secret.
    uvicorn.run(
        served,
        host=host[0] if host else "127.0.0.1",
        port=int(port),
        log_level="warning",
        access_log=False,
        server_header=False,
        # Longer than a proxy keeps an idle connection, or it would now and then send on one that has just closed.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
