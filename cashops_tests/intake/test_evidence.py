"""What proves a reading, and what is asked when nothing does."""

import io
from datetime import date

import pytest
import xlsxwriter

from cashops.core.errors import Refused
from cashops.intake import lexicon
from cashops.intake.options import FeedOptions
from cashops_tests.intake.importing import cash, question, read
from cashops_tests.support import D

SIDES = "Date,Memo,Debit,Credit,Balance"
LEDGER_VIEW = ("2025-05-13,Sale,900.00,,1900.00", "2025-05-14,Rent,,300.00,1600.00", "2025-05-20,Ink,,25.00,1575.00")
TRUE = [900, -300, -25]


def without_balance(*lines):
    return [line.rpartition(",")[0] for line in lines]


@pytest.mark.parametrize("rows", [LEDGER_VIEW, LEDGER_VIEW[::-1]], ids=["oldest first", "newest first"])
def test_a_running_balance_proves_that_a_debit_is_money_in(rows):
    reading = read(SIDES, *rows)
    assert sorted(cash(reading)) == sorted(TRUE)
    assert (reading.evidence, reading.entry["debits"]) == (["the running balance ties on 3 of 3 rows"], "money_in")
    assert [(each.opening, each.closing) for each in reading.balances] == [(1000, 1575)]


def test_a_balance_that_is_printed_once_a_day_proves_it_too():
    rows = "2025-05-13,A,900.00,,1900.00", "2025-05-14,B,,300.00,", "2025-05-14,C,,25.00,1575.00"
    assert cash(read(SIDES, *rows)) == TRUE


def test_opening_and_closing_balances_prove_the_sign():
    reading = read(
        "Opening balance,1000.00",
        "Closing balance,675.00",
        "Date,Memo,Amount",
        "2025-05-14,Rent,300.00",
        "2025-05-20,Ink,25.00",
    )
    assert cash(reading) == [-300, -25]
    assert "opening balance to the closing" in reading.evidence[0]


def test_with_no_balance_it_asks_and_shows_the_figures_of_each_answer():
    asked = question(*without_balance(SIDES, *LEDGER_VIEW))
    assert [(asked.key, each.value, each.figures[:40]) for each in asked.answers] == [
        ("debits", "money_out", "money in 325.00 USD, money out 900.00 US"),
        ("debits", "money_in", "money in 900.00 USD, money out 325.00 US"),
    ]
    assert cash(read(*without_balance(SIDES, *LEDGER_VIEW), debits="money_in")) == TRUE


def test_a_filtered_extracts_balance_proves_nothing_and_refuses_nothing():
    rows = "2025-05-13,A,900.00,,1900.00", "2025-05-14,B,,300.00,70.00", "2025-05-20,C,,25.00,4000.00"
    assert question(SIDES, *rows).key == "debits"
    reading = read(SIDES, *rows, debits="money_in")
    assert (cash(reading), reading.balances) == (TRUE, [])


def test_both_signs_are_evidence_and_the_report_says_that_it_rests_on_them():
    reading = read("Date,Memo,Amount", "2025-05-13,Sale,900.00", "2025-05-14,Rent,-300.00")
    assert "both signs alone" in reading.evidence[0]


@pytest.mark.parametrize(
    "lines",
    [
        ("Date,Memo,Amount", "2025-05-13,Ink,9.00", "2025-05-14,Rent,300.00"),
        ("Date,Supplier,Amount", "2025-05-13,A,9.00", "2025-05-14,B,300.00", "2025-05-15,A,-9.00"),
        ("Date,Memo,Amount", "2025-05-13,Shop,9.00", "2025-05-15,PAYMENT - THANK YOU,-9.00", "2025-05-16,Shop,1.00"),
        ("post_date,amount,Vendor", "2025-05-13,9.00,A", "2025-05-14,300.00,B"),
    ],
    ids=["one sign", "payments and a refund", "a card", "our names, against the evidence"],
)
def test_a_list_that_may_be_of_payments_is_asked_about(lines):
    assert question(*lines).key == "sign"


def test_our_own_names_keep_their_meaning_unless_the_balance_runs_against_them():
    header = "post_date,description,debit,credit,Balance"
    assert cash(read(*without_balance(header, *LEDGER_VIEW))) == [-900, 300, 25]
    assert question(header, *LEDGER_VIEW).key == "balance_shows"
    assert cash(read(header, *LEDGER_VIEW, balance_shows="money_held")) == TRUE
    assert cash(read(header, *LEDGER_VIEW, balance_shows="money_owed")) == [-900, 300, 25]


