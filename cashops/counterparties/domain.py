"""Counterparties, as a run sees them."""

from typing import cast

import sqlalchemy as sa

from cashops.counterparties import history, pinning, retention
from cashops.counterparties.auditing import Audit
from cashops.counterparties.chain import CHAIN
from cashops.intake.running import Domain
from cashops.storage.builder import Builder
from cashops.storage.counterparty_records import pins
from cashops.storage.runs import Run


def _commit(db: sa.Connection, run: Run, builder: Builder) -> None:
    history.record(db, run, builder.warehouse, cast(Audit, builder.values["audit"]).transform_version)
    retention.expire(db, run, cast(int | None, builder.values["bronze_retention_days"]))


def _pinned_versions(db: sa.Connection) -> list[int]:
    return list(db.scalars(sa.select(pins.c.version)))


COUNTERPARTIES = Domain(CHAIN, pinning.pin, _commit, _pinned_versions)
