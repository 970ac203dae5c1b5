"""Holds, from a drop to the payment run, through the commands and the API. Every party here is invented."""

import json

import duckdb

from cashops.domains.outlook.job import JOB as OUTLOOK
from cashops.engine import running
from cashops_tests.domains.counterparties.register import Register


def test_the_payment_run_knows_of_a_hold_before_the_outlook_has_run(firm, cashops):
    def listed(*arguments):
        return json.loads(cashops(*arguments, "--format", "json").out)

    def held():
        return sorted(bill["bill_id"] for bill in listed("payment-run") if "Screening" in (bill["why_not"] or ""))

    register, day = Register(firm), "2024-03-05"
    bills = ("1,BRINDLE OPTICS LTD,2024-03-06,10", "2,Tarn Valley Foods,2024-03-06,20", "3,Ivo Brandt,2024-03-06,30")
    firm.drop("bill_id,supplier,due_date,amount_due", *bills, "4,Clean Ltd,2024-03-06,40", feed="payables")
    firm.publish(day)
    assert held() == []
    firm.write("data/inbox/watchlists/own/1.csv", "entry_id,name", "1,Secret Owner", "2,Ivo Brandt")
    firm.write("data/inbox/counterparties/crm/accounts/1.csv", "account_number,record_id", "11112222,e")
    firm.write("data/inbox/counterparties/crm/accounts/2.csv", "account_number,record_id", "99990000,e")
    register.publish("2026-06-01")
    assert held() == ["1", "2", "3"]

    assert [each["entries"] for each in listed("counterparties", "watchlists")] == [2]
    assert "blocked by the 50% rule" in cashops("counterparties", "hits").out
    [hit], [account] = listed("counterparties", "hits"), listed("counterparties", "bank-details")
    cashops("counterparties", "clear-hit", hit["hit_id"], "--reason", "Passport seen")
    assert not listed("counterparties", "hits") and listed("counterparties", "hits", "--all")[0]["state"] == "cleared"
    call = ("--spoke-to", "Pat", "--phone", "555 0100", "--called-on", "2026-06-01")
    cashops("--user", "Ana", "counterparties", "verify-account", account["detail_id"], *call)
    cashops("--user", "Bo", "approve", 1)
    register.publish("2026-06-01")
    with duckdb.connect(firm.project.warehouse("outlook")) as con:
        assert not running.execute(OUTLOOK, firm.on(day).run(), con, running.Selection.whole(OUTLOOK.pipeline)).failure
    assert held() == ["3"] and "Ivo Brandt" in cashops("payment-alerts").out


def test_a_group_is_decided_whole_or_not_at_all(firm, person):
    ana, route = person("analyst"), "/counterparties/decide-group"
    ana.post("/counterparties/different", one="crm/c", other="crm/f")
    assert "says that they are different" in ana.refusal(route, same=["crm/c", "crm/d", "crm/f"])
    # Had the first of those been kept, this would repeat it.
    assert "2 are the same" in str(ana.post(route, same=["crm/c", "crm/d"], different=["crm/e"]))
