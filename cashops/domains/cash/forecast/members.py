"""The models of the ensemble. Importing them takes seconds, so only training imports this module."""

import os
import tempfile
import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch
from autogluon.timeseries import TimeSeriesDataFrame
from autogluon.timeseries.models import ETSModel, RecursiveTabularModel, ThetaModel
from chronos import BaseChronosPipeline, Chronos2Pipeline
from transformers.utils import logging as transformers_logging

from cashops.domains.cash.forecast.combining import Member, untrained
from cashops.domains.cash.forecast.rhythm import Floats

NO_CHRONOS = "none"
SEASONS = {"MS": 12, "W": 52}
# Chronos-2 learns across the series of a batch, and was trained on batches of about this size.
BATCH = 100


def _autogluon(kind: Any, options: dict[str, Any], frequency: str, histories: list[Floats], steps: int) -> Floats:
    sizes = np.array([np.abs(history).mean() or 1.0 for history in histories])
    # The calendar has been taken out, so the dates need only line the series up.
    stamps = pd.date_range(end="2019-12-31", periods=max(map(len, histories)), freq=frequency)
    rows = {
        "item_id": np.repeat(np.arange(len(histories)), list(map(len, histories))),
        "timestamp": np.concatenate([stamps[-len(history) :] for history in histories]),
        "target": np.concatenate([history / size for history, size in zip(histories, sizes, strict=True)]),
    }
    data = TimeSeriesDataFrame(pd.DataFrame(rows))
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        model = kind(
            freq=frequency,
            prediction_length=steps,
            path=folder,
            eval_metric="MAE",
            quantile_levels=[0.5],
            hyperparameters=options,
        )
        model.fit(data)
        figures: Floats = model.predict(data)["mean"].to_numpy().reshape(-1, steps) * sizes[:, None]
    return figures


def _chronos(pipeline: Any, histories: list[Floats], steps: int) -> Floats:
    together = {"cross_learning": True} if isinstance(pipeline, Chronos2Pipeline) else {}
    medians = []
    for batch in np.array_split(np.arange(len(histories)), -(-len(histories) // BATCH)):
        inputs = [torch.tensor(histories[index], dtype=torch.float32) for index in batch]
        medians += list(pipeline.predict_quantiles(inputs, steps, quantile_levels=[0.5], **together)[0])
    return np.array([median.numpy().ravel() for median in medians], dtype=np.float64)


def load(chronos: str, frequency: str = "MS") -> tuple[dict[str, Member], str | None]:
    """The members by name, the baseline first, and why Chronos is not among them if it was wanted.

    `chronos` is a folder or a name on the model hub.
    """
    # One process each: on an ordinary machine, starting workers costs more than they save.
    members = untrained(SEASONS[frequency]) | {
        "ets": partial(_autogluon, ETSModel, {"n_jobs": 1}, frequency),
        "theta": partial(_autogluon, ThetaModel, {"n_jobs": 1}, frequency),
        "tabular": partial(_autogluon, RecursiveTabularModel, {}, frequency),
    }
    if chronos == NO_CHRONOS:
        return members, None
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    transformers_logging.disable_progress_bar()
    try:
        pipeline = BaseChronosPipeline.from_pretrained(chronos)
    except Exception as failure:  # the hub, the network and a damaged folder each raise their own kinds
        return members, (str(failure).strip() or type(failure).__name__).splitlines()[0]
    return members | {"chronos": partial(_chronos, pipeline)}, None
