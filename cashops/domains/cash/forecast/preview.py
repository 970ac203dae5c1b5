"""What an edit of the rules would do to cash, now and ahead."""

from typing import Any

import duckdb
import polars as pl

from cashops.core import operations, versions
from cashops.core.project import Project
from cashops.core.versions import Version
from cashops.domains.cash import sql
from cashops.domains.cash.bank import booking, decisions
from cashops.domains.cash.bank import steps as bank
from cashops.domains.cash.categories.preview import Values, differing
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.forecast import as_made, training
from cashops.domains.cash.forecast.tables import CASH_RECEIPTS
from cashops.domains.cash.ledger import steps as ledger
from cashops.domains.cash.payables import plans
from cashops.domains.cash.pipeline import PIPELINE
from cashops.domains.cash.rules import former_names
from cashops.engine import fingerprints, upstream, what_if
from cashops.engine.statements import query

# These are made from the files, which only a run reads.
_HELD = {step.table.name for topic in (ledger.TOPIC, bank.TOPIC) for step in topic.steps}
_HELD |= {"listed_bills", "loaded_budgets", "ecb_rates"}
_FIGURES = "cash_position_monthly", "cash_position_daily"


def _billed(project: Project) -> pl.DataFrame:
    """As a frame, since the connection that works out a preview can open only its own version's files."""
    found = upstream.table(project, versions.current(project, CASH_RECEIPTS.domain), CASH_RECEIPTS)
    if isinstance(found, pl.DataFrame):
        return found
    with duckdb.connect() as con:
        return query(con, found.sql, {})


def cash_ahead(project: Project, version: Version, published: Values, values: Values) -> dict[str, Any]:
    """The latest closing cash, the lowest day, and cash after thirteen weeks and twelve months, under `values`."""
    changed, given = differing(published, values), dict(values)
    if changed:
        names = former_names.present_names(values["parameters_rows"])
        with operations.reading(project) as db:
            given |= as_made.read(db, version.as_of, values["currency"], names) | {"bill_plans": plans.in_force(db)}
        trainings = training.stored_trainings(project, fingerprints.trained_models(project, DOMAIN))
        given |= {"as_of": version.as_of, "trainings": trainings, "billing_receipts_rows": _billed(project)}
    with what_if.tables(project, PIPELINE, version, given, changed, _FIGURES, _HELD) as con:
        return query(con, sql.read("queries/cash_ahead"), {}).row(0, named=True)


def booked(project: Project, version: Version, values: Values) -> pl.DataFrame:
    """The lines that these rules would book. The published ledger stands in for the rows of the files."""
    with operations.reading(project) as db:
        decided = decisions.in_force(db)
    wanted = ("bank_transactions", "merged_transactions", "listed_accounts", "accounts")
    with what_if.tables(project, PIPELINE, version, values, (), wanted) as con:
        con.execute(sql.read("queries/as_if_parsed"))
        return booking.booked_lines(con, values["bank_entries_rows"], decided, values["reconciliation_settings"])


def reaches_ahead(changed: set[str]) -> bool:
    """Whether any of these inputs is read by the position or the forecast themselves."""
    topics = (topic for topic in PIPELINE.topics if topic.name in ("statement", "recurring", "forecast", "weeks"))
    read = {name for topic in topics for step in topic.steps for name in step.reads} | {
        "opening_amounts",
        "opening_total",
        *("listed_rates", "loans", "budget", "forecast_budget", "terms_days", "payables_parameter"),
    }
    return any(name.removesuffix("_rows") in read - {"parameters", "overrides"} for name in changed)
