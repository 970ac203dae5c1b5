"""Expected receipts, and each counterparty's dealings."""

from typing import Literal

from cashops.console import access
from cashops.console.access import Forbidden
from cashops.console.library import Edition
from cashops.console.listings import Query, Source
from cashops.console.registry import listing
from cashops.console.site import Visit
from cashops.outlook import sql
from cashops.storage.project import OUTLOOK

Measure = Literal["owed", "received", "paid"]
MEASURES = {"Owed to you": "owed", "Paid to you": "received", "Paid by you": "paid"}
# The counterparties' columns that the outlook's tables repeat.
_REPEATED = {"legal_name", "risk_rating", "customer_number"}


def may_see_counterparties(visit: Visit) -> bool:
    theirs = visit.published("counterparties")
    is_withheld = theirs and _REPEATED.intersection(theirs.withheld.get("counterparties", ()))
    return access.allows(visit.actor, access.CLEARED) and not is_withheld


def cleared(visit: Visit) -> Edition:
    if not may_see_counterparties(visit):
        raise Forbidden(f"This shows counterparties' names and ratings, which {visit.actor.name} may not see.")
    return visit.edition(OUTLOOK)


@listing("/outlook/receipts")
def receipts(visit: Visit, account_id: str | None = None, currency: str | None = None) -> Source:
    """What each open bill is expected to bring, largest first."""
    rows = """
        select
            bill_id, bill_unit_id, currency, due_date, balance, disputed, promised, expected_30_days, expected_90_days,
            expected_on
        from outlook.expected_receipts
        where coalesce(account_id = $account, true) and coalesce(currency = $currency, true)
        order by balance desc, bill_id"""
    return Query(visit.edition(OUTLOOK), rows, {"account": account_id, "currency": currency})


@listing("/outlook/receipts-by-week")
def receipts_by_week(visit: Visit) -> Source:
    """Expected receipts from open bills in each of the next thirteen weeks, by currency, the largest first."""
    rows = """
        select date_trunc('week', cash_date)::date as week_of, currency, sum(amount) as expected
        from outlook.receipts_daily
        where cash_date < (select date_trunc('week', known_on + 1) + interval 13 week from outlook.evidence)
        group by week_of, currency
        order by sum(sum(amount)) over (partition by currency) desc, currency, week_of"""
    return Query(visit.edition(OUTLOOK), rows)


@listing("/outlook/group", access.CLEARED)
def group(visit: Visit, counterparty_id: str) -> Source:
    """What a counterparty and the others of its group owe, paid and were paid."""
    return Query(cleared(visit), sql.read("group_card"), {"id": counterparty_id})


@listing("/outlook/links", access.CLEARED)
def links(visit: Visit, counterparty_id: str | None = None) -> Source:
    """Billing accounts and ledger payees, with their counterparties. Those that fit several come first."""
    rows = """
        from outlook.links where $id::varchar is null or counterparty_id = $id
        order by basis != 'ambiguous', counterparty_id is null, kind, key"""
    return Query(cleared(visit), rows, {"id": counterparty_id})


@listing("/outlook/concentration", access.CLEARED)
def concentration(visit: Visit, measure: Measure = "owed", currency: str | None = None) -> Source:
    """The largest parties by what they owe, or in the last twelve months paid or were paid."""
    rows = """
        select * exclude (measure) from outlook.concentration
        where measure = $measure and coalesce(currency = $currency, true)
        order by sum(amount) over (partition by currency) desc, currency, rank"""
    return Query(cleared(visit), rows, {"measure": measure, "currency": currency})


@listing("/outlook/high-risk-payments", access.CLEARED)
def high_risk_payments(visit: Visit) -> Source:
    """The last twelve months' payments to counterparties that are rated high or critical, latest first."""
    return Query(cleared(visit), "from outlook.high_risk_payments order by cash_date desc, ledger, unique_id")
