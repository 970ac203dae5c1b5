"""The forecast's accuracy on public data, and what training costs."""

import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from datetime import date
from itertools import product

import numpy as np
import pandas as pd
import polars as pl

from cashops.domains.cash.calendar import add_months, months_between
from cashops.domains.cash.forecast import combining, intervals, training
from cashops.domains.cash.forecast.adjusting import Adjusted
from cashops.domains.cash.rules.settings import Forecast
from cashops_tests.benchmarks import forecast_data, forecast_weeks
from cashops_tests.benchmarks.measuring import measure, report
from cashops_tests.support import Books

RECIPES = {
    "Default": "",
    "Default, without Chronos": "chronos: none",
    "Weekly-first": "precedence: [weekly, monthly]",
}


def loaded(folder, flows, origin, since=date.min):
    books = Books(folder).on(origin.isoformat())
    names = flows["series"].unique().sort().to_list()
    accounts = {name: 1000 + number for number, name in enumerate(names)}
    books.parameters(*(f"p{account},operating,auto" for account in accounts.values()))
    books.rules(*(f"r{account},GL_EXACT,{account},,,,p{account}" for account in accounts.values()))
    flows = flows.with_columns(pl.col("series").replace_strict(accounts))
    flows = flows.rename({"day": "post_date", "series": "gl_account"})
    books.drop(flows.filter(pl.col("post_date").is_between(since, origin, "left")).write_csv())
    by_month = flows.group_by(pl.col("post_date").dt.month_start(), "gl_account").agg(pl.sum("amount"))
    return books, Counter({(month, f"p{account}"): float(amount) for month, account, amount in by_month.rows()})


def stock_autogluon(histories, steps, frequency):
    """`TimeSeriesPredictor` on the plain series, with the models of its light preset and our Chronos-2 for its own."""
    from autogluon.timeseries import TimeSeriesPredictor

    from cashops.domains.cash.forecast.autogluon import MODELS

    stamps = pd.date_range(end="2019-12-31", periods=histories.shape[1], freq=frequency)
    rows = {"item_id": np.arange(len(histories)).repeat(len(stamps)), "timestamp": np.tile(stamps, len(histories))}
    data = pd.DataFrame(rows | {"target": histories.ravel()})
    with tempfile.TemporaryDirectory() as path, warnings.catch_warnings(action="ignore"):
        predictor = TimeSeriesPredictor(prediction_length=steps, eval_metric="MASE", path=f"{path}/it", verbosity=0)
        predictor.fit(data, hyperparameters=MODELS | {"Chronos2": {"model_path": Forecast().chronos}})
        return predictor.predict(data)["mean"].to_numpy().reshape(-1, steps)


def _one_origin(folder, flows, origin, errors, inside):
    books, actuals = loaded(folder, flows, origin)
    months, names = months_between(origin, add_months(origin, 11)), sorted({name for _, name in actuals})
    truth = np.array([[actuals[month, name] for month in months] for name in names])
    past = months_between(flows["day"].min(), add_months(origin, -1))
    history = np.array([[actuals[month, name] for month in past] for name in names])
    errors["Same month last year"] += np.abs(history[:, -12:] - truth).sum()
    errors["Stock AutoGluon"] += np.abs(stock_autogluon(history, 12, "MS") - truth).sum()
    for recipe, setting in RECIPES.items():
        books.settings(f"forecast: {{{setting}}}", f"opening_balance: {{date: {origin}, amount: 0}}")
        books.publish()
        training.train(books.project)
        said = books.rows("select month, parameter, sum(amount)::double from cash.cashflow_forecast group by all")
        errors[recipe] += sum(abs(amount - actuals[date.fromisoformat(month), name]) for month, name, amount in said)
        if recipe != "Default":
            continue
        # A series' main direction stands for it. Its few refunds are not worth an interval's test.
        for month, name, low, high in books.rows(
            """select month, parameter, sum(low)::double, sum(high)::double from cash.cashflow_forecast
            group by all having sum(low) != sum(high)"""
        ):
            inside["series"].append(low <= actuals[date.fromisoformat(month), name] <= high)
        ranges = books.rows("select cash_low::double, cash_high::double from cash.cash_position_risk order by month")
        inside["balance"] += [
            low <= cash <= high for (low, high), cash in zip(ranges, truth.sum(0).cumsum(), strict=True)
        ]


