"""The five branches, and which of them wins."""

from datetime import date

import pytest

from cashops.domains.cash.calendar import month_end
from cashops.domains.cash.forecast import training
from cashops_tests.domains.cash.ledgers import HEADER, daily, every, figures, methods, monthly, store_training
from cashops_tests.support import D

WEEKLY_FIRST = "forecast: {precedence: [weekly, monthly]}"
MONTHS_OF_2024 = [f"2024-{month:02}-01" for month in range(1, 13)]


@pytest.fixture
def books(books):
    return books.on("2024-01-01")


def test_seasonal_repeats_the_same_month_last_year(books):
    books.map(Sales="4000 operating seasonal")
    books.drop(HEADER, *monthly(4000, lambda month: month.month + month.year % 100 * 100, first=date(2022, 1, 1)))
    assert figures(books, "Sales") == list(range(2301, 2313))
    assert books.column("select distinct month from cash.cashflow_forecast order by 1") == MONTHS_OF_2024


def test_a_provisional_month_is_not_learned_from_and_the_horizon_still_follows_it(books):
    books.map(Sales="4000 operating seasonal")
    books.drop(HEADER, *monthly(4000, lambda _: 100, date(2022, 1, 1), date(2023, 11, 1)), "2023-12-05,1,4000")
    assert figures(books, "Sales") == [100] * 12
    assert books.column("select month from cash.cashflow_monthly where is_provisional") == ["2023-12-01"]


@pytest.mark.parametrize(
    ("rows", "method", "january"),
    [
        (monthly(4000, lambda month: month.month, first=date(2023, 11, 1)), "average (short history)", 11.5),
        (monthly(4000, lambda _: 7, first=date(2022, 11, 1)), "seasonal_naive (short history)", 7),
        (monthly(4000, lambda _: 5, first=date(2020, 1, 1)), "seasonal_naive (constant history)", 5),
        ([f"{year}-12-31,9,4000" for year in range(2020, 2024)], "seasonal_naive (sparse history)", 0),
        (["2023-12-05,9,4000"], "zero (no complete month)", 0),
        (["2023-12-05,9,4000", "2023-12-27,3,4000"], "average (short history)", 12),
    ],
)
def test_a_short_sparse_or_constant_series_falls_back_and_says_so(books, rows, method, january):
    books.map(Sales="4000 operating auto")
    books.drop(HEADER, *rows)
    assert (set(methods(books, "Sales")), figures(books, "Sales")[0]) == ({method}, january)
    assert books.verdict("forecast_has_a_month").passed == ("no complete month" not in method)
    assert books.column("select wanted from cash.forecast_model") == [None]


def test_a_new_steady_series_goes_on_rather_than_repeat_the_zeros_before_it(books):
    books.map(Sales="4000 operating auto", Rent="5000 operating auto")
    books.drop(HEADER, *monthly(4000, lambda _: 1), *monthly(5000, lambda _: -30, first=date(2023, 9, 1)))
    assert figures(books, "Rent") == [-30] * 12


def test_uncategorized_is_forecast_and_none_and_excluded_are_not(books):
    books.map(Once="4000 operating none", Noise="1010 excluded")
    books.drop(HEADER, *(row for account in (4000, 1010, 9999) for row in monthly(account, lambda _: 5)))
    assert books.column("select distinct parameter from cash.cashflow_forecast") == ["Uncategorized"]


def test_weekly_wins_the_months_that_it_covers_by_days_and_monthly_fills_the_rest(books):
    books.settings(WEEKLY_FIRST)
    books.map(Sales="4000 operating auto")
    books.drop(HEADER, *daily(4000))
    assert set(methods(books, "Sales")) == {"seasonal_naive (awaiting training)"}
    assert "have not been trained yet" in books.said("forecast_is_trained")
    store_training(books)
    assert figures(books, "Sales") == [310, 290, 310, *[1000] * 9]
    assert methods(books, "Sales") == ["weekly_autogluon"] * 3 + ["monthly_autogluon"] * 9
    assert books.verdict("forecast_is_trained").passed


def test_a_month_that_the_weeks_only_partly_cover_goes_to_the_monthly_model(books):
    books.settings(WEEKLY_FIRST)
    books.map(Sales="4000 operating auto")
    books.drop(HEADER, *daily(4000))
    store_training(books, weeks=12)
    assert figures(books, "Sales")[:3] == [310, 290, 1000]


@pytest.mark.parametrize(
    ("precedence", "expected"),
    [
        ("[monthly, weekly]", ["monthly_autogluon"] * 12),
        ("[weekly, ensemble]", ["weekly_autogluon"] * 3 + ["ensemble"] * 9),
        ("[weekly]", ["weekly_autogluon"] * 3 + ["seasonal_naive (no model covers it)"] * 9),
        ("[]", ["seasonal_naive (no model covers it)"] * 12),
    ],
)
def test_precedence_is_a_setting_and_every_series_reaches_the_horizon(books, precedence, expected):
    books.settings(f"forecast: {{precedence: {precedence}}}")
    books.map(Sales="4000 operating auto")
    books.drop(HEADER, *daily(4000))
    store_training(books)
    assert methods(books, "Sales") == expected


