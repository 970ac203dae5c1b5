"""`rebuild`."""

import shutil

from cashops.cli import running, terminal
from cashops.cli.domains import FRONTS
from cashops.cli.options import today
from cashops.cli.upkeep import registry
from cashops.graph import resources
from cashops.storage import integrity, operations, runs
from cashops.storage.locks import holding
from cashops.storage.problems import Refused
from cashops.storage.project import Project


def rebuild(project: Project, only: str | None, models: bool, train: bool) -> bool:
    """Returns whether every domain published. Nothing is discarded unless bronze can give it back."""
    with terminal.progress("Verifying bronze"), operations.reading(project) as db:
        if faults := list(integrity.bronze_faults(project, db, only_needed=True)):
            raise Refused(*faults, "Nothing was changed.")
        domains = [each for each in registry.domains() if only in (None, each.name) and runs.latest(db, each.name)]
    if not domains:
        terminal.note("Nothing has been built yet. `cashops run` does that.")
    done = {}
    for domain in domains:
        with holding(project, domain.name), operations.reading(project) as db:
            integrity.drop_damaged_versions(project, domain.name, domain.pinned_versions(db))
            integrity.discard_warehouse(project, domain.name)
            if models:
                shutil.rmtree(project.models(domain.name), ignore_errors=True)
        if front := FRONTS.get(domain.name):
            done[domain.name] = running.run_domain(project, front, today(project), train, resources.AFRESH)
        else:
            running.launch(project, domain.name, today(project), resources.AFRESH)
    return all(running.with_receipts(project, done, today(project), train))
