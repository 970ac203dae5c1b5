"""What each unit owes, who pays for it, and whether it should be chased."""

from cashops.domains.collections.columns import ACCOUNT, CURRENCY, PROFILE, SEGMENT, UNIT, moment, table
from cashops.engine.tables import day, flag, integer, money, ratio, text, total

BUCKETS = ("current", "1-30", "31-60", "61-90", "over 90")
VERDICTS = (
    *("account_status", "unit_status", "exempt", "paid_by_another", "no_balance"),
    *("no_profile", "below_threshold", "eligible"),
)
UNIT_PROBLEMS = ("payer_cycle", "unknown_payer", "unknown_unit", "unknown_account", "child_bills")

OVERDUE = money("overdue_amount", "Bills past their due date, disputed sums included, before credit.")
DISPUTED = money("disputed_amount", "The part of that which is in dispute.")
CREDIT = money("credit_amount", "Credit notes and unapplied payments.")
OLDEST = day("oldest_due_date", "Of the overdue bills.").optional
AMOUNTS = (
    money("open_amount", "All unpaid bills, due or not, before credit."),
    OVERDUE,
    money("overdue_1_30", "Overdue by 1 to 30 days."),
    money("overdue_31_60", "Overdue by 31 to 60 days."),
    money("overdue_61_90", "Overdue by 61 to 90 days."),
    money("overdue_over_90", "Overdue by more than 90 days."),
    DISPUTED,
    CREDIT,
    money("billed_to_date", "The totals of all bills dated up to the as-of date."),
    money("billed_90_days", "Those of the last 90 days."),
    integer("bills_without_total", "Open or recent bills with no total or no bill date, which those two miss."),
    money("written_off_to_date", "As the bills state it."),
)

