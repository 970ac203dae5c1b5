"""The baseline: a domain's real job, started as `cashops run` starts it, with bodies that do nothing."""

import sys
from pathlib import Path
from unittest import mock

from cashops.core import versions
from cashops.core.project import Project
from cashops.engine import running
from cashops.engine.builder import SCHEMA_CHECK
from cashops.engine.warehouse import Built, Verdict
from cashops.terminal.launching import launch


def do_nothing(job, run, con, selection, report):
    chain = job.pipeline
    checks = [(name, SCHEMA_CHECK) for name in chain.steps] + [(each.table.name, each.name) for each in chain.checks]
    report.built = dict.fromkeys(chain.steps, Built("empty", 0))
    report.verdicts = [Verdict(table, check, "empty", 0, [], False) for table, check in checks]
    report.version = versions.current(run.project, job.name)
    yield report


if __name__ == "__main__":
    project, domain = Project(Path(sys.argv[1])), sys.argv[2]
    with mock.patch.object(running, "stream", do_nothing):
        launch(project, domain, versions.current(project, domain).as_of)
