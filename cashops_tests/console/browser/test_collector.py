"""A collector, with that role alone, from an empty project to mailed notices and an applied receipt."""

import json
from datetime import UTC, datetime, timedelta
from email import message_from_bytes

import pypdf
import pytest
from playwright.sync_api import expect

from cashops.admin import starter
from cashops_tests.console import serving
from cashops_tests.console.browser.acting import choose, dialog, follow, press, row, save, sees, upload
from cashops_tests.domains.collections import servers
from cashops_tests.domains.collections.support import Billing

pytestmark = pytest.mark.browser

TODAY = datetime.now(UTC).date()
DUE = TODAY - timedelta(6)
INVOICES = f"""Customer ID,Customer,Invoice Number,Due Date,Open Balance
C1,Birch Homes,1041,{DUE},"1,200.00"
C1,Birch Homes,1042,{DUE},300.00
C2,Elm Estates,1043,{DUE},450.00
C3,Oak Yard,1044,{DUE},80.00
C4,Ash Tools,1045,{DUE},2000.00
"""
CUSTOMERS = "Customer ID,Name,Email\nC1,Birch Homes,ap@birch.example\nC4,Ash Tools,ap@ash.example\n"
RECEIPTS = f"Receipt ID,Receipt Date,Amount,Payer\nR1,{TODAY},1960.00,ASH TOOLS\n"


def load(page, name, text):
    page.goto("/upload?domain=collections")
    upload(page, name, text)
    press(page, "Load this file")
    page.wait_for_url("**/collections")


def fill(page, title, **values):
    form = dialog(page, title)
    for label, text in values.items():
        form.get_by_label(label.replace("_", " "), exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


def start(page, run):
    follow(page, "Say who you are")
    page.get_by_label("Name", exact=True).fill("Alder Joinery")
    page.keyboard.press("Enter")
    save(page, "Alder Joinery")
    load(page, "open.csv", INVOICES)
    run()
    load(page, "customers.csv", CUSTOMERS)
    run()
    follow(page, "Home")
    expect(page.get_by_role("listitem").filter(has_text="Publish a policy")).to_contain_text("Next")
    follow(page, "Publish a policy")
    press(page, "Start from the usual policy")
    press(page, "Add a step")
    choose(page, "What is done", "Suspend")
    fill(page, "Add a step to default", Day="35")
    follow(page, "Worklist")
    follow(page, "Policy")
    sees(page, "This is a draft")
    expect(row(page, "Suspend")).to_contain_text("35")
    assert run().live == []
    press(page, "Simulate and publish")
    save(page, "Today 4 customers would enter collections")
    expect(page.get_by_text("This is a draft")).to_have_count(0)
    assert len(run().live) == 4


def notices_and_addresses(page, run):
    follow(page, "Worklist")
    press(row(page, "Elm Estates"), "Add an address")
    fill(page, "Add an address: Elm Estates", Email="ap@elm.example")
    with page.expect_download() as letter:
        press(row(page, "Oak Yard"), "Print a letter")
    assert "80.00 USD" in pypdf.PdfReader(letter.value.path()).pages[0].extract_text()
    press(row(page, "Oak Yard"), "Letter posted")
    fill(page, "Letter posted", Reason="First class")
    run()
    page.reload()
    sees(page, "There is nothing to do.")
    follow(page, "3 notices for you to send")
    with page.expect_download() as notice:
        press(row(page, "Elm Estates"), "Download")
    assert message_from_bytes(notice.value.path().read_bytes())["To"] == "ap@elm.example"
    press(row(page, "Elm Estates"), "I have sent it")
    press(dialog(page, "You have sent 1 notice"), "Confirm")
    expect(row(page, "Elm Estates")).to_have_count(0)


def dispute_and_receipt(page, run):
    follow(page, "Birch Homes")
    press(row(page, "1042"), "Dispute")
    fill(page, "Dispute invoice 1042", Reason="Never delivered")
    press(page, "Add a note")
    fill(page, "Add a note", Note="Ask for Sam")
    expect(row(page, "Dispute raised")).to_contain_text("300.00")
    for what in ("Notice written, for you to send", "Notice withdrawn", "Ask for Sam"):
        expect(row(page, what)).to_be_visible()
    load(page, "receipts.csv", RECEIPTS)
    run()
    page.goto("/collections")
    expect(row(page, "USD").first).to_contain_text("300.00")
    follow(page, "Notices")
    sees(page, "None is waiting.")
    follow(page, "Receipts")
    page.wait_for_function("window.did_handshake")
    sees(page, "less a discount of 2%")
    page.keyboard.press("a")
    sees(page, "No receipt is waiting")
    assert run().rows("select bill_id, decided_by from collections.cash_applications") == [("1045", "collector")]


def mail(page, project):
    follow(page, "Mail")
    with servers.Mailbox().serving(
        auth_require_tls=False, auth_callback=lambda _, *login: login == (b"ar", b"shh")
    ) as box:
        choose(page, "Notices go", "By our mail server")
        choose(page, "Outgoing security", "None")
        typed = {"server": "127.0.0.1", "port": str(box.port), "user": "ar", "password": "shh"}
        for label, text in typed.items():
            page.get_by_label(f"Outgoing {label}").fill(text)
        page.get_by_label("From", exact=True).fill("ar@alder.example")
        press(page, "Send a test message")
        fill(page, "It tries what you typed", Send_it_to="me@alder.example")
        sees(page, "A test message went to me@alder.example")
        assert [to for to, _ in box.received] == [["me@alder.example"]]
    press(page, "Save")
    sees(page, "Notices are mailed from now on")
    assert "shh" not in (project.rules / "collections/settings.yaml").read_text()
    assert json.loads((project.secrets / "smtp.json").read_text())["secret"] == "shh"


def test_a_collector_does_it_all_on_screen(books, window):
    def run():
        billing.now = datetime.now(UTC)
        billing.publish()
        return billing

    starter.create(books.project)
    billing = Billing(books, is_new=False)
    with serving.serving(books.project) as url:
        page = window(url, serving.session_cookie(books.project, "collector"))
        page.goto("/")
        sees(page, "Getting started as a collector")
        start(page, run)
        notices_and_addresses(page, run)
        dispute_and_receipt(page, run)
        mail(page, books.project)
