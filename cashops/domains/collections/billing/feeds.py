"""The folders under `data/inbox/billing`, and the columns of each.

A column that is added to a `Mirrored` feed is read, merged and published with no other edit; tables.py may give it a
description. One that is added to a plain feed must also be declared there.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import polars as pl

from cashops.core.errors import Refused
from cashops.domains.collections.billing.advices import REMITTANCES
from cashops.domains.collections.billing.invoice_files import INVOICES
from cashops.domains.collections.billing.receipt_lists import RECEIPTS
from cashops.domains.collections.replies.feed import REPLIES
from cashops.engine.feeds import Feed
from cashops.intake.file_dates import stated_period
from cashops.intake.layouts import PLACE, Content, Layout
from cashops.intake.options import TABLE_KEYS

_ID, _TEXT, _DATE, _MONEY = Content.IDENTIFIER, Content.TEXT, Content.DATE, Content.MONEY
SNAPSHOT, CDC = "snapshot", "cdc"
_KEYS = TABLE_KEYS | {"snapshots", "export", "ledger", "codes", "epoch_seconds", "base64", "tables"}
# The columns of an ageing that has no total.
AGES = tuple(f"age_{number}" for number in range(1, 11))
# What shapes the reading of an open-invoice report, and is not kept.
OF_REPORTS = {
    **dict.fromkeys(("document_type", "debit_credit", "payment_status", "cleared_by", "is_disputed"), _TEXT),
    **dict.fromkeys(("contact_name", "numbered_within", "local_currency"), _TEXT),
    **dict.fromkeys(("line_amount", "amount_paid", "amount_credited", "foreign_due", "foreign_total"), _MONEY),
    **dict.fromkeys(("debit", "credit", "balance", *AGES), _MONEY),
    "paid_on": _DATE,
}
# What a change says about itself. `changed_at` is for a source whose rows have no `updated_at`.
_ENVELOPE = {"op": _TEXT, "seq": _TEXT, "changed_at": Content.TIME}
STREAM_SUFFIXES = (".json", ".jsonl", ".ndjson")
_ANY_ARRIVAL = datetime(2099, 12, 31)  # noqa: DTZ001 (the warehouse holds UTC without a zone)


class _MirroredFeed(Feed):
    def repeats(self, path: str, earlier: str) -> bool:
        """Whether a file is only a copy of an earlier one with the same bytes.

        The same bytes can be news. Once a new invoice is paid, an export of open ones is just what it was before; and
        a bill that is paid, bounces and is paid again gives the same change twice. Only a stream's changes say for
        themselves when they happened.
        """
        if path == earlier or path.lower().endswith(STREAM_SUFFIXES):
            return True
        named, before = (stated_period(each, "", _ANY_ARRIVAL) for each in (path, earlier))
        return bool(named and named == before and (f"/{SNAPSHOT}/" in path or named.first == named.last))


@dataclass(frozen=True, eq=False)
class Mirrored:
    """A feed whose snapshots and changes are merged into `table`. Its key is its first field."""

    name: str
    table: str
    doc: str
    own_fields: dict[str, Content]
    required: tuple[str, ...]
    # What its merged rows keep of their earlier versions.
    remembered: tuple[str, ...] = ()
    # The keys of feeds.yaml that it reads.
    keys: frozenset[str] = _KEYS

    @property
    def key(self) -> str:
        return self.required[0]

    @cached_property
    def fields(self) -> dict[str, Content]:
        return self.own_fields | {"updated_at": Content.TIME}

    @cached_property
    def bits(self) -> dict[str, int]:
        """A bit for each field. A change may hold only some, and its `given` is the sum of theirs."""
        return {name: 1 << place for place, name in enumerate(self.fields)}

    @cached_property
    def feed(self) -> Feed:
        return _MirroredFeed(f"billing/{self.name}", self.doc, self.layout(is_snapshot=False), self.keys)

    def holds_snapshots(self, folder: str) -> bool:
        """Whether one of its folders is for exports, rather than changes. Any other is refused."""
        part = folder.removeprefix(self.feed.name).strip("/").partition("/")[0]
        if part not in (SNAPSHOT, CDC):
            raise Refused(f"Move it to {self.feed.name}/{SNAPSHOT} if it is an export, or to {CDC} if it has changes.")
        return part == SNAPSHOT

    def layout(self, *, is_snapshot: bool) -> Layout:
        required = self.required if is_snapshot else ("op", self.key)
        layout = Layout(self.fields | _ENVELOPE, tuple((name,) for name in required), is_export=True)
        if self.name != "bills":
            return replace(layout, subject="customers")
        return replace(layout, fields={**layout.fields, **OF_REPORTS}, subject="bills", evidence=tuple(OF_REPORTS))

    @cached_property
    def schema(self) -> pl.Schema:
        """The columns of a version of a row. `op` is I, U or D, or S for a row of a snapshot."""
        return pl.Schema(
            {name: content.polars for name, content in (self.fields | _ENVELOPE).items()}
            | {
                "log_position": pl.String(),
                "source_table": pl.String(),
                "given": pl.Int64(),
                **PLACE,
                "reading": pl.Int64(),
            }
        )


BILLS = Mirrored(
    "bills",
    "bills",
    "Invoices and credit notes, with what remains due on each.",
    {
        "bill_id": _ID,
        "bill_unit_id": _ID,
        "due_date": _DATE,
        "amount_due": _MONEY,
        "bill_number": _ID,
        "bill_date": _DATE,
        "total": _MONEY,
        "disputed": _MONEY,
        "written_off": _MONEY,
        "currency": _TEXT,
        "closed_date": _DATE,
        "status": _TEXT,
        "customer_name": _TEXT,
        "email": _TEXT,
        "pay_url": _TEXT,
        "issued_by": _ID,
    },
    ("bill_id", "bill_unit_id", "due_date", "amount_due"),
    ("highest_due", "was_due", "was_due_at"),
    _KEYS | {"disputed", "undated", "headings", "customer_heading", "invoice_lines"},
)
BILL_UNITS = Mirrored(
    "bill_units",
    "bill_units",
    "What bills are addressed to, and who pays for each.",
    {
        "bill_unit_id": _ID,
        "account_id": _ID,
        "currency": _TEXT,
        "status": _TEXT,
        "pay_type": _TEXT,
        "paying_unit_id": _ID,
        "exempt": _TEXT,
        "profile": _TEXT,
    },
    ("bill_unit_id",),
)
ACCOUNTS = Mirrored(
    "accounts",
    "accounts",
    "Customers, with their segment and parent.",
    {"account_id": _ID, "name": _TEXT, "status": _TEXT, "segment": _TEXT, "parent_account_id": _ID}
    | {"bank_account": _ID, "language": _TEXT, "owner": _TEXT},
    ("account_id",),
)
CONTACTS = Mirrored(
    "contacts",
    "contacts",
    "Whom to write to or call.",
    {"contact_id": _ID, "account_id": _ID, "contact_index": _ID}
    | dict.fromkeys(("name", "email", "phone", "address", "copy"), _TEXT),
    ("contact_id", "account_id"),
)
PROFILES = Mirrored(
    "profiles",
    "account_profiles",
    "The collections profile that billing gives each account.",
    {"account_id": _ID, "profile": _TEXT},
    ("account_id",),
)
PAYMENTS = Mirrored(
    "payments",
    "payments",
    "Money received, and how much of it is not yet applied to a bill.",
    {
        "payment_id": _ID,
        "bill_unit_id": _ID,
        "amount": _MONEY,
        "payment_date": _DATE,
        "unapplied_amount": _MONEY,
        "currency": _TEXT,
    },
    ("payment_id", "bill_unit_id", "amount"),
    ("first_file_id",),
)
MIRRORED = {each.feed.name: each for each in (ACCOUNTS, BILL_UNITS, CONTACTS, PROFILES, PAYMENTS, BILLS)}


def _plain(name: str, doc: str, fields: dict[str, Content], *required: str) -> Feed:
    return Feed(f"billing/{name}", doc, Layout(fields, tuple((each,) for each in required), is_export=True))


ACKNOWLEDGEMENTS = _plain(
    "acknowledgements",
    "The billing system's answers to hand-offs.",
    {"handoff_id": _ID, "outcome": _TEXT, "note": _TEXT},
    "handoff_id",
    "outcome",
)
LEGACY_RECORDS = _plain(
    "legacy/records",
    "When the legacy engine took each unit into collections, and out.",
    {"bill_unit_id": _ID, "opened_on": _DATE, "exited_on": _DATE},
    "bill_unit_id",
    "opened_on",
)
LEGACY_ACTIONS = _plain(
    "legacy/actions",
    "What the legacy engine did, and when.",
    {"bill_unit_id": _ID, "action": _TEXT, "done_on": _DATE, "step": _ID},
    "bill_unit_id",
    "action",
    "done_on",
)
PLAIN = (RECEIPTS, REMITTANCES, ACKNOWLEDGEMENTS, LEGACY_RECORDS, LEGACY_ACTIONS)
# These hold one document in each file, and no table.
DOCUMENTS = (REPLIES, INVOICES)

FEEDS = (*(each.feed for each in MIRRORED.values()), *PLAIN, *DOCUMENTS)
FOLDERS = (
    *(f"{name}/{part}" for name in MIRRORED for part in (SNAPSHOT, CDC)),
    *(feed.name for feed in (*PLAIN, *DOCUMENTS)),
)