@pytest.mark.parametrize(
    "entry",
    [
        {"columns": {"post_date": "Date"}, "debits": "money_out"},
        {"columns": {"post_date": "Date", "amount": "Balance"}, "ignore": ["Debit", "Credit"]},
    ],
    ids=["the wrong way round", "the balance for the amount"],
)
def test_a_file_that_contradicts_the_saved_reading_is_refused(entry):
    with pytest.raises(Refused, match="contradicts.*ties on 3 of 3 rows if they net to 575.00.*`debits: money_in`"):
        read(SIDES, *LEDGER_VIEW, **entry)


def test_a_file_of_another_layout_is_not_read_under_a_sources_signs():
    with pytest.raises(Refused, match="no column for post_date"):
        read("Date,Amount", "2025-05-13,-9.00", columns={"post_date": "Date paid"}, sign="outflow_positive")


def test_debits_written_with_a_minus_are_payments_but_a_lone_reversal_is_not():
    assert cash(read("post_date,debit,credit", "2025-05-13,,900", "2025-05-14,-300,", "2025-05-20,-25,")) == TRUE
    assert cash(read("post_date,debit,credit", "2025-05-13,300,", "2025-05-14,-300,")) == [-300, 300]
    assert cash(read("post_date,debit,credit", "2025-05-14,-300,", minus="reversal")) == [300]


def test_a_direction_is_found_in_a_column_of_any_name_and_learned_from_the_balance():
    rows = ["2025-05-13,900.00,{1},1900.00", "2025-05-14,300.00,{0},1600.00", "2025-05-20,25.00,{0},1575.00"]
    assert cash(read(*without_balance("Date,Amount,Flow,B", *(row.format("Out", "In") for row in rows)))) == TRUE
    rows += ["2025-05-21,5.00,{1},1580.00", "2025-05-22,7.00,{1},1587.00"]
    reading = read("Date,Amount,Laji,Balance", *(row.format("Otto", "Pano") for row in rows))
    assert (cash(reading), reading.entry["directions"]) == ([*TRUE, 5, 7], {"Otto": "out", "Pano": "in"})


def test_a_file_with_no_header_keeps_its_first_row_and_its_balance_finds_the_amount():
    reading = read(
        "13.05.2025;1900,00;Sale;900,00", "14.05.2025;1600,00;Rent;-300,00", "20.05.2025;1575,00;Ink;-25,00", home="EUR"
    )
    assert cash(reading, "amount", "description") == [(900, "Sale"), (-300, "Rent"), (-25, "Ink")]


def test_two_columns_that_could_be_the_amount_or_the_date_are_asked_about():
    assert question("Date,Ours,Theirs", "2025-05-13,-9.10,-8.00", "2025-05-14,3.30,2.70").key == "columns.amount"
    assert question("Then,Later,Amount", "2025-05-13,2025-06-01,-9.00").key == "columns.post_date"
    assert "net of the tax" in question("Date,Net,VAT", "2025-05-13,-100.00,-20.00").text


def test_the_posting_date_comes_before_the_document_date():
    assert cash(read("Document date,Posting date,Amount", "2025-04-30,2025-05-02,-9.00"), "post_date") == ["2025-05-02"]


def test_a_period_in_the_title_settles_the_order_of_dates():
    reading = read("For the period 1 May 2025 to 31 May 2025", "Date,Amount", "05/03/2025,-9.00")
    assert cash(reading, "post_date") == ["2025-05-03"]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("Gross,Fee,Net", "-100.00,3.00,-103.00", [-100, -3]),
        ("Gross,Fee,Net", "-100.00,-3.00,-103.00", [-100, -3]),
        ("Amount,Fee,Net", "-103.00,3.00,-103.00", [-100, -3]),
    ],
)
def test_a_fee_is_a_row_of_its_own(header, row, expected):
    reading = read(f"Transaction ID,Date,{header}", f"t1,2025-05-13,{row}")
    assert cash(reading, "unique_id", "amount") == list(zip(["t1", "t1:fee"], expected, strict=True))
    assert reading.counts["loaded"] == 1


def test_a_fee_that_nothing_places_is_asked_about():
    asked = question("Date,Amount,Fee", "2025-05-13,-100.00,3.00")
    assert [each.value for each in asked.answers] == ["cost_positive", "included"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Date,Amount (EUR)", "2025-05-13,-9.00"),
        ("Date,Amount in €,Currency", "2025-05-13,-9.00,JPY"),
        ("Currency:,EUR", "Date,Amount", "2025-05-13,-9.00"),
        ("CAD Systems Ltd: amounts in euros", "Date,Amount", "2025-05-13,-9.00"),
        ("Date,Amount,Valuuta", "2025-05-13,-9.00,EUR"),
        ("post_date,amount,Ccy", "2025-05-13,-9.00,eur"),
    ],
)
def test_the_currency_comes_from_a_header_a_title_or_a_column(lines):
    assert cash(read(*lines), "currency") == ["EUR"]


