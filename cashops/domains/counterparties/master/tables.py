"""The six gold objects."""

from cashops.domains.counterparties.columns import (
    AUDIT,
    COUNTERPARTY_ID,
    FIELD_NAMES,
    FIELDS,
    PLACE,
    RECORD_ID,
    SOURCE,
    table,
)
from cashops.domains.counterparties.sources import tables as sources
from cashops.engine.tables import flag, integer, text

_TIED = text("counterparty_id", "The counterparty, unless the row's record or account is not known.").optional
_ORIGIN = (SOURCE, RECORD_ID.optional, *PLACE, *AUDIT)
OWNER_ID = text("owner_id", "A person's id, which starts `P-`, or a counterparty's.")
OWNER_NAME = text("owner_name", "As it was written.")

COUNTERPARTIES = table(
    "counterparties",
    "One record for each entity. Each field's value is chosen by its survivorship rule.",
    COUNTERPARTY_ID,
    *FIELDS,
    integer("records", "How many source records it has."),
    *(
        text(f"{name}_source", f"The record that gave `{name}`, as `source/record_id`.").optional
        for name in FIELD_NAMES
    ),
    *AUDIT,
    key=("counterparty_id",),
)
BENEFICIAL_OWNERS = table(
    "beneficial_owners",
    "The owners, directors and signatories of each counterparty, past and present, each as it was last stated.",
    *(COUNTERPARTY_ID, OWNER_ID, sources.ROLE, OWNER_NAME, sources.PERCENT, sources.BAND_FROM, *sources.TERM),
    flag("is_current", "Whether it holds on the run's date."),
    *sources.PERSONAL,
    text("matched_by", "What joined this party to other rows, or to a counterparty.").optional,
    *_ORIGIN,
    key=("counterparty_id", "owner_id", "role"),
)
ACCOUNTS = table(
    "accounts",
    "Each account, once for each of its holders.",
    *(sources.ACCOUNT_KEY, _TIED, sources.ACCOUNT_NUMBER, *sources.ACCOUNT),
    text("sources", "Every source that lists it, separated by commas."),
    *_ORIGIN,
    key=("account_key", "counterparty_id"),
)
ACCOUNT_HOLDERS = table(
    "account_holders",
    "Whose an account number is when each source uses it: by that source's own word, or else by the others'.",
    *(SOURCE, sources.ACCOUNT_KEY, COUNTERPARTY_ID),
    key=("source", "account_key", "counterparty_id"),
    published=False,
)
TRANSACTIONS = table(
    "transactions",
    "Each transaction, once however many sources report it. A payment between two counterparties has a row for each.",
    _TIED,
    *sources.TRANSACTION,
    text("other_counterparty_id", "The holder of the other account, if that is known.").optional,
    flag("is_joint", "Whether the account has other holders too. The row names the one with the lowest id."),
    *_ORIGIN,
    key=("source", "transaction_id", "side", "account_number", "record_id"),
)
ALERTS = table(
    "alerts",
    "Each monitoring alert. One on a joint account has a row for each holder.",
    *(_TIED, *sources.ALERT, *_ORIGIN),
    key=("source", "alert_id", "counterparty_id"),
)
CONTROL_FINDINGS = table(
    "control_findings",
    "Each audit finding, escalation and letter from a supervisor. One that names no record concerns everyone.",
    *(_TIED, *sources.FINDING, *_ORIGIN),
    key=("source", "finding_id", "record_id"),
)
GOLD = (COUNTERPARTIES, BENEFICIAL_OWNERS, ACCOUNTS, TRANSACTIONS, ALERTS, CONTROL_FINDINGS)
