"""From files to one merged ledger."""

from cashops.domains.cash.columns import (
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
from cashops.engine.tables import Column, Kind, day, flag, integer, money, text, total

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
    text("status_kind", "What the status means.", "cash", "not_cash", "void"),
    flag("is_transfer", "Whether its own file shows it to be a move between own accounts."),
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
    text("overlaps", "What was said of rows that it seems to share with earlier files.", "same", "separate").optional,
    integer("precedence", "Of two files with the same id, the higher wins."),
    text("reading", "The key of its parsed form."),
    integer("all_rows", "The rows that a spreadsheet would show."),
    integer("loaded_rows", "Those that were loaded."),
    integer("duplicate_rows", "Those that repeat another row of the file, id and all."),
    integer("furniture_rows", "Headers, titles, blank rows, totals and notes."),
    integer("rejected_rows", "Those in quarantine."),
    integer("not_cash_rows", "A journal's lines on other accounts, and failed payments with no date."),
    integer("added_rows", "Loaded rows that are no row of the file, such as fees."),
    key=("file_id",),
)
OTHER_FILES = table(
    "other_files",
    "The files that are no part of the ledger, so that what is made from them is left alone when that grows.",
    *(each for each in FILES.columns if each.name in ("file_id", "source_file", "arrived_at", "reading")),
    key=("file_id",),
    published=False,
)
FILE_FACTS = table(
    "file_facts",
    "What the importer found in each ledger file.",
    FILE_ID,
    text("layout", "A hash of its header."),
    text("title", "The words of its title, without dates and amounts."),
    text("first_options", "The options of its first reading, which gave its rows their ids."),
    total("opening_balance", "If it is of one account, and gives or implies one.").optional,
    total("closing_balance", "Likewise.").optional,
    key=("file_id",),
    published=False,
)
ROW_IDS = table(
    "row_ids",
    "Rows whose id is neither their source's nor made from their values as they are now read, or that an edit removed.",
    FILE_ID,
    LINE,
    text("unique_id", "The id of the transaction that it is."),
    text("source_id", "Its source's own id.").optional,
    integer("removed_by_id", "The later file in which it is merged into another row, or is no longer cash.").optional,
    text("doubt", "Why its file may repeat an earlier one, or may not. It stands alone, on line -1.").optional,
    key=("file_id", "line"),
    published=False,
)
NAMED_ACCOUNTS = table(
    "named_accounts",
    "Every cash code that a ledger row or a rule file names.",
    CASH_CODE,
    key=("cash_code",),
    published=False,
)
JOURNAL_LEGS = table(
    "journal_legs",
    "What a journal's cash lines were for, where that is several accounts, or those of a bill that was paid.",
    LEDGER,
    text("transaction_id", "The `unique_id` of its transaction."),
    integer("leg_no", "Its number within that."),
    GL_ACCOUNT.optional,
    SIGNED,
    DESCRIPTION,
    flag("is_transfer", "Whether its account is cash too."),
    flag("is_from_bill", "Whether it is a line of the bill that the payment names."),
    *SOURCE[1:],
    key=("ledger", "transaction_id", "leg_no"),
)
LEG_SECTIONS = table(
    "leg_sections",
    "The legs' accounts that the rules may put outside the operating section.",
    GL_ACCOUNT,
    text("sections", "Every section that a row of the account may go to."),
    key=("gl_account",),
    published=False,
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
    *SOURCE,
    FILE_ID,
    LINE,
    published=False,
)
RENAMED_TRANSACTIONS = table(
    "renamed_transactions",
    "Transactions that are not known by their source's id, so that their legs can follow them.",
    LEDGER,
    text("source_id", "Its source's own id."),
    text("id", "The id that it has here."),
    CASH_CODE.optional,
    text("folder", "The name of its file's folder."),
    flag("is_shared", "Whether its source's id is another transaction's too."),
    published=False,
)
PARSED_GL_DISTRIBUTIONS = table(
    "parsed_gl_distributions",
    "Every loaded GL leg, overlaps included.",
    *_LEG,
    CURRENCY.optional,
    *SOURCE,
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
        "The later file repeats it, changes it, does away with it, or splits its transaction again.",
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
    key=("file_id", "line"),
)
ROWS_FROM_BANK = table(
    "rows_from_bank",
    "The bank's lines that count as transactions: those of an account with no ledger, and those that were booked.",
    *MERGED_TRANSACTIONS.columns,
    published=False,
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
