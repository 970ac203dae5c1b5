"""Money received, and the invoices that it pays."""

from cashops.domains.collections.columns import CURRENCY, SOURCE_FILE, SOURCE_ROW, table
from cashops.engine import upstream
from cashops.engine.tables import day, flag, money, text

BANK_RECEIPTS = upstream.declaration("cash", "bank_receipts")
STATES = ("applied", "proposed", "unapplied", "duplicate", "unidentified", "returned", "copy", "ignored", "earlier")

_RECEIPT = text("receipt_id", "As in the source, or the id of its bank line.")
_UNIT = text("bill_unit_id", "The unit that owes what it pays.")
_STATE = text(
    "state",
    "Unapplied: the payer is known, and no invoice fits. Duplicate: its invoice was paid already. Copy: the bank and "
    "a list both have it. Earlier: billing has had time to book it.",
    *STATES,
)
_REASON = text("reason", "Why it is in that state.")
_AS_RECEIVED = (
    _RECEIPT,
    day("receipt_date", "When it was received."),
    money("amount", "A return or a refund is negative."),
    text("payer", "The name that came with it.").optional,
    text("payer_account", "The bank account that it came from.").optional,
    text("reference", "All the text that came with it.").optional,
    text("source", "A bank statement, or a table of receipts.", "bank", "table"),
    SOURCE_FILE,
    SOURCE_ROW,
)
_LINE = (
    text("bill_id", "The invoice or credit note."),
    CURRENCY,
    money("amount", "How much goes to it; negative for a credit note that is used."),
    money("balance_after", "What billing will show as due once it has booked this."),
    money("remainder", "The part of that which is not chased: within the tolerance, or a discount that was earned."),
    flag("is_booked", "Whether billing had booked it before it was matched."),
)

RECEIVED = table(
    "received",
    "Each receipt once.",
    *_AS_RECEIVED,
    CURRENCY.optional,
    text("bank_reference", "What an advice may call a bank line.").optional,
    flag("is_return", "Whether the bank says that it undoes a payment."),
    key=("receipt_id",),
    published=False,
)
REMITTANCES = table(
    "remittances",
    "The lines of each receipt's latest remittance advice.",
    _RECEIPT,
    text("reference", "The invoice, as the customer writes it.").optional,
    money("amount", "How much of the receipt is for it.").optional,
    text("memo", "As in the source.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
)
RECEIPT_MATCHES = table(
    "receipt_matches",
    "What this run found: a row for each invoice of a receipt, and for each other unit that may have paid it.",
    _RECEIPT,
    _STATE,
    _REASON,
    _UNIT.optional,
    *(column.optional for column in _LINE),
    published=False,
)
RECEIPTS = table(
    "receipts",
    "Each receipt from the bank or from a table, and what became of it.",
    *_AS_RECEIVED,
    CURRENCY,
    _STATE,
    _REASON,
    _UNIT.optional,
    money("unapplied_amount", "The part that is applied to no invoice."),
    flag("is_in_billing", "Whether billing lists a payment or a credit of that sum that is no other receipt's."),
    flag("is_waiting", "Whether it holds its payer's notices, and its unapplied part is credit in the outlook."),
    key=("receipt_id",),
)
CASH_APPLICATIONS = table(
    "cash_applications",
    "Which receipt pays which invoice.",
    _RECEIPT,
    _UNIT,
    *_LINE,
    text("state", "A proposed one waits for a person.", "applied", "proposed"),
    money("unbooked_amount", "The part that the invoice's balance does not show yet."),
    text("decided_by", "Who applied it, if a person did.").optional,
    key=("receipt_id", "bill_id"),
)
