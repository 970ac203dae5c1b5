"""How the ledger's tables are made and checked."""

from dataclasses import replace

from cashops.domains.cash import sql
from cashops.domains.cash.ledger import contested, row_ids, tables
from cashops.engine.groups import Groups
from cashops.engine.pipeline import Step, Topic

TOPIC = Topic(
    name="ledger",
    bronze=(
        *sql.compared(tables.FILES),
        *sql.queried(tables.OTHER_FILES, tables.FILE_FACTS, tables.REJECTED_ROWS, tables.CONTROL_TOTALS),
        Step(table=tables.ROW_IDS, function=row_ids.row_ids, sql=contested.QUERY, groups=Groups()),
        Step(
            table=tables.PARSED_TRANSACTIONS,
            sql=f"{contested.keyed_rows()}\n{sql.read('parsed_transactions')}",
            groups=Groups.of("file_id", files="file_id", row_ids="file_id"),
            follows=("transaction_files",),
        ),
        *sql.queried(tables.RENAMED_TRANSACTIONS),
        replace(sql.grouped(tables.PARSED_GL_DISTRIBUTIONS, "file_id", files="file_id"), follows=("leg_files",)),
        *sql.compared(tables.REPLACED_ROWS),
        *sql.queried(tables.NAMED_ACCOUNTS),
    ),
    silver=(
        *sql.compared(tables.ROWS_FROM_BANK),
        sql.grouped(
            tables.MERGED_TRANSACTIONS,
            "unique_id",
            parsed_transactions="unique_id",
            replaced_rows="unique_id",
            rows_from_bank="unique_id",
        ),
        sql.grouped(
            tables.MERGED_GL_DISTRIBUTIONS, "unique_id", parsed_gl_distributions="unique_id", replaced_rows="unique_id"
        ),
        *sql.queried(tables.JOURNAL_LEGS, tables.LEG_SECTIONS),
    ),
    checks=(
        sql.should(
            tables.FILES, "every_file_is_understood", "No file, column or row was passed over or read in doubt."
        ),
        sql.should(tables.REJECTED_ROWS, "no_rows_in_quarantine", "No row was rejected."),
        sql.should(tables.CONTROL_TOTALS, "control_totals_tie", "Each printed total equals its rows."),
        sql.must(
            tables.REPLACED_ROWS,
            "replacements_look_intended",
            "No export empties months through a stray date.",
        ),
        sql.must(
            tables.ROW_IDS,
            "overlaps_are_clear",
            "Where files share rows or ids, it is known whether they are the same.",
        ),
        sql.must(
            tables.MERGED_TRANSACTIONS, "no_source_repeats_another", "No source's rows are mostly another source's."
        ),
        sql.must(
            tables.MERGED_TRANSACTIONS, "rows_name_their_account", "With several bank accounts, each row names its own."
        ),
        sql.must(tables.MERGED_TRANSACTIONS, "ids_are_unique", "Each id stands once in its ledger."),
        sql.should(
            tables.MERGED_TRANSACTIONS,
            "corrected_files_leave_nothing_behind",
            "A file that was saved over has no earlier rows still counting in the same dates.",
        ),
        sql.should(
            tables.MERGED_TRANSACTIONS, "voids_are_dated", "A void status and a sensible void date go together."
        ),
        sql.must(
            tables.MERGED_GL_DISTRIBUTIONS,
            "every_row_is_accounted_for",
            "Each row of each file is merged, replaced, rejected, duplicate, furniture or not cash.",
        ),
        sql.must(
            tables.MERGED_TRANSACTIONS, "accounts_have_one_source", "No account takes rows from both ledger and bank."
        ),
    ),
)
