"""What a notice holds, who gets it and when; and payment plans."""

import io
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from email import message_from_bytes, policy

import pypdf
import pytest

from cashops.domains.collections.actions import customers, plans
from cashops.domains.collections.lifecycle.facts import Balance, Bill, Facts
from cashops.domains.collections.outbox import notice_page, notice_templates, printing
from cashops.domains.collections.outbox.charges import Charges
from cashops.domains.collections.rules.settings import CollectionsSettings, Company
from cashops.messaging import mail, transports
from cashops.messaging.settings import Mail
from cashops.messaging.transports import Parcel
from cashops_tests.domains.collections.support import BILL

TODAY = date(2024, 3, 5)
TEMPLATES = notice_templates.Templates({})
SETTINGS = CollectionsSettings(company={"name": "Us", "pay_link": "https://pay.example.com/{number}"})
BILLS = [
    Bill("1", "A/1", "U", None, date(2024, 1, 5), Decimal(10000), Decimal(1000)),
    Bill("2", "A/2", "U", None, date(2024, 4, 1), Decimal(70), Decimal(0)),
]
BALANCE = Balance("EUR", overdue=Decimal(10000), disputed=Decimal(1000), credit=Decimal(500), bills=BILLS)


def worded(name="reminder", language=None, customer="Erle", **more):
    facts = Facts("U", "U", name=customer, language=language)
    return notice_templates.word(TEMPLATES, name, facts, BALANCE, SETTINGS, TODAY, **more)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages).split())


@pytest.mark.parametrize(
    ("language", "day", "amount"),
    [
        (None, "due 5 January 2024", "8,500.00"),
        ("en-US", "due January 5, 2024", "8,500.00"),
        ("Deutsch", "fällig am 5. Januar 2024", "8.500,00"),
        ("fr", "échéance le 5 janvier 2024", "8 500,00"),
        ("Spanish", "el 5 de enero de 2024", "8.500,00"),
        ("ja", "due 5 January 2024", "8,500.00"),
        ("??", "due 5 January 2024", "8,500.00"),
    ],
)
def test_every_template_speaks_the_customers_language(language, day, amount):
    for name in TEMPLATES.names:
        body = " ".join(worded(name, language).body.split())
        assert day in body and f"{amount} EUR" in body


def test_interest_is_on_what_is_undisputed_after_credit_with_its_working():
    body = worded(charged=Charges(Decimal("8.5"), Decimal(40))).body
    assert "Interest on A/1 (8,500.00 × 8.5% × 60/365 days): 118.77 EUR" in body
    assert "Reminder fee: 40.00 EUR" in body and "Amount to pay: 8,658.77 EUR" in body


def test_a_customers_name_is_text_in_the_page_and_the_letter():
    wording = worded(customer="<b>Łódź</b> https://evil.example")
    page = notice_page.as_html(wording.subject, wording.body, wording.links, wording.language)
    assert "<b>" not in page and page.count("href") == 1 and 'href="https://pay.example.com/A%2F1"' in page
    letter = text_of(printing.letter(wording, Facts("U", "U", address="1 High St"), BALANCE, SETTINGS.company, TODAY))
    for part in ("<b>Łódź</b>", "1 High St", "A/2", "Balance 9,570.00", "Overdue and payable 8,500.00"):
        assert part in letter


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("Żółć Sp. z o.o.", "Żółć Sp. z o.o."),
        ("Ελιά ΑΕ", "Ελιά ΑΕ"),
        ("ООО «Ёлка»", "ООО «Ёлка»"),
        ("Cafe\u0301 <font size=99>&amp;", "Café <font size=99>&amp;"),
        ("東京", "DongJing"),
        ("a\n" * 300, "a a a"),
    ],
)
def test_a_name_is_printed_as_it_is_written(name, printed):
    wording = worded()
    assert printed in text_of(
        printing.statement(Facts("U", "U", name=name), BALANCE, wording.company, wording.language, TODAY)
    )


@pytest.mark.parametrize("name", ["A\r\nBcc: x@example.net", "=?utf-8?q?A=0ABcc:_x?=", "Ёлка\u2028Bcc: x\x85" * 40])
def test_a_customers_name_adds_no_header(name):
    templates = notice_templates.Templates({"own": "Subject: {{ account_name }}\n\nText"})
    wording = notice_templates.word(templates, "own", Facts("U", "U", name=name), BALANCE, SETTINGS, TODAY)
    parcel = Parcel("n", "t", datetime.now(UTC), "u@example.com", wording.subject, wording.body, {})
    message = message_from_bytes(mail._as_bytes(parcel, Mail()), policy=policy.default)
    assert "Bcc" not in message and "".join(message["Subject"].split()) == "".join(name.split())


