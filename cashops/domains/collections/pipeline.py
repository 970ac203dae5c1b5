"""The collections pipeline: its topics, and where each of its inputs comes from."""

from cashops.domains.collections import input_values, sql
from cashops.domains.collections.application import steps as application
from cashops.domains.collections.application.tables import BANK_RECEIPTS
from cashops.domains.collections.balances import steps as balances
from cashops.domains.collections.billing import feeds
from cashops.domains.collections.billing import steps as billing
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.lifecycle import steps as lifecycle
from cashops.domains.collections.lifecycle.tables import AT_RISK
from cashops.domains.collections.outbox import notice_templates
from cashops.domains.collections.replies import steps as replies
from cashops.domains.collections.reports import steps as reports
from cashops.domains.collections.rules import parsing as rules
from cashops.domains.collections.rules import settings
from cashops.domains.collections.rules import steps as policy
from cashops.engine import rule_files, upstream
from cashops.engine.feeds import FILE as FEEDS_FILE
from cashops.engine.pipeline import Pipeline
from cashops.engine.tables import Source

_SETTINGS = rule_files.source(settings.FILE, "Filters, waits, mail, guards and hand-offs.")
_TEMPLATES = Source(
    ("rules", *notice_templates.FOLDER.split("/")), f"Notices' wording, in `rules/{notice_templates.FOLDER}/`.", "file"
)
_FEEDS = rule_files.source(FEEDS_FILE, "How each folder's files are read.")
_RULES = {each.table.name: rule_files.source(each.path, each.table.doc) for each in rules.RULE_TABLES}
_LIFECYCLE = Source(
    ("operations", "lifecycle"), "Records, actions, promises, disputes, tasks and the outbox.", "sqlite"
)
_DECISIONS = Source(
    ("operations", "billing_decisions"), "Settled conflicts, released holds, approved exports and cutovers.", "sqlite"
)
_APPLICATIONS = Source(("operations", "applications"), "Applied receipts, and decisions about receipts.", "sqlite")
_RECEIVABLES = Source(("operations", "receivables"), "What was owed at each month's last run.", "sqlite")

INPUTS: dict[str, tuple[Source, ...]] = {
    **dict.fromkeys(input_values.of_settings(settings.CollectionsSettings()), (_SETTINGS,)),
    **{f"{name}_rows": (source,) for name, source in _RULES.items()},
    **dict.fromkeys(("files_rows", "intake_notes"), (_FEEDS, *(feed.source for feed in feeds.FEEDS))),
    **{f"{each.table}_files": (_FEEDS, each.feed.source) for each in feeds.MIRRORED.values()},
    **{f"{each.table}_decisions": (_DECISIONS,) for each in feeds.MIRRORED.values()},
    **{name: (feed.source,) for name, feed in input_values.PLAIN_FILES.items()},
    "plain_files": (_FEEDS,),
    "releases": (_DECISIONS,),
    "has_bill_units": (feeds.BILL_UNITS.feed.source,),
    "has_accounts": (feeds.ACCOUNTS.feed.source,),
    "disputed_is_deducted": (_FEEDS,),
    "ladders_rows": (_RULES["profiles"], _RULES["steps"]),
    "approved_exports": (_DECISIONS,),
    "cutovers": (_DECISIONS,),
    "receivable_history": (_RECEIVABLES,),
    "side_effects": (_SETTINGS, _TEMPLATES, _LIFECYCLE, _DECISIONS),
    **dict.fromkeys(("lifecycle", "plan_outcomes"), (_LIFECYCLE,)),
    "bank_receipts": (upstream.source(BANK_RECEIPTS),),
    **dict.fromkeys(("applications", "receipt_decisions"), (_APPLICATIONS,)),
    **dict.fromkeys(("raised_disputes", "customer_details_rows", "plan_bills", "plan_instalments"), (_LIFECYCLE,)),
    "at_risk": (upstream.source(AT_RISK),),
    **dict.fromkeys(("as_of", "first_day", "parsed_folder", "utc_offset"), ()),
}


TOPICS = (policy.TOPIC, billing.TOPIC, balances.TOPIC, application.TOPIC, replies.TOPIC, lifecycle.TOPIC, reports.TOPIC)
PIPELINE = Pipeline(DOMAIN, TOPICS, INPUTS, sql.read("macros"))
