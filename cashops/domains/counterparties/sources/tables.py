"""Bronze and silver: the files, and each source's rows once they are merged and conformed."""

from cashops.domains.counterparties.columns import (
    CURRENCY,
    FIELDS,
    ORIGIN,
    PEP_STATUS,
    PLACE,
    RECORD_ID,
    RECORD_KEY,
    SOURCE,
    moment,
    optional,
    table,
)
from cashops.domains.counterparties.conforming.identifiers import IDENTIFIERS, TITLES
from cashops.engine.tables import day, flag, integer, money, ratio, text

KINDS = ("records", "people", "accounts", "transactions", "alerts", "findings")
FEED = text("feed", "Which of the source's feeds.", *KINDS)
FILES = table(
    "files",
    "Every loaded file, and what became of its rows.",
    integer("file_id", "Its number in `cashops files`."),
    SOURCE,
    FEED,
    PLACE[0],
    text("sha256", "The name of its copy in `data/bronze/`."),
    moment("arrived_at", "When it was loaded"),
    day("known_on", "The date of the run that loaded it."),
    flag("is_complete", "Whether it lists everything in its feed, so that a row which it lacks is deleted."),
    integer("all_rows", "The rows below its header."),
    integer("loaded_rows", "Those that were loaded."),
    integer("duplicate_rows", "Those that repeat another."),
    integer("rejected_rows", "Those in quarantine."),
    text("reading", "The key of its parsed rows."),
    key=("file_id",),
)
REJECTED_ROWS = table("rejected_rows", "Rows in quarantine.", *PLACE, text("reason", "What is wrong with it."))
DRIFT = table(
    "drift",
    "Each column, type and enumerated value that was new to a source, and what was done about it.",
    integer("drift_id", "Its number."),
    text("folder", "The source, and the feed if it is not the records."),
    text(
        "kind",
        "An unknown column, a new type or value, a column that has gone, values that its going blanked, ids that "
        "changed their companies, or a snapshot with far fewer rows.",
        *("column", "type", "value", "gone", "blanks", "ids", "rows"),
    ),
    text("field", "The column."),
    text("value", "The type, the value or the file.").optional,
    PLACE[0],
    moment("seen_at", "When it was first seen"),
    text("state", "Whether it was let through by a rule or by a person.", "logged", "approved"),
    *optional(
        text("approved_by", "Who approved it."),
        moment("approved_at", "When"),
        text("reason", "Why."),
        text("classification", "The tier that they gave it."),
        text("effect", "What it means for open work."),
    ),
    key=("drift_id",),
)

NAME_KEY = text("name_key", "The name in plain lower-case words, without its legal form.").optional
LEGAL_FORM = text("legal_form", "The family of the name's legal form: limited, corporation or partnership.").optional
ADDRESS_KEY = text("address_key", "The address in plain words, without those such as Street.").optional
RECORDS = table(
    "records",
    "The latest version of every source's every record, conformed, with the keys that matching compares.",
    RECORD_KEY,
    SOURCE,
    RECORD_ID,
    *FIELDS,
    NAME_KEY,
    LEGAL_FORM,
    ADDRESS_KEY,
    *optional(
        text("other_names", "Its trading, former and other names, and each part of its legal name, separated by `;`."),
        text("name_marks", "The name's numbers, directions and words such as Holdings."),
        text("name_letters", "The name's last lone letter, or its ideographs."),
        text("place", "The jurisdiction if it is known, with the state for the US and Canada."),
        *(text(f"{name}_key", f"The {TITLES[name]} in its plain form, if it is valid.") for name in IDENTIFIERS),
        text("register", "The court that is named with a German registration number."),
        text("vat_country", "The country in the VAT number's prefix."),
        text("phone_key", "The phone number's last nine digits."),
        text("email_key", "The e-mail address in lower case."),
        text("domain", "Of the website or e-mail address, unless it is a mail provider's."),
    ),
    *ORIGIN,
    key=("record_key",),
)
CHANGED_ON = day("changed_on", "The new version's `updated_at`, or else the date of the run that loaded it.")
CHANGE = (
    text("field", "The field, or `record` for a deletion."),
    *optional(text("old_value", "What it was."), text("new_value", "What it became.")),
    CHANGED_ON,
)
RECORD_CHANGES = table(
    "record_changes",
    "Each change that a source made to a field of a record, from all the versions that it has sent.",
    *(RECORD_KEY, SOURCE, RECORD_ID, *CHANGE, *PLACE),
)