OPEN_BILLS = table(
    "open_bills",
    "The bills and credit notes that have a balance.",
    text("bill_id", "The bill."),
    UNIT,
    text("bill_number", "The number that the customer knows.").optional,
    day("bill_date", "When it was issued.").optional,
    day("due_date", "When it is due."),
    text("currency", "If the bill states one.").optional,
    money("balance", "What remains, disputed sums included."),
    money("disputed", "The part of the balance that is in dispute."),
    text("pay_url", "As in `bills`.").optional,
    text("issued_by", "As in `bills`.").optional,
    day("closed_date", "If the source that gives it a balance also says that it was closed.").optional,
    integer("listed_in", "As in `bills`.").optional,
    integer("listed_last", "As in `bills`.").optional,
    text("origin", "As in `bills`."),
    moment("changed_at", "As in `bills`."),
    moment("updated_at", "As in `bills`.").optional,
    integer("file_id", "As in `bills`."),
    moment("was_less_at", "Its `was_due_at`, if less was due by that export.").optional,
    key=("bill_id",),
)
BILL_SUMMARIES = table(
    "bill_summaries",
    "Each unit's own bills and payments, summed for each currency.",
    UNIT,
    CURRENCY,
    *AMOUNTS,
    OLDEST,
    integer("days_overdue", "Of the oldest overdue bill; 0 if there is none."),
    text("ageing_bucket", "By days_overdue.", *BUCKETS),
    integer("bills", "All of them, paid or not."),
    integer("open_bills", "Those with something left to pay."),
    total("highest_due", "The most that each of its bills has been for, summed."),
    integer("settled_bills", "Those that a source shows with nothing left to pay, and does not just leave out."),
    integer("exported_bills", "Those that a snapshot has listed."),
    day("first_billed_on", "The date of its first bill.").optional,
    day("last_billed_on", "That of its latest, up to the as-of date.").optional,
    day("settled_since", "How far back the sources show its settled bills.").optional,
    integer("settled_in", "The last file of an export that lists one.").optional,
    ratio("average_days_to_close", "Over its closed bills.").optional,
    money("paid_to_date", "All its payments."),
    moment("bills_changed_at", "The time of the latest version of any of its bills.").optional,
    day("unreflected_payment_on", "The date of the latest payment that is newer than that.").optional,
    text("customer_name", "As its latest unpaid bill gives it, or else its latest bill.").optional,
    text("email", "Likewise.").optional,
    day("moves_on", "The next day on which the calendar alone changes this row.").optional,
    key=("bill_unit_id", "currency"),
)
PAYERS = table(
    "payers",
    "Each unit that another pays for, and who pays in the end.",
    UNIT,
    text("payer_unit_id", "The top of its chain of payers.").optional,
    integer("depth", "How many steps up that is."),
    text("problem", "Why it has no payer.", "cycle", "orphan").optional,
    key=("bill_unit_id",),
)
ACCOUNT_HIERARCHY = table(
    "account_hierarchy",
    "Each account that has a parent, and the top of its family.",
    ACCOUNT,
    text("top_account_id", "The top of its chain of parents.").optional,
    integer("depth", "How many steps up that is."),
    text("problem", "Why it has no top.", "cycle", "orphan").optional,
    key=("account_id",),
)
UNITS = table(
    "units",
    "Every bill unit that any feed names, with its account, payer and profile resolved.",
    UNIT,
    text("account_id", "Its account; by default, one with the unit's own id."),
    text("name", "The account's name, or else the one on its bills.").optional,
    text("email", "The address on its bills, which is written to if its account has no usable one.").optional,
    SEGMENT,
    CURRENCY,
    text("account_status", "As in the source.").optional,
    text("unit_status", "As in the source.").optional,
    flag("exempt", "Whether it is exempt from collections."),
    text("payer_unit_id", "Who pays: itself or another. Blank if that cannot be resolved.").optional,
    text("debtor_unit_id", "Whose debt its bills count as. Blank if its payer's bills include them.").optional,
    text("own_profile", "As the unit states it.").optional,
    text("account_profile", "As billing/profiles states it.").optional,
    PROFILE.optional,
    text("profile_from", "Which fallback gave the profile.", "unit", "account", "segment", "default").optional,
    text("problem", "What is wrong with its links.", *UNIT_PROBLEMS).optional,
    key=("bill_unit_id",),
)
HIERARCHY_PROBLEMS = table(
    "hierarchy_problems",
    "Cycles and orphans among units and accounts.",
    text("object", "What the id names.", "bill_unit", "account"),
    text("id", "The unit or account."),
    text("problem", "What is wrong.", *UNIT_PROBLEMS, "parent_cycle", "unknown_parent"),
    key=("object", "id"),
)
UNREFLECTED_PAYMENTS = table(
    "unreflected_payments",
    "Payments that their payer's overdue bills have not been seen to catch up with.",
    text("payment_id", "The payment."),
    UNIT,
    text("payer_unit_id", "The unit that it holds: its own, or the one that pays for that."),
    day("paid_on", "Its date, or else the day on which it was first seen."),
    money("amount", "The part of it that is said to be applied."),
    key=("payment_id",),
)
BILL_ADJUSTMENTS = table(
    "bill_adjustments",
    "What cashops knows of an open bill that billing does not.",
    text("bill_id", "The bill."),
    UNIT,
    CURRENCY,
    day("due_date", "When it is due."),
    money("unbooked_amount", "Receipts that are applied to it, and that its balance does not show yet."),
    money("remainder", "Its balance, if that is only what a receipt fell short by. It is not chased."),
    money("disputed_amount", "What people have disputed, beyond what billing does."),
    money("paused_amount", "What such a dispute keeps out of notices: all the rest of the bill."),
    key=("bill_id",),
)
INSTALMENTS = table(
    "instalments",
    "The instalments of each payment plan that has not been ended, and how far they are paid.",
    integer("plan_id", "The plan."),
    integer("number", "Its place in the plan."),
    UNIT,
    CURRENCY,
    day("due_on", "When it is to be paid."),
    money("amount", "How much."),
    money("paid", "How much of that has come."),
    text("state", "One is missed once `promise_grace_days` have passed.", "open", "paid", "missed"),
    flag("is_in_force", "Whether its plan has an open instalment and no missed one, and so pauses notices."),
    text("made_by", "Who agreed the plan."),
    key=("plan_id", "number"),
)
CUSTOMER_DETAILS = table(
    "customer_details",
    "What people have given for a unit, in place of what billing has.",
    UNIT,
    text("email", "Where its notices go.").optional,
    text("cc", "Who gets a copy.").optional,
    text("language", "Of its notices.").optional,
    text("owner", "The collector who looks after it.").optional,
    text("address", "For letters.").optional,
    key=("bill_unit_id",),
)
# The holds that a person may release, since billing may never say anything more.
RELEASABLE = ("recent_payment", "returned_bill", "receipt")
HOLDS = table(
    "holds",
    "Units whose balance is in doubt or that keep to a payment plan. No step is taken for them meanwhile.",
    UNIT,
    text("kind", "The cause.", "conflict", "vanished_bill", "closed_bill", "plan", *RELEASABLE, *UNIT_PROBLEMS[2:]),
    text("reason", "One case of it, in words."),
    integer("cases", "How many there are."),
    text("evidence", "Of a hold that a person may release: each payment or bill, as a JSON list.").optional,
    key=("bill_unit_id", "kind"),
)
ELIGIBILITY = table(
    "eligibility",
    "Each unit with something overdue, against the five filters and its profile's threshold.",
    UNIT,
    CURRENCY,
    ACCOUNT,
    SEGMENT,
    text("verdict", "The first test that it fails, or eligible.", *VERDICTS),
    PROFILE.optional,
    money("entry_amount", "The profile's.").optional,
    integer("entry_days", "The profile's.").optional,
    money("exit_amount", "The profile's.").optional,
    OVERDUE,
    DISPUTED,
    CREDIT,
    money("old_enough_amount", "Bills that are at least entry_days overdue."),
    OLDEST,
    day("enters_on", "The day on which its present bills reach the threshold, past or future.").optional,
    text("bills_digest", "Changes whenever its open bills, credit or payments do."),
    key=("bill_unit_id", "currency"),
)
