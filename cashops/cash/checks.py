"""The cash invariants. Each is a file of sql/checks/ that returns one sentence for each problem."""

from cashops.cash import sql
from cashops.cash.tables import actuals, bank, closing, forecast, ledger, outlook, weeks
from cashops.storage.chain import Check
from cashops.storage.tables import Table


def _must(table: Table, name: str, doc: str) -> Check:
    return Check(table=table, name=name, doc=doc, blocking=True, sql=sql.read(f"checks/{name}"))


def _should(table: Table, name: str, doc: str) -> Check:
    return Check(table=table, name=name, doc=doc, blocking=False, sql=sql.read(f"checks/{name}"))


CHECKS = (
    _should(ledger.FILES, "every_file_is_understood", "No file, column or row was passed over or read in doubt."),
    _should(ledger.REJECTED_ROWS, "no_rows_in_quarantine", "No row was rejected."),
    _should(ledger.CONTROL_TOTALS, "control_totals_tie", "Each printed total equals its rows."),
    _must(
        ledger.REPLACED_ROWS,
        "replacements_look_intended",
        "No export empties months through a stray date. It only warns where ids seem to start again in each export.",
    ),
    _must(ledger.MERGED_TRANSACTIONS, "ids_are_unique", "Each id stands once in its ledger."),
    _should(
        ledger.MERGED_TRANSACTIONS,
        "corrected_files_leave_nothing_behind",
        "A file that was saved over has no earlier rows still counting in the same dates.",
    ),
    _should(ledger.MERGED_TRANSACTIONS, "voids_are_dated", "A void status and a sensible void date go together."),
    _must(
        ledger.MERGED_GL_DISTRIBUTIONS,
        "every_row_is_accounted_for",
        "Each row of each file is merged, replaced, rejected, duplicate or furniture.",
    ),
    _must(
        actuals.TRANSACTION_LEGS,
        "legs_add_up",
        "A transaction's legs add up to it. It only warns where the transaction is not split by leg.",
    ),
    _should(actuals.ORPHAN_LEGS, "no_legs_are_waiting", "Each leg has its transaction, or is on a GL-only account."),
    _must(actuals.ORPHAN_LEGS, "every_currency_has_a_rate", "Each row in a foreign currency has a recent rate."),
    _must(actuals.RULE_MATCHES, "overrides_name_one_transaction", "No override's id is in two ledgers."),
    _must(actuals.CATEGORIZED_TRANSACTIONS, "voids_net_to_zero", "A void and its mirror cancel, line by line."),
    _should(actuals.MAPPING_QUEUE, "little_is_unmatched", "The Uncategorized share of the money is under the limit."),
    _should(actuals.RULE_REPORT, "every_rule_decides_something", "No rule is duplicate, shadowed or unused."),
    _should(
        actuals.BOUNDARY, "no_dates_in_the_future", "No row is dated after the as-of date or the rest of the ledger."
    ),
    _must(actuals.EXCHANGE_EFFECTS, "balances_can_be_valued", "Each foreign balance has one currency and a rate."),
    _should(actuals.EXCHANGE_EFFECTS, "transfers_net_to_zero", "What is left out as a transfer has both its sides."),
    _must(
        actuals.CASHFLOW_DAILY,
        "source_equals_statement_plus_excluded",
        "In each currency, the source rows equal the statement plus what it excludes.",
    ),
    _must(actuals.CASHFLOW_MONTHLY, "daily_equals_monthly", "Each month equals the sum of its days."),
    _should(forecast.ONE_OFF_FLOWS, "one_offs_are_found", "Each marked one-off is in the statement."),
    _should(forecast.FORECAST_MODEL, "forecast_is_trained", "The models were trained on the current history."),
    _should(forecast.FORECAST_MODEL, "every_model_was_used", "The pretrained model could be loaded."),
    _should(
        forecast.DEGRADED_SERIES, "models_beat_the_limit", "No series' error is past its limit against the baseline's."
    ),
    _should(forecast.BILLING_RECEIPTS, "billing_fits_the_forecast", "Open bills have a line, and a rate if need be."),
    _should(forecast.FORECAST_WHOLE_MONTHS, "adjustments_apply", "No adjustment lies beyond the forecast."),
    _must(weeks.CASH_POSITION_DAILY, "days_agree_with_months", "The days add up to the monthly forecast and position."),
    _should(
        weeks.CASH_POSITION_DAILY, "cash_stays_above_the_limits", "The minimum balance and DCOH are likely to hold."
    ),
    _should(
        forecast.CYCLE_PROPOSALS, "cycles_fit_the_ledger", "Most of a cycle's money moves on the days that are set."
    ),
    _must(forecast.CASHFLOW_FORECAST, "one_forecast_per_key", "Each series has one figure for each of twelve months."),
    _must(outlook.CASHFLOW_MONTHLY_ENRICHED, "no_overlap_or_gap", "The forecast starts where the actuals end."),
    _must(outlook.CASH_POSITION_MONTHLY, "each_opening_is_the_last_closing", "The balance rolls from month to month."),
    _should(outlook.CASH_POSITION_MONTHLY, "anchor_fits_the_ledger", "The opening balance meets the ledger's dates."),
    _should(
        bank.BANK_STATEMENTS, "statements_roll_forward", "Each statement's lines lead from its opening to its closing."
    ),
    _should(bank.BANK_BALANCES, "statements_have_no_gaps", "Each statement follows on from the one before."),
    _must(ledger.MERGED_TRANSACTIONS, "accounts_have_one_source", "No account takes rows from both ledger and bank."),
    _should(bank.RECONCILED_ACCOUNTS, "bank_accounts_are_mapped", "Each bank account has a cash code in its currency."),
    _must(bank.RECONCILIATION, "matches_balance", "The two sides of each match are equal."),
    _should(bank.RECONCILIATION, "decisions_still_apply", "Each match that a person made still holds."),
    _should(bank.RECONCILIATION, "open_items_are_recent", "Nothing is only in the bank, long uncleared, or proposed."),
    _should(
        bank.PROOF_OF_CASH, "anchor_agrees_with_bank", "Each opening balance and its outstanding items give the bank's."
    ),
    _should(
        bank.PROOF_OF_CASH, "month_ends_agree_with_bank", "No month's proof of cash adds an unexplained difference."
    ),
    _should(
        actuals.UNMATCHED_TRANSACTIONS, "no_transfer_is_unmarked", "No Uncategorized rows look like an own transfer."
    ),
    _should(actuals.EXCLUDED_TRANSACTIONS, "excluded_lines_net_to_zero", "Excluded parameters hide no net movement."),
    _should(
        actuals.BOUNDARY, "no_period_is_missing", "No account that is usually regular has a month or week without rows."
    ),
    _should(
        closing.POSSIBLE_DUPLICATES, "no_payment_is_repeated", "No payment of the last 90 days looks like a repeat."
    ),
    _should(closing.RESTATEMENTS, "closed_months_are_unchanged", "Each closed month is as it was reported."),
)
