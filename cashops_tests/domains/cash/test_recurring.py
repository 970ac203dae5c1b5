"""Payments that recur are found by payee, and forecast on their own days."""

from datetime import date, timedelta

import pytest

from cashops.domains.cash.calendar import Calendar, add_months, month_end, months_between
from cashops.domains.cash.recurring import patterns
from cashops_tests.domains.cash.ledgers import figures, methods

US = Calendar("US")
MONTHS = months_between(date(2023, 5, 1), date(2023, 12, 1))
HEADER = "post_date,amount,gl_account,counterparty,description"
STATES = "select payee, state from cash.recurring_payments"


def on_the(day, side, months=MONTHS):
    return [US.roll(month.replace(day=min(day, month_end(month).day)), side) for month in months]


@pytest.mark.parametrize(
    ("paid", "words", "coming"),
    [
        (on_the(1, "next"), "Every month on the 1st", ["01-02", "02-01", "03-01"]),
        (on_the(1, "previous"), "Every month on the 1st", ["02-01", "03-01", "04-01"]),
        (on_the(31, "previous"), "Every month on the last day", ["01-31", "02-29", "03-29"]),
        (on_the(20, "stay")[-3:], "Every month on the 20th", ["01-22", "02-20", "03-20"]),
        (on_the(15, "next", MONTHS[::3]), "Every quarter on the 15th", ["02-15", "05-15", "08-15"]),
        (
            sorted(on_the(15, "previous") + on_the(31, "previous")),
            "Every month on the 15th and last day",
            ["01-12", "01-31", "02-15"],
        ),
        (
            [date(2023, 9, 1) + timedelta(14 * n) for n in range(9)],
            "Every other week on Friday",
            ["01-05", "01-19", "02-02"],
        ),
        (
            [date(2023, 6, 7) + timedelta(28 * n) for n in range(8)],
            "Every four weeks on Wednesday",
            ["01-17", "02-14", "03-13"],
        ),
    ],
)
def test_a_pattern_is_found_with_its_holiday_rule(paid, words, coming):
    pattern = patterns.find(paid, US)
    ahead = [f"{day:%m-%d}" for day in pattern.due_dates(US, date(2024, 1, 1), date(2024, 12, 1)) if day.year == 2024]
    assert (pattern.words, ahead[:3]) == (words, coming)


@pytest.mark.parametrize("gaps", [(31, 12, 55, 30, 9), (7, 7), (20, 41, 22, 39, 19, 44)])
def test_uneven_days_or_a_few_weeks_are_no_pattern(gaps):
    assert patterns.find([date(2023, 1, 3) + timedelta(sum(gaps[:n])) for n in range(len(gaps) + 1)], US) is None


def rent(amounts, payee="Oak Estates", words=""):
    return [
        f"{day},{-amount},5000,{payee},{words}"
        for day, amount in zip(on_the(5, "next"), amounts, strict=False)
        if amount
    ]


@pytest.fixture
def books(books):
    books.settings("opening_balance: {date: 2024-01-01, amount: 9000}")
    books.map(Premises="5000 operating", Sales="4000 operating seasonal")
    books.drop(HEADER, *(f"{month_end(month)},10,4000,," for month in MONTHS), name="sales.csv")
    return books.on("2024-01-01")


def days(books):
    return books.lookup("select cash_date, amount from cash.forecast_daily where parameter = 'Premises'")


def test_a_rent_is_forecast_on_its_day_at_its_latest_amount_beside_the_rest_of_its_line(books):
    sundries = [f"{day},-40,5000,," for day in on_the(20, "next")]
    books.drop(HEADER, *rent([1000] * 7 + [1200]), *sundries)
    assert figures(books, "Premises") == [-1240] * 12
    assert [days(books)[day] for day in ("2024-01-05", "2024-01-22", "2024-02-05")] == [-1200, -40, -1200]
    assert "was paid 1,200.00 on 2023-12-05, where 1,000.00 was" in books.said("recurring_payments_are_as_usual")
    assert books.verdict("days_agree_with_months").passed


def test_a_description_names_the_payee_whatever_month_it_is_for(books):
    books.drop(HEADER, *(f"{day},-700,5000,,Rent {day:%B %Y} #{day.month}" for day in on_the(5, "next")))
    assert (figures(books, "Premises")[0], set(methods(books, "Premises"))) == (-700, {"recurring payments"})
    assert books.verdict("recurring_payments_are_as_usual").passed


