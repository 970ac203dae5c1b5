"""Many exports, one ledger."""

HEADER = "unique_id,post_date,amount"
AMOUNTS = "select unique_id, amount from cash.merged_transactions"
REPLACED = "select unique_id, reason, amount, new_amount, source_file, replaced_by from cash.replaced_rows order by 1"
TOTAL = "select count(*), sum(amount) from cash.merged_transactions"


def test_a_later_arrival_replaces_the_earlier_row_and_is_listed(books):
    books.drop(HEADER, "1,2024-01-15,5", "2,2024-01-15,6", "3,2024-01-15,7")
    books.drop(HEADER, "1,2024-01-15,50", "2,2024-01-15,6", name="b.csv")
    assert books.lookup(AMOUNTS) == {"1": 50, "2": 6, "3": 7}
    files = "cash/transactions/a.csv", "cash/transactions/b.csv"
    assert books.rows(REPLACED) == [("1", "changed", 5, 50, *files), ("2", "repeated", 6, 6, *files)]
    assert books.verdict("every_row_is_accounted_for").passed


def test_an_upload_beats_the_static_history_even_if_the_history_arrives_later(books):
    books.drop(HEADER, "1,2024-01-15,5")
    books.lookup(AMOUNTS)
    books.drop(HEADER, "1,2024-01-15,4", "2,2023-01-15,3", feed="history")
    assert books.lookup(AMOUNTS) == {"1": 5, "2": 3}


def test_without_ids_equal_payments_both_count_and_overlaps_count_once(books):
    books.drop("post_date,amount,status", "2024-01-15,-5,1", "2024-01-15,-5,1", "2024-01-16,-7,1")
    books.drop("post_date,amount,status,recon_date", "2024-01-15,-5.00,2,2024-01-20", "2024-01-17,-9,1,", name="b.csv")
    assert books.rows(TOTAL) == [(4, -26)]
    assert books.column("select status from cash.merged_transactions where amount = -5 order by 1") == ["1", "2"]


def test_an_id_made_from_values_never_changes_since_overrides_refer_to_it(books):
    books.drop("post_date,amount,counterparty", "2024-01-15,-5,Acme")
    assert books.column("select unique_id from cash.merged_transactions") == ["491b23b933fa9ea7-1"]


def test_an_export_can_replace_its_whole_date_range(books):
    books.feeds("cash/transactions: {replaces: date_range}", "cash/transactions/other: {replaces: ids}")
    books.drop(HEADER, "h,2024-01-12,1", feed="history")
    books.drop(HEADER, "o,2024-01-12,2", name="other/a.csv")
    books.drop(HEADER, "1,2024-01-05,5", "2,2024-01-15,6", "3,2024-01-25,7")
    books.lookup(AMOUNTS)
    books.drop(HEADER, "4,2024-01-10,8", "3,2024-01-25,7", name="b.csv")
    assert books.lookup(AMOUNTS) == {"o": 2, "1": 5, "4": 8, "3": 7}
    assert books.lookup("select unique_id, reason from cash.replaced_rows") == {
        "h": "dropped",
        "2": "dropped",
        "3": "repeated",
    }


def test_an_export_can_replace_the_range_of_only_its_own_accounts(books):
    books.feeds("cash/transactions: {replaces: account_date_range}")
    books.drop(HEADER + ",cash_code", "1,2024-01-15,5,OPS", "2,2024-01-15,6,PAY")
    books.drop(HEADER + ",cash_code", "3,2024-01-15,7,OPS", name="b.csv")
    assert books.lookup(AMOUNTS) == {"2": 6, "3": 7}


def test_a_stray_date_cannot_wipe_out_the_months_that_it_spans(books):
    books.feeds("cash/transactions: {replaces: date_range}")
    books.drop(HEADER, *(f"{month},2023-{month:02}-15,5" for month in range(2, 13)))
    books.drop(HEADER, "x,2023-01-05,1", "y,2024-01-20,1", name="b.csv")
    assert books.verdict("replacements_look_intended").blocks
    assert "would remove 11 rows" in books.said("replacements_look_intended")


def test_rows_that_a_file_saved_over_lacks_are_pointed_out(books):
    books.drop("post_date,amount", "2024-01-15,5", "2024-01-16,500", "2024-01-17,6")
    books.rows(TOTAL)
    books.drop("post_date,amount", "2024-01-15,5", "2024-01-17,6")
    assert "1 row (500.00) of its earlier version" in books.said("corrected_files_leave_nothing_behind")


def test_next_months_export_under_the_same_name_adds_to_the_last(books):
    books.drop("post_date,amount", "2024-01-15,5")
    books.rows(TOTAL)
    books.drop("post_date,amount", "2024-02-15,6")
    assert books.rows(TOTAL) == [(2, 11)]
    assert books.verdict("corrected_files_leave_nothing_behind").passed


def test_new_legs_that_make_up_a_transaction_replace_its_old_ones(books):
    books.drop(HEADER, "1,2024-01-15,-100", "2,2024-01-15,-100")
    books.legs("transaction_id,gl_account,amount", "1,5100,-100", "2,5100,-40")
    books.legs("transaction_id,gl_account,amount", "1,5200,-70", "1,5300,-30", "2,5200,-60", name="more.csv")
    found = books.rows("select transaction_id, gl_account from cash.merged_gl_distributions order by all")
    assert found == [("1", "5200"), ("1", "5300"), ("2", "5100"), ("2", "5200")]


def test_quarantined_rows_are_listed_and_keep_a_warning_up(books):
    books.feeds("cash/transactions: {bad_rows: quarantine}")
    books.drop("Title", HEADER, "1,2024-01-15,5", "2,2024-01-15,?", "Total,,9")
    assert books.rows("select source_file, source_row from cash.rejected_rows") == [("cash/transactions/a.csv", 4)]
    assert "1 row set aside" in books.said("no_rows_in_quarantine")
    assert "the printed total is 9.00, but its rows add up to 5.00" in books.said("control_totals_tie")
