"""Who is paid, who they may be, and which payments and bills need a second look."""

from cashops.domains.counterparties.screening.tables import DECIDED, HIT_ID, LIKENESS
from cashops.domains.counterparties.watchlists.tables import LIST_VERSION
from cashops.domains.outlook.columns import CURRENCY, table
from cashops.engine.tables import day, flag, integer, money, text

_PAYEE = text("payee", "As the ledger or the bill has it. A row that names nobody goes by its description.")
_WHO = (
    text("counterparty_id", "Who the payee is, or may be. Blank if only the name has a hit.").optional,
    text("legal_name", "Its name.").optional,
)
_REASONS = text("reasons", "Why it is flagged, in sentences.")

PAYEES = table(
    "payees",
    "Each payee that was paid in the last twelve months, or is owed, with each name that it may mean.",
    *(_PAYEE, text("name", "As it stands, or without the references around it.")),
    published=False,
)

PAYEE_LIKENESSES = table(
    "payee_likenesses",
    "Each payee with a name that is like a listed party's, unless its counterparty has that hit already.",
    *(_PAYEE, HIT_ID, text("party_name", "That name."), *LIKENESS),
    published=False,
)

PAYEE_CANDIDATES = table(
    "payee_candidates",
    "The counterparty that each payee is linked to, or else every one that its name may mean.",
    *(_PAYEE, text("counterparty_id", "The counterparty."), flag("is_linked", "Whether that is certain.")),
    key=("payee", "counterparty_id"),
    published=False,
)

PAYEE_HITS = table(
    "payee_hits",
    "Each payee whose name is like a listed party's, unless its counterparty has that hit already.",
    *(
        HIT_ID,
        text("party_name", "The payee, without any references around its name."),
        *LIKENESS,
        LIST_VERSION,
        *DECIDED,
    ),
    key=("hit_id",),
)

PAYEE_HOLDS = table(
    "payee_holds",
    "Each reason to stop before paying a payee.",
    *(_PAYEE, *_WHO, text("reason", "In a sentence.")),
    *(day("since", "The first day that it concerns.").optional, day("until", "The last.").optional),
    published=False,
)

PAYMENT_ALERTS = table(
    "payment_alerts",
    "The last twelve months' payments whose payee has a hit on a watchlist, or had bank details that are in doubt.",
    day("cash_date", "When."),
    text("ledger", "The ledger."),
    text("unique_id", "The row, in `cash.categorized_transactions`."),
    *(_PAYEE, *_WHO, CURRENCY, money("amount", "What was paid. A void's mirror is negative."), _REASONS),
    *(text("source_file", "The ledger's file."), integer("source_row", "The row.")),
)

BILL_ALERTS = table(
    "bill_alerts",
    "The open supplier bills whose supplier has a hit, or bank details in doubt. The payment run leaves them out.",
    text("bill_key", "The bill, in `cash.payables`."),
    *(text("bill_id", "Its number."), text("supplier", "As the bill has it."), *_WHO),
    *(day("due_date", "When it falls due."), CURRENCY, money("amount_due", "What is still owed."), _REASONS),
    key=("bill_key",),
)
