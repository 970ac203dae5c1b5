"""The table of cash that collections reads. It finds this through the registry."""

from cashops.domains.cash.columns import CURRENCY, SOURCE_FILE, table
from cashops.engine.tables import day, flag, integer, money, text

BANK_RECEIPTS = table(
    "bank_receipts",
    "The bank's credits, with each payment of a batch by itself, and the debits that return one.",
    text("receipt_id", "The bank line's id; in a batch, with the payment's place after it."),
    day("receipt_date", "When the bank booked it."),
    money("amount", "A return is negative."),
    CURRENCY,
    text("payer", "The payer's name, where the bank gives it apart.").optional,
    text("payer_account", "The account that it came from.").optional,
    text("reference", "All the text that came with it.").optional,
    text("bank_reference", "The payer's or the bank's id for the payment.").optional,
    SOURCE_FILE,
    integer("source_row", "As in `bank_transactions`."),
    flag("is_return", "Whether the bank says that it undoes a payment, by a code or a set phrase."),
    key=("receipt_id",),
)
