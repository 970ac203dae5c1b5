"""For each domain, the files of a small project on one day and then on a later one."""

from datetime import date

from cashops_tests.support import as_csv

DAYS = date(2024, 3, 1), date(2024, 4, 1)


def _ledger(numbers, amount):
    rows = (f"t{n},2024-0{1 + n % 3}-{1 + n % 28:02},{amount * n}.25,{4000 + n % 2}" for n in numbers)
    return "\n".join(["unique_id,post_date,amount,gl_account", *rows])


def _bills(numbers, amount, day, op=None):
    rows = ({"bill_id": f"B{n}", "bill_unit_id": f"U{n}", "due_date": "2024-02-20"} for n in numbers)
    return as_csv([row | {"amount_due": amount, "updated_at": day} | ({"op": op} if op else {}) for row in rows])


def _parties(*names):
    rows = ({"record_id": n, "legal_name": name, "address": f"{n + 1} High St"} for n, name in enumerate(names))
    return as_csv(
        [row | {"jurisdiction": "GB", "last_kyc_refresh": "2023-05-01", "risk_rating": "low"} for row in rows]
    )


STORIES = {
    "cash": (
        {
            "rules/cash/parameters.csv": "parameter,section\nSales,operating\nFees,operating",
            "rules/cash/rules.csv": "rule_id,type,gl_account,parameter\nr1,GL_EXACT,4000,Sales",
            "rules/cash/settings.yaml": "opening_balance: {date: 2024-01-01, amount: 1000}",
            "data/inbox/cash/transactions/a.csv": _ledger((n for n in range(300) if n % 3 < 2), 1),
        },
        {
            "rules/cash/rules.csv": "rule_id,type,gl_account,parameter\nr1,GL_EXACT,4000,Sales\nr2,GL_EXACT,4001,Fees",
            "data/inbox/cash/transactions/b.csv": _ledger(range(200, 400), 2),
            "data/inbox/cash/transactions/c.csv": _ledger(range(350, 500), 3),
        },
    ),
    "collections": (
        {
            "rules/collections/profiles.csv": "profile,entry_amount,entry_days,exit_amount\nall,1,1,0",
            "rules/collections/steps.csv": "profile,step,day,action\nall,1,0,email\nall,2,10,email",
            "data/inbox/billing/bills/snapshot/a.csv": _bills(range(6), 100, DAYS[0]),
            "data/inbox/billing/contacts/snapshot/a.csv": "\n".join(
                ["contact_id,account_id,email", *(f"C{n},U{n},u{n}@example.com" for n in range(9))]
            ),
        },
        {
            "data/inbox/billing/bills/cdc/paid.csv": _bills(range(2), 0, DAYS[1], op="U"),
            "data/inbox/billing/bills/cdc/new.csv": _bills(range(6, 9), 50, DAYS[1], op="I"),
        },
    ),
    # What collections publishes is its input.
    "outlook": ({}, {"rules/outlook/settings.yaml": "billed_share: 0.5"}),
    "counterparties": (
        {
            "rules/counterparties/settings.yaml": "home_country: GB",
            "data/inbox/counterparties/core/a.csv": _parties("Alder Works Ltd", "Birch Freight plc", "Cedar Mills Ltd"),
        },
        {
            "data/inbox/counterparties/crm/a.csv": _parties("ALDER WORKS LIMITED", "Damson Print Ltd"),
            "data/inbox/counterparties/core/b.csv": _parties("Alder Works Ltd", "Birch Haulage plc"),
        },
    ),
}
