"""A person judges the payments that were found to recur. Every payee is invented."""

import pytest

from cashops.access.actors import Role
from cashops_tests.console import serving
from cashops_tests.console.browser.acting import dialog, press, row, save

pytestmark = pytest.mark.browser


def test_one_payment_is_confirmed_and_another_ended(books, window):
    books.map(Premises="5000 operating")
    paid = [f"2023-{month:02}-05,-900,5000,{payee}" for month in range(7, 13) for payee in ("Oak Estates", "Elm Lets")]
    books.on("2024-01-01").drop("post_date,amount,gl_account,counterparty", *paid, "2023-12-29,1,,")
    books.publish()
    with serving.serving(books.project) as url:
        page = window(url, serving.session_cookie(books.project, "tess", *Role))
        for payee, button in (("Oak Estates", "Confirm"), ("Elm Lets", "End")):
            page.goto("/forecast/recurring", wait_until="networkidle")
            press(row(page, payee), button)
            press(dialog(page, f"{payee}: every month on the 5th"), "Preview")
            save(page)
    books.on("2024-01-01")
    judged = books.lookup("select payee, (state, is_confirmed) from cash.recurring_payments")
    assert judged == {"Oak Estates": ("as_usual", True), "Elm Lets": ("ended", False)}
    assert books.column("select distinct amount from cash.cashflow_forecast where parameter = 'Premises'") == [-900]
