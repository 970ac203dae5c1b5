"""The rules and the loaded files, as the values that the pipeline's SQL names."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

import polars as pl

from cashops.core.files import digest
from cashops.core.project import Project
from cashops.domains.collections.billing import advices, feeds, files, reading, receipt_lists
from cashops.domains.collections.billing.file_index import FileIndex
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.lifecycle.policy import Policy
from cashops.domains.collections.replies.feed import REPLIES, SCHEMA
from cashops.domains.collections.rules.parsing import Rules
from cashops.domains.collections.rules.settings import CollectionsSettings
from cashops.engine import parsed_files
from cashops.engine.arrivals import LoadedFile

PLAIN_FILES = {
    "receipt_files": receipt_lists.RECEIPTS,
    "remittance_files": advices.REMITTANCES,
    "reply_files": REPLIES,
    "acknowledgement_files": feeds.ACKNOWLEDGEMENTS,
    "legacy_record_files": feeds.LEGACY_RECORDS,
    "legacy_action_files": feeds.LEGACY_ACTIONS,
}


def of_settings(settings: CollectionsSettings) -> dict[str, object]:
    """The settings that SQL names. Each is a value of its own, so an edit remakes only the tables that it bears on."""
    return {
        "currency": settings.currency,
        "mode": settings.mode,
        "chased_statuses": list(settings.chased_statuses),
        "closed_statuses": list(settings.closed_statuses),
        "subordinate_pay_types": list(settings.subordinate_pay_types),
        "child_bills": settings.child_bills,
        "payment_hold_days": settings.payment_hold_days,
        "promise_grace_days": settings.promise_grace_days,
        "receipt_settings": settings.receipts,
        "usual_closing_share": settings.snapshots.closing_share,
        "fewest_closed": settings.snapshots.closing_bills,
    }


def of_rules(rules: Rules, policy: Policy) -> dict[str, object]:
    profiles = rules.tables["profiles"]["profile"].unique().sort()
    ladders = [(profile, policy.ladder_digest(profile)) for profile in profiles]
    return {
        **of_settings(rules.settings),
        **{f"{name}_rows": frame for name, frame in rules.tables.items()},
        "disputed_is_deducted": rules.disputed_is_deducted,
        # A fixed day's, so that summer time remakes nothing. What uses it allows an hour.
        "utc_offset": datetime(2024, 1, 15, tzinfo=rules.zone).astimezone(rules.zone).utcoffset(),
        "policy_digest": digest(policy.digest, rules.tables["profiles"].drop("source_row").rows()),
        "ladders_rows": _texts(ladders, "profile", "ladder"),
        "cutovers": _texts(sorted(policy.cutovers.items()), "segment", "mode"),
    }


def _texts(rows: list[tuple[str, str]], *names: str) -> pl.DataFrame:
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def of_files(
    project: Project, loaded: Sequence[LoadedFile], index: FileIndex, zone: tzinfo | None
) -> dict[str, object]:
    """`loaded` has the files that the index gave to be worked on."""
    merging, notes = files.for_merging(loaded, zone)
    accounting, merging = index.completed(loaded, merging)
    plain = [file for file in loaded if file.request.feed.name not in feeds.MIRRORED]
    found: dict[str, object] = {f"{table}_files": frame for table, frame in merging.items()}
    for name, feed in PLAIN_FILES.items():
        keys = [file.stored.key for file in plain if file.request.feed is feed]
        found[name] = parsed_files.parquet_files(
            project, DOMAIN, keys, "rows", feed.layout.schema if feed.layout else SCHEMA
        )
    return found | {
        "files_rows": accounting,
        "plain_files": pl.DataFrame(
            [(file.id, file.stored.key, file.request.path, file.arrived_at.replace(tzinfo=None)) for file in plain],
            {"file_id": pl.Int64, "reading": pl.String, "source_file": pl.String, "arrived_at": pl.Datetime("us")},
            orient="row",
        ),
        "file_notes": notes + files.unused_columns(loaded),
        "has_bill_units": not merging["bill_units"].is_empty(),
        "has_accounts": not merging["accounts"].is_empty(),
        "parsed_folder": str(reading.root(project)),
    }
