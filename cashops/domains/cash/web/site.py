"""What the console's shared pages need to know of cash."""

from contextlib import suppress
from urllib.parse import urlencode

from cashops.domains.cash import sql
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.rules import parsing
from cashops.domains.cash.web import choices, entity_versions, guidance, previews, rule_files, settings_forms
from cashops.web import typed
from cashops.web.declarations import Found, Place
from cashops.web.domains import Uploads, WebDomain
from cashops.web.site import RequestContext


def _search(context: RequestContext, text: str) -> list[Found]:
    amount = None
    with suppress(ValueError):
        amount = abs(typed.amount(text)) if len(text) < 19 else None
    return [
        Found(
            "Transaction",
            row["counterparty"] or row["description"] or row["unique_id"],
            f"/statement/transaction?{urlencode({'id': row['unique_id']})}",
            ", ".join(filter(None, [row["counterparty"] and row["description"], row["parameter"]])),
            row["signed_amount"],
            row["cash_date"],
        )
        for row in context.cash.rows(sql.read("queries/search"), text=text, amount=amount)
    ]


WEB = WebDomain(
    name=DOMAIN,
    uploads=Uploads(
        "A ledger export, a bank statement, open supplier bills or a budget, as it comes.",
        ("sign", "date_order", "decimal", "bad_rows", "replaces"),
        "/statement",
    ),
    parse_rules=parsing.parse,
    rule_files=rule_files.RULE_FILES,
    settings_forms=settings_forms.FORMS,
    preview=previews.of_edit,
    choices=choices.of_table,
    commands={
        **dict.fromkeys(("reconcile", "match", "unmatch"), Place("Proof of cash", "/bank")),
        "recurring": Place("Recurring payments", "/forecast/recurring"),
        "backtest": Place("Accuracy", "/forecast/accuracy"),
        "diff": Place("Entities", "/cash/entities"),
        "explain": Place("Search", "/search"),
    },
    concerns=guidance.CONCERNS,
    start=guidance.start,
    search=_search,
    opened_as=entity_versions.GroupVersion,
    by_entity=entity_versions.is_by_entity,
)
