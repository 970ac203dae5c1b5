"""From files to one merged ledger."""

from cashops.cash.tables.common import (
    CASH_CODE,
    CASH_DATE,
    COUNTERPARTY,
    CURRENCY,
    DESCRIPTION,
    FILE_ID,
    GL_ACCOUNT,
    LEDGER,
    REFERENCE,
    SOURCE,
    SOURCE_FILE,
    table,
)
from cashops.storage.tables import Column, Kind, day, integer, money, text, total

UNIQUE_ID = text("unique_id", "The source's id, or else one made from the row's values.")
SIGNED = money("amount", "In the row's own currency; inflows are positive.")
LINE = integer("line", "The row's place among those loaded from its file.")
STATUS = text("status", "As in the source.").optional
RECON_DATE = day("recon_date", "When the source says that it cleared the bank.").optional

_TRANSACTION = (
    LEDGER,
    UNIQUE_ID,
    CASH_DATE,
    day("post_date", "When it was posted.").optional,
    day("issue_date", "When it was issued.").optional,
    SIGNED,
    CASH_CODE.optional,
    GL_ACCOUNT.optional,
    DESCRIPTION,
    COUNTERPARTY,
    REFERENCE,
    STATUS,
    day("void_date", "When it was voided.").optional,
    RECON_DATE,
)
_LEG = (
    LEDGER,
    UNIQUE_ID,
    text("transaction_id", "The `unique_id` of its transaction.").optional,
    GL_ACCOUNT,
    SIGNED,
    day("post_date", "When it was posted.").optional,
    CASH_CODE.optional,
    DESCRIPTION,
)

FILES = table(
    "files",
    "Every loaded file, with an account of its rows.",
    integer("file_id", "Its number, in order of arrival."),
    text("feed", "The feed that it belongs to."),
    SOURCE_FILE,
    text("sha256", "Its name in bronze."),
    Column("arrived_at", Kind.TIME, "When it was first read, in UTC."),
    LEDGER,
    text("replaces", "What it replaces of earlier files.", "ids", "date_range", "account_date_range"),
    integer("precedence", "Of two files with the same id, the higher wins."),
    text("reading", "The key of its parsed form."),
    integer("all_rows", "The rows that a spreadsheet would show."),
    integer("loaded_rows", "Those that were loaded."),
    integer("duplicate_rows", "Those that repeat another row of the file, id and all."),
    integer("furniture_rows", "Headers, titles, blank rows, totals and notes."),
    integer("rejected_rows", "Those in quarantine."),
    key=("file_id",),
)
REJECTED_ROWS = table(
    "rejected_rows",
    "Rows in quarantine. They are in no total.",
    *SOURCE,
    text("reason", "What is wrong, and what to do."),
    FILE_ID,
)
CONTROL_TOTALS = table(
    "control_totals",
    "Each total that a file prints, beside what its rows add up to.",
    *SOURCE,
    total("printed", "The total in the file."),
    total("computed", "The sum of its rows."),
    FILE_ID,
)
PARSED_TRANSACTIONS = table(
    "parsed_transactions",
    "Every loaded row of the uploads and the static history, overlaps included.",
    *_TRANSACTION,
    CURRENCY.optional,
    *SOURCE[1:],
    FILE_ID,
    LINE,
    published=False,
)
PARSED_GL_DISTRIBUTIONS = table(
    "parsed_gl_distributions",
    "Every loaded GL leg, overlaps included.",
    *_LEG,
    CURRENCY.optional,
    *SOURCE[1:],
    FILE_ID,
    LINE,
    published=False,
)
REPLACED_ROWS = table(
    "replaced_rows",
    "Rows that no longer count, because a later file took their place.",
    text("kind", "What the row is.", "transaction", "leg"),
    LEDGER,
    UNIQUE_ID,
    text(
        "reason",
        "The later file repeats it, changes it, covers its date without it, or splits its transaction again.",
        "repeated",
        "changed",
        "dropped",
        "split_again",
    ),
    CASH_DATE.optional,
    SIGNED,
    money("new_amount", "The amount of the row that replaced it.").optional,
    *SOURCE,
    FILE_ID,
    LINE,
    integer("replaced_by_id", "The later file, in `files`."),
    text("replaced_by", "The later file's path."),
    key=("file_id", "line"),
)
MERGED_TRANSACTIONS = table(
    "merged_transactions",
    "The cash ledger: the latest row for each id.",
    *_TRANSACTION,
    CURRENCY,
    *SOURCE,
    FILE_ID,
    LINE,
)
MERGED_GL_DISTRIBUTIONS = table(
    "merged_gl_distributions",
    "The GL legs: the latest row for each id.",
    *_LEG,
    CURRENCY,
    *SOURCE,
    FILE_ID,
    LINE,
    key=("ledger", "unique_id"),
)
