"""Cash, as a run sees it."""

import sqlalchemy as sa

from cashops.cash import changes, forecast_history, pinning
from cashops.cash.chain import CHAIN
from cashops.cash.tables.outlook import CASHFLOW_FORECAST
from cashops.intake.running import Domain
from cashops.storage import runs
from cashops.storage.builder import Builder
from cashops.storage.runs import Run


def _record_forecast(db: sa.Connection, run: Run, builder: Builder) -> None:
    if runs.makes_history(db, CHAIN.domain, run):
        forecast_history.record(db, run, builder.warehouse.frame(CASHFLOW_FORECAST), str(builder.values["currency"]))


CASH = Domain(CHAIN, pinning.pin, _record_forecast, changes.pinned_versions)
