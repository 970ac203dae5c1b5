"""Search, and the rows behind a figure."""

from datetime import date

import pytest

from cashops.core.errors import Refused
from cashops.domains.counterparties.master import finding, source_rows
from cashops.engine.statements import query


def built(register, *tables):
    return [register.made(name) for name in tables][-1].warehouse.con


def test_search_finds_a_name_an_owner_or_a_number_however_it_is_written(register, monkeypatch):
    register.drop(
        "crm",
        "record_id,legal_name,ein,registration_number,customer_number,updated_at",
        "C001,O'Neil & Söhne G.m.b.H.,,,k-77,",
        'C002,"A.B.C. Smith-Jones, Inc.",34-1234568,HE 0318842,,2020-01-01',
    )
    register.drop(
        "erp",
        "record_id,legal_name,ein,registration_number,other_names",
        "V1,ABC Smith Jones Inc,341234568,HE318842,Blue Café; Red Inn",
    )
    register.drop("crm/people", "record_id,name", 'C001,"Demov, Ilya"')
    register.drop("crm/accounts", "account_number,record_id", "GB29 NWBK 6016 1331 9268 19,C001")
    con = built(register, "beneficial_owners", "accounts")
    monkeypatch.setattr(finding.published, "tables", lambda _: {"records"})
    cases = {
        **dict.fromkeys(("oneil and sohne gmbh", "O Neil", "o’neil&söhne"), ("O", "Name")),
        **dict.fromkeys(("smithjones", "a b c smith", "Jones, A.B.C."), ("A", "Name")),
        **dict.fromkeys(("c001", "CRM/c001"), ("O", "Id")),
        **dict.fromkeys(("34-1234568", "341234568", "he 0318842"), ("A", "Identifier")),
        **dict.fromkeys(("blue cafe", "Red Inn"), ("A", "Other name")),
        "K-77": ("O", "Identifier"),
        "ilya demov": ("O", "Owner or officer"),
        "gb29nwbk60161331926819": ("O", "Bank account"),
    }
    found = {text: [(row[1][0], row[-2]) for row in finding.search(con, text).rows()] for text in cases}
    assert found == {text: [expected] for text, expected in cases.items()}
    assert all(finding.search(con, text).is_empty() for text in ("(.*", "%", "zebra", "blue inn"))
    assert finding.named(con, "CRM/c001").records == [("crm", "C001")]
    with pytest.raises(Refused, match="No counterparty or record is called"):
        finding.named(con, "Ilya Demov")


def test_the_rows_behind_a_turnover_add_up_to_it_on_a_joint_account_too(register):
    register.records("Alder Ltd", "Quartz Ltd")
    register.drop("crm/accounts", "account_number,record_id", "11112222,a", "11112222,b", "33334444,b")
    register.drop(
        "crm/transactions",
        "transaction_id,account_number,booked_on,amount,currency",
        *("1,11112222,2026-01-01,10,USD", "2,33334444,2026-02-01,-5,USD", "3,33334444,2026-02-01,7,EUR"),
    )
    con = built(register, "turnover", "joint_transactions")

    def moved(who, **only):
        narrowing = source_rows.Narrowing(**only)
        return query(con, *source_rows.selection("transactions", who, narrowing, ["joint_transactions"]))["moved"].sum()

    turnover = register.rows("select counterparty_id, currency, amount from counterparties.turnover order by amount")
    assert [moved(who, currency=currency) for who, currency, _ in turnover] == [7, 10, 15] == [t[2] for t in turnover]
    assert moved(turnover[2][0], currency="USD", after=date(2026, 1, 1)) == 5
