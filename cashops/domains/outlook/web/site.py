"""What the console's shared pages need to know of the outlook."""

from cashops.access import permissions
from cashops.access.actors import Role
from cashops.domains.outlook import rules
from cashops.domains.outlook.domain import OUTLOOK
from cashops.domains.outlook.web.endpoints.outlook import KINDS, may_see_counterparties
from cashops.web.declarations import Concern, Help, Options, Place, RuleFile, Setting, SettingsForm, Urgency, rule_table
from cashops.web.domains import WebDomain
from cashops.web.site import RequestContext

_MOST_OFFERED = 2000
_FLAGGED = "/counterparties/payments"
_SUM = "select sum({}) as amount, currency from outlook.{} group by currency order by 1 desc, currency"


def _choices(context: RequestContext, path: str) -> dict[str, Options]:
    if path == rules.SETTINGS_FILE:
        cash = context.published("cash")
        lines = (
            cash.rows("select parameter from cash.parameters where section = 'operating' order by 1") if cash else []
        )
        return {"parameter": [row["parameter"] for row in lines]}
    counterparties, outlook = context.published("counterparties"), context.published(OUTLOOK)
    if not (counterparties and outlook and may_see_counterparties(context)):
        return {}
    named = "select counterparty_id, legal_name from counterparties.counterparties order by legal_name, 1 limit $most"
    unlinked = "select distinct key from outlook.links where counterparty_id is null order by key limit $most"
    return {
        "key": [row["key"] for row in outlook.rows(unlinked, most=_MOST_OFFERED)],
        "counterparty_id": {
            row["counterparty_id"]: "{legal_name} ({counterparty_id})".format(**row)
            for row in counterparties.rows(named, most=_MOST_OFFERED)
        },
    }


WEB = WebDomain(
    name=OUTLOOK,
    parse_rules=rules.parse,
    rule_files=(
        rule_table(
            Role.ANALYST,
            rules.LINKS,
            "Links to counterparties",
            "Who a payee or a billing account is, where cashops has it wrong or cannot tell.",
            help={
                "kind": Help(label="It is", options=KINDS),
                "key": Help("The payee as the ledger has it, or the account's id.", "Name or id", is_open=True),
                "counterparty_id": Help("Blank says that it is none of them.", "Counterparty", is_open=True),
            },
        ),
        RuleFile(
            rules.SETTINGS_FILE,
            "Invoices in the forecast",
            "Billing's line in the cash forecast.",
            permissions.TREASURER,
            [OUTLOOK],
        ),
    ),
    settings_forms=[
        SettingsForm(
            "invoices-in-forecast",
            "Invoices in the forecast",
            "Open invoices take the place of the part of the forecast that stands for them.",
            rules.SETTINGS_FILE,
            rules.OutlookSettings,
            permissions.TREASURER,
            (
                Setting(
                    "receipts_parameter", "The line that customers' payments go to", offers="parameter", is_open=True
                ),
                Setting(
                    "billed_share", "How much of that line is invoiced", "share", "If it is blank, it is measured."
                ),
            ),
        )
    ],
    choices=_choices,
    commands={"payment-alerts": Place("Flagged payments", _FLAGGED)},
    concerns={
        "no_recent_payment_is_flagged": Concern(Urgency.NOW, _FLAGGED, _SUM.format("amount", "payment_alerts")),
        "no_open_bill_is_flagged": Concern(Urgency.NOW, _FLAGGED, _SUM.format("amount_due", "bill_alerts")),
        "no_payee_hit_is_open": Concern(Urgency.NOW, _FLAGGED),
        "no_recent_high_risk_payment": Concern(
            Urgency.SOON, "/counterparties/exposure", _SUM.format("amount", "high_risk_payments")
        ),
        "listed_links_apply": Concern(Urgency.LATER, "/counterparties/exposure"),
    },
    shows_tables=may_see_counterparties,
    shows_messages=may_see_counterparties,
)
