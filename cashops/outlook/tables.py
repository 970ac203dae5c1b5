"""Expected receipts, and the links from billing and the ledger to counterparties."""

from cashops.storage.project import OUTLOOK
from cashops.storage.tables import Column, Table, day, flag, integer, money, ratio, text, total


def _table(name: str, doc: str, *columns: Column, key: tuple[str, ...] = (), published: bool = True) -> Table:
    return Table(OUTLOOK, name, doc, columns, key, published)


KINDS = ("account", "payee")
_BILL = text("bill_id", "The bill.")
_UNIT = text("bill_unit_id", "The unit whose debt it is.")
_ACCOUNT = text("account_id", "That unit's account.")
_SEGMENT = text("segment", "Its segment.").optional
_CURRENCY = text("currency", "Amounts are never converted.")
_SPAN = integer("span", "A span of lateness, in `spans`.")
_KIND = text("kind", "A billing account, or a payer or payee in the ledger.", *KINDS)
_KEY = text("key", "The account's id, or the name as the ledger has it.")
_COUNTERPARTY = text("counterparty_id", "The counterparty.")
_GROUP = text("group_id", "Shared by the counterparties that one owner holds more than half of.")
_SOURCE = (text("source_file", "The rule file."), integer("source_row", "The row."))
_DEALINGS = (
    total("owed", "Its open bills, less credit."),
    total("overdue", "Those past their due date, before credit."),
    total("expected", "What they are expected to bring within 90 days."),
    total("received", "From it in the last twelve months, by the ledger."),
    total("paid", "To it in the last twelve months, by the ledger; positive."),
    total("billing_payments", "All its payments that billing has recorded."),
)

LISTED_LINKS = _table(
    "listed_links",
    "People's own links, which beat the automatic ones.",
    _KIND,
    _KEY,
    text("counterparty_id", "Blank says that it is none of them.").optional,
    *_SOURCE,
    key=("kind", "key"),
)
SPANS = _table(
    "spans",
    "The spans of lateness in which a bill can be paid.",
    _SPAN,
    integer("first_day", "Days after the due date."),
    integer("last_day", "Likewise."),
    ratio("usual_chance", "That a bill still unpaid is paid in it, until there is evidence."),
    key=("span",),
    published=False,
)
EVIDENCE = _table(
    "evidence",
    "One row: what expected receipts rest on.",
    day("known_on", "The day of billing's latest change. Receipts are expected from the next.").optional,
    day("since", "The first day on which payments can be seen, at most two years back.").optional,
    integer("paid_bills", "The bills that are known to have been paid since."),
    ratio("promises_kept", "The share of a promise that is expected on its day."),
    ratio("disputes_rejected", "The share of a disputed sum that is expected in the end."),
)
DEBTS = _table(
    "debts",
    "Each open bill, after its unit's credit and any write-off that is under way.",
    *(_BILL, _UNIT, _ACCOUNT, _SEGMENT, _CURRENCY),
    day("due_date", "When it is due."),
    money("balance", "What remains to be paid."),
    money("disputed", "The part that is in dispute."),
    money("promised", "The part that an open promise covers."),
    day("promised_on", "By when.").optional,
    key=("bill_id",),
    published=False,
)
PAYMENT_COUNTS = _table(
    "payment_counts",
    "For each account and span of lateness: the bills that reached it unpaid, and those that were paid in it.",
    *(_ACCOUNT, _SEGMENT, _SPAN),
    ratio("reached", "A bill that is part of the way through counts in part."),
    ratio("paid", "A bill that was partly written off counts in part."),
    published=False,
)
SEGMENT_HABITS = _table(
    "segment_habits",
    "For each segment with open bills: the chance that a bill, unpaid so far, is paid in each span of lateness.",
    _SEGMENT,
    *SPANS.columns[:3],
    ratio("bills", "How many reached that span."),
    ratio("chance", "Shrunk towards that of all segments."),
)
RECEIPT_SPANS = _table(
    "receipt_spans",
    "What each bill is expected to bring, and between which days.",
    _BILL,
    _CURRENCY,
    day("first_day", "The first."),
    day("last_day", "The last."),
    ratio("amount", "Spread evenly over them."),
    published=False,
)
EXPECTED_RECEIPTS = _table(
    "expected_receipts",
    "What each open bill is expected to bring.",
    *DEBTS.columns,
    money("expected_30_days", "Within 30 days of `known_on`."),
    money("expected_90_days", "Within 90."),
    money("expected", "In the end, which is a year after it is due."),
    day("expected_on", "The mean day of that.").optional,
    key=("bill_id",),
)
RECEIPTS_DAILY = _table(
    "receipts_daily",
    "Expected receipts from open bills, by day.",
    day("cash_date", "The day. Weekends and holidays have their share too."),
    _CURRENCY,
    total("amount", "Expected."),
    key=("cash_date", "currency"),
)

