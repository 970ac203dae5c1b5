"""How a billing file would be read."""

import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from cashops.core import versions
from cashops.domains.collections import sql
from cashops.domains.collections.billing import advices, delimited, feeds, receipt_lists, row_versions, streams
from cashops.domains.collections.billing.cells import Cells
from cashops.domains.collections.billing.feeds import CDC, MIRRORED, SNAPSHOT
from cashops.domains.collections.billing.invoice_files import INVOICES
from cashops.domains.collections.billing.reports import columns
from cashops.domains.collections.billing.reports.reading import LARGEST_REPORT
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.replies.feed import REPLIES
from cashops.domains.collections.rules import parsing as rules
from cashops.engine.arrivals import folder_of
from cashops.engine.feeds import Feed, FeedsFile
from cashops.engine.inspection import FileKind, Inspection, Inspector
from cashops.engine.statements import query
from cashops.intake.bill_statuses import NOT_OWED
from cashops.intake.layouts import Layout
from cashops.intake.ledgers import other_lists
from cashops.intake.mapping import Mapping
from cashops.intake.options import FeedOptions
from cashops.intake.plain_tables import first_line
from cashops.intake.reader import Reading
from cashops.intake.survey import Survey

_WORKINGS = ("log_position", "given", "reading", "source_table")
_TITLES = {
    feeds.BILLS: "Open invoices",
    feeds.CONTACTS: "Customers' e-mail addresses and contacts",
    feeds.ACCOUNTS: "Customer list",
    feeds.PAYMENTS: "Customers' payments",
    feeds.BILL_UNITS: "Who is invoiced, and who pays",
    feeds.PROFILES: "Customers' collection profiles",
}
_KINDS = (
    *(FileKind(f"{each.feed.name}/{SNAPSHOT}", title) for each, title in _TITLES.items()),
    FileKind(receipt_lists.RECEIPTS.name, "Receipts that billing has not booked"),
    FileKind(advices.REMITTANCES.name, "Remittance advices"),
    FileKind(REPLIES.name, "A customer's reply, or a bounce"),
    FileKind(INVOICES.name, "An invoice to attach to notices"),
    FileKind(feeds.ACKNOWLEDGEMENTS.name, "Billing's answers to hand-offs"),
    FileKind(feeds.LEGACY_RECORDS.name, "The old system's cases"),
    FileKind(feeds.LEGACY_ACTIONS.name, "The old system's actions"),
    *(FileKind(f"{each.feed.name}/{CDC}", f"Changes to: {title.lower()}", False) for each, title in _TITLES.items()),
)