def test_an_earlier_training_stands_in_marked_as_such_and_is_extended(books):
    books.settings(WEEKLY_FIRST)
    books.map(Sales="4000 operating auto")
    books.drop(HEADER, *daily(4000))
    store_training(books, key="earlier", through=date(2023, 11, 1))
    found = methods(books, "Sales")
    assert found[0] == "weekly_autogluon (earlier training)"
    assert found[-2:] == ["monthly_autogluon (earlier training)", "seasonal_naive (awaiting training)"]
    assert "earlier training" in books.said("forecast_is_trained")


def test_a_training_that_saw_later_data_is_never_used(books):
    books.map(Sales="4000 operating auto")
    books.drop(HEADER, *daily(4000))
    store_training(books, key="later", through=date(2024, 1, 1))
    assert set(methods(books, "Sales")) == {"seasonal_naive (awaiting training)"}


def test_ap_and_payroll_never_reach_the_models(books):
    books.map(Sales="4000 operating auto", Bills="6000 operating ap", Wages="5000 operating payroll")
    books.drop(HEADER, *daily(4000), *daily(6000), *daily(5000))
    assert books.column("select parameter from cash.forecast_series where is_ensemble") == ["Sales"]
    store_training(books, parameters=("Sales", "Bills", "Wages"))
    assert (set(methods(books, "Bills")), set(methods(books, "Wages"))) == ({"ap_cycle"}, {"payroll_cycle"})


def test_the_check_run_follows_the_tuesdays_in_each_month(books):
    books.settings("calendar: none")
    books.map(Bills="6000 operating ap")
    books.drop(HEADER, *every(7, 6000, -100, date(2023, 1, 3)), "2023-12-29,1,")
    assert figures(books, "Bills") == [-100 * runs for runs in (5, 4, 4, 5, 4, 4, 5, 4, 4, 5, 4, 5)]
    assert books.verdict("cycles_fit_the_ledger").passed


def test_payroll_finds_its_fortnight_and_a_holiday_moves_it_into_the_month_before(books):
    books.map(Wages="5000 operating payroll")
    books.drop(HEADER, *every(14, 5000, -100, date(2024, 1, 3), date(2024, 6, 30)), "2024-06-28,1,")
    # Paydays are 3, 17 and 31 July. That of 1 January 2025 is paid on 31 December.
    assert figures(books.on("2024-07-01"), "Wages")[:7] == [-300, -200, -200, -200, -200, -300, -200]


def test_weekday_cadence_and_anchor_are_settings_for_each_parameter(books):
    books.map(Bills="6000 operating ap", Taxes="6100 operating ap")
    books.drop(
        HEADER, *every(7, 6000, -100, date(2023, 1, 5)), *every(28, 6100, -10, date(2023, 1, 6)), "2023-12-29,1,"
    )
    assert "Bills is forecast on Tuesdays, but only 0%" in books.said("cycles_fit_the_ledger")
    assert "{anchor: 2023-12-28, every_weeks: 1, on_holiday: next} would fit 98%" in books.said("cycles_fit_the_ledger")
    books.settings("forecast: {ap: {weekday: Thursday}, cycles: {Taxes: {every_weeks: 4, anchor: 2023-01-06}}}")
    assert figures(books, "Bills")[:2] == [-400, -500]
    assert figures(books, "Taxes")[:3] == [-10, -10, -20]


def test_schedules_give_their_amounts_on_business_days(books):
    books.map(Bonds="7000 financing schedule", Tax="4700 operating schedule", Unplanned="4800 operating schedule")
    books.drop(HEADER, *monthly(4800, lambda _: 7))
    books.table(
        "schedules", "schedule_id,parameter,amount,first_date,every_months,last_date,on_holiday",
        "interest,Bonds,-100,2020-06-01,6,2024-06-30,previous",  # 1 June 2024 is a Saturday
        "balloon,Bonds,-5000,2024-09-16,,,",
        "levy,Tax,40,2023-02-28,6,,next",  # month ends; 31 August 2024 is a Saturday
    )  # fmt: skip
    assert figures(books, "Bonds") == [0, 0, 0, 0, -100, 0, 0, 0, -5000, 0, 0, 0]
    assert figures(books, "Tax") == [0, 40, 0, 0, 0, 0, 0, 0, 40, 0, 0, 0]
    assert set(methods(books, "Unplanned")) == {"seasonal_naive (no schedule)"}


def test_a_planned_move_to_investments_is_in_the_forecast_and_does_not_move_the_boundary(books):
    books.map(Investments="1200 investments none")
    books.drop(HEADER, *monthly(4000, lambda _: 7))
    books.table("overrides", "override_id,month,amount", "plan,2024-02,500")
    assert figures(books.on("2024-04-01"), "Investments") == [0, -500, *[0] * 10]
    assert books.verdict("one_forecast_per_key").passed


@pytest.mark.integration
def test_autogluon_trains_on_what_is_published_and_the_next_run_uses_it(books):
    books.settings(WEEKLY_FIRST)
    books.map(Sales="4000 operating auto", Costs="5000 operating auto")
    books.drop(HEADER, *daily(4000), *daily(5000, sign=-1))
    books.publish()
    assert training.wanted(books.project)
    assert training.train(books.project) == 2
    assert not training.wanted(books.project)
    books.publish()
    found = books.published("select month, parameter, amount, forecast_method from cash.cashflow_forecast")
    assert {method for *_, method in found} == {"weekly_autogluon", "monthly_autogluon"}
    for month, parameter, amount, _ in found:
        expected = 100 * month_end(date.fromisoformat(month)).day * (1 if parameter == "Sales" else -1)
        assert abs(amount / expected - 1) < D("0.1")