@pytest.mark.parametrize(
    ("language", "said"), [("de", "Zahlen Sie\nan 111"), ("fr", "Payez à 111"), ("es", "Pay to 111")]
)
def test_how_to_pay_is_in_the_language_of_the_notice(language, said):
    company = Company(how_to_pay="Pay to 111\n[de] Zahlen Sie\nan 111\n[fr] Payez à 111")
    body = worded(language=language, company=company).body
    assert f"\n\n{said}\n\n" in body and body.count("111") == 1


@pytest.mark.integration
def test_a_promise_before_a_record_opens_is_reported_and_stays_broken_when_it_is_paid_late(billing):
    outcomes = "select open, kept, broken, paid_amount from collections.promises_kept"
    billing.customer(due="2024-03-08")
    billing.publish()
    billing.do(plans.AgreePlan(unit="U", first_due_on="2024-03-15", reason="by phone"))
    assert billing.rows(outcomes) == [(1, 0, 0, 0)]
    assert billing.run("2024-03-20").rows(outcomes) == [(0, 0, 1, 0)]
    billing.bills("U1,U,2024-03-08,0")
    assert billing.rows(outcomes) == [(0, 0, 1, 0)]


def test_a_notice_has_its_copies_statement_invoice_link_and_fee(billing):
    billing.settings("notices: {attach_statement: true}")
    billing.rule("steps.csv", "profile,step,day,action,interest_percent,fee", "all,1,0,email,8%,5")
    billing.rule("do_not_contact.csv", "email", "@barred.example")
    billing.change("accounts", "account_id,name,language", "U,Erle GmbH,de")
    contacts = "1,U,a@example.com,cc", "2,U,b@example.com,to", "3,U,c@example.com,To", "4,U,d@example.com,"
    billing.change("contacts", "contact_id,account_id,email,copy", *contacts, "5,U,e@barred.example,cc")
    billing.change("bills", f"{BILL},pay_url", "R/1,U,2024-03-04,100,https://pay.example.com/x")
    billing.drop("invoices", "%PDF-1.4", "%%EOF", name="r_1.pdf")
    billing.drop("invoices", "%PDF-1.4 another customer's", "%%EOF", name="r_11.pdf")
    [notice] = billing.run().notices
    assert (notice["To"], notice["Cc"]) == ("b@example.com, c@example.com", "a@example.com")
    statement, invoice = notice.iter_attachments()
    assert (statement.get_filename(), invoice.get_filename()) == ("Kontoauszug.pdf", "R-1.pdf")
    assert "Saldo 100,00" in text_of(statement.get_content())
    page = notice.get_body(["html"]).get_content()
    assert '<a href="https://pay.example.com/x">Online bezahlen</a>' in page
    assert "105,02 USD" in page


@pytest.mark.integration
def test_a_reminder_and_a_statement_each_go_once_and_a_written_one_is_withdrawn_on_payment(billing):
    billing.settings("notices: {days_before_due: 3, statement_day: 6}")
    billing.customer(due="2024-03-08")
    billing.run().run("2024-03-06").run("2024-03-07")
    assert [notice["Subject"] for notice in billing.notices] == [
        "100.00 USD falls due on 8 March 2024",
        "Your statement of account as of 6 March 2024",
    ]
    billing.bills("U1,U,2024-03-08,0")
    assert not list(billing.run().project.outbox.glob("notices/*"))


@pytest.mark.integration
@pytest.mark.parametrize("written", [0, 2])
def test_after_a_crash_each_reminder_is_written_once_within_the_days_limit(billing, monkeypatch, written):
    def send_some(transport, makers):
        for make in makers[:written]:
            transport.send(make())
        raise ZeroDivisionError

    billing.settings("notices: {days_before_due: 3}", "guards: {notices_per_day: 3}")
    for unit in "ABCD":
        billing.customer(due="2024-03-08", unit=unit)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(transports, "send_all", send_some)
        billing.run()
    assert len({notice["To"] for notice in billing.run().notices}) == len(billing.notices) == 3
    assert billing.stored("select state from courtesy_notices") == ["sent"] * 3
    assert sorted(notice["To"][0] for notice in billing.run("2024-03-06").notices) == list("abcd")


