"""The rules, the files, and the read-only mirrors of the billing system."""

from cashops.domains.collections.billing import feeds
from cashops.domains.collections.billing.feeds import Mirrored
from cashops.domains.collections.columns import (
    FILE_ID,
    SOURCE_FILE,
    SOURCE_ROW,
    SOURCE_SHEET,
    UNIT,
    moment,
    table,
)
from cashops.engine.tables import Column, Kind, Table, day, flag, integer, money, ratio, text
from cashops.intake.layouts import Content

FILES = table(
    "files",
    "Each loaded billing file, and what became of its rows.",
    integer("file_id", "Its place in the order of arrival."),
    text("feed", "Its feed."),
    SOURCE_FILE,
    text("sha256", "Names its copy in bronze."),
    moment("arrived_at", "When a run first read it, in UTC."),
    integer("all_rows", "The sum of the next four."),
    integer("loaded_rows", "Rows and changes that were read."),
    integer("duplicate_rows", "Further rows of a key that the same snapshot already has."),
    integer("furniture_rows", "Headers, blank lines, tombstones and messages."),
    integer("rejected_rows", "Rows of a snapshot that are in quarantine."),
    key=("file_id",),
)

_KINDS = {Content.DATE: Kind.DATE, Content.TIME: Kind.TIME, Content.MONEY: Kind.MONEY}
_DOCS = {
    "bill_number": "The number that the customer knows, if it is not the id.",
    "total": "The amount as it was billed.",
    "disputed": "The part that is in dispute.",
    "written_off": "The part that was written off.",
    "paying_unit_id": "The unit that pays its bills, if another does.",
    "language": "Of its notices, such as de or fr-CH.",
    "owner": "The collector who looks after it.",
    "copy": "To, cc, or none. By default only an account's first contact is written to.",
    "issued_by": "The entity of a group that it is owed to.",
    "pay_url": "Where it can be paid online.",
    "bank_account": "The accounts that it pays from, with commas between them.",
    "exempt": "Whether it is exempt from collections.",
    "contact_index": "Tells apart contacts that share an id, and is added to it.",
    "unapplied_amount": "The part that is not yet applied to a bill, which counts as credit.",
    "updated_at": "When the source last changed it, in UTC.",
}
_DOCS_OF_BILLS = {
    "amount_due": "What remains to be paid; nothing if its status says so. A credit note's is negative.",
    "due_date": "As in the source. 9999-12-31 is never.",
    "status": "Open, disputed, paid, draft, void or written_off; or the source's numeric code.",
    "closed_date": "When it was settled. A draft, a void bill and one that a change has opened again have none.",
    "customer_name": "Stands in for the account's name.",
    "email": "Stands in for a contact's address.",
}


def _mirror(feed: Mirrored, *extra: Column) -> Table:
    docs = _DOCS | (_DOCS_OF_BILLS if feed is feeds.BILLS else {})
    own = [
        Column(
            name,
            Kind.FLAG if name == "exempt" else _KINDS.get(content, Kind.TEXT),
            docs.get(name, "As in the source."),
            nullable=name not in feed.required,
        )
        for name, content in feed.fields.items()
    ]
    return table(
        feed.table,
        f"{feed.doc} Merged from snapshots and changes, and read-only.",
        *own,
        *extra,
        text("origin", "What decided it last.", "snapshot", "change", "accepted", "absent"),
        moment("changed_at", "The time of that version: its own, or else its file's."),
        FILE_ID,
        SOURCE_FILE,
        SOURCE_SHEET,
        SOURCE_ROW,
        integer("listed_in", "The file of the newest export that has it.").optional,
        integer("listed_last", "The last export to arrive that has it.").optional,
        key=(feed.key,),
    )


_EXTRA = {
    feeds.BILLS: (
        integer("days_to_close", "From bill_date to closed_date.").optional,
        money("highest_due", "The most that any file has shown as due.").optional,
        money("was_due", "A lower amount that an export showed, if it is not known which is the later.").optional,
        moment("was_due_at", "The latest that that export can have been made.").optional,
    ),
    feeds.PAYMENTS: (integer("first_file_id", "The first file to arrive that has it."),),
}
MIRRORS = {each: _mirror(each, *_EXTRA.get(each, ())) for each in feeds.MIRRORED.values()}
BILLS = MIRRORS[feeds.BILLS]

MERGE_CONFLICTS = table(
    "merge_conflicts",
    "Rows on which the sources disagree. The changes' version stands meanwhile.",
    text("feed", "Such as bills."),
    text("key", "The row's id."),
    text(
        "kind",
        "A later snapshot differs; a later one lacks it; two orders disagree on the last change; "
        "only part of the row has come; or the log started afresh, and time decided.",
        *("snapshot", "absent", "order", "incomplete", "failover"),
    ),
    text("change_version", "The row by its changes, as JSON; blank if they delete it.").optional,
    text("snapshot_version", "The other version, as JSON; blank if it would remove the row.").optional,
    moment("last_change_at", "The time of the last change."),
    moment("seen_at", "The time of the other version."),
    flag("holds", "Whether it holds its unit's notices and sanctions."),
    FILE_ID,
    SOURCE_FILE,
    SOURCE_SHEET,
    SOURCE_ROW,
    key=("feed", "key", "kind"),
)
EXPORTS = table(
    "exports",
    "Each snapshot of bills, and how much debt it closes by leaving bills out.",
    integer("export_id", "Its first file."),
    SOURCE_FILE,
    integer("files", "How many files it has."),
    integer("last_file_id", "Its last file."),
    text("ledger", "Exports close only bills of their own ledger."),
    moment("taken_at", "The date in its name or title, or its newest row's time; with neither, its arrival."),
    flag("is_dated", "Whether its name or title has a date."),
    integer("export_rank", "Its place, oldest first."),
    text(
        "mode", "Its `snapshots` setting; unsure if rows are in quarantine.", "complete", "partial", "unset", "unsure"
    ),
    integer("closed_bills", "Open bills that it is the first complete export to lack."),
    ratio("closed_share", "Their share of the debt, in the currency where it is greatest; blank for a few.").optional,
    flag("awaits_approval", "Whether that share is unusual, and nobody has approved it."),
    key=("export_id",),
)
ACKNOWLEDGEMENTS = table(
    "acknowledgements",
    "The billing system's latest answer to each hand-off.",
    text("handoff_id", "The hand-off."),
    text("outcome", "Done or refused; anything else is reported."),
    text("note", "As in the source.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("handoff_id",),
)
LEGACY_RECORDS = table(
    "legacy_records",
    feeds.LEGACY_RECORDS.doc,
    UNIT,
    day("opened_on", "When it entered."),
    day("exited_on", "When it left.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("bill_unit_id", "opened_on"),
)
LEGACY_ACTIONS = table(
    "legacy_actions",
    feeds.LEGACY_ACTIONS.doc,
    UNIT,
    text("action", "By our name, where it can be recognised."),
    day("done_on", "When."),
    integer("step", "The step of our ladder that it stands for.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
)
