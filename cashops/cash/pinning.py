"""The edge of the domain: fixes a run's rules, files and stored decisions before anything is built."""

from dataclasses import replace
from datetime import UTC
from typing import cast

import polars as pl
import sqlalchemy as sa

from cashops.cash import changes, feeds, forecast_history, rules, training, values
from cashops.cash.bank import decisions
from cashops.cash.bank.reader import LINES, STATEMENTS
from cashops.cash.tables import ledger
from cashops.cash.tables.common import DOMAIN
from cashops.intake import fingerprints, readings
from cashops.intake.arrivals import LoadedFile
from cashops.intake.feeds import Feed
from cashops.intake.pinning import Pinned, take_in
from cashops.intake.reader import REJECTED, TOTALS
from cashops.intake.rule_files import RuleFiles
from cashops.storage import borrowing, exchange
from cashops.storage.project import OUTLOOK
from cashops.storage.runs import Run


def pin(run: Run) -> Pinned:
    files = RuleFiles(fingerprints.rule_files(run.project, DOMAIN))
    parsed = rules.parse(files)
    currency = parsed.settings.currency if parsed.settings else None

    def stored(db: sa.Connection) -> dict[str, object]:
        assert currency
        history = changes.pin_closes(run.project, db) | forecast_history.pin(db, run.as_of, currency)
        return history | {"bank_decisions": decisions.in_force(db)}

    pinned = take_in(run, DOMAIN, feeds.FEEDS, files, parsed.shared, currency, stored)
    if pinned.problems or not parsed.settings:
        return pinned
    own = {
        **values.of_settings(parsed.settings),
        **{f"{name}_rows": frame for name, frame in parsed.tables.items()},
        **_file_values(run, pinned.files),
        "billing_receipts_rows": borrowing.borrow(run.project, pinned.lent.get(OUTLOOK), exchange.CASH_RECEIPTS),
        "patterns": values.patterns_of(parsed.tables["rules"]),
        "trainings": training.stored_trainings(run.project, cast(list[str], pinned.values["model_files"])),
    }
    return replace(pinned, values=pinned.values | own)


def _file_values(run: Run, loaded: list[LoadedFile]) -> dict[str, object]:
    def parquet(frame: str, schema: pl.Schema, *of: Feed) -> list[str]:
        keys = [file.stored.key for file in loaded if file.request.feed in of]
        return readings.parquet_files(run.project, DOMAIN, keys, frame, schema)

    tabular = (feeds.TRANSACTIONS, feeds.HISTORY, feeds.LEGS)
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
            "precedence": precedence,
            "reading": file.stored.key,
        }
        for precedence, file in enumerate(ranked, start=1)
    ]
    return {
        "files_rows": ledger.FILES.frame(rows),
        "transaction_files": parquet("rows", feeds.TRANSACTION_LAYOUT.schema, feeds.TRANSACTIONS, feeds.HISTORY),
        "leg_files": parquet("rows", feeds.LEG_LAYOUT.schema, feeds.LEGS),
        "rejected_files": parquet("rejected", REJECTED, *tabular),
        "total_files": parquet("totals", TOTALS, *tabular, feeds.BANK),
        "statement_files": parquet("statements", STATEMENTS, feeds.BANK),
        "bank_line_files": parquet("rows", LINES, feeds.BANK),
    }
