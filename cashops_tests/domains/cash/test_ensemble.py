"""The calendar, the combination of models, and training."""

from datetime import date

import numpy as np
import pytest

from cashops.domains.cash.calendar import Calendar, month_end, months_between
from cashops.domains.cash.forecast import combining, last_year, structural, training
from cashops.domains.cash.forecast.adjusting import Adjusted
from cashops_tests.domains.cash.ledgers import HEADER, daily, every, figures, methods, monthly

US = Calendar("US")
MONTHS = months_between(date(2021, 1, 1), date(2023, 12, 1))


@pytest.fixture
def books(books):
    return books.on("2024-01-01")


def on_the(day, side, account, months=MONTHS):
    return [f"{US.roll(month.replace(day=day), side)},-100,{account}" for month in months]


def test_each_series_learns_its_own_days(books):
    books.map(Pensions="5000 operating", Rent="5100 operating", Wages="5200 operating", Sales="4000 operating")
    wages = every(14, 5200, -100, date(2021, 1, 7))
    books.drop(HEADER, *on_the(1, "previous", 5000, MONTHS[1:]), *on_the(20, "next", 5100), *wages, *daily(4000))
    learned = books.lookup("select parameter, arg_max(days, share) from cash.forecast_calendars group by all")
    assert learned["Pensions"] == "the 1st or the business day before"
    assert learned["Rent"] == "the 20th or the business day after"
    assert learned["Wages"].startswith("every other Thursday")
    shares = books.lookup("select days, share from cash.forecast_calendars where parameter = 'Sales'")
    assert shares == pytest.approx({"business days": 0.685, "weekends and holidays": 0.315}, abs=0.01)


def test_a_short_series_gets_its_calendar_without_training(books):
    books.map(Pensions="5000 operating")
    months = months_between(date(2022, 8, 1), date(2024, 1, 1))
    books.drop(HEADER, *on_the(1, "previous", 5000, months))
    # 1 June, 1 September and 1 December 2024 are at weekends, and 1 January is a holiday.
    expected = [0, -100, -100, -100, -200, 0, -100, -200, 0, -100, -200, -100]
    assert [float(each) for each in figures(books, "Pensions")] == pytest.approx(expected, abs=8)
    assert set(methods(books, "Pensions")) == {"quick_ensemble (short history)"}


def test_a_new_level_is_carried_into_the_months_that_came_before_it(books):
    books.map(Rent="5000 operating")
    books.drop(HEADER, *monthly(5000, lambda month: -150 if month >= date(2023, 9, 1) else -100, date(2022, 6, 1)))
    assert [float(each) for each in figures(books, "Rent")] == pytest.approx([-150] * 12, rel=0.02)


@pytest.mark.parametrize("ratios", [(2, 2), (2, 1, 1, 1, 2), (2, 0.5, 2)])
def test_a_blip_is_no_new_level(ratios):
    values = np.r_[np.ones(24 - len(ratios)), ratios]
    assert last_year.repeated(values, 12, 12) == pytest.approx(values[-12:])


def test_months_that_were_nearly_idle_last_year_do_not_multiply_the_rest():
    values = np.r_[np.full(9, 1000), 1, 1, 1, np.full(9, 1000), 40, 50, 60]
    assert last_year.repeated(values, 12, 12).max() < 1700


@pytest.mark.parametrize("months", [5, 8, 12, 13, 17, 24])
def test_steady_growth_is_followed_from_the_first_months(books, months):
    books.map(Pay="5000 operating")
    first = MONTHS[-months]
    books.drop(HEADER, *monthly(5000, lambda month: -round(1e5 * 1.015 ** (MONTHS.index(month) - 35)), first))
    assert -103_000 < figures(books, "Pay")[0] < -97_500
    assert figures(books, "Pay")[0] > figures(books, "Pay")[11] > -125_000


@pytest.mark.parametrize("rate", [1.03, 0.97])
@pytest.mark.parametrize("months", [12, 13])
def test_a_first_year_of_steady_change_does_not_start_over(months, rate):
    assert last_year.repeated(rate ** np.arange(months), 12, 12)[0] == pytest.approx(rate**months, rel=0.05)


@pytest.mark.parametrize("months", [4, 9])
def test_one_freak_payment_makes_neither_the_level_nor_the_calendar(books, months):
    books.map(Stock="5000 operating")
    books.drop(HEADER, *daily(5000, MONTHS[-months], sign=-1), "2023-11-15,-50000,5000")
    days = books.column("select amount::double from cash.forecast_daily where parameter = 'Stock'")
    assert days == pytest.approx([-100] * len(days), rel=0.25)


