"""A run works only on what has changed, and must give just what starting afresh would."""

import random
from datetime import date, timedelta

import duckdb
import pytest

from cashops.domains.cash import inputs
from cashops.engine import bundles, groups, publishing
from cashops_tests.support import mt940

pytestmark = pytest.mark.integration

HEADER = "unique_id,post_date,amount,gl_account,cash_code,counterparty,description,reference,status,void_date"
LEGS = "unique_id,transaction_id,gl_account,amount,post_date"
ACCOUNTS = 4000, 5000, 5100, 7000


def transaction(chance, number):
    """Its amount, payee and reference follow from its id, so that they recur, and some voids meet their reversals."""
    day = date(2024, 1, 1) + timedelta(3 * number)
    status = chance.choice(["", "", "", "void"])
    voided = day + timedelta(3) if status and chance.random() < 0.5 else ""
    amount = (100 if number % 2 else -100) * (1 + number // 2 % 3)
    about = f"{chance.choice(ACCOUNTS)},MAIN,P{number % 5},{chance.choice(['Rent', 'Fee', 'Other'])}"
    return f"t{number},{day},{amount},{about},r{number // 2},{status},{voided}"


def drop_transactions(books, chance, turn):
    """Some are new, and some take the place of earlier ones."""
    numbers = {*chance.sample(range(20), 2), 20 + turn}
    books.drop(HEADER, *(transaction(chance, number) for number in sorted(numbers)), name=f"{turn}.csv")


def drop_legs(books, chance, turn):
    """Of a transaction that is there, of one that may come, and of none."""
    rows = []
    for number in (chance.randrange(20), 21 + turn):
        half = (50 if number % 2 else -50) * (1 + number // 2 % 3)
        rows += [f"l{number}{part},t{number},{chance.choice(ACCOUNTS)},{half},2024-02-01" for part in "ab"]
    books.legs(LEGS, *rows, f"g{turn % 3},,9000,{turn + 1},2024-02-02", name=f"{turn}.csv")


def drop_statement(books, chance, turn):
    day = f"2024-02-{1 + turn:02}"
    books.bank(mt940(0, (day, 7 + turn, f"in{turn}"), (day, -7 - turn, f"out{turn}")), name=f"{turn}.txt")


def edit_rules(books, chance, turn):
    words = chance.choice(["rent", "fee"])
    books.rules(f"w,DESCRIPTION,,,,{words},Costs", "s,GL_EXACT,4000,,,,Sales", "k,GL_EXACT,7000,,,,Plant")


def test_every_table_is_published_as_if_made_afresh(books, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_ROWS_WITHOUT_A_DELTA", 0)
    chance = random.Random(1)
    books.parameters("Sales,operating", "Costs,operating", "Plant,investing")
    books.settings("legs: {gl_only_accounts: ['9000'], differences: keep}")
    books.table("accounts", "cash_code,bank_account,transactions", "MAIN,,", "SAVINGS,12345,bank")
    edit_rules(books, chance, 0)
    books.drop(HEADER, *(transaction(chance, number) for number in range(20)))
    books.publish()
    changes = [
        drop_transactions,
        drop_legs,
        drop_legs,
        drop_transactions,
        drop_statement,
        edit_rules,
        drop_transactions,
    ]
    deltas = set()
    for turn, change in enumerate(changes):
        change(books, chance, turn)
        tables = books.publish().version.tables
        deltas |= {name for name, table in tables.items() if table.delta}
        for name in (
            tables
            if turn == len(changes) - 1
            else ("merged_transactions", "cleaned_transactions", "categorized_transactions")
        ):
            rows = f"from cash.{name} order by all"
            assert books.published(rows) == books.rows(rows), (turn, name)
    assert deltas >= {"merged_transactions", "merged_gl_distributions", "cleaned_transactions", "orphan_legs"}


def _epoch(books, table):
    with duckdb.connect(books.project.warehouse("cash")) as con:
        return con.execute("select state ->> 'epoch' from meta.patch_states where name = ?", [table]).fetchall()


def test_a_small_drop_leaves_the_rest_alone_and_a_large_one_starts_afresh(books, monkeypatch):
    monkeypatch.setattr(groups, "FEW_ROWS", 2)
    chance = random.Random(1)
    books.drop(HEADER, *(transaction(chance, number) for number in range(20)))
    books.publish()
    first = _epoch(books, "cleaned_transactions")
    books.drop(HEADER, transaction(chance, 20), name="b.csv")
    assert {"rates", "merged_gl_distributions", "leg_sections"} <= books.publish().reused
    assert _epoch(books, "cleaned_transactions") == first
    books.drop(HEADER, *(transaction(chance, number) for number in range(21, 29)), name="c.csv")
    books.publish()
    assert _epoch(books, "cleaned_transactions") != first
    assert books.published("select count(*) from cash.merged_transactions") == [(29,)]


def test_a_row_whose_id_was_repeated_for_a_while_is_still_published(books, monkeypatch):
    monkeypatch.setattr(publishing, "MOST_ROWS_WITHOUT_A_DELTA", 0)
    header = "unique_id,post_date,amount,status,void_date"
    books.drop(header, "a:void,2024-01-05,5,,")
    books.publish()
    books.drop(header, "a,2024-01-06,7,void,2024-01-07", name="b.csv")
    assert books.attempt().failure
    books.drop(header, "a,2024-01-06,7,,", name="c.csv")
    books.publish()
    for table in ("cleaned_transactions", "categorized_transactions"):
        assert books.published(f"select unique_id, signed_amount from cash.{table} order by 1") == [
            ("a", 7),
            ("a:void", 5),
        ]


def test_small_files_are_read_in_bundles_and_still_compared_with_each_other(books, monkeypatch):
    monkeypatch.setattr(bundles, "FILES_IN_A_BUNDLE", 2)
    for day in range(1, 7):  # each export repeats two days of the last, and has no ids
        rows = (f"2024-01-0{each},{10**each},Sale {each}" for each in range(day, day + 3))
        books.drop("post_date,amount,description", *rows, name=f"{day}.csv")
        counted = books.rows("select count(*), sum(amount) from cash.merged_transactions")
        assert counted == [(day + 2, sum(10**each for each in range(1, day + 3)))]
    assert len(inputs.read(books.run()).values["transaction_files"]) == 5