def test_a_currency_is_not_guessed_and_a_constant_is_tested():
    assert question("Datum;Betrag", "13.05.2025;-9,00").key == "currency"
    assert cash(read("Datum;Betrag", "13.05.2025;-9,00", home="EUR")) == [-9]
    with pytest.raises(Refused, match="it is in EUR, but its folder's `constants` say USD"):
        read("Date,Amount (EUR)", "2025-05-13,-9.00", constants={"currency": "USD"})


def test_statuses_in_words_and_a_word_that_is_new():
    rows = ["2025-05-13,-1,Cleared", "2025-05-13,-2,Storniert", "2025-05-13,-4,FAILED", ",,Pending", "2025-05-13,-8,7"]
    reading = read("post_date,amount,State", *rows)
    assert (cash(reading), reading.counts["loaded"], reading.counts["furniture"]) == ([-1, -8], 4, 2)
    assert question("post_date,amount,status", "2025-05-13,-1,Parked").key == "statuses.Parked"
    assert cash(read("post_date,amount,status", "2025-05-13,-1,Parked", statuses={"parked": "not_cash"})) == []
    assert cash(read("post_date,amount,State", "2025-05-13,-1,Ohio")) == [-1]


def test_headings_give_rows_their_account_and_an_opening_balance():
    reading = read(
        ",Date,Memo,Amount,Balance",
        "Main checking,,,,1000.00", ",2025-05-13,Sale,900.00,1900.00", ",2025-05-14,Rent,-300.00,1600.00", ",,,600.00,",
        "Savings,,,,50.00", ",2025-05-20,Interest,2.00,52.00", ",,,2.00,",
    )  # fmt: skip
    assert cash(reading, "cash_code", "amount") == [("Main checking", 900), ("Main checking", -300), ("Savings", 2)]
    assert [(each.account, each.opening) for each in reading.balances] == [("Main checking", 1000), ("Savings", 50)]


def test_a_dated_opening_balance_is_no_receipt():
    reading = read("post_date,description,amount", "2025-05-01,Opening balance,1000.00", "2025-05-14,Rent,-300.00")
    assert (cash(reading), reading.balances[0].opening) == ([-300], 1000)


def test_an_exchange_between_own_balances_is_two_transfers_and_a_fee():
    header = "ID,Status,Direction,Finished on,Source fee amount,Source name,Source amount (after fees),Source currency,"
    reading = read(
        header + "Target name,Target amount (after fees),Target currency",
        "A,COMPLETED,NEUTRAL,2025-05-13,1.00,Us,100.00,USD,Us,90.00,EUR",
        "B,COMPLETED,IN,2025-05-14,4.00,Alder,200.00,GBP,Us,230.00,EUR",
    )
    assert cash(reading, "amount", "currency", "counterparty") == [(230, "EUR", "Alder"), (-1, "USD", None)]
    assert reading.frames["rows"].filter("is_transfer").select("amount", "currency").rows() == [
        (-100, "USD"),
        (90, "EUR"),
    ]


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (("Date,Vendor,Due date,Amount", "2025-05-13,Alder,2025-06-13,-9.00"), "supplier bills"),
        (("Aged Payables Detail", "Date,Name,Amount", "2025-05-13,Alder,-9.00"), "supplier bills"),
        (("Date,Customer,Due date,Amount", "2025-05-13,Alder,2025-06-13,9.00"), "invoices.*billing/bills"),
        (("Line,Jan 2025,Feb 2025,Mar 2025", "Rent,-1.00,-1.00,-1.00"), "a budget"),
        (("Budget 2025", "Date,Category,Amount", "2025-05-01,Rent,-300.00"), "a budget"),
    ],
)
def test_bills_and_budgets_are_not_payments(lines, kind):
    with pytest.raises(Refused, match=f"This is .*{kind}"):
        read(*lines)


def test_a_payment_may_say_when_it_was_due():
    assert cash(read("Date paid,Vendor,Due date,Amount", "2025-05-13,Alder,2025-06-13,-9.00")) == [-9]


