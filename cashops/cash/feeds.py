"""The cash feeds and their columns."""

from cashops.cash.bank.reader import read_statements
from cashops.intake.feeds import Feed
from cashops.intake.layouts import Content, Layout

_AMOUNT = {"amount": Content.MONEY, "debit": Content.MONEY, "credit": Content.MONEY, "debit_credit": Content.TEXT}

TRANSACTION_LAYOUT = Layout(
    fields={
        "unique_id": Content.IDENTIFIER,
        "post_date": Content.DATE,
        "issue_date": Content.DATE,
        **_AMOUNT,
        "currency": Content.TEXT,
        "cash_code": Content.IDENTIFIER,
        "gl_account": Content.IDENTIFIER,
        "description": Content.TEXT,
        "counterparty": Content.TEXT,
        "reference": Content.TEXT,
        "status": Content.TEXT,
        "void_date": Content.DATE,
        "recon_date": Content.DATE,
    },
    required=(("post_date", "issue_date"), ("amount", "debit", "credit")),
    is_ledger=True,
    key="unique_id",
    may_change=("status", "void_date", "recon_date"),
)

LEG_LAYOUT = Layout(
    fields={
        "unique_id": Content.IDENTIFIER,
        "transaction_id": Content.IDENTIFIER,
        "gl_account": Content.IDENTIFIER,
        **_AMOUNT,
        "currency": Content.TEXT,
        "post_date": Content.DATE,
        "cash_code": Content.IDENTIFIER,
        "description": Content.TEXT,
    },
    required=(("gl_account",), ("amount", "debit", "credit")),
    is_ledger=True,
    key="unique_id",
)

TRANSACTIONS = Feed("cash/transactions", "Exports of the cash ledger.", TRANSACTION_LAYOUT)
HISTORY = Feed("cash/history", "The static history of the cash ledger, which uploads override.", TRANSACTION_LAYOUT)
LEGS = Feed("cash/gl_distributions", "Exports of the GL legs of cash transactions.", LEG_LAYOUT)

BANK = Feed("cash/bank_statements", "Bank statements in BAI2, MT940, CAMT.053 or OFX.", reader=read_statements)

FEEDS = (TRANSACTIONS, HISTORY, LEGS, BANK)
