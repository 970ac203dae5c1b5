"""Trains on the published version, and keeps the results in `data/models/`. It never touches the warehouse."""

import logging
from contextlib import suppress

import polars as pl

from cashops.cash.boundary import Boundary
from cashops.cash.forecast import trained
from cashops.cash.tables.common import DOMAIN
from cashops.storage import versions
from cashops.storage.files import replacing
from cashops.storage.problems import counted
from cashops.storage.project import Project
from cashops.storage.versions import Version

log = logging.getLogger(__name__)

TRAININGS_KEPT = 8


def _published(project: Project, version: Version, table: str) -> pl.DataFrame:
    return pl.read_parquet(versions.table_path(project, DOMAIN, version.tables[table].file), glob=False)


def wanted(project: Project) -> str | None:
    """The key of the training that the published forecast waits for, unless it is already stored."""
    version = versions.current(project, DOMAIN)
    key: str | None = _published(project, version, "forecast_model")["wanted"][0] if version else None
    return key if key and not (project.models(DOMAIN) / f"{key}.parquet").exists() else None


def train(project: Project) -> int:
    """Returns how many series were trained on."""
    version = versions.current(project, DOMAIN)
    if not version:
        return 0
    edge = Boundary.of(_published(project, version, "boundary"))
    series, daily = (_published(project, version, name) for name in ("forecast_series", "cashflow_daily"))
    tasks = trained.tasks(series, daily, edge)
    if not (tasks and edge.trained_through):
        return 0
    log.info("Loading the forecasting models")
    from cashops.cash.forecast import autogluon

    predictions = []
    for task in tasks:
        log.info("Training the %s models on %s", task.model, counted(len(task.histories), "line"))
        predictions.append(autogluon.predict(task, edge.trained_through))
    with replacing(project.models(DOMAIN) / f"{trained.key_of(tasks)}.parquet") as draft:
        pl.concat(predictions).write_parquet(draft)
    stored = sorted(project.models(DOMAIN).glob("*.parquet"), key=lambda path: (path.stat().st_mtime_ns, path.name))
    for path in stored[:-TRAININGS_KEPT]:
        path.unlink()
    return len({name for task in tasks for name in task.histories})


def stored_trainings(project: Project, names: list[str]) -> pl.DataFrame:
    frames = [pl.DataFrame(schema=trained.TRAININGS)]
    for name in names:
        path = project.models(DOMAIN) / name
        with suppress(FileNotFoundError):  # training holds no lock, and may just have cleared it away
            order = pl.lit(path.stat().st_mtime_ns, pl.Int64)
            frames.append(pl.read_parquet(path, glob=False).with_columns(key=pl.lit(path.stem), order=order))
    return pl.concat(frames)