@pytest.mark.parametrize(("months", "paid", "has_ended"), [(9, 5, True), (9, 2, False), (12, 9, False), (14, 9, True)])
def test_a_young_series_that_has_stopped_has_ended_unless_that_may_be_its_season(books, months, paid, has_ended):
    books.map(Retainer="4000 operating", Sales="4100 operating")
    first, last = MONTHS[-months], MONTHS[paid - months - 1]
    books.drop(HEADER, *monthly(4000, lambda _: 700, first, last), *monthly(4100, lambda _: 1, first))
    assert (figures(books, "Retainer") == [0] * 12) == has_ended


@pytest.mark.parametrize("months", [3, 12, 13])
def test_a_ledger_that_begins_in_the_middle_of_a_month_is_forecast_like_a_whole_one(books, months):
    books.map(Sales="4000 operating", Wages="5000 operating", Rent="5100 operating")
    rows = [*daily(4000), *every(7, 5000, -70, date(2021, 1, 1)), *on_the(5, "next", 5100)]
    books.drop(HEADER, *(row for row in rows if row >= str(MONTHS[-months].replace(day=18))))
    january = [float(figures(books, line)[0]) for line in ("Sales", "Wages", "Rent")]
    assert january == pytest.approx([3100, -280, -100], rel=0.06)
    [days] = books.column("select dcoh_days from cash.cash_position_monthly where month = '2023-12-01'")
    assert days == min((date(2024, 1, 1) - MONTHS[-months].replace(day=18)).days, 365)


def test_the_structural_model_tells_a_season_from_a_trend_and_noise_from_both():
    months, noise = np.arange(36), np.random.default_rng(1).normal(0, 0.02, 36)
    truths = [np.full(36, 100.0), 100 * 1.01**months, 100 + 150 * (months % 12 == 10), 100 + 30 * np.sin(months / 1.91)]
    said = structural.forecast(12, [(truth * (1 + noise))[:24] for truth in truths], 12)
    assert said == pytest.approx(np.array(truths)[:, 24:], rel=0.06)


def test_a_series_that_has_stopped_is_not_revived_but_a_summer_break_is_no_end(books):
    books.map(Lease="5000 operating", Meals="5100 operating")
    meals = [row for row in monthly(5100, lambda _: -5, MONTHS[0]) if row[5:7] < "10"]
    books.drop(HEADER, *monthly(5000, lambda _: -70, MONTHS[0], date(2023, 9, 1)), *meals, "2023-12-29,1,")
    assert (figures(books, "Lease"), set(methods(books, "Lease"))) == ([0] * 12, {"zero (ended)"})
    assert figures(books, "Meals") == [-5] * 9 + [0] * 3


@pytest.mark.parametrize(
    ("mark", "march"),
    [("gift,,,", 10), (",sales,2023-03-31,5000", 10), (",Sales,2023-03-31,", 0), (",Sales,2023-03-31,9999", 0)],
)
def test_a_one_off_stays_in_the_statement_and_is_not_forecast_again(books, mark, march):
    books.map(Sales="4000 operating seasonal")
    books.drop(
        f"unique_id,{HEADER}",
        "gift,2023-03-31,5000,4000",
        *(f"{row[:10]},{row}" for row in monthly(4000, lambda _: 10)),
    )
    books.table("one_offs", "one_off_id,unique_id,parameter,date,amount", f"o1,{mark}")
    assert figures(books, "Sales")[2] == march
    assert books.column("select amount from cash.cashflow_monthly where month = '2023-03-01'") == [5010]
    assert books.verdict("one_offs_are_found").passed == ("9999" not in mark)


def test_a_one_off_must_say_what_it_is_and_match_something(books):
    books.map(Sales="4000 operating seasonal")
    books.drop(HEADER, *monthly(4000, lambda _: 10))
    books.table("one_offs", "one_off_id,unique_id,parameter,date", "o1,,Sales,")
    assert "Give unique_id alone; or parameter and date" in books.refusal()
    books.table("one_offs", "one_off_id,unique_id,parameter,date", "o1,,Sales,2023-03-30")
    assert "row 2: the one-off o1 matches nothing" in books.said("one_offs_are_found")