LINKS = _table(
    "links",
    "Each billing account, and each payer or payee of the last twelve months, with its counterparty.",
    _KIND,
    _KEY,
    text("name", "Its name.").optional,
    _COUNTERPARTY.optional,
    text(
        "basis",
        "What the link rests on. Ambiguous means that several fit, so none was chosen.",
        *("listed", "customer_number", "name", "ambiguous", "none"),
    ),
    key=("kind", "key"),
)
GROUPS = _table(
    "groups", "The group of each counterparty.", _COUNTERPARTY, _GROUP, key=("counterparty_id",), published=False
)
DEALINGS = _table(
    "dealings",
    "What each account or payee owes, paid and was paid.",
    _KIND,
    _KEY,
    _CURRENCY,
    *_DEALINGS,
    published=False,
)
EXPOSURE = _table(
    "exposure",
    "For each counterparty of a group with any dealings: what it owes, what it paid and what it was paid.",
    _COUNTERPARTY,
    text("legal_name", "Its name."),
    text("risk_rating", "Its rating.").optional,
    _GROUP,
    _CURRENCY,
    *_DEALINGS,
    key=("counterparty_id", "currency"),
)
CONCENTRATION = _table(
    "concentration",
    "The 25 largest parties by what they owe, paid and were paid. A group is one party, and so is each unlinked name.",
    text("measure", "Which.", "owed", "received", "paid"),
    _CURRENCY,
    integer("rank", "The largest is 1."),
    text("name", "Of its largest member."),
    text("counterparty_id", "Of that member, if it is linked.").optional,
    flag("is_group", "Whether it has more than one counterparty."),
    total("amount", "The measure."),
    ratio("share", "Of the whole, which for the ledger includes rows that name nobody."),
    ratio("cumulative_share", "With those above it."),
    key=("measure", "currency", "rank"),
)
HIGH_RISK_PAYMENTS = _table(
    "high_risk_payments",
    "The last twelve months' payments to counterparties that are rated high or critical today.",
    day("cash_date", "When."),
    text("ledger", "The ledger."),
    text("unique_id", "The row, in `cash.categorized_transactions`."),
    text("payee", "As the ledger has it."),
    _COUNTERPARTY,
    text("legal_name", "Its name."),
    text("risk_rating", "Its rating.", "high", "critical"),
    text("basis", "What the link rests on."),
    _CURRENCY,
    money("amount", "What was paid. A void's mirror is negative."),
    text("parameter", "The line of the statement."),
    text("source_file", "The ledger's file."),
    integer("source_row", "The row."),
)
PARTIES = _table(
    "parties", "The accounts and payees to be linked.", *LINKS.columns[:3], key=("kind", "key"), published=False
)
KNOWN_NAMES = _table(
    "known_names",
    "Each name and customer number that any source has for a counterparty.",
    _COUNTERPARTY,
    text("name", "As it was written."),
    text("number", "Likewise.").optional,
    flag("is_person", "Whether it is an individual."),
    published=False,
)
LISTED_NOW = _table(
    "listed_now",
    "The listed links, with each retired id followed to its successor.",
    _KIND,
    _KEY,
    text("listed_id", "The counterparty.").optional,
    published=False,
)
