"""Every use of Dagster's private API, each with what happens if a new Dagster breaks it.

| Module | Without it |
| --- | --- |
| `event_log` | Dagster's own log takes over the same files, and runs are slower |
| `deleting` | Old runs are deleted in Dagster's own way, which leaves some files behind |
| `code_server`, `preloaded` | Each run starts a new interpreter |
| `daemon` | An edit that follows another waits a few seconds more |
| `webserver` | The Dagster UI is not served, since its own server has no sign-in |
| `worker` | There are no Celery workers |
"""

import importlib
import logging
from functools import cache
from types import ModuleType

log = logging.getLogger(__name__)


@cache
def load(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(f"{__name__}.{name}")
    except ImportError as error:
        log.warning("This Dagster lacks something that cashops uses for its %s: %s", name, error)
        return None
