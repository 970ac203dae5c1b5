from datetime import UTC, datetime

import polars as pl
import pytest

from cashops.access import approvals
from cashops.access.actors import Actor, Role
from cashops.core.errors import Refused
from cashops.domains.counterparties.bank_details import validity
from cashops.domains.counterparties.bank_details.actions import VerifyAccount
from cashops_tests.domains.counterparties.register import ANALYST

HEADER = "account_number,record_id,routing_number"
HOLDS = """select record_id, kind, counterparties.payment_holds.since::varchar, "until"::varchar
    from counterparties.payment_holds join counterparties.entity_members using (counterparty_id) order by all"""


@pytest.fixture
def vendors(register):
    register.write("rules/feeds.yaml", "counterparties/crm/accounts: {snapshots: complete}")
    register.records("Oakhurst Consulting Ltd", "Zephyr Media GmbH")
    snapshot(register, "2026-01-01", "11112222,a,", "33334444,b,021000021")
    return register


def snapshot(register, day, *rows):
    """Loaded by a whole run, since a change is dated by the run that first saw it."""
    register.drop("crm/accounts", HEADER, *rows)
    register.publish(day)


def test_check_digits():
    cases = [
        ("GB29 NWBK 6016 1331 9268 19", "021000021", None),
        ("iban gb29nwbk60161331926819", "60-16-13", None),
        ("GB29NWBK60161331926818", None, "IBAN"),
        ("GB29NWBK6016133192681", None, "IBAN"),
        ("AC1234567890123", "37040044", None),
        ("12345678", "021000022", "routing number"),
    ]
    rows = pl.DataFrame(cases, ["account_number", "routing_number", "fault"], orient="row")
    assert validity.faults(rows).to_list() == rows["fault"].to_list()


def test_a_first_load_is_verified_unless_an_account_is_shared_or_cannot_be_right(register):
    register.records("Oakhurst Ltd", "Zephyr GmbH", "Quillon Ltd", "Fenwick Ltd", "Marlowe Ltd")
    register.drop("crm/accounts", HEADER, "11112222,a,", "1111-2222,b,", "GB29NWBK60161331926818,c,", "55556666,d,")
    register.drop("crm/accounts", HEADER, "77778888,e,")
    assert register.rows(HOLDS) == [
        *(
            ("a", "shared_account", None, None),
            ("b", "shared_account", None, None),
            ("c", "invalid_account", None, None),
        )
    ]
    said = register.said("bank_details_are_verified")
    assert "1 bank account cannot be right" in said and "2 bank accounts wait for a call-back" in said


def test_an_account_is_shared_however_it_is_written(register):
    register.records("Oakhurst Ltd", "Zephyr GmbH", "Quillon Ltd", "Fenwick Ltd", "Marlowe Ltd", "Kestrel Ltd")
    british = ("GB29NWBK60161331926819,a,", "31926819,b,60-16-13", "31926819,c,20-00-00")
    german = (
        "IBAN DE89370400440532013000,d,COBADEFF",
        "DE89 3704 0044 0532 0130 00,e,COBADEFFXXX",
        "532013000,f,37040044",
    )
    register.drop("crm/accounts", HEADER, *british, *german)
    assert [row[0] for row in register.rows(HOLDS)] == list("abdef")


def test_only_an_american_routing_number_is_checked_and_a_later_account_corrects_a_bad_one(register):
    register.records(*({"legal_name": name, "jurisdiction": name[:2]} for name in ("CAmber", "USk", "GBay")))
    register.drop("crm/accounts", HEADER, "1112222,a,000412345", "3334444,b,000412345", "GB29NWBK60161331926818,c,")
    assert [row[:2] for row in register.rows(HOLDS)] == [("b", "invalid_account"), ("c", "invalid_account")]
    register.drop("crm/accounts", HEADER, "GB29NWBK60161331926819,c,")
    assert [row[:2] for row in register.rows(HOLDS)] == [("b", "invalid_account"), ("c", "unverified_account")]


@pytest.mark.integration
def test_a_change_waits_for_a_call_back_and_a_second_person(vendors):
    snapshot(vendors, "2026-01-10", "99990000,a,", "33334444,b,")
    assert vendors.published(HOLDS) == [("a", "unverified_account", "2026-01-10", None)]
    [(waiting, before)] = vendors.published(
        "select detail_id, previous_account from counterparties.bank_details where state = 'waiting'"
    )
    assert before == "11112222"
    call, now = (
        VerifyAccount(detail_id=waiting, spoke_to="Pat", phone="555 0100", called_on="2026-01-11"),
        datetime.now(UTC),
    )
    number = approvals.submit(vendors.project, ANALYST, call, now)
    assert vendors.on("2026-01-11").rows(HOLDS)
    with pytest.raises(Refused, match="someone else must approve"):
        approvals.decide(vendors.project, Actor("Ana", "test", frozenset(Role)), number, now, approve=True)
    approvals.decide(vendors.project, Actor("Bo", "test", frozenset({Role.APPROVER})), number, now, approve=True)
    assert not vendors.on("2026-01-11").rows(HOLDS)

    snapshot(vendors, "2026-01-20", "11112222,a,", "33334444,b,011000015")
    assert vendors.published(HOLDS) == [
        *(("a", "reverted_account", "2026-01-10", None), ("b", "unverified_account", "2026-01-20", None))
    ]


@pytest.mark.integration
def test_a_change_to_another_vendors_account_holds_both_and_an_old_account_is_asked_about_again(vendors):
    snapshot(vendors, "2026-01-10", "33334444,a,", "33334444,b,021000021")
    assert [row[:3] for row in vendors.published(HOLDS)] == [
        *(("a", "shared_account", "2026-01-10"), ("a", "unverified_account", "2026-01-10")),
        ("b", "shared_account", "2026-01-10"),
    ]
    snapshot(vendors, "2026-05-01", "11112222,a,", "33334444,b,021000021", "0,b,")
    assert vendors.published(HOLDS) == [
        *(("a", "unverified_account", "2026-01-10", "2026-05-01"), ("a", "unverified_account", "2026-05-01", None))
    ]
