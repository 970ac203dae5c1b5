"""From an unfamiliar export to a statement."""

import io
import sys

import pytest

REGISTER = """\
Northfield Council: payments over 500
Date paid,Supplier name,Purpose,Amount paid,Ward
{day}/01/2024,Acme,Paper,"1,200.00",North
02/02/2024,Apex,Ink,800.00,South
"""


@pytest.fixture
def export(tmp_path):
    def write(text, name="export.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_inspect_changes_nothing_until_it_is_told_to_write(books, cashops, export):
    books.feeds("# Our feeds.")
    path = export(REGISTER.format(day=31))
    printed = cashops("inspect", path).out
    assert "2 loaded" in printed
    assert "post_date: Date paid" in printed
    assert not books.project.inbox.exists()
    cashops("inspect", path, "--set", "sign=outflow_positive", "--set", "cash_code=OPS", "--write")
    assert books.rows("select cash_date, amount, counterparty, cash_code from cash.merged_transactions order by 1") == [
        ("2024-01-31", -1200, "Acme", "OPS"),
        ("2024-02-02", -800, "Apex", "OPS"),
    ]
    assert "# Our feeds." in (books.project.rules / "feeds.yaml").read_text()


def test_an_ambiguous_date_is_asked_about_and_not_guessed(books, cashops, export):
    path = export(REGISTER.format(day="05"))
    assert "date_order" in cashops("inspect", path, "--write", status=1).err
    assert not books.project.inbox.exists()
    assert "2024-01-05" in cashops("inspect", path, "--set", "date_order=dmy").out


def test_an_entry_that_would_change_loaded_figures_needs_its_own_folder(books, cashops, export):
    books.drop("post_date,amount", "2024-01-31,10")
    books.publish()
    arguments = ("inspect", export(REGISTER.format(day=31)), "--set", "sign=outflow_positive", "--write")
    assert "a folder of its own" in cashops(*arguments, status=1).err
    cashops(*arguments, "--feed", "cash/transactions/council")
    assert books.on("2024-04-01").column("select sum(amount) from cash.merged_transactions") == [-1990]


def test_a_bank_statement_is_recognised(books, cashops, export):
    path = export(":20:S\n:25:1\n:60F:C240105USD0,\n:61:240105C5,NTRFNONREF\n:62F:C240105USD5,\n-", "download")
    assert "as cash/bank_statements" in cashops("inspect", path).out


def test_results_are_utf8_in_an_ascii_locale(cashops, tmp_path, monkeypatch):
    (path := tmp_path / "ledger.csv").write_text("post_date,amount,description\n2024-01-15,5,Café", encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    cashops("inspect", path)
    assert "Café" in output.buffer.getvalue().decode()