_OF_RECORD = (SOURCE, RECORD_ID.optional, RECORD_KEY.optional)
ROLE = text("role", "Owner (direct), beneficial_owner (as declared), director or signatory; or else as written.")
PERCENT = ratio("ownership_percent", "The share held, from 0 to 100.").optional
BAND_FROM = ratio("band_from", "The least that the share can be, if it is given as a band.").optional
TERM = optional(day("start_date", "When it began."), day("end_date", "When it ended, or will."))
PERSONAL = (
    *optional(text("nationality", "As an ISO 3166-1 code, or else as written."), day("date_of_birth", "As given.")),
    PEP_STATUS,
)
SOURCE_PEOPLE = table(
    "source_people",
    "Each source's owners, directors and signatories.",
    integer("person_row", "A number made from the source, the record, the role and the name."),
    *_OF_RECORD,
    ROLE,
    *optional(
        text("name", "As it was written."),
        text("owner_record_id", "The owner's own record in the same source."),
        integer("owner_record_key", "Likewise."),
        text("person_key", "A hash of the person id, if using that is permitted."),
        text("company_key", "The name without its legal form, if it has one."),
        text("percent_as_written", "The share held."),
    ),
    *(NAME_KEY, LEGAL_FORM, ADDRESS_KEY, PERCENT, BAND_FROM, *TERM, *PERSONAL, *ORIGIN),
    key=("person_row",),
    published=False,
)
ACCOUNT_NUMBER = text("account_number", "As it was written.")
ACCOUNT_KEY = text("account_key", "The account number without punctuation or leading zeros.")
CORRESPONDENT = text("correspondent_bank", "The banks between the payer's and the payee's, separated by `;`.").optional
ACCOUNT = (
    *optional(
        text("currency", "The account's currency."),
        text("account_status", "Open, dormant, frozen or closed; or else as it was written."),
        text("bank", "Where it is held."),
        day("opened_on", "When it was opened."),
        day("closed_on", "When it was closed."),
    ),
    CORRESPONDENT,
)
SOURCE_ACCOUNTS = table(
    "source_accounts",
    "Each source's accounts.",
    *(*_OF_RECORD, ACCOUNT_NUMBER, ACCOUNT_KEY.optional, *ACCOUNT, *ORIGIN),
    published=False,
)
TRANSACTION = (
    text("transaction_id", "The source's id. For a message, its UETR, or else its sender, date and reference."),
    text("side", "Whose side of a payment message this row is.", "payer", "payee").optional,
    *optional(ACCOUNT_NUMBER, ACCOUNT_KEY),
    day("booked_on", "When it was booked or settled."),
    money("amount", "Positive for money that came to the counterparty."),
    CURRENCY,
    *optional(
        text("party", "The counterparty's name in the message."),
        text("other_party", "Who is on the other side."),
        text("other_account", "Their account."),
        text("other_bank", "Their bank."),
        text("description", "As it was written."),
    ),
    CORRESPONDENT,
)
SOURCE_TRANSACTIONS = table(
    "source_transactions",
    "Each source's transactions.",
    *(*_OF_RECORD, *TRANSACTION, text("other_account_key", "As `account_key`.").optional, *ORIGIN),
    published=False,
)
_RAISED = (
    day("raised_on", "When it was raised."),
    day("closed_on", "When it was closed.").optional,
    text("severity", "Low, medium, high or critical; or else as it was written.").optional,
)
ALERT = (
    text("alert_id", "The source's id."),
    *optional(ACCOUNT_NUMBER, text("scenario", "What set it off.")),
    *_RAISED,
    text("disposition", "Open, false_positive, no_action, escalated or remediated; or else as written.").optional,
    day("remediated_on", "When it was put right.").optional,
)
SOURCE_ALERTS = table(
    "source_alerts", "Each source's alerts.", *_OF_RECORD, *ALERT, ACCOUNT_KEY.optional, *ORIGIN, published=False
)
FINDING_ID = text("finding_id", "The source's id.")
FINDING_TYPE = text("finding_type", "Audit, whistleblower or regulatory; or else as it was written.").optional
FINDING = (FINDING_ID, FINDING_TYPE, *_RAISED, text("summary", "As it was written.").optional)
SOURCE_FINDINGS = table("source_findings", "Each source's findings.", *_OF_RECORD, *FINDING, *ORIGIN, published=False)
UNCONFORMED_VALUES = table(
    "unconformed_values",
    "Each value that could not be conformed. It is kept as it was written, and is not used as a key.",
    *(SOURCE, FEED, text("field", "The column."), text("value", "As it was written.").optional, *PLACE),
)
