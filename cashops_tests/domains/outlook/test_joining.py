"""Billing reaches the cash forecast and the worklist through published versions, and nothing counts twice."""

from datetime import date, timedelta

import polars as pl
import pytest

from cashops.access.actors import Actor, Role
from cashops.core import versions
from cashops.core.files import digest
from cashops.domains.cash.web.endpoints import scenarios
from cashops.domains.outlook import shared_tables
from cashops.engine import upstream
from cashops.web.site import RequestContext, Site
from cashops_tests.domains.cash.ledgers import HEADER, every, figures, methods
from cashops_tests.domains.outlook.upstream_rows import UpstreamRows

TODAY = date(2023, 12, 31)


@pytest.fixture
def books(books):
    """Each day a bill of 100 is issued, and the one of thirty days before is paid."""
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 0}")
    books.map(Sales="4000 operating seasonal")
    books.drop(HEADER, *every(1, 4000, 100, date(2023, 1, 1)))
    return books.on("2024-01-01")


def publish_upstream(books, monkeypatch, inputs, **settings):
    inputs.set(**{"receipts_parameter": "Sales"} | settings)
    inputs.rows("from outlook.cash_receipts")
    frame = inputs.builder().warehouse.frame(shared_tables.CASH_RECEIPTS)
    monkeypatch.setattr(upstream, "table", lambda *_: frame)


def steady(amount=100):
    inputs = UpstreamRows(TODAY)
    for age in range(-30, 335):
        inputs.bill("U", age, amount, late=0 if age >= 0 else None)
    return inputs


def test_in_a_steady_business_open_bills_replace_just_what_they_bring(books, monkeypatch):
    publish_upstream(books, monkeypatch, steady())
    assert [float(each) for each in figures(books, "Sales")[:3]] == pytest.approx([3100, 2800, 3100], rel=0.02)
    assert methods(books, "Sales")[0] == "seasonal_naive and open bills"
    [(replaced,)] = books.rows("select sum(replaced)::double from cash.forecast_billed")
    assert replaced == pytest.approx(3000, rel=0.02)


def test_a_large_bill_lands_in_its_week_and_only_billings_share_of_the_line_is_replaced(books, monkeypatch):
    inputs = steady(amount=40)
    inputs.bill("U", -17, 5000)
    publish_upstream(books, monkeypatch, inputs)
    assert books.column("select distinct billed_share from cash.forecast_billed") == [pytest.approx(0.4)]
    assert float(figures(books, "Sales")[0]) == pytest.approx(8100, rel=0.02)
    best = "select arg_max(cash_date, amount) from cash.forecast_daily"
    assert books.column(best) == ["2024-01-17"]
    assert books.verdict("days_agree_with_months").passed


def test_what_the_ledger_has_already_seen_is_not_expected_again(books, monkeypatch):
    publish_upstream(books, monkeypatch, steady())
    books.drop(HEADER, *every(1, 4000, 100, date(2024, 1, 1), date(2024, 1, 20)), name="b.csv")
    assert float(figures(books.on("2024-01-21"), "Sales")[0]) == pytest.approx(3100, rel=0.02)


def test_a_wrong_line_or_a_missing_rate_leaves_the_forecast_alone_and_says_so(books, monkeypatch):
    inputs = UpstreamRows(TODAY)
    inputs.unit("E", currency="EUR")
    inputs.bill("E", -5, 1000)
    publish_upstream(books, monkeypatch, inputs)
    assert figures(books, "Sales")[0] == 3100
    assert "Open invoices in EUR are not in the forecast" in books.said("billing_fits_the_forecast")
    books.table("rates", "date,currency,rate", "2023-12-29,EUR,2")
    assert 1900 < books.column("select sum(expected) from cash.forecast_billed")[0] <= 2000
    publish_upstream(books, monkeypatch, inputs, receipts_parameter="Sails")
    assert figures(books.on("2024-01-01"), "Sales")[0] == 3100
    assert "is Sails, which has no inflows" in books.said("billing_fits_the_forecast")


def test_run_joins_the_domains_and_then_has_nothing_left_to_do(books, cashops):
    books.write("rules/outlook/settings.yaml", "receipts_parameter: Sales")
    books.write("rules/collections/profiles.csv", "profile,entry_amount,entry_days,exit_amount", "all,1,1,0")
    books.write("rules/collections/steps.csv", "profile,step,day,action", "all,1,0,call")
    rows = [("large", date(2023, 12, 27), 1000, None), ("slow", date(2023, 12, 27), 600, None)]
    for due in pl.date_range(date(2023, 1, 1), date(2023, 9, 1), "1w", eager=True):
        rows += [("large", due, 0, due + timedelta(10)), ("slow", due, 0, due + timedelta(100))]
    bills = (f"{n},{unit},{due},{left},100,{closed or ''}" for n, (unit, due, left, closed) in enumerate(rows))
    books.write(
        "data/inbox/billing/bills/snapshot/a.csv", "bill_id,bill_unit_id,due_date,amount_due,total,closed_date", *bills
    )
    assert "Cash runs again" in cashops("run", "--as-of", "2024-01-01").err
    assert books.published("select sum(expected) between 1500 and 1600 from cash.forecast_billed") == [(True,)]
    cashops("run", "collections", "--as-of", "2024-01-01")
    ranked = cashops("query", "select bill_unit_id from collections.worklist order by rank", "--format", "csv")
    assert ranked.out.split() == ["bill_unit_id", "slow", "large"]
    inputs = upstream.upstream_versions(books.project, "outlook")
    assert versions.current(books.project, "outlook").fingerprint["others"] == digest(
        sorted(upstream.followed_files("outlook", inputs).items())
    )
    assert "Expected from open bills" in cashops("outlook").out
    request = RequestContext(Site(books.project), Actor("ann", "api", frozenset({Role.TREASURER})))
    scenarios.save(request, name="Late", changes=[{"kind": "late_customer", "name": "large", "days": 200}])
    base, late = scenarios.compare(request).courses
    # It usually pays ten days late, so nearly all of its 1,000 was expected within the thirteen weeks.
    assert 850 < base.daily_cash[-1] - late.daily_cash[-1] <= 1000
    assert abs(late.against_base[-1]) < 50