def _compare(title, folder, flows, origins):
    errors, inside = Counter(), {"series": [], "balance": []}
    for origin in origins:
        _one_origin(folder / f"{title} {origin}", flows, origin, errors, inside)
    print(f"{title}: error against the same month last year, from {len(origins)} origins")
    for recipe, error in errors.items():
        print(f"  {recipe:<32}{error / errors['Same month last year']:.3f}")
    for kind, found in inside.items():
        print(f"  {f'Within the 80% interval: {kind}':<42}{np.mean(found):.0%} of {len(found)}")


def treasury(folder):
    origins = [date(year, 10, 1) for year in range(2008, 2012)]
    _compare("Treasury, the 20 largest", folder, forecast_data.treasury(0, 20), origins)
    _compare(
        "Treasury, the next 40", folder, forecast_data.treasury(20, 40), [add_months(each, -6) for each in origins]
    )


def school(folder):
    _compare("School checks", folder, forecast_data.school(), [date(2024, 8, 1), date(2024, 11, 1), date(2025, 2, 1)])


def short_history(folder):
    """The error with only so many months loaded. Last year's is that of the whole data, even where it is not loaded."""
    cases = {
        "Treasury, the 20 largest": (forecast_data.treasury(0, 20), [date(year, 10, 1) for year in range(2008, 2012)]),
        "Treasury, the next 40": (forecast_data.treasury(20, 40), [date(year, 4, 1) for year in range(2008, 2012)]),
        "School checks": (forecast_data.school(), [date(2024, 8, 1), date(2024, 11, 1), date(2025, 2, 1)]),
    }
    for title, (flows, origins) in cases.items():
        print(f"{title}: error against the same month last year, and against the baseline that so little allows")
        for months in (6, 12, 18, 24, 60):
            usable = [origin for origin in origins if add_months(origin, -months) >= flows["day"].min().replace(day=1)]
            errors = sum(_short(folder / f"{title} {months} {origin}", flows, origin, months) for origin in usable)
            if usable:
                ratios = f"{errors[0] / errors[1]:.3f}  {errors[0] / errors[2]:.3f}"
                print(f"  {months:>2} months, from {len(usable)} origins  {ratios}", flush=True)


def _short(folder, flows, origin, months):
    books, actuals = loaded(folder, flows, origin, since=add_months(origin, -months))
    if months > 24:
        books.publish()
        training.train(books.project)
        books.on(origin.isoformat())
    said = books.rows(
        """select month, parameter, sum(amount)::double, sum(baseline_amount)::double
        from cash.cashflow_forecast group by all"""
    )
    figures = {(date.fromisoformat(month), name): rest for month, name, *rest in said}
    errors = np.zeros(3)
    for month, name in product(months_between(origin, add_months(origin, 11)), {name for _, name in actuals}):
        ours, baseline = figures.get((month, name), (0, 0))
        errors += np.abs(np.array([ours, actuals[add_months(month, -12), name], baseline]) - actuals[month, name])
    return errors


def weeks(folder):
    """One start gives one path, so this takes many. Each has two years of history, which needs no training."""
    treasury_starts = months_between(date(2007, 7, 1), date(2012, 6, 1))[::4]
    for title, flows, origins in (
        ("Treasury, the 20 largest", forecast_data.treasury(0, 20), treasury_starts),
        ("Treasury, the next 40", forecast_data.treasury(20, 40), treasury_starts),
        ("School checks", forecast_data.school(), months_between(date(2024, 6, 1), date(2025, 10, 1))[::2]),
    ):
        errors, inside = defaultdict(list), []
        for origin in origins:
            recent = flows.filter(pl.col("day") >= add_months(origin, -24))
            books, _ = loaded(folder / f"{title} {origin}", recent, origin)
            books.settings(f"opening_balance: {{date: {origin}, amount: 0}}")
            inside += forecast_weeks.score(books, recent, origin, stock_autogluon, errors)
        print(f"{title}, from {len(origins)} origins: {np.mean(inside):.0%} of days were within the 80% interval")
        forecast_weeks.report(errors)


