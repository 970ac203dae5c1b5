"""The baseline: the real job, started as `cashops run` starts it, with bodies that do nothing."""

import sys
from datetime import date
from pathlib import Path

from cashops.cash import running
from cashops.cash.chain import CHAIN
from cashops.cli.running import launch
from cashops.storage import versions
from cashops.storage.builder import SCHEMA_CHECK
from cashops.storage.project import Project
from cashops.storage.warehouse import Built, Verdict


def do_nothing(run, con, selection):
    checks = [(name, SCHEMA_CHECK) for name in CHAIN.steps] + [(each.table.name, each.name) for each in CHAIN.checks]
    return running.Report(
        built=dict.fromkeys(CHAIN.steps, Built("empty", 0)),
        verdicts=[Verdict(table, check, "empty", 0, [], False) for table, check in checks],
        version=versions.current(run.project, "cash"),
    )


if __name__ == "__main__":
    running.execute = do_nothing
    launch(Project(Path(sys.argv[1])), "cash", date(2024, 1, 1))