@pytest.mark.parametrize(
    ("amounts", "status", "state", "months"),
    [
        ([900] * 7, None, "missing", [-1800, -900]),
        ([900] * 6, "confirmed", "missing", [-1800, -900]),
        ([900] * 8, "ended", "ended", [0, 0]),
        ([900] * 6 + [0, 1800], None, "changed", [-900, -900]),
    ],
    ids=["late", "confirmed", "ended", "caught up"],
)
def test_what_is_expected_follows_the_ledger_and_peoples_word(books, amounts, status, state, months):
    books.drop(HEADER, *rent(amounts))
    books.table("recurring", "payee,status", *[f"OAK ESTATES Ltd,{status}"] * bool(status))
    assert (books.lookup(STATES), figures(books, "Premises")[:2]) == ({"Oak Estates": state}, months)
    assert ("was due 900.00" in books.said("recurring_payments_are_as_usual")) == (state == "missing")
    assert books.verdict("days_agree_with_months").passed


@pytest.mark.parametrize(
    ("amounts", "states"),
    [([900] * 5, ["stopped"]), ([900, 500, 1300, 700, 950, 400, 800, 1100], []), ([900] * 3 + [0, 0] + [900] * 3, [])],
    ids=["stopped", "varying", "seasonal"],
)
def test_what_is_not_steady_is_left_to_the_models(books, amounts, states):
    books.drop(HEADER, *rent(amounts))
    assert list(books.lookup(STATES).values()) == states
    assert books.column("select -sum(amount) from cash.regular_flows where parameter = 'Premises'") == [sum(amounts)]


@pytest.mark.parametrize(
    ("old", "new", "states", "figure"),
    [
        ([900] * 5, [0] * 5 + [1000] * 3, {"Oak Estates": "lapsed", "Elm Lets": "as_usual"}, -1000),
        ([900] * 4, [], {"Oak Estates": "lapsed"}, 0),
    ],
    ids=["replaced", "three months overdue"],
)
def test_one_that_is_over_is_not_forecast_again(books, old, new, states, figure):
    books.drop(HEADER, *rent(old), *rent(new, "Elm Lets"))
    assert (books.lookup(STATES), figures(books, "Premises")) == (states, [figure] * 12)
    assert books.verdict("recurring_payments_are_as_usual").passed


def test_one_that_has_just_stopped_is_still_warned_of(books):
    books.drop(HEADER, *rent([900] * 6))
    assert "was due 900.00 on 2023-11-06" in books.said("recurring_payments_are_as_usual")


@pytest.mark.parametrize(("january", "figure"), [([], -900), (["2024-01-03,-900"], -900), (["2024-01-03,-950"], -950)])
def test_the_open_month_expects_it_once(books, january, figure):
    books.drop(HEADER, *rent([900] * 8), *(f"{row},5000,Oak Estates," for row in january), "2024-01-09,1,4000,,")
    assert figures(books.on("2024-01-10"), "Premises")[:2] == [figure, figure]
    assert days(books).get("2024-01-10") == (None if january else -900)


def test_a_provisional_month_allows_for_the_payment_in_its_missing_days(books):
    books.drop(HEADER, *rent([900] * 8), "2024-01-02,1,4000,,")
    unloaded = books.on("2024-02-02").lookup("select parameter, amount from cash.forecast_unloaded")
    assert (unloaded["Premises"], figures(books, "Premises")[0]) == (-900, -900)


def test_an_adjustment_below_the_recurring_payments_falls_on_their_days(books):
    books.drop(HEADER, *rent([900] * 8))
    books.table("adjustments", "parameter,month,amount,reason", "Premises,2024-02,-450,Half a month free")
    assert days(books) == {"2024-01-05": -900, "2024-02-05": -450, "2024-03-05": -900}


def test_pay_that_rises_every_month_goes_on_rising_on_both_its_days(books):
    paydays = [
        (day, n) for n, month in enumerate(MONTHS) for each in (15, 31) for day in on_the(each, "previous", [month])
    ]
    books.drop(HEADER, *(f"{day},{-round(5000 * 1.01**n)},5000,Payroll Bureau," for day, n in paydays))
    january, february, *_ = figures(books, "Premises")
    assert [float(january), float(february)] == pytest.approx([-10000 * 1.01**8, -10000 * 1.01**9], rel=0.002)
    assert list(days(books))[:2] == ["2024-01-12", "2024-01-31"]


def paid_until_december(books, amounts):
    months = [add_months(date(2024, 1, 1), -back) for back in range(len(amounts), 0, -1)]
    paid = zip(on_the(25, "previous", months), amounts, strict=True)
    books.drop(HEADER, *(f"{day},{-round(amount)},5000,Payroll Bureau," for day, amount in paid if amount))
    return [-float(figure) for figure in figures(books, "Premises")]