def _dues_met(books, lines, origin):
    """For each payment that is expected in the next thirteen weeks, whether it came within a week and a tenth."""
    paid = defaultdict(list)
    for payee, _, day, amount in lines.group_by("counterparty", "series", "day").sum().rows():
        paid[payee].append((day, float(amount)))
    dues = books.rows(
        f"""select payee, due_date, amount::double from cash.recurring_dues join (
            select recurring_id, payee from cash.recurring_payments
        ) using (recurring_id) where due_date between '{origin}' and date '{origin}' + 90"""
    )
    return [
        any(abs(day - date.fromisoformat(due)).days <= 7 and abs(sum_ / amount - 1) <= 0.1 for day, sum_ in paid[payee])
        for payee, due, amount in dues
    ]


def recurring(folder):
    """The school's checks with their payees, so that recurring payments are found, and without."""
    lines = forecast_data.school_lines().join(forecast_data.school(), on="series", how="semi")
    errors, met = defaultdict(Counter), []
    for origin, has_payees in product(months_between(date(2023, 6, 1), date(2025, 10, 1))[::4], (False, True)):
        flows = lines if has_payees else lines.drop("counterparty")
        books, actuals = loaded(folder / f"{origin} {has_payees}", flows, origin, since=add_months(origin, -24))
        said = books.rows("select month, parameter, sum(amount)::double from cash.cashflow_forecast group by all")
        months = [month.isoformat() for month in months_between(origin, add_months(origin, 2))]
        errors["Lines by month"][has_payees] += sum(
            abs(amount - actuals[date.fromisoformat(month), name]) for month, name, amount in said if month in months
        )
        for first, last, net in books.rows(
            "select first_day, last_day, inflows + outflows from cash.cash_position_weekly"
        ):
            week = pl.col("day").is_between(date.fromisoformat(first), date.fromisoformat(last))
            errors["Weekly net flow"][has_payees] += abs(float(net - lines.filter(week)["amount"].sum()))
        met += _dues_met(books, lines, origin)
    print(f"School checks: {np.mean(met):.0%} of {len(met)} recurring payments came as expected")
    for measure_name, error in errors.items():
        print(f"  {measure_name}, with payees over without  {error[True] / error[False]:.3f}", flush=True)


def nn5(_):
    """The data is weekly and has no days, so this is the ensemble and its intervals without the calendar."""
    from cashops.domains.cash.forecast import members

    totals, steps = forecast_data.nn5(), 8
    history, truth = totals[:, :-steps], totals[:, -steps:]
    models, _ = members.load(Forecast().chronos, "W")
    backs = (24, 21, 18, 15, 12, 9, 6, 3, 2, 1, 0)
    questions = (
        (back, {n: Adjusted(each, np.ones(steps)) for n, each in enumerate(history[:, : -back or None])})
        for back in backs
    )
    answers = combining.roll(questions, dict(enumerate(history)), list(models.values()))
    said = np.array([answer.combined for answer in answers if not answer.back])
    tried = [
        {"parameter": str(answer.key), "direction": "inflow", "month": step - answer.back, "horizon": step + 1}
        | {"amount": amount, "actual": history[answer.key, step - answer.back]}
        for answer in answers
        for step, amount in enumerate(answer.combined[: answer.back])
    ]
    spread = intervals.calibrate(pl.DataFrame(tried))
    ranges = {(n, step): spread.around((str(n), "inflow"), step + 1, each) for (n, step), each in np.ndenumerate(said)}
    compared = {
        "Last week": history[:, -1:],
        "Same week last year": history[:, -52 : steps - 52],
        "Stock AutoGluon": stock_autogluon(history, steps, "W"),
        "Default": said,
    }
    print("NN5: MASE, eight weeks ahead; the aim is stock AutoGluon's")
    for name, figures in compared.items():
        print(f"  {name:<40}{(np.abs(figures - truth).mean(1) / np.abs(np.diff(history)).mean(1)).mean():.3f}")
    inside = [ends["low"] <= float(truth[place]) <= ends["high"] for place, ends in ranges.items()]
    print(f"  {'Within the 80% interval':<40}{np.mean(inside):.0%} of {len(inside)}", flush=True)


def train(folder):
    for count in (40, 400):
        books, _ = loaded(folder / str(count), forecast_data.synthetic(count, date(2025, 12, 31)), date(2026, 1, 1))
        books.publish()
        program = f"import sys, pathlib; from {training.__name__} import *; train(Project(pathlib.Path(sys.argv[1])))"
        report(
            f"Train and backtest {count} series of five years",
            measure(sys.executable, "-c", program, folder / str(count)),
        )
        assert not training.wanted(books.project)


BENCHMARKS = (treasury, school, short_history, weeks, recurring, nn5, train)
