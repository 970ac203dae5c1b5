"""Rebuilds the reconciliation's tables and checks, with no reading of files and no Dagster to hide their growth."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from cashops.cash.chain import CHAIN
from cashops.cash.domain import CASH
from cashops.intake import running
from cashops.storage import warehouse
from cashops.storage.project import Project
from cashops.storage.runs import Run

if __name__ == "__main__":
    project, now = Project(Path(sys.argv[1])), datetime.now(UTC)
    tables = [step.table.name for step in CHAIN.groups["reconciliation"]]
    with duckdb.connect(project.warehouse("cash"), config=warehouse.connection_config(project)) as con:
        run = Run(project, "benchmark", now.date(), now.date(), now)
        report = running.execute(CASH, run, con, running.Selection(tables, tables, publish=False, reuse=False))
    if report.failure:
        raise report.failure