def test_cycles_are_detected_and_their_proposed_settings_fit(books):
    books.map(Wages="5000 operating", Bills="6000 operating", Sundries="7000 operating")
    flows = [*every(14, 5000, -900, date(2023, 1, 6)), *every(7, 6000, -50, date(2023, 1, 4)), *daily(7000, sign=-1)]
    books.drop(HEADER, *flows)
    found = books.rows(
        "select parameter, forecast, weekday, every_weeks, is_in_use from cash.cycle_proposals order by 1"
    )
    assert found == [("Bills", "ap", "wednesday", 1, False), ("Wages", "payroll", "friday", 2, False)]
    settings = books.rows("select parameter || ': ' || setting from cash.cycle_proposals")
    books.map(Wages="5000 operating payroll", Bills="6000 operating ap")
    books.settings(f"forecast: {{cycles: {{{', '.join(each for (each,) in settings)}}}}}")
    assert books.column("select is_in_use from cash.cycle_proposals where parameter != 'Uncategorized'") == [True, True]


def rolled(actuals, backs, *members):
    questions = ((back, {"series": Adjusted(actuals[: -back or None], np.ones(6))}) for back in (*backs, 0))
    return combining.roll(questions, {"series": actuals}, members)


def saying(figure):
    return lambda histories, steps: np.full((len(histories), steps), float(figure))


def test_weights_start_equal_and_move_only_part_of_the_way_to_the_best_model():
    first, *_, last = rolled(np.full(60, 100.0), range(36, 0, -3), saying(130), saying(101), saying(60))
    assert first.weights == pytest.approx([1 / 3] * 3)
    assert 0.7 < last.weights[1] < 0.85
    assert last.weights.sum() == pytest.approx(1)
    assert last.weights.min() > 0.08


def test_no_backtest_is_weighted_by_what_came_after_its_origin():
    calm, changed = np.full(60, 100.0), np.r_[np.full(48, 100.0), np.full(12, 300.0)]
    one, other = (rolled(actuals, (24, 18, 12, 6), saying(100), saying(300)) for actuals in (calm, changed))
    assert [np.array_equal(a.weights, b.weights) for a, b in zip(one, other, strict=True)] == [True] * 3 + [False] * 2


@pytest.mark.parametrize("wild", [1e12, float("nan"), -1e12])
def test_one_wild_model_cannot_carry_the_figure(wild):
    [answer] = rolled(np.full(30, 100.0), (), *map(saying, (98, 100, 102, 104, wild)))
    assert 98 <= answer.combined[0] <= 104


def tiny_chronos(folder):
    """An untrained model of the real architecture, so that no test needs the model hub."""
    from chronos.chronos2 import Chronos2Model
    from chronos.chronos2.config import Chronos2CoreConfig

    patches = {"input_patch_size": 16, "input_patch_stride": 16, "output_patch_size": 16, "max_output_patches": 1}
    config = Chronos2CoreConfig(d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2)
    config.chronos_config = patches | {
        "context_length": 128,
        "quantiles": [n / 10 for n in range(1, 10)],
        "use_reg_token": True,
    }
    config.chronos_pipeline_class = "Chronos2Pipeline"
    Chronos2Model(config).save_pretrained(folder)


@pytest.mark.integration
def test_training_goes_on_without_chronos_says_so_and_takes_it_from_a_folder(books):
    books.settings("forecast: {chronos: models/chronos, backtest_months: 3}")
    books.map(Sales="4000 operating", Wages="5000 operating")
    books.drop(HEADER, *daily(4000), *every(7, 5000, -100, date(2021, 1, 5)))
    folder = books.project.root / "models/chronos"
    folder.mkdir(parents=True)
    books.publish()
    assert training.train(books.project) == 2
    warnings = books.publish().version.warnings
    assert "Chronos could not be loaded from models/chronos" in warnings["every_model_was_used"][0]
    assert "forecast_is_trained" not in warnings
    found = books.published(
        "select parameter, amount::double, forecast_method from cash.cashflow_forecast order by 1, month"
    )
    assert {method for *_, method in found} == {"ensemble"}
    days = [month_end(month).day for month in months_between(date(2024, 1, 1), date(2024, 12, 1))]
    expected = [100 * each for each in days] + [-100 * runs for runs in (5, 4, 4, 5, 4, 4, 5, 4, 4, 5, 4, 5)]
    assert [amount for _, amount, _ in found] == pytest.approx(expected, rel=0.04)
    assert books.published("select count(*) from cash.forecast_scores where forecast_method = 'ensemble'") == [(12,)]

    tiny_chronos(folder)
    training.forget(books.project)
    assert training.wanted(books.project)
    training.train(books.project)
    assert "every_model_was_used" not in books.publish().version.warnings
    members = books.published("select distinct member from cash.forecast_members order by 1")
    assert [name for (name,) in members] == ["baseline", "chronos", "ets", "structural", "tabular", "theta"]
