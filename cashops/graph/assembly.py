"""The definitions for one project folder."""

from pathlib import Path

import dagster as dg

from cashops.graph import cash, sensors
from cashops.graph.resources import ProjectResource, WarehouseResource
from cashops.storage.project import Project


def definitions_for(root: Path) -> dg.Definitions:
    project = Project(root.resolve())
    return dg.Definitions(
        assets=[*cash.sources, cash.cash_chain, cash.trained_models],
        jobs=[cash.job, cash.training_job],
        sensors=[sensors.cash_changes, sensors.cash_history_changes],
        resources={
            "project": ProjectResource(root=str(project.root)),
            "cash_warehouse": WarehouseResource(database=str(project.warehouse(cash.JOB)), domain=cash.JOB),
        },
        executor=dg.in_process_executor,
    )
