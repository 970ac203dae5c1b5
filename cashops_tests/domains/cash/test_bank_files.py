"""The four statement formats, and how overlapping files count once."""

import hashlib
import itertools
from datetime import date

import pytest

from cashops.core.errors import Refused
from cashops.domains.cash.bank.reader import is_statement, read_statements
from cashops_tests.domains.cash import bank_files
from cashops_tests.domains.cash.bank_files import bai2, camt, ofx, zipped
from cashops_tests.support import D, mt940

# One statement in each format: it opens at 1,000, receives 250.50, pays check 1042 for 99.99, and closes at 1,150.51.
BAI2 = """\
01,BANK,CUSTOMER,240106,0600,1,,,2/
02,CUSTOMER,BANK,1,240105,,USD,2/
03,12345,USD,010,100000,,,015,115051,,/
16,142,25050,Z,B1,,Acme, invoice 7/
16,475,9999,V,240104,,B2,1042,Check/
88,paid
49,250100,5/
98,250100,1,7/
99,250100,1,9/
"""
MT940 = mt940(1000, ("2024-01-05", "250.50", "", "Acme"), ("2024-01-05", "-99.99", "1042"))
CAMT = """\
<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt>
<Acct><Id><Othr><Id>12345</Id></Othr></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">1000</Amt><CdtDbtInd>CRDT</CdtDbtInd>
  <Dt><Dt>2024-01-05</Dt></Dt></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">1150.51</Amt><CdtDbtInd>CRDT</CdtDbtInd>
  <Dt><Dt>2024-01-05</Dt></Dt></Bal>
<Ntry><Amt Ccy="USD">250.50</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2024-01-05</Dt></BookgDt>
  <NtryDtls><TxDtls><AmtDtls><TxAmt><Amt Ccy="EUR">230</Amt></TxAmt></AmtDtls>
  <RltdPties><Dbtr><Nm>Acme &amp; Co</Nm></Dbtr></RltdPties></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="USD">99.99</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts>
  <BookgDt><DtTm>2024-01-05T23:30:00-08:00</DtTm></BookgDt>
  <NtryDtls><TxDtls><Refs><ChqNb>1042</ChqNb></Refs></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="USD">5</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>PDNG</Sts></Ntry>
</Stmt></BkToCstmrStmt></Document>
"""
OFX = """\
OFXHEADER:100

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>12345</BANKACCTFROM>
<BANKTRANLIST><DTSTART>20240105<DTEND>20240105
<STMTTRN><DTPOSTED>20240105<TRNAMT>250,50<FITID>1<NAME>Acme &amp; Co</STMTTRN>
<STMTTRN><DTPOSTED>20240105233000[-8:PST]<TRNAMT>-99.99<FITID>1<CHECKNUM>1042</STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>1150.51<DTASOF>20240105</LEDGERBAL></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
FORMATS = {"BAI2": BAI2, "MT940": MT940, "CAMT.053": CAMT, "OFX": OFX}
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


def read(text):
    return read_statements(text.encode(), "bank.txt")


def amounts(text):
    return read(text).frames["rows"]["signed_amount"].to_list()


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_same_statement(form, saved):
    reading = read_statements(SAVED_AS[saved](FORMATS[form]), "download")
    assert reading.frames["rows"].select("booking_date", "signed_amount", "reference").rows() == [
        (date(2024, 1, 5), D("250.50"), None),
        (date(2024, 1, 5), D("-99.99"), "1042"),
    ]
    assert reading.frames["statements"].select("format", "account", "currency", "closing_balance").rows() == [
        (form, "12345", "USD", D("1150.51"))
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_a_download_that_was_cut_short_is_refused(form):
    text = FORMATS[form]
    with pytest.raises(Refused, match="bank.txt"):
        read(text[: text.index("1042")])


@pytest.mark.parametrize(
    ("form", "amount"), [("BAI2", "9999"), ("MT940", "99,99"), ("CAMT.053", "99.99"), ("OFX", "-99.99")]
)
@pytest.mark.parametrize("damage", ["", "9x"])
def test_a_blank_or_damaged_amount_is_never_read_as_another(form, amount, damage):
    with pytest.raises(Refused, match="Download"):
        read(FORMATS[form].replace(amount, damage))


def test_bai2_keeps_commas_and_continuations_in_its_text():
    assert read(BAI2).frames["rows"]["description"].to_list() == ["Acme, invoice 7", "Check paid"]


def test_bai2_may_have_several_records_in_a_line():
    assert amounts(BAI2.replace("/\n", "/ ").replace("paid\n", "paid/ ")) == [D("250.50"), D("-99.99")]


def test_bai2_amounts_are_in_the_smallest_unit_of_their_currency():
    assert amounts(BAI2.replace("USD", "JPY")) == [25050, -9999]


def test_a_bai2_test_group_is_not_loaded():
    reading = read(BAI2.replace("BANK,1,240105", "BANK,4,240105"))
    assert reading.frames["rows"].is_empty()
    assert "is a test" in reading.notes[0]


def test_a_bai2_control_total_is_checked(books):
    books.bank(BAI2)
    assert books.verdict("control_totals_tie").passed
    books.bank(BAI2.replace("25050", "25060"), name="edited.txt")
    assert "the printed total is 2,501.00, but its rows add up to 2,501.10" in books.said("control_totals_tie")


def test_an_mt940_reversal_of_a_credit_takes_money_out():
    assert amounts(MT940.replace("C250,50", "RC250,50")) == [D("-250.50"), D("-99.99")]


def test_an_mt940_amount_with_a_decimal_point_is_not_cut_at_the_point():
    with pytest.raises(Refused, match="damaged entry"):
        read(MT940.replace("99,99", "99.99"))


def test_xml_entities_are_refused():
    with pytest.raises(Refused, match="bank.txt"):
        read(CAMT.replace("<Document", '<!DOCTYPE d [<!ENTITY a "aaaa">]><Document'))


def test_something_else_in_the_folder_is_named(books):
    books.bank("%PDF", name="export.pdf")
    assert "export.pdf: This is not a BAI2, MT940, CAMT or OFX statement" in books.refusal()


FEE = ("2024-01-10", -5, "", "Fee")
EARLY, LATE = ("2024-01-03", 100, "", "Receipt"), ("2024-01-20", -30, "", "Payment")
LINES = "select booking_date, signed_amount from cash.bank_transactions order by all"


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_overlapping_downloads_count_once_and_equal_lines_both_count(books, order):
    downloads = [mt940(0, EARLY, FEE, FEE), mt940(100, FEE, FEE, LATE), mt940(0, EARLY, FEE, FEE, LATE)]
    for place, which in enumerate(order):
        books.bank(downloads[which], name=f"{place}.sta")
    assert books.rows(LINES) == [("2024-01-03", 100), ("2024-01-10", -5), ("2024-01-10", -5), ("2024-01-20", -30)]
    assert books.verdict("statements_have_no_gaps").passed


@pytest.mark.parametrize("names", [("1", "2"), ("2", "1")])
def test_equal_lines_on_two_pages_of_one_day_both_count(books, names):
    books.bank(mt940(100, FEE), name=names[0])
    books.bank(mt940(95, FEE), name=names[1])
    assert books.rows(LINES) == [("2024-01-10", -5)] * 2


def test_one_statement_in_every_format_counts_once(books):
    for form, text in FORMATS.items():
        books.bank(text, name=form)
    assert books.rows(LINES) == [("2024-01-05", D("-99.99")), ("2024-01-05", D("250.50"))]


def test_equal_lines_of_two_accounts_both_count(books):
    books.bank(mt940(100, FEE, account="1") + "\n" + mt940(100, FEE, account="2"))
    assert books.lookup("select account, signed_amount from cash.bank_transactions") == {"1": -5, "2": -5}


@pytest.mark.integration
def test_a_statement_that_does_not_roll_forward_is_loaded_with_a_warning(books):
    books.bank(mt940(0, EARLY, closing=90))
    assert "opens at 0.00 and its lines add up to 100.00, but it closes at 90.00" in books.said(
        "statements_roll_forward"
    )
    assert list(books.publish().version.warnings) == ["statements_roll_forward", "bank_accounts_are_mapped"]


def test_a_gap_between_statements_is_a_warning_until_it_is_filled(books):
    books.bank(mt940(0, EARLY), name="1")
    books.bank(mt940(95, LATE), name="3")
    assert "between 2024-01-03 and 2024-01-20: the balance moves by -5.00" in books.said("statements_have_no_gaps")
    books.bank(mt940(100, FEE), name="2")
    assert books.verdict("statements_have_no_gaps").passed


@pytest.mark.integration
def test_an_unmapped_foreign_account_is_published_in_its_own_currency_without_a_rate(books):
    books.bank(mt940(0, EARLY, currency="CHF"))
    assert "12345 (CHF) is not tied to one of yours" in books.publish().version.warnings["bank_accounts_are_mapped"][0]
    assert books.published("select currency, signed_amount from cash.bank_transactions") == [("CHF", 100)]


def test_a_zip_gives_the_statements_in_it_and_passes_over_their_pdf():
    content = zipped(**{"a/1.xml": CAMT, "2.sta": MT940, "1.pdf": "%PDF-1.4", "__MACOSX/a/._1.xml": "\0"})
    assert is_statement(content)
    assert read_statements(content, "all.zip").frames["statements"]["format"].to_list() == ["MT940", "CAMT.053"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zipped(**{"1.xml": CAMT, "2.xml": CAMT[:400]}), "all.zip, 2.xml: Its XML is damaged"),
        (zipped(**{"1.xml": CAMT, "2.xml": ""}), "all.zip, 2.xml: This is not a BAI2"),
        (zipped(**{"1.xml": CAMT, "more.zip": ""}), "holds another, more.zip"),
        (zipped(**{"1.xml": CAMT})[:-30], "damaged or cut short"),
        (zipped(**{"1.pdf": "%PDF"}), "This is not a BAI2"),
    ],
    ids=["a file cut short", "an empty file", "nested", "cut short", "no statement"],
)
def test_a_zip_that_may_have_lost_a_statement_is_refused(content, said):
    with pytest.raises(Refused, match=said):
        read_statements(content, "all.zip")


def test_a_statement_that_is_twice_in_a_zip_counts_once(books):
    books.bank("", name="all.zip").write_bytes(zipped(a=mt940(100, FEE), b=mt940(100, FEE, LATE)))
    assert books.rows(LINES) == [("2024-01-10", -5), ("2024-01-20", -30)]


def test_a_workbook_or_a_table_is_not_in_a_banks_format():
    assert all(is_statement(text.encode()) for text in FORMATS.values())
    assert not is_statement(zipped(**{"[Content_Types].xml": "<Types/>", "xl/sharedStrings.xml": MT940}))
    assert not is_statement(b"Date,Amount\n2024-01-05,1")


@pytest.mark.parametrize(("trailer", "row"), [("98", 8), ("99", 9)])
def test_a_bai2_group_or_file_total_is_checked(books, trailer, row):
    books.bank(BAI2.replace(f"{trailer},250100", f"{trailer},260100"))
    assert f"row {row}: the printed total is 2,601.00, but its rows add up to 2,501.00" in books.said(
        "control_totals_tie"
    )


def test_bai2_totals_start_again_with_each_group_and_file(books):
    books.bank(BAI2 + bai2(30, (30, 5, "Wire", "R1")))
    assert books.verdict("control_totals_tie").passed


@pytest.mark.parametrize(
    ("status", "balances", "loaded"),
    [
        ("HELD", {}, []),
        ("HELD", {"OPBD": 9, "CLBD": 9}, []),
        ("POSTED", {"OPBD": 9, "CLBD": 4}, [-5]),
        ("Booked", {}, [-5]),
    ],
)
def test_a_status_of_the_banks_own_is_booked_only_if_the_balances_show_it(status, balances, loaded):
    reading = read(camt(30, (30, -5, "Card", "1"), status=f"<Prtry>{status}</Prtry>", **balances))
    assert reading.frames["rows"]["signed_amount"].to_list() == loaded
    assert bool(reading.notes) == (not loaded and not balances)


def returned(debtor, creditor, mark="<RvslInd>true</RvslInd>", reason=""):
    parties = f"<RltdPties><Dbtr><Nm>{debtor}</Nm></Dbtr><Cdtr><Nm>{creditor}</Nm></Cdtr></RltdPties>"
    return camt(30, (30, 5, "Back", "1", mark, f"<NtryDtls><TxDtls>{parties}{reason}</TxDtls></NtryDtls>"))


@pytest.mark.parametrize(
    "text",
    [
        returned("Us", "Acme"),
        returned("Us", "Acme", "", "<RtrInf><Rsn><Cd>AC04</Cd></Rsn></RtrInf>"),
        returned("Acme", "Us Ltd"),
        returned("US LTD", "Acme", ""),
    ],
    ids=["reversal", "return", "roles swapped by the bank", "unmarked"],
)
def test_a_payment_that_comes_back_names_the_other_party(text):
    assert read(text).frames["rows"]["counterparty"].to_list() == ["Acme"]


def test_a_reversal_has_the_id_that_stored_matches_know_it_by(books):
    books.bank(returned("Us", "Acme"))
    hashed = hashlib.md5(b'["12345","USD","2024-01-30","5.0000","usback"]').hexdigest()
    assert books.column("select line_id from cash.bank_transactions") == [f"{hashed[:16]}-1"]


@pytest.mark.parametrize(
    ("written", "reference"),
    [
        ("NL00BANK0123456789\nalder foods", "NL00BANK0123456789"),
        ("NL00BANK0123456789//" + "7" * 30 + "\nalder foods", "NL00BANK0123456789"),
        ("0121470966      A. Foods", "0121470966"),
    ],
)
def test_an_mt940_reference_may_be_longer_than_the_format_allows(written, reference):
    rows = read(mt940(0, ("2024-01-05", -5, written))).frames["rows"]
    assert rows.select("signed_amount", "reference").rows() == [(-5, reference)]


@pytest.mark.parametrize(
    ("tags", "accounts", "currency"),
    [("<CURRENCY><CURRATE>1.0<CURSYM>CAD</CURRENCY>", [], "CAD"), ("", ["OP,EUR,12345"], "EUR"), ("", [], "XXX")],
)
def test_an_ofx_without_a_currency_takes_its_lines_or_its_accounts_and_guesses_none(books, tags, accounts, currency):
    books.table("accounts", "cash_code,currency,bank_account", *accounts)
    books.bank(ofx(1, 30, (30, -5, "Fee", "1", tags)).replace("USD", ""))
    assert books.rows("select currency, signed_amount from cash.bank_transactions") == [(currency, -5)]


def test_a_brokerage_statement_gives_all_that_moves_its_cash():
    reading = read("""<OFX><INVSTMTRS><DTASOF>20240131<CURDEF>USD<INVACCTFROM><ACCTID>8</INVACCTFROM>
        <INVTRANLIST><DTSTART>20240101<DTEND>20240131
        <BUYSTOCK><INVBUY><INVTRAN><FITID>b<DTTRADE>20240105<DTSETTLE>20240108</INVTRAN><TOTAL>-700</INVBUY></BUYSTOCK>
        <INCOME><INVTRAN><FITID>i<DTTRADE>20240109</INVTRAN><INCOMETYPE>DIV<TOTAL>12</INCOME>
        <REINVEST><INVTRAN><FITID>r<DTTRADE>20240109</INVTRAN><TOTAL>-3</REINVEST>
        <INVBANKTRAN><STMTTRN><DTPOSTED>20240102<TRNAMT>1000<FITID>d</STMTTRN></INVBANKTRAN>
        </INVTRANLIST><INVBAL><AVAILCASH>312</INVBAL></INVSTMTRS></OFX>""")
    assert [
        (day.day, amount) for day, amount in reading.frames["rows"].select("booking_date", "signed_amount").rows()
    ] == [(2, 1000), (8, -700), (9, 12)]
    assert reading.frames["statements"]["closing_balance"].to_list() == [312]


def test_a_batch_gives_each_payers_receipt_and_a_return_is_among_them(books):
    def paid(amount, name, invoice):
        parties = f"<Dbtr><Nm>{name}</Nm></Dbtr><DbtrAcct><Id><IBAN>DE{amount}</IBAN></Id></DbtrAcct>"
        quoted = f"<RmtInf><Strd><RfrdDocInf><Nb>{invoice}</Nb></RfrdDocInf></Strd></RmtInf>"
        return f'<TxDtls><Amt Ccy="USD">{amount}</Amt><RltdPties>{parties}</RltdPties>{quoted}</TxDtls>'

    batch = f"<NtryDtls>{paid(70, 'Alder', 'INV-1')}{paid(30, 'Birch', 'INV-2')}</NtryDtls>"
    lines = (5, 100, "Batch", "a", batch), (5, -30, "Returned unpaid", "b"), (5, -9, "Rent", "c")
    books.bank(bank_files.camt(5, *lines, OPBD=0, CLBD=61))
    assert books.rows("select amount, payer, payer_account, reference from cash.bank_receipts order by amount") == [
        (-30, None, None, "Returned unpaid"),
        (30, "Birch", "DE30", "INV-2"),
        (70, "Alder", "DE70", "INV-1"),
    ]


def test_only_the_banks_own_mark_or_phrase_makes_a_debit_a_sure_return(books):
    lines = (5, -30, "Item", "a", "<RvslInd>true</RvslInd>"), (5, -9, "VAT return", "b")
    lines += (5, -7, "Deposited item returned", "c"), (5, -5, "Returned item fee", "d"), (5, -3, "Rücklastschrift", "e")
    books.bank(bank_files.camt(5, *lines, OPBD=54, CLBD=0))
    marked = books.lookup("select amount, is_return from cash.bank_receipts")
    assert marked == {-30: True, -9: False, -7: True, -5: False, -3: True}


@pytest.mark.parametrize(
    "text",
    [
        BAI2.replace("16,475", "16,555"),
        MT940.replace("D99,99", "RC99,99"),
        MT940.replace("D99,99NTRF", "D99,99NRTI"),
        CAMT.replace(
            "</DtTm></BookgDt>",
            "</DtTm></BookgDt><BkTxCd><Domn><Fmly><SubFmlyCd>UPCQ</SubFmlyCd></Fmly></Domn></BkTxCd>",
        ),
    ],
    ids=["BAI2", "MT940 reversal", "MT940 returned item", "CAMT"],
)
def test_each_format_has_its_own_mark_of_a_return(text):
    assert read(text).frames["rows"]["is_return"].to_list() == [False, True]


def test_an_mt940_names_the_payers_account():
    text = MT940.replace(":86:Acme", ":86:166?00GUTSCHRIFT?20SVWZ+RE 7?31DE02120300000000202051?32Acme")
    assert read(text).frames["rows"]["counterparty_account"][0] == "DE02120300000000202051"
