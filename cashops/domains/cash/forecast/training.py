"""Trains on the published version, and keeps the results in `data/models/`. It never touches the warehouse."""

import logging
from contextlib import suppress

import polars as pl

from cashops.core import versions
from cashops.core.errors import counted
from cashops.core.files import replacing
from cashops.core.project import Project
from cashops.core.versions import Version
from cashops.domains.cash.calendar import Calendar
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.forecast import ensemble, trained
from cashops.domains.cash.forecast.series import is_trainable
from cashops.domains.cash.statement.boundary import Boundary

log = logging.getLogger(__name__)

TRAININGS_KEPT = 8


def _published(project: Project, version: Version, table: str) -> pl.DataFrame:
    return pl.read_parquet(versions.table_path(project, DOMAIN, version.tables[table].file), glob=False)


def wanted(project: Project) -> str | None:
    """The key of the training that the published forecast waits for, unless it is already stored."""
    version = versions.current(project, DOMAIN)
    key: str | None = _published(project, version, "forecast_model")["wanted"][0] if version else None
    return key if key and not (project.models(DOMAIN) / f"{key}.parquet").exists() else None


def forget(project: Project) -> None:
    """Remove the training that the published forecast calls for, so that it is wanted again."""
    version = versions.current(project, DOMAIN)
    if version and (key := _published(project, version, "forecast_model")["wanted"][0]):
        (project.models(DOMAIN) / f"{key}.parquet").unlink(missing_ok=True)


def train(project: Project) -> int:
    """Returns how many series were trained on."""
    version = versions.current(project, DOMAIN)
    if not version:
        return 0
    edge = Boundary.of(_published(project, version, "boundary"))
    series, flows = (_published(project, version, name) for name in ("forecast_series", "regular_flows"))
    options = trained.Options.model_validate_json(_published(project, version, "forecast_model")["question"][0])
    questions = trained.Questions.of(series, flows, edge, options)
    if not questions:
        return 0
    log.info("Loading the forecasting models")
    with replacing(project.models(DOMAIN) / f"{questions.key}.parquet", "training") as draft:
        _answer(project, questions).write_parquet(draft)
    stored = sorted(project.models(DOMAIN).glob("*.parquet"), key=lambda path: (path.stat().st_mtime_ns, path.name))
    for path in stored[:-TRAININGS_KEPT]:
        path.unlink()
    return len({*questions.ensemble, *(name for task in questions.tasks for name in task.histories)})


def _answer(project: Project, questions: trained.Questions) -> pl.DataFrame:
    from cashops.domains.cash.forecast import autogluon, members

    history, options = questions.history, questions.options
    predictions, note = [], None
    for task in questions.tasks:
        log.info("Training the %s models on %s", task.model, counted(len(task.histories), "line"))
        predictions.append(autogluon.predict(task))
    if questions.ensemble:
        folder = project.root / options.chronos
        models, failure = members.load(str(folder) if folder.is_dir() else options.chronos)
        note = failure and f"Chronos could not be loaded from {options.chronos}: {failure}"
        log.info("Training and backtesting the ensemble on %s", counted(len(questions.ensemble), "line"))
        origins, calendar = history.origins(options.backtest_months), Calendar(options.calendar, options.extra_holidays)
        predictions.append(
            ensemble.predict(history, questions.ensemble, questions.steps, origins, calendar, models, is_trainable)
        )
    return pl.concat(predictions).with_columns(trained_through=history.months[-1], note=pl.lit(note, pl.String))


def stored_trainings(project: Project, names: list[str]) -> pl.DataFrame:
    frames = [pl.DataFrame(schema=trained.TRAININGS)]
    for name in names:
        path = project.models(DOMAIN) / name
        with suppress(FileNotFoundError):  # training holds no lock, and may just have cleared it away
            order = pl.lit(path.stat().st_mtime_ns, pl.Int64)
            frames.append(pl.read_parquet(path, glob=False).with_columns(key=pl.lit(path.stem), order=order))
    return pl.concat(frames, how="diagonal")