def wobbling(amounts):
    return [amount * (1 + (0.008, -0.007, 0.002)[place % 3]) for place, amount in enumerate(amounts)]


def test_pay_that_grows_unevenly_goes_on_growing(books):
    ahead = paid_until_december(books, wobbling([9000 * 1.01**n for n in range(14)]))
    assert ahead[5] == pytest.approx(9000 * 1.01**19, rel=0.02)


def test_a_few_weeks_of_rises_are_no_growth(books):
    fridays = [date(2023, 11, 3) + timedelta(7 * n) for n in range(9)]
    books.drop(HEADER, *(f"{day},{-1000 - 30 * n},5000,Payroll Bureau," for n, day in enumerate(fridays)))
    assert set(books.column("select amount from cash.recurring_dues where due_date >= '2024-01-01'")) == {-1240}


BONUS_IN_MAY = [1000] * 4 + [1600] + [1000] * 7


@pytest.mark.parametrize(
    ("amounts", "ahead"),
    [
        (BONUS_IN_MAY, BONUS_IN_MAY),
        (BONUS_IN_MAY + [1000] * 4 + [1600, 1000, 1000, 1000] + [1100] * 4, [1.1 * each for each in BONUS_IN_MAY]),
        ([1000] * 12 + BONUS_IN_MAY, [1000] * 12),
        (([1000] * 11 + [1500]) * 2, [1000] * 11 + [1500]),
        ([1000] + ([1000] * 10 + [1500] * 2) * 2, [1000] * 10 + [1500] * 2),
        ([1000] * 4 + [0, 2000] + [1000] * 6, [1000] * 12),
        ([1000] * 6 + [1300] * 6, [1300] * 12),
        (wobbling([1000] * 7 + [1500]), [1000] * 12),
    ],
    ids=[
        "seen once",
        "twice, then a rise",
        "in one year of two",
        "just paid",
        "two just paid",
        "caught up",
        "a step",
        "a first bonus",
    ],
)
def test_a_bonus_comes_again_in_its_month_and_in_no_other(books, amounts, ahead):
    assert paid_until_december(books, amounts) == pytest.approx(ahead, rel=0.01)
    assert set(methods(books, "Premises")) == {"recurring payments"}


@pytest.mark.parametrize(("month", "day"), [(4, "2023-05-25"), (11, "2023-12-22")])
def test_a_peak_that_is_marked_as_a_one_off_is_not_expected_again(books, month, day):
    books.table("one_offs", "one_off_id,parameter,date,amount", f"severance,Premises,{day},-600")
    assert paid_until_december(books, [1000] * month + [1600] + [1000] * (11 - month)) == [1000] * 12
    assert books.lookup(STATES) == {"Payroll Bureau": "as_usual"}


def test_one_that_came_and_went_within_the_last_year_may_be_back_next_season(books):
    books.drop(HEADER, "2022-12-01,1,4000,,", name="earlier.csv")
    summer = [0] * 4 + [800] * 4 + [0] * 4
    assert (paid_until_december(books, summer), books.lookup(STATES)) == (summer, {"Payroll Bureau": "stopped"})


def test_two_extra_bills_are_no_season(books):
    assert paid_until_december(books, [800, 800, 3000, 4000] + [800] * 12) == [800] * 12
    assert set(methods(books, "Premises")) == {"recurring payments"}


def test_pay_with_a_summer_season_is_left_to_the_models(books):
    ahead = paid_until_december(books, wobbling(([1000] * 5 + [1500] * 4 + [1000] * 3) * 2))
    assert (books.lookup(STATES), [ahead[1], ahead[6]]) == ({}, pytest.approx([1000, 1500], rel=0.1))


@pytest.mark.parametrize(
    ("second", "since", "is_found"),
    [("2023-10-20", "2023-05-02", True), ("2023-10-26", "2023-05-02", False), ("2023-10-20", "2023-01-03", False)],
    ids=["to the day", "not to the day", "in a longer ledger"],
)
def test_a_young_ledger_needs_only_two_quarterly_payments(books, second, since, is_found):
    books.drop(HEADER, "2023-07-20,-7000,5000,Revenue,", f"{second},-7600,5000,Revenue,", f"{since},1,4000,,")
    assert (bool(books.lookup(STATES)), days(books) == {"2024-01-22": -7600}) == (is_found, is_found)
