"""Backtests, scores, intervals and adjustments."""

import random
from datetime import date

import numpy as np
import polars as pl
import pytest

from cashops.domains.cash.calendar import add_months, months_between
from cashops.domains.cash.forecast import intervals, risk
from cashops.domains.cash.forecast.history import History
from cashops_tests.domains.cash.ledgers import HEADER, daily, figures, methods, monthly, store_training

FIRST = date(2020, 1, 1)


@pytest.fixture
def books(books):
    return books.on("2024-01-01")


def noisy(account, seed, sign=1):
    noise = random.Random(seed)
    return monthly(account, lambda _: sign * noise.randint(800, 1200), FIRST)


def test_a_backtest_knows_nothing_after_its_origin_and_is_scored_by_horizon(books):
    books.map(Sales="4000 operating seasonal")
    books.drop(HEADER, *monthly(4000, lambda month: 100 + 25 * (month.year - 2020), FIRST))
    july = "select amount, actual, scale from cash.forecast_scores where origin = '2023-07-01' and horizon = 2"
    assert books.rows(july) == [(150, 175, 25)]
    [scores] = books.rows("""select weighted_error, against_baseline, mase, bias from cash.forecast_accuracy
        where parameter is null and horizon = 12""")
    # The five origins' twelfth months: December 2022, and four in 2023.
    assert scores == pytest.approx((125 / 850, 1, 1, -125 / 850))


@pytest.mark.integration
def test_every_forecast_is_kept_and_scored_with_the_persons_figure_beside_the_models(books):
    books.map(Sales="4000 operating seasonal")
    books.drop(HEADER, *monthly(4000, lambda _: 100))
    books.table("adjustments", "parameter,month,amount,reason", "sales,2024-02,190,New contract")
    books.publish("2024-01-02")
    [february] = books.published("""select amount, model_amount, forecast_method, adjustment_reason
        from cash.cashflow_forecast where month = '2024-02-01'""")
    assert february == (190, 100, "adjusted", "New contract")
    books.drop(HEADER, "2024-01-31,110,4000", name="b.csv")
    books.publish("2024-02-02")
    books.drop(HEADER, "2024-02-29,200,4000", name="c.csv")
    books.table("adjustments", "parameter,month,amount,reason", "Sales,2024-02,200,Hindsight")
    books.on("2024-03-01")
    assert books.rows("""select origin, horizon, amount, model_amount, actual from cash.forecast_scores
        where source = 'as_made' order by all""") == [
        ("2024-01-01", 1, 100, 100, 110),
        ("2024-01-01", 2, 190, 100, 200),
        ("2024-02-01", 1, 190, 100, 200),
    ]
    assert books.rows("""select weighted_error, model_error from cash.forecast_accuracy
        where source = 'as_made' and parameter is null and horizon = 2""") == [(0.05, 0.5)]


def test_an_adjustment_can_give_a_figure_to_a_line_with_no_history(books):
    books.map(Sales="4000 operating seasonal", Building="1500 investing none")
    books.drop(HEADER, *monthly(4000, lambda _: 100))
    books.table("adjustments", "parameter,month,amount,reason", "Building,2024-03,-5000,Roof")
    assert figures(books, "Building") == [0, 0, -5000, *[0] * 9]
    assert books.verdict("one_forecast_per_key").passed


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["Sales,2024-02,,5,"], "reason"),
        (["Sales,2024-02,,0,None"], "An amount of zero needs this"),
        (["Sales,2024-02,outflow,5,Refund"], "wrong sign for an outflow"),
        (["Sales,2024-02,,5,One", "sales,2024-02,inflow,6,Two"], "already in row 2"),
    ],
)
def test_a_doubtful_adjustment_is_refused(books, rows, message):
    books.map(Sales="4000 operating")
    books.table("adjustments", "parameter,month,direction,amount,reason", *rows)
    assert message in books.refusal()


@pytest.mark.parametrize(("limit", "method"), [(1.5, "seasonal_naive (models degraded)"), (2.5, "ensemble")])
def test_a_series_whose_models_do_badly_falls_back_and_holds_nothing_up(books, limit, method):
    books.settings(f"forecast: {{error_limit: {limit}}}")
    books.map(Sales="4000 operating")
    books.drop(HEADER, *daily(4000))
    erring = {"amount": 3400.0, "baseline": 3200.0, "actual": 3000.0}
    origins = [date(2023, month, 1) for month in (1, 4, 7, 10, 11, 12)]
    tried = [
        {"origin": each, "period": add_months(each, n)} | erring for each in origins for n in range(13 - each.month)
    ]
    store_training(books, backtest=tried)
    assert set(methods(books, "Sales")) == {method}
    assert ("Sales inflow have made 2.0 times the error" in books.said("models_beat_the_limit")) == (limit < 2)
    assert not books.verdict("models_beat_the_limit").blocks


