"""For each domain, the files of a small project on one day and then on a later one."""

from datetime import date

DAYS = date(2024, 3, 1), date(2024, 4, 1)


def _ledger(numbers, amount):
    rows = (f"t{n},2024-0{1 + n % 3}-{1 + n % 28:02},{amount * n}.25,{4000 + n % 2}" for n in numbers)
    return "\n".join(["unique_id,post_date,amount,gl_account", *rows])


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
}
