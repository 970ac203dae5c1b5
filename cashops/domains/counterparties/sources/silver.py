"""Each feed's rows, merged and conformed."""

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.counterparties import sql
from cashops.domains.counterparties.columns import FIELD_NAMES
from cashops.domains.counterparties.conforming import identifiers, names, values
from cashops.domains.counterparties.conforming.records import conform, listing
from cashops.domains.counterparties.conforming.vocabulary import Vocabulary
from cashops.domains.counterparties.resolution.resolving import put_in
from cashops.domains.counterparties.sources import merging
from cashops.domains.counterparties.sources import tables as sources
from cashops.domains.counterparties.sources.feeds import VALUES_LIKE
from cashops.domains.counterparties.step_inputs import (
    AccountsFiles,
    AlertsFiles,
    Currency,
    FindingsFiles,
    KnownWords,
    PeopleFiles,
    RecordsFiles,
    ResolutionSettings,
    TransactionsFiles,
)
from cashops.engine.incremental import Patch
from cashops.engine.statements import query, run_sql
from cashops.engine.tables import Table


def conformed_records(con: DuckDBPyConnection, rows: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    rows = rows.with_columns(record_key=merging.keys(con, rows, "record_id"))
    return conform(rows, vocabulary)


def records(patch: Patch, records_files: RecordsFiles, vocabulary: KnownWords) -> None:
    """New files that are not snapshots can change only the records that they name."""
    done, files = patch.memo.get("files", []), records_files.files
    new = files[len(done) :]
    listed = [[file.file_id, file.reading, file.is_complete] for file in files]
    if not patch.is_whole and (listed[: len(done)] != done or any(file.is_complete for file in new)):
        patch.start_afresh()
    named = None
    if not patch.is_whole:
        named = records_files.only(new).scan().select(merging.ROW).unique().collect()
        patch.con.register("named", merging.keys(patch.con, named, "row_key").to_frame("record_key"))
        patch.take_out("record_key", "named")
    rows = conformed_records(patch.con, merging.latest(records_files, named), vocabulary)
    put_in(patch, rows.select(sources.RECORDS.schema.names()))
    patch.memo["files"] = listed


def record_changes(con: DuckDBPyConnection, records_files: RecordsFiles, vocabulary: KnownWords) -> pl.DataFrame:
    """Versions are compared once conformed, so that a source which starts to write H as High has changed nothing."""
    given = {"paths": records_files.paths, "listing": records_files.listing}
    run_sql(con, f"create or replace temp table repeated_records as\n{sql.read('repeated_records')}", given)
    versions = query(con, sql.read("record_versions"), given).sort("record_key", "version")
    versions = conform(versions, vocabulary).with_columns(pl.col(FIELD_NAMES).cast(pl.String))
    live = ~pl.col("is_delete")
    versions = versions.with_columns(record=pl.when(live).then(pl.lit("present")).otherwise(pl.lit("deleted")))
    place = ("record_key", "source", "record_id", "changed_on", "source_file", "source_sheet", "source_row")

    def changes(rows: pl.DataFrame, field: str) -> pl.DataFrame:
        old = pl.col(field).shift()
        is_changed = (pl.col("record_key") == pl.col("record_key").shift()) & pl.col(field).ne_missing(old)
        found = rows.select(*place, field=pl.lit(field), old_value=old, new_value=field, is_changed=is_changed)
        return found.filter("is_changed").drop("is_changed")

    present = versions.filter(live)
    return pl.concat([changes(versions, "record"), *(changes(present, field) for field in FIELD_NAMES)])


def _conformed(
    con: DuckDBPyConnection,
    table: Table,
    rows: pl.DataFrame,
    vocabulary: Vocabulary,
    *enumerated: str,
    **failed: pl.Series,
) -> pl.DataFrame:
    found = {"record_key": merging.keys(con, rows, "record_id")}
    for field in enumerated:
        value = values.enumerated(rows, field, vocabulary, VALUES_LIKE.get(field))
        found[field], failed[field] = values.kept(value), value["unknown"].is_not_null()
    if "account_number" in rows.columns:
        found["account_key"] = identifiers.account_number(rows["account_number"])
        failed["account_number"] = rows["account_number"].is_not_null() & found["account_key"].is_null()
    return rows.with_columns(**found, unconformed=listing(failed)).select(table.schema.names())


def source_people(
    con: DuckDBPyConnection, people_files: PeopleFiles, vocabulary: KnownWords, resolution: ResolutionSettings
) -> pl.DataFrame:
    rows = merging.latest(people_files)
    company = names.company_names(rows["name"], vocabulary)
    nation = values.places(rows, "nationality", vocabulary)
    issued = identifiers.compact(rows["person_id"]) if resolution.use_person_id else rows["person_id"].clear(len(rows))
    issued = issued.set(issued.str.contains(identifiers.DOUBTFUL).fill_null(False), None)
    hashes = {each: identifiers.person_key(each) for each in issued.drop_nulls().unique()}
    rows = rows.with_columns(
        person_row=merging.keys(con, rows, "row_key"),
        owner_record_key=merging.keys(con, rows, "owner_record_id"),
        role=pl.col("role").fill_null("owner"),
        person_key=issued.replace(hashes),
        name_key=names.person_names(rows["name"], vocabulary),
        company_key=pl.when(company["legal_form"].is_not_null()).then(company["name_key"]),
        legal_form=company["legal_form"],
        address_key=names.addresses(rows["address"], vocabulary),
        nationality=values.kept_country(nation),
        percent_as_written="ownership_percent",
        ownership_percent=values.shares(rows),
        band_from=values.band_starts(rows["ownership_percent"]),
    )
    blanks = rows["percent_as_written"].str.to_lowercase().is_in(["n/a", "-", *vocabulary.placeholders])
    failed = {
        "nationality": nation["unknown"].is_not_null(),
        "ownership_percent": rows["ownership_percent"].is_null()
        & rows["band_from"].is_null()
        & ~blanks.fill_null(True),
    }
    found = _conformed(con, sources.SOURCE_PEOPLE, rows, vocabulary, "role", "pep_status", **failed)
    return found.with_columns(pl.col("role").fill_null("owner"))


def source_accounts(con: DuckDBPyConnection, accounts_files: AccountsFiles, vocabulary: KnownWords) -> pl.DataFrame:
    rows = merging.latest(accounts_files).with_columns(pl.col("currency").str.to_uppercase())
    return _conformed(con, sources.SOURCE_ACCOUNTS, rows, vocabulary, "account_status")


def source_transactions(
    con: DuckDBPyConnection, transactions_files: TransactionsFiles, vocabulary: KnownWords, currency: Currency
) -> pl.DataFrame:
    rows = merging.latest(transactions_files)
    rows = rows.with_columns(
        pl.col("currency").fill_null(currency), other_account_key=identifiers.account_number(rows["other_account"])
    )
    return _conformed(con, sources.SOURCE_TRANSACTIONS, rows, vocabulary)


def source_alerts(con: DuckDBPyConnection, alerts_files: AlertsFiles, vocabulary: KnownWords) -> pl.DataFrame:
    return _conformed(con, sources.SOURCE_ALERTS, merging.latest(alerts_files), vocabulary, "severity", "disposition")


def source_findings(con: DuckDBPyConnection, findings_files: FindingsFiles, vocabulary: KnownWords) -> pl.DataFrame:
    rows = merging.latest(findings_files)
    return _conformed(con, sources.SOURCE_FINDINGS, rows, vocabulary, "severity", "finding_type")
