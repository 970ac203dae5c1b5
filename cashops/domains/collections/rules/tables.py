"""The collections policy, as it was understood."""

from cashops.domains.collections.columns import ACTIONS, PROFILE, SOURCE_FILE, SOURCE_ROW, table
from cashops.engine.tables import integer, money, text

PROFILES = table(
    "profiles",
    "When a unit enters and leaves collections, by segment and currency.",
    PROFILE,
    text("segment", "Blank matches any.").optional,
    text("currency", "Blank matches any.").optional,
    money("entry_amount", "What the bills that are old enough must add up to, after credit."),
    integer("entry_days", "How many days overdue a bill must be to count towards entry."),
    money("exit_amount", "The overdue amount, after credit, at or below which a unit leaves."),
    SOURCE_FILE,
    SOURCE_ROW,
)
STEPS = table(
    "steps",
    "Each profile's ladder of actions.",
    PROFILE,
    integer("step", "Its place in the ladder."),
    integer("day", "Days after entry."),
    text("action", "What is done.", *ACTIONS),
    text("template", "The notice's template; blank for other actions.").optional,
    money("interest_percent", "The yearly interest that the notice asks for.").optional,
    money("fee", "The fee that it asks for, in the debt's currency.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
    key=("profile", "step"),
)
LADDERS = table(
    "ladders",
    "Each profile's steps as one hash, which a record that has those steps shares.",
    PROFILE,
    text("ladder", "The hash."),
    key=("profile",),
)
ISSUERS = table(
    "issuers",
    "Which company of a group a notice is from, by entity, or by segment and currency.",
    text("name", "The company's name."),
    text("entity", "As bills give it in `issued_by`.").optional,
    text("segment", "Blank matches any.").optional,
    text("currency", "Blank matches any.").optional,
    text("sender", "The address that its notices come from.").optional,
    text("how_to_pay", "Its payment details.").optional,
    text("contact", "How to reach it.").optional,
    text("address", "Its postal address.").optional,
    text("pay_link", "Its link for paying an invoice.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
)
DO_NOT_CONTACT = table(
    "do_not_contact",
    "Accounts, units and addresses that get no notice or call.",
    text("account_id", "An account.").optional,
    text("bill_unit_id", "A bill unit.").optional,
    text("email", "An address, or a domain such as @example.com.").optional,
    text("reason", "Why.").optional,
    SOURCE_FILE,
    SOURCE_ROW,
)