def simulated(noise, series, persistence):
    """Backtests of series that are forecast as 1,000, and miss by a tenth of that on average."""
    origins = [-24, -21, -18, -15, -12, -9, -6, -3, -2, -1]
    rows = []
    for name in range(series):
        own = noise.standard_normal(24)
        for origin in origins:
            shared = noise.standard_normal()
            for step in range(min(12, -origin)):
                error = 100 * (persistence**0.5 * shared + (1 - persistence) ** 0.5 * own[origin + step])
                rows.append((str(name), "inflow", origin, origin + step, step + 1, 1000.0, 1000 + error))
    return pl.DataFrame(
        rows, ["parameter", "direction", "origin", "month", "horizon", "amount", "actual"], orient="row"
    )


def test_a_series_interval_holds_about_four_outcomes_in_five():
    noise = np.random.default_rng(1)
    spread = intervals.calibrate(simulated(noise, 50, 0))
    ends = [spread.around((str(name), "inflow"), step, 1000) for name in range(50) for step in range(1, 13)]
    assert 0.77 < np.mean([end["low"] <= 1000 + 100 * noise.standard_normal() <= end["high"] for end in ends]) < 0.88


@pytest.mark.parametrize(("persistence", "most"), [(0.1, 0.95), (0.5, 0.9), (0.8, 0.9)])
def test_the_balances_interval_holds_as_many_though_errors_offset_and_persist(persistence, most):
    """Two years say little of persistence, so where there is hardly any the interval is too wide."""
    noise = np.random.default_rng(2)
    inside = []
    for _ in range(30):
        errors = simulated(noise, 4, persistence).with_columns(error=(pl.col("actual") - pl.col("amount")).cast(float))
        low, high = np.quantile(risk.drift(errors, 1), (0.1, 0.9), axis=0)
        steps = persistence**0.5 * noise.standard_normal((50, 1)) + (1 - persistence) ** 0.5 * noise.standard_normal(
            (50, 12)
        )
        outcomes = 200 * steps.cumsum(axis=1)
        inside.append((low <= outcomes) & (outcomes <= high))
    assert 0.72 < np.mean(inside) < most


def test_the_balances_interval_leans_the_way_that_the_backtests_have_erred(books):
    books.settings("opening_balance: {date: 2024-01-01, amount: 0}")
    books.map(Costs="5000 operating seasonal")
    books.drop(HEADER, *monthly(5000, lambda month: -1000 - 200 * (month.year - 2020), FIRST))
    for table in ("cash_position_risk", "daily_cash_risk"):
        sides = f"select closing_cash - cash_low, cash_high - closing_cash from cash.{table} order by 1 desc limit 1"
        [(below, above)] = books.rows(sides)
        assert 2 * below > 3 * above > 0


def test_series_that_offset_each_other_leave_the_balance_certain(books):
    books.settings("opening_balance: {date: 2024-01-01, amount: 500}")
    books.map(Sales="4000 operating seasonal", Costs="5000 operating seasonal")
    books.feeds("cash/transactions: {kind: cash_book}")
    books.drop(HEADER, *noisy(4000, 1), *noisy(5000, 1, sign=-1))
    assert books.column("select min(high - low) > 200 from cash.cashflow_forecast") == [True]
    assert books.rows("select distinct cash_low, cash_high from cash.cash_position_risk") == [(500, 500)]


def test_the_chance_of_a_breach_says_when(books):
    books.settings("opening_balance: {date: 2024-01-01, amount: 9000}", "minimum_balance: 3000", "minimum_dcoh: 180")
    books.map(Costs="5000 operating seasonal")
    books.drop(HEADER, *noisy(5000, 1, sign=-1))
    cash = books.lookup("select month, chance_below_minimum_by from cash.cash_position_risk")
    days = books.lookup("select month, chance_below_dcoh_by from cash.cash_position_risk")
    assert cash["2024-03-01"] < 0.05 < 0.3 < cash["2024-06-01"] < 0.7 < 0.95 < cash["2024-12-01"]
    assert days["2024-01-01"] < 0.05 < 0.8 < days["2024-04-01"]
    said = books.said("cash_stays_above_the_limits")
    assert cash["2024-04-01"] < 0.2 <= cash["2024-05-01"]
    assert "below the minimum balance by the end of May 2024" in said
    assert "Days Cash on Hand is below 180 by the end of March 2024" in said


def test_an_old_error_counts_for_more_once_the_business_has_grown():
    months = months_between(date(2022, 1, 1), date(2023, 12, 1))
    flows = pl.DataFrame({"cash_date": months, "amount": [-100] * 12 + [-250] * 12})
    history = History(months, flows.with_columns(parameter=pl.lit("Pay"), direction=pl.lit("outflow")))
    errors = pl.DataFrame({"origin": [date(2022, 10, 1), date(2023, 10, 1)], "error": [10, 10]})
    assert errors.select(history.in_todays_terms(pl.col("error"), errors["origin"])).to_series().to_list() == [25, 10]
