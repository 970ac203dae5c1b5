"""Expected receipts, and each counterparty's dealings."""

from typing import Literal

from cashops.access import permissions
from cashops.access.permissions import Forbidden
from cashops.domains.outlook import sql
from cashops.domains.outlook.domain import OUTLOOK
from cashops.web.endpoints import listing
from cashops.web.listings import Query, Source
from cashops.web.site import RequestContext
from cashops.web.version_cache import OpenVersion

Measure = Literal["owed", "received", "paid"]
KINDS = {"payee": "A payee or payer", "account": "A billing account"}
MEASURES = {"Owed to you": "owed", "Paid to you": "received", "Paid by you": "paid"}
# The counterparties' columns that the outlook's tables repeat.
_REPEATED = {"legal_name", "risk_rating", "customer_number"}


def may_see_counterparties(context: RequestContext) -> bool:
    theirs = context.published("counterparties")
    is_withheld = theirs and _REPEATED.intersection(theirs.withheld.get("counterparties", ()))
    return permissions.allows(context.actor, permissions.CLEARED) and not is_withheld


def cleared(context: RequestContext) -> OpenVersion:
    if not may_see_counterparties(context):
        raise Forbidden(f"This shows counterparties' names and ratings, which {context.actor.name} may not see.")
    return context.open_version(OUTLOOK)


@listing("/outlook/receipts")
def receipts(context: RequestContext, account_id: str | None = None, currency: str | None = None) -> Source:
    """What each open bill is expected to bring, largest first."""
    rows = """
        select
            bill_id, bill_unit_id, name, currency, due_date, balance, disputed, promised, expected_30_days,
            expected_90_days, expected_on
        from outlook.expected_receipts
        left join (select key as account_id, name from outlook.links where kind = 'account') using (account_id)
        where coalesce(account_id = $account, true) and coalesce(currency = $currency, true)
        order by balance desc, bill_id"""
    return Query(context.open_version(OUTLOOK), rows, {"account": account_id, "currency": currency})


@listing("/outlook/receipts-by-week")
def receipts_by_week(context: RequestContext) -> Source:
    """Expected receipts from open bills in each of the next thirteen weeks, by currency, the largest first."""
    rows = """
        select date_trunc('week', cash_date)::date as week_of, currency, sum(amount) as expected
        from outlook.receipts_daily
        where cash_date < (select date_trunc('week', known_on + 1) + interval 13 week from outlook.evidence)
        group by week_of, currency
        order by sum(sum(amount)) over (partition by currency) desc, currency, week_of"""
    return Query(context.open_version(OUTLOOK), rows)


@listing("/outlook/group", permissions.CLEARED)
def group(context: RequestContext, counterparty_id: str) -> Source:
    """What a counterparty and the others of its group owe, paid and were paid."""
    return Query(cleared(context), sql.read("group_card"), {"id": counterparty_id})


@listing("/outlook/links", permissions.CLEARED)
def links(context: RequestContext, counterparty_id: str | None = None) -> Source:
    """Billing accounts and ledger payees, with their counterparties. Those that fit several come first."""
    rows = """
        from outlook.links where $id::varchar is null or counterparty_id = $id
        order by basis != 'ambiguous', counterparty_id is null, kind, key"""
    return Query(cleared(context), rows, {"id": counterparty_id})


@listing("/outlook/concentration", permissions.CLEARED)
def concentration(context: RequestContext, measure: Measure = "owed", currency: str | None = None) -> Source:
    """The largest parties by what they owe, or in the last twelve months paid or were paid."""
    rows = """
        select * exclude (measure) from outlook.concentration
        where measure = $measure and coalesce(currency = $currency, true)
        order by sum(amount) over (partition by currency) desc, currency, rank"""
    return Query(cleared(context), rows, {"measure": measure, "currency": currency})


@listing("/outlook/high-risk-payments", permissions.CLEARED)
def high_risk_payments(context: RequestContext) -> Source:
    """The last twelve months' payments to counterparties that are rated high or critical, latest first."""
    return Query(cleared(context), "from outlook.high_risk_payments order by cash_date desc, ledger, unique_id")