def test_a_web_page_and_an_xml_spreadsheet_named_xls():
    page = """<html><head><title>x</title></head><body><h1>Currency: EUR</h1>
        <table><tr><th>Date<th colspan=2>Memo<th>Amount
        <tr><td rowspan=2>2025-05-13</td><td>A &amp;<br>B</td><td></td><td>-1,200.00</td></tr></table></body></html>"""
    assert cash(read(page.encode(), name="a.xls"), "description", "amount", "currency") == [("A & B", -1200, "EUR")]
    with pytest.raises(Refused, match="stops in the middle"):
        read(page.partition("</table>")[0].encode(), name="a.xls")
    cell = '<Cell ss:Index="{}"><Data ss:Type="{}">{}</Data></Cell>'.format
    rows = (
        cell(1, "String", "Date") + cell(3, "String", "Amount"),
        cell(1, "DateTime", "2025-05-13T00:00:00.000") + cell(3, "Number", "-1.234"),
    )
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    sheet = f"<Worksheet><Table><Row>{'</Row><Row>'.join(rows)}</Row></Table></Worksheet>"
    book = f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">{sheet}</Workbook>'
    assert cash(read(book.encode(), name="a.xls")) == [D("-1.234")]


@pytest.mark.parametrize("column", [1, 700, 16_383])
def test_a_workbook_with_a_stray_cell_is_refused_before_its_grid_is_made(column):
    book = xlsxwriter.Workbook(content := io.BytesIO(), {"default_date_format": "dd/mm/yyyy"})
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["post_date", "amount", "description"])
    sheet.write_row(1, 0, [date(2025, 5, 13), -9])
    sheet.write(1_048_575, column, "x")
    book.close()
    with pytest.raises(Refused, match="stray cell.*row 1,048,576"):
        read(content.getvalue(), name="a.xlsx")


@pytest.mark.parametrize("product", lexicon.products(), ids=lambda product: product.name)
def test_each_known_layout_is_a_valid_entry_and_can_be_recognised(product):
    FeedOptions.model_validate(product.entry)
    assert lexicon.product_of(product.headers.replace("*", "").split(", ")).name == product.name


def test_a_direction_in_a_column_with_no_header():
    reading = read("Datum,Betrag,", "2025-05-13,900.00,In", "2025-05-14,300.00,Out")
    assert (cash(reading), reading.entry["columns"]["debit_credit"]) == ([900, -300], "column 3")


def test_an_account_that_is_not_cash_is_not_taken_for_it_because_its_balance_ties():
    rent = "2025-05-13,6100 Rent,300.00,,300.00", "2025-05-14,6100 Rent,25.00,,325.00"
    header, power = "Date,Account,Debit,Credit,Balance", ("2025-05-13,Power,7.00,,7.00", "2025-05-15,Power,1.00,,8.00")
    assert question(header, *rent).key == question(header, *rent, *power).key == "cash_accounts"


def test_a_balance_marked_dr_does_not_say_whose_view_it_is():
    assert (
        question("Date,Amount,Balance", "2025-05-13,900.00 Dr,1900.00 Dr", "2025-05-14,300.00 Cr,1600.00 Dr").key
        == "debits"
    )


def test_the_currency_of_the_original_payment_is_not_that_of_the_amount():
    assert cash(read("Date,Original currency,Amount", "2025-05-13,EUR,-9.00"), "currency") == [None]


def test_a_flag_marks_a_row_void():
    assert cash(read("post_date,amount,Voided", "2025-05-13,-9,No", "2025-05-13,-1,Yes")) == [-9]


@pytest.mark.parametrize(
    "lines", [("Date,amount_cents", "2025-05-13,-900"), ("In thousands", "Date,Amount", "2025-05-13,-9.5")]
)
def test_amounts_in_other_units_are_refused(lines):
    with pytest.raises(Refused, match="cents or thousands"):
        read(*lines)


@pytest.mark.parametrize("account", ["1900", "1010 Savings"])
def test_one_account_throughout_may_be_the_other_side(account):
    lines = "Date,Account,Amount", f"2025-05-13,{account},-900.00", f"2025-05-14,{account},300.00"
    known = {"constants": {"cash_code": "OPS"}, "sign": "inflow_positive"}
    assert [each.key for each in question(*lines, **known).answers] == ["columns.gl_account", "ignore"]
    assert cash(read(*lines, **known, columns={"gl_account": "Account"}), "gl_account") == [account] * 2
    assert cash(read(*lines, **known, ignore="Account"), "gl_account") == [None, None]


@pytest.mark.parametrize(("account", "code"), [("12345678", "OPS"), ("****1234", "OPS"), ("1000", "1000")])
def test_the_number_of_the_bank_account_itself_is_not_asked_about(account, code):
    lines = "Date,Account,Amount", f"2025-05-13,{account},-900.00", f"2025-05-14,{account},300.00"
    reading = read(*lines, constants={"cash_code": code}, sign="inflow_positive")
    assert cash(reading, "cash_code", "gl_account") == [(code, None)] * 2
