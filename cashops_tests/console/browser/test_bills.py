"""A treasurer who is limited to a subsidiary plans its bills, and sees nothing of the parent on any page."""

import re

import pytest
from playwright.sync_api import expect

from cashops_tests.console import serving
from cashops_tests.console.browser.acting import dialog, press, row, sees
from cashops_tests.console.browser.test_every_route import pages
from cashops_tests.console.test_group import OF_THE_PARENT
from cashops_tests.domains.cash import groups

pytestmark = pytest.mark.browser

BILLS = "A1,Alder,2024-04-03,300,US", *(f"Y{n},Yew Ltd,2024-04-0{n},{n}0,UK" for n in (2, 3, 4))
PARENT = re.compile(rf"\b({'|'.join(OF_THE_PARENT)}|Parent Inc|5,330|14,330|9,000)\b")


def submit(page, title, label, **fields):
    form = dialog(page, title)
    for name, value in fields.items():
        form.get_by_label(name).fill(value)
    press(form, label)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_limited_treasurer_moves_splits_and_holds_her_own_bills(books, person, window):
    groups.borrowing(groups.group(books))
    groups.bills(books, *BILLS, header=f"{groups.BILLS},entity")
    books.publish("2024-04-01")
    cookies = serving.session_cookie(books.project, "ann", "treasurer")
    person("administrator").post("/users/limit", name="ann", entities=["UK"])
    with serving.serving(books.project) as url:
        page = window(url, cookies)
        page.goto("/cash/bills")
        press(row(page, "Y2"), "Move")
        submit(page, "Move bill Y2", "Move", **{"Pay on": "2024-08-01"})
        sees(page, "The lowest day goes from")
        press(row(page, "Y3"), "Split")
        parts = {"First part": "10", "Pay it on": "2024-04-05", "Pay the rest on": "2024-05-06"}
        parts["Parts of the rest"] = "2"
        submit(page, "Split bill Y3", "Split", **parts)
        row(page, "Y4").get_by_role("checkbox").click()
        press(page, "Hold")
        submit(page, "Hold bill Y4", "Hold", Reason="Goods not received")
        books.publish("2024-04-01")
        assert books.lookup("select cash_date, amount from cash.bill_payments where entity = 'UK'") == {
            "2024-04-05": 10,
            "2024-05-06": 10,
            "2024-05-13": 10,
            "2024-08-01": 20,
        }
        shown = 0
        for address in [*pages(), "/search?text=Alder", "/cash/account?account=US_OP", "/cash/bills?entity=US"]:
            response = page.request.get(address)
            assert response.status in (200, 403, 404, 422), address
            assert not {each for each in PARENT.findall(response.text()) if each not in address}, address
            shown += "Yew Ltd" in response.text()
        assert shown >= 2
