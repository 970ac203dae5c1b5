"""One sound project passes every check, and each check fails when what it guards is damaged."""

import shutil

import duckdb
import pytest

from cashops.core.errors import Refused
from cashops.domains.cash import inputs
from cashops.domains.cash.bank.matching import DECISIONS
from cashops.domains.cash.pipeline import PIPELINE
from cashops.engine import inbox, schemas
from cashops.engine.builder import SCHEMA_CHECK, Builder
from cashops.engine.warehouse import Warehouse
from cashops_tests.support import Books, mt940

# SQL that damages a table, or input values to change.
DAMAGE = {
    "every_file_is_understood": {"intake_notes": ["a.csv: a column is not used."]},
    "no_rows_in_quarantine": "insert into rejected_rows (source_file, file_id) values ('a.csv', 1)",
    "control_totals_tie": "update control_totals set computed = computed + 0.01",
    "replacements_look_intended": """insert into replaced_rows (kind, reason, cash_date, replaced_by_id)
        select 'transaction', 'dropped', '2020-01-01', file_id from files, range(99)""",
    "overlaps_are_clear": "insert into row_ids (file_id, doubt) select min(file_id), 'repeats a row' from files",
    "rows_name_their_account": "update merged_transactions set cash_code = null",
    "no_source_repeats_another": """
        insert into files select * replace (99 as file_id) from files where source_file like '%a.csv';
        insert into file_facts (file_id, layout) values (99, 'other');
        insert into merged_transactions select * replace (99 as file_id) from merged_transactions""",
    "ids_are_unique": "insert into merged_transactions from merged_transactions limit 1",
    "corrected_files_leave_nothing_behind": """
        insert into files select * replace (99 as file_id) from files where source_file like '%a.csv';
        update merged_transactions set file_id = 99 where unique_id in ('sale', 'last')""",
    "voids_are_dated": "update merged_transactions set void_date = null",
    "accounts_have_one_source": "update listed_accounts set transactions = 'bank'",
    "every_row_is_accounted_for": "delete from merged_transactions where unique_id = 'sale'",
    "legs_add_up": "update transaction_legs set difference = 0.01",
    "no_legs_are_waiting": "update orphan_legs set is_counted = false",
    "every_currency_has_a_rate": "delete from rates",
    "overrides_name_one_transaction": """
        insert into cleaned_transactions select * replace ('other' as ledger) from cleaned_transactions""",
    "voids_net_to_zero": "delete from categorized_transactions where is_reversal",
    "little_is_unmatched": "insert into mapping_queue (transactions, gross_amount) values (1, 500)",
    "every_rule_decides_something": "insert into rule_report values ('r', 'shadowed', 'q', 1, 'rules.csv', 2)",
    "no_dates_in_the_future": "update cleaned_transactions set cash_date = '2042-01-01' where unique_id = 'sale'",
    "balances_can_be_valued": "update accounts set opening_value = null",
    "transfers_net_to_zero": "delete from cleaned_transactions where unique_id = 'in'",
    "source_equals_statement_plus_excluded": "delete from excluded_transactions where unique_id = 'in'",
    "daily_equals_monthly": "update cashflow_monthly set amount = amount + 0.01 where parameter = 'Sales'",
    "forecast_has_a_month": "update forecast_seasonal set forecast_method = 'zero (no complete month)'",
    "forecast_is_trained": "update forecast_model set is_current = false",
    "one_offs_are_found": "insert into one_offs (one_off_id, source_file, source_row) values ('o', 'one_offs.csv', 2)",
    "every_model_was_used": "update forecast_model set note = 'Chronos could not be loaded'",
    "models_beat_the_limit": "insert into degraded_series values ('Sales', 'inflow', 6, 2)",
    "billing_fits_the_forecast": "insert into billing_receipts (parameter) values ('Sails')",
    "adjustments_apply": "insert into adjustments values ('Sales', '2030-01-01', 'inflow', 1, 'Hope', 'a.csv', 2)",
    "adjustments_still_hold": "insert into adjustments values ('Sales', '2024-03-01', 'inflow', 1, 'Low', 'a.csv', 2)",
    "days_agree_with_months": "update forecast_daily set amount = amount + 0.01",
    "cash_stays_above_the_limits": {"minimum_balance": 5000},
    "cycles_fit_the_ledger": "update forecast_cycles set share_on_run_days = 0.2",
    "one_forecast_per_key": "insert into cashflow_forecast from cashflow_forecast limit 1",
    "no_overlap_or_gap": "delete from cashflow_monthly_enriched where month = '2024-03-01'",
    "each_opening_is_the_last_closing": """update cash_position_monthly
        set opening_balance = opening_balance + 1, closing_balance = closing_balance + 1 where month = '2024-05-01'""",
    "anchor_fits_the_ledger": "update opening_cash set why_unknown = 'The ledger does not reach it.'",
    "statements_roll_forward": "update bank_statements set rolls_forward = false",
    "statements_have_no_gaps": "update bank_balances set before_lines = 1 where balance_date = '2024-02-29'",
    "bank_accounts_are_mapped": "update bank_statements set cash_code = null",
    "matches_balance": "delete from reconciliation where item_id = 'sale'",
    "decisions_still_apply": {"bank_decisions": DECISIONS.to_frame().clear(1).fill_null(True).fill_null("gone")},
    "open_items_are_recent": "update reconciliation set state = 'open'",
    "anchor_agrees_with_bank": "update proof_of_cash set unexplained = 1",
    "month_ends_agree_with_bank": "update proof_of_cash set unexplained = 1 where month = '2024-02-01'",
    "no_transfer_is_unmarked": "insert into unmatched_transactions by name select * exclude (reason) from "
    "excluded_transactions",
    "excluded_lines_net_to_zero": "update categorized_transactions set section = 'excluded'",
    "no_period_is_missing": """insert into merged_transactions (cash_code, cash_date)
        select 'NEW', date '2023-01-15' + to_months(n::integer) from range(12) as months (n) where n != 6""",
    "no_payment_is_repeated": """insert into possible_duplicates
        values ('b', '2024-02-02', 'Acme', -5, 'USD', null, 'a', '2024-02-01', 'a.csv', 3)""",
    "closed_months_are_unchanged": "insert into restatements (month, change, cause) values ('2024-01-01', 5, 'a.csv')",
    "own_rates_are_near_the_ecbs": "insert into ecb_rates values ('2024-02-01', 'USD', 2, 'a.xml')",
    "bills_can_be_placed": """insert into listed_bills (bill_id, supplier, currency, status, source_file, source_row)
        values ('1', 'Alder', 'CHF', 'open', 'a.csv', 2)""",
    "bills_need_no_attention": "insert into payables (source_file, listed_on) values ('a.csv', '2024-01-01')",
    "no_bill_is_repeated": """insert into payables
        (bill_key, duplicate_of, basis, bill_id, supplier, amount_due, currency)
        values ('a', 'a', 'due', '1', 'A', 5, 'USD')""",
    "every_bill_is_forecast_once": "insert into forecast_bills (bills) values (-5)",
    "budgets_are_understood": "insert into budget_entries (label, source_file) values ('Salez', 'a.csv')",
    "accounts_in_rules_are_usable": "insert into loans (loan_id, cash_code) values ('Term', 'OTHER')",
    "accounts_add_up_to_the_weeks": "update account_forecast set amount = amount + 0.01",
    "forecast_has_its_accounts": """insert into entities (entity) values ('A'), ('B');
        update account_allocations set is_guessed = true""",
    "rows_have_their_entity": "insert into entities (entity) values ('A'), ('B')",
    "entities_add_up_to_the_group": """insert into entities (entity) values ('A');
        insert into entity_cashflow_monthly by name
        select 'A' as entity, * exclude (is_provisional) replace (amount + 0.01 as amount) from cashflow_monthly""",
    "flows_between_entities_have_two_sides": "update transfer_sides set state = 'one_sided', entity = cash_code",
    "expenses_do_not_overlap": "insert into expenses (first_date, last_date) values ('2023-01-01', '2023-12-31'), "
    "('2023-12-01', '2024-01-31')",
    "recurring_payments_are_as_usual": """insert into recurring_payments
        (payee, parameter, state, next_due, next_amount) values ('Oak', 'Rent', 'missing', '2024-02-05', -900)""",
    "covenants_hold": "insert into covenant_tests (covenant, is_actual) values ('Floor', false)",
    "accounts_keep_their_minimums": """insert into account_shortfalls values
        ('OPS', null, 'USD', 5, '2024-03-04', '2024-03-04', 1, 1, 'none', null, null, 4, '2024-03-01')""",
    "entities_closed_months_are_unchanged": """insert into entity_restatements
        values ('A', '2024-01-01', 'Sales', 'operating', 1, 5, 6, 1)""",
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    books = Books(tmp_path_factory.mktemp("sound"))
    books.map(Sales="4000 operating", Supplies="5000 operating ap")
    books.settings("""
        opening_balance: {date: 2024-01-01, cash_codes: {OPS: 1000, SAVINGS: 0}}
        legs: {shared_accounts: 2100, gl_only_accounts: 4000}
        transfers: {gl_accounts: 1900}
    """)
    books.table("accounts", "cash_code,currency,bank_account", "OPS,USD,12345", "SAVINGS,USD,")
    books.table("rates", "date,currency,rate", "2024-02-01,EUR,1.1")
    books.table("overrides", "override_id,unique_id,parameter", "o1,last,Sales")
    books.drop("""
        unique_id,post_date,amount,currency,cash_code,gl_account,status,void_date
        sale,2024-01-10,500,,OPS,4000,,
        bill,2024-01-16,-100,,OPS,2100,,
        void,2024-01-23,-40,,OPS,5000,3,2024-02-06
        out,2024-01-25,-70,,OPS,1900,,
        in,2024-01-25,70,,SAVINGS,1900,,
        abroad,2024-02-06,-10,EUR,SAVINGS,5000,,
        last,2024-02-29,20,,OPS,,,
    """)
    books.legs("""
        unique_id,transaction_id,gl_account,amount,post_date
        1,bill,5000,-60,
        2,bill,5000,-40,
        3,,4000,2,2024-01-31
        Total,,,-98,
    """)
    january = mt940(1000, ("2024-01-10", 500), ("2024-01-17", -100), ("2024-01-25", -70), closed="2024-01-31")
    books.bank(january + "\n" + mt940(1330, ("2024-02-29", 20)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inbox, "SETTLE_SECONDS", 0)
        version = books.publish("2024-03-01").version
    return books, version, inputs.read(books.run()).values


@pytest.fixture
def con(sound, tmp_path):
    with duckdb.connect(shutil.copy(sound[0].project.warehouse("cash"), tmp_path)) as con:
        yield con


def test_a_sound_project_passes_every_check(sound):
    assert sound[1].warnings == {}
    assert sound[1].checks_run == len(PIPELINE.checks) + len(PIPELINE.steps)


@pytest.mark.parametrize("check", PIPELINE.checks, ids=lambda check: check.name)
def test_each_check_can_fail_and_a_blocking_one_stops_publishing(sound, con, check):
    damage = DAMAGE[check.name]
    if isinstance(damage, str):
        con.execute(damage)
    builder = Builder(PIPELINE, Warehouse(con), sound[2] | (damage if isinstance(damage, dict) else {}))
    [verdict] = [each for each in builder.check(check.table.name, reuse=False) if each.check == check.name]
    assert verdict.count and all(verdict.problems)
    assert verdict.blocks == check.blocking
    if check.blocking:
        with pytest.raises(Refused):
            builder.passed_verdicts()


def test_each_tables_schema_check_can_fail(sound, con):
    builder = Builder(PIPELINE, Warehouse(con), sound[2])
    for name in PIPELINE.steps:
        con.execute(f"begin; alter table {name} add column undeclared integer")
        assert schemas.violations(con, PIPELINE.steps[name].table, 1), name
        con.execute("rollback")
    con.execute("update cashflow_daily set direction = 'sideways'")
    assert [each.check for each in builder.check("cashflow_daily", reuse=False) if each.blocks] == [SCHEMA_CHECK]


@pytest.mark.parametrize("rows", [1, schemas.MOST_ROWS_FOR_PANDERA + 1], ids=["pandera", "sql"])
@pytest.mark.parametrize(
    "damage",
    [
        "update cashflow_daily set amount = null",
        "update cashflow_daily set section = 'other'",
        "insert into cashflow_daily from cashflow_daily limit 1",
        "alter table cashflow_daily alter amount type double",
    ],
)
def test_small_and_large_tables_are_held_to_the_same_schema(con, rows, damage):
    table = PIPELINE.steps["cashflow_daily"].table
    assert schemas.violations(con, table, rows) == []
    con.execute(damage)
    assert len(schemas.violations(con, table, rows)) == 1