@pytest.mark.integration
def test_a_plan_agreed_before_a_record_opens_pauses_it_until_an_instalment_is_missed(billing):
    billing.customer(due="2024-03-08")
    billing.publish()
    billing.do(plans.AgreePlan(unit="U", first_due_on="2024-03-15", instalments=3, every="week", reason="by phone"))
    billing.do(customers.Assign(unit="U", owner="pat"))
    assert billing.run("2024-03-15").notices == []
    billing.bills("U1,U,2024-03-08,60")
    assert billing.run("2024-03-24").notices == []
    assert billing.rows("select amount::double, paid::double, state from collections.instalments") == [
        (33.33, 33.33, "paid"),
        (33.33, 6.67, "open"),
        (33.34, 0, "open"),
    ]
    assert len(billing.run("2024-03-25").notices) == 1
    assert billing.run("2024-04-30").rows("select kind, owner from collections.worklist") == [("confirm", "pat")]


def test_a_notice_carries_the_name_sender_and_payment_details_of_its_own_company(billing):
    billing.settings("company: {name: Parent Inc, how_to_pay: Pay to 111, contact: 555 0100}")
    billing.rule("issuers.csv", "name,segment,sender,how_to_pay", "Subsidiary Ltd,UK,ar@uk.example.com,Pay to 222")
    billing.ladder("0 email")
    billing.change("accounts", "account_id,name,segment", "U,Umber,uk", "V,Vetch,us")
    billing.customer(unit="U")
    billing.customer(unit="V")
    sent = {each["To"]: (each["From"], each.get_body(["plain"]).get_content()) for each in billing.run().notices}
    words = ("Subsidiary Ltd", "222", "Parent Inc", "111", "555 0100")
    found = {to: (sender, *(word for word in words if word in text)) for to, (sender, text) in sent.items()}
    assert found == {"u@example.com": ("ar@uk.example.com", *words[:2]), "v@example.com": (None, *words[2:])}
    billing.rule("issuers.csv", "name,segment,sender", "Subsidiary Ltd,UK,nobody")
    assert "Write an address like" in billing.refusal()


def test_a_notice_is_from_the_entity_that_issued_its_bills(billing):
    billing.settings("company: {name: Parent Inc, how_to_pay: Pay to 111}")
    billing.rule("issuers.csv", "entity,name,how_to_pay", "UK,Subsidiary Ltd,Pay to 222", "DE,Tochter GmbH,Pay to 333")
    billing.ladder("0 email")
    issuers = {"A": ["uk", "UK"], "B": ["DE"], "C": ["UK", "DE"], "D": [""], "E": ["FR"]}
    billing.change("contacts", "contact_id,account_id,email", *(f"C{u},{u},{u}@example.com" for u in issuers))
    rows = [f"{unit}{at},{unit},2024-03-04,100,{code}" for unit in issuers for at, code in enumerate(issuers[unit])]
    billing.change("bills", "bill_id,bill_unit_id,due_date,amount_due,issued_by", *rows)
    done = billing.run()
    sent = {each["To"][0]: re.findall(r"Pay to (\d+)", each.get_body(["plain"]).get_content()) for each in done.notices}
    assert sent == {"A": ["222"], "B": ["333"], "C": ["111"], "D": ["111"]}
    assert "Its bills are from FR" in str(done.rows("from collections.messages"))


@pytest.mark.parametrize("text", ["=41 é 東京 \n.\nFrom x\n", "word " * 60 + "\n", "é" * 200 + "\n", "a\r\nb\rc\t\n"])
def test_a_notice_is_read_as_it_was_written(text):
    subject = " ".join(text.split())
    parcel = Parcel("n", "t", datetime.now(UTC), "u@example.com", subject, text, {}, html=f"<p>{text}")
    written = mail._as_bytes(parcel, Mail())
    assert written.isascii() and b"\n" not in written.replace(b"\r\n", b"")
    assert max(map(len, written.split(b"\r\n"))) <= 90
    message = message_from_bytes(written, policy=policy.default)
    assert message["Subject"] == subject
    assert message.get_body(["plain"]).get_content().splitlines() == text.splitlines()
    assert message.get_body(["html"]).get_content().splitlines() == f"<p>{text}".splitlines()


def test_an_unclear_amount_in_a_rule_table_is_to_be_written_plainly(billing):
    billing.rule("profiles.csv", "profile,entry_amount,entry_days", 'standard,"250,000",1')
    refusal = billing.refusal()
    assert "Write it like 250000 or 250,000.00" in refusal and "inspect" not in refusal
