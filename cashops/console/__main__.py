"""The console's process, which `cashops up` starts: PROJECT PORT DAGSTER_URL [HOST]."""

import os
import sys
from pathlib import Path

import uvicorn

from cashops.console.site import Site
from cashops.storage.project import Project

if __name__ == "__main__":
    root, port, dagster_url, *host = sys.argv[1:]
    project = Project(Path(root))
    os.environ["NICEGUI_STORAGE_PATH"] = os.fspath(project.data / "logs" / ".nicegui")
    from cashops.console import app

    # No access log, since the path of a sign-in link is a secret.
    uvicorn.run(
        app.build(Site(project, dagster_url)),
        host=host[0] if host else "127.0.0.1",
        port=int(port),
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