class BillingInspector(Inspector):
    domain, feeds, kinds = DOMAIN, feeds.FEEDS, _KINDS

    def parse_rules(self) -> FeedsFile | None:
        parsed = rules.parse(self.files)
        self.currency, self.zone = parsed.settings.currency, parsed.zone
        return parsed.shared.feeds

    def usual_folder(self, path: Path) -> str:
        if path.suffix.lower() == ".eml":
            return REPLIES.name
        return f"{feeds.BILLS.feed.name}/{CDC if streams.is_stream(path.name, first_line(path)) else SNAPSHOT}"

    def sure_folder(self, path: Path, look: Survey | None) -> str | None:
        is_mail = path.suffix.lower() == ".eml"
        is_list = look and other_lists.recognise(look, path.name) == other_lists.OPEN_INVOICES
        return self.usual_folder(path) if is_list or is_mail or streams.is_stream(path.name, first_line(path)) else None

    def find_columns(self, look: Survey, layout: Layout, options: FeedOptions) -> Mapping:
        """A list with one row for each customer has no ids for its contacts, so the customer's serves as both."""
        found = super().find_columns(look, layout, options)
        if found.lacks("contact_id") and "email" in found.found:
            found.ask_for_id(
                "account_id", "name", "No column is plainly an id. Which has the customer as its invoices do?"
            )
        if found.lacks("contact_id") and (at := found.found.get("account_id")) is not None:
            is_reachable = found.found.keys() & {"email", "phone", "address"}
            if is_reachable and len(set(look.cells(at))) == len(look.cells(at)):
                found.take("contact_id", at)
                found.take("account_id", at)
        return found

    def folders(self, folder: str) -> list[str]:
        return list(feeds.FOLDERS)

    def layout(self, feed: Feed, path: Path, folder: str) -> Layout | None:
        if feed.name not in MIRRORED:
            return feed.layout
        # Changes name their fields in the ways of their tools, and take the snapshots' mapping.
        mirrored = MIRRORED[feed.name]
        return mirrored.layout(is_snapshot=True) if mirrored.holds_snapshots(folder) else None

    def propose(self, found: Inspection, path: Path, look: Survey, options: FeedOptions) -> dict[str, Any]:
        if found.feed is not feeds.BILLS.feed or options.epoch_seconds or not look.has_header:
            return super().propose(found, path, look, options)
        if path.stat().st_size > LARGEST_REPORT:
            assert found.layout
            return columns.propose(look, found.layout, options).entry(ignoring_the_rest=True)
        cells = Cells(feeds.BILLS, options, self.zone, is_snapshot=True)
        reading = delimited.read_general(path.read_bytes(), found.name, cells, self.currency, is_inspection=True)
        found.totals += reading.evidence
        return reading.entry

    def read(self, feed: Feed, path: Path, name: str, folder: str, options: FeedOptions) -> Reading:
        if feed.name not in MIRRORED:
            return super().read(feed, path, name, folder, options)
        mirrored = MIRRORED[feed.name]
        cells = Cells(mirrored, options, self.zone, is_snapshot=mirrored.holds_snapshots(folder))
        _, shape = row_versions.shape_of(path, name, cells, set)
        with tempfile.TemporaryDirectory() as scratch:
            found = row_versions.read_whole(path, name, shape, cells, self.currency, written := Path(scratch, "0"))
            rows = pl.read_parquet(sorted(written.iterdir()), glob=False).drop(_WORKINGS, strict=False)
        counts = found.all_rows, found.duplicate_rows, found.furniture_rows, found.rejected_rows
        rows = rows.unique(cells.mirrored.key, maintain_order=True).drop("op") if cells.is_snapshot else rows
        return Reading({"rows": rows}, *counts, found.notes)

    def describe(self, found: Inspection, reading: Reading) -> None:
        rows = reading.frames["rows"]
        if "amount_due" not in rows.columns or not found.layout or rows.is_empty():
            return
        found.totals.append(f"due dates: {rows['due_date'].min()!s} to {rows['due_date'].max()!s}")
        rows = rows.filter(~pl.col("status").is_in(NOT_OWED).fill_null(False))
        found.totals.append(f"customers: {rows['bill_unit_id'].n_unique():,}")
        owed = rows.group_by(pl.col("currency").fill_null(self.currency)).agg(pl.sum("amount_due"))
        found.totals += [f"amount due: {amount:,.2f} {currency}" for currency, amount in owed.sort("currency").rows()]
        found.totals += self._beside_loaded(found, rows)
        if not found.options.snapshots:
            found.warnings.append(
                "Say whether each export lists every open invoice (`snapshots`). Until then, one that drops out of a "
                "later export holds its customer's notices."
            )

    def _beside_loaded(self, found: Inspection, owed: pl.DataFrame) -> list[str]:
        if not (version := versions.current(self.project, DOMAIN)):
            return []
        ledger = found.options.ledger
        files = [each.path for each in self.loaded() if self.in_force.options(folder_of(each.path)).ledger == ledger]
        with versions.connect(self.project, [(DOMAIN, version)], ["bills"]) as con:
            rows = query(con, sql.read("export_effect"), {"listed": owed, "files": files, "home": self.currency})
        left_out = {"complete": "would close as paid", "partial": "stay open"}.get(found.options.snapshots or "")
        fates = {"new": "are new", "changed": "change", "paid": "would close as paid"}
        fates["absent"] = f"are not in it, and {left_out or 'would hold their customers’ notices'}"
        return [
            f"invoices that {fates[effect]}: {count:,} ({amount:,.2f} {currency}), such as {examples}"
            for effect, currency, count, amount, examples in rows.rows()
        ]
