"""`query`, `status` and `statement`."""

import csv
import io
import json

import pytest

HEADER = "unique_id,post_date,amount,gl_account,description"


@pytest.fixture
def published(books):
    books.map(Sales="4000 operating")
    books.drop(HEADER, "007,2024-01-31,1234.5,4000,=SUM(A1)", "8,2024-01-31,-2,4000,[bold]x\x1b[31m")
    books.publish()
    return books


def test_json_has_money_as_text_and_dates_in_iso_form(published, cashops):
    sql = "select unique_id, cash_date, signed_amount from cash.categorized_transactions order by 1 limit 1"
    assert json.loads(cashops("query", sql, "--format", "json").out) == [
        {"unique_id": "007", "cash_date": "2024-01-31", "signed_amount": "1234.50"}
    ]


def test_users_text_stays_text_in_a_spreadsheet_and_a_terminal(published, cashops):
    sql = "select description, signed_amount from cash.categorized_transactions order by unique_id"
    rows = list(csv.reader(io.StringIO(cashops("query", sql, "--format", "csv").out)))
    assert (rows[1][0], rows[2][1]) == ("'=SUM(A1)", "-2.00")
    table = cashops("query", sql).out
    assert "[bold]x" in table
    assert "\x1b" not in table


def test_a_query_may_pivot(published, cashops):
    sql = "pivot (values ('Jan', 1), ('Feb', 2), ('Jan', 4)) as flows(month, amount) on month using max(amount);"
    assert json.loads(cashops("query", sql, "--format", "json").out) == [{"Feb": 2, "Jan": 4}]


@pytest.mark.parametrize(
    "sql",
    [
        "drop view cash.rules",
        "select 1; select 2",
        "copy cash.rules to '{root}/out.csv'",
        "explain analyze copy cash.rules to '{root}/out.csv'",
        "copy (pivot cash.rules on type) to '{root}/out.csv'",
        "from read_csv('{root}/rules/cash/rules.csv')",
        "from cash.nothing",
        "selec",
    ],
)
def test_a_query_only_reads_what_is_published(published, cashops, sql):
    printed = cashops("query", sql.format(root=published.project.root), status=1)
    assert not printed.out
    assert "Traceback" not in printed.err
    assert not (published.project.root / "out.csv").exists()


def test_a_query_cannot_write_over_a_published_file(published, cashops):
    [path] = published.project.published("cash").glob("tables/rules-*")
    before = path.read_bytes()
    cashops("query", f"explain analyze copy (select 1) to '{path}' (use_tmp_file false)", status=1)
    assert path.read_bytes() == before


def test_before_any_run_readers_say_what_to_do(books, cashops):
    assert "Drop an export" in cashops("statement", status=1).err
    assert "Drop an export" in cashops("status").out


def test_after_a_refusal_the_last_version_is_served_and_marked_stale(published, cashops):
    published.rules("r1,GL_EXACT,4000,,,,Sails")
    published.attempt()
    printed = cashops("query", "select sum(amount) from cash.cashflow_monthly", "--format", "csv")
    assert printed.out.splitlines()[1] == "1232.50"
    assert "is stale: the rules have changed" in printed.err
    assert 'rules/cash/rules.csv, row 2, column parameter: "Sails"' in cashops("status").out


def test_a_folder_that_is_no_project_is_named(books, cashops):
    books.project.rules.rmdir()
    assert "is not a cashops project" in cashops("status", status=1).err


@pytest.mark.parametrize("arguments", [["run", "--as-of", "31/01/2024"], ["run", "treasury"], ["close", "2024-13"]])
def test_wrong_usage_exits_with_2(books, cashops, arguments):
    assert not cashops(*arguments, status=2).out
