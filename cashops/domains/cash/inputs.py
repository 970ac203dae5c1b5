"""The edge of the domain: fixes a run's rules, files and stored decisions before anything is built."""

from dataclasses import replace
from datetime import UTC
from functools import partial
from typing import cast

import polars as pl
import sqlalchemy as sa

from cashops.core.project import Project
from cashops.core.runs import Run
from cashops.domains.cash import input_values
from cashops.domains.cash.bank import decisions
from cashops.domains.cash.bank.reader import LINES, STATEMENTS
from cashops.domains.cash.budget import reading as budgets
from cashops.domains.cash.close import changes, entity_closes
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.forecast import as_made, training
from cashops.domains.cash.forecast.tables import CASH_RECEIPTS
from cashops.domains.cash.ledger import feeds, first_readings
from cashops.domains.cash.ledger import tables as ledger
from cashops.domains.cash.ledger.ledger_files import FACTS
from cashops.domains.cash.payables import plans
from cashops.domains.cash.payables import reading as payables
from cashops.domains.cash.rates import ecb
from cashops.domains.cash.rules import former_names
from cashops.domains.cash.rules import parsing as rules
from cashops.engine import fingerprints, parsed_files, upstream
from cashops.engine.arrivals import LoadedFile
from cashops.engine.bundles import bundled
from cashops.engine.feeds import Feed
from cashops.engine.inputs import RunInputs, take_in
from cashops.engine.rule_files import RuleFiles
from cashops.intake.ledgers import journals
from cashops.intake.ledgers import reading as ledger_reading
from cashops.intake.reader import REJECTED, TOTALS


def read(run: Run) -> RunInputs:
    files = RuleFiles(fingerprints.rule_files(run.project, DOMAIN))
    parsed = rules.parse(files)
    currency = parsed.settings.currency if parsed.settings else None

    def stored(db: sa.Connection) -> dict[str, object]:
        assert currency
        names = former_names.present_names(parsed.tables.get("parameters", pl.DataFrame()))
        history = changes.read_closes(run.project, db) | as_made.read(db, run.as_of, currency, names)
        return history | {
            "bank_decisions": decisions.in_force(db),
            "bill_plans": plans.in_force(db),
            "entity_closes_rows": entity_closes.in_force(db, names),
        }

    shared = parsed.shared
    if shared.feeds and parsed.settings:
        shared = replace(shared, feeds=feeds.with_statuses(shared.feeds, parsed.settings))
    first = partial(first_readings.load, run.project)
    run_inputs = take_in(run, DOMAIN, feeds.FEEDS, files, shared, currency, stored, first_readings=first)
    if run_inputs.problems or not parsed.settings:
        return run_inputs
    own = {
        **rule_values(parsed),
        **file_values(run.project, run_inputs.files),
        "billing_receipts_rows": upstream.table(
            run.project, run_inputs.upstream_versions.get(CASH_RECEIPTS.domain), CASH_RECEIPTS
        ),
        "patterns": input_values.patterns_of(parsed.tables["rules"]),
        "trainings": training.stored_trainings(run.project, cast(list[str], run_inputs.values["model_files"])),
    }
    return replace(run_inputs, values=run_inputs.values | own)


def rule_values(parsed: rules.Rules) -> dict[str, object]:
    assert parsed.settings
    return input_values.of_settings(parsed.settings) | {f"{name}_rows": frame for name, frame in parsed.tables.items()}


def file_values(project: Project, loaded: list[LoadedFile]) -> dict[str, object]:
    def parquet(frame: str, schema: pl.Schema, *of: Feed, is_optional: bool = False) -> list[str]:
        keys = [file.stored.key for file in loaded if file.request.feed in of]
        return bundled(parsed_files.parquet_files(project, DOMAIN, keys, frame, schema, is_optional=is_optional))

    ledgers, rows_read = (feeds.TRANSACTIONS, feeds.HISTORY), ledger_reading.schema(feeds.TRANSACTION_LAYOUT)
    ranked = sorted(loaded, key=lambda file: (file.request.feed is not feeds.HISTORY, file.id))
    rows = [
        vars(file.stored)
        | {
            "file_id": file.id,
            "feed": file.request.feed.name,
            "source_file": file.request.path,
            "sha256": file.request.sha256,
            "arrived_at": file.arrived_at.astimezone(UTC).replace(tzinfo=None),
            "ledger": file.request.options.ledger,
            "replaces": file.request.options.replaces,
            "overlaps": file.request.options.overlaps,
            "precedence": precedence,
            "reading": file.stored.key,
        }
        for precedence, file in enumerate(ranked, start=1)
    ]
    return {
        "files_rows": ledger.FILES.frame(rows),
        "transaction_files": parquet("rows", rows_read, *ledgers),
        "first_files": parquet("first", rows_read, *ledgers, is_optional=True),
        "journal_leg_files": parquet("legs", journals.LEGS, *ledgers, is_optional=True),
        "document_files": parquet("documents", journals.DOCUMENTS, *ledgers, is_optional=True),
        "leg_files": parquet("rows", ledger_reading.schema(feeds.LEG_LAYOUT), feeds.LEGS),
        "fact_files": parquet("facts", FACTS, *feeds.FEEDS, is_optional=True),
        "rejected_files": parquet("rejected", REJECTED, *feeds.FEEDS, is_optional=True),
        "total_files": parquet("totals", TOTALS, *feeds.FEEDS),
        "statement_files": parquet("statements", STATEMENTS, feeds.BANK),
        "bill_files": parquet("rows", payables.LAYOUT.schema, feeds.PAYABLES),
        "bill_title_files": parquet("titles", payables.TITLES, feeds.PAYABLES),
        "budget_files": parquet("figures", budgets.FIGURES, feeds.BUDGETS),
        "rate_files": parquet("rates", ecb.RATES, feeds.RATES),
        "bank_line_files": parquet("rows", LINES, feeds.BANK),
    }
