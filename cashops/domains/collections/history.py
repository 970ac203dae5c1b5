"""What collections keeps in the operations database beside the lifecycle: its runs, decisions and past balances."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import polars as pl
import sqlalchemy as sa

from cashops.core.records import approvals, arrivals
from cashops.domains.collections import records as stored
from cashops.domains.collections.balances.tables import CUSTOMER_DETAILS, INSTALMENTS
from cashops.domains.collections.billing.feeds import MIRRORED
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.rules.tables import DO_NOT_CONTACT
from cashops.engine.tables import Kind

# The name of the request to approve a complete export.
CLOSE_BILLS = "close_bills"
# How long an upheld dispute stays unchased, for billing to issue the credit.
DAYS_FOR_A_CREDIT = 14
_DECISIONS = {"decision_id": pl.Int64, "key": pl.String, "is_accepted": pl.Boolean, "version": pl.String}
_DECISIONS |= {"file_id": pl.Int64, "source_sheet": pl.String, "source_row": pl.Int64}
_FIGURES = ("receivable", "not_yet_due", "overdue_amount", "written_off_to_date", "billed_to_date", "billed_90_days")

# Taking a complaint's file back takes its address off the list.
COMPLAINTS = (
    sa.select(stored.returned_mail.c.address, arrivals.c.path)
    .join(arrivals, arrivals.c.id == stored.returned_mail.c.file_id)
    .where(stored.returned_mail.c.address.is_not(None), arrivals.c.retracted_at.is_(None))
    .order_by(arrivals.c.id)
)


@dataclass(frozen=True)
class Days:
    """The dates of the first run and the latest, if there has been one."""

    first: date | None
    last: date | None


def days(db: sa.Connection) -> Days:
    as_of = stored.sweeps.c.as_of
    # Asked apart, each is one step in an index.
    return Days(db.scalar(sa.select(sa.func.min(as_of))), db.scalar(sa.select(sa.func.max(as_of))))


def working_day(db: sa.Connection, today: date) -> date:
    """The date that a decision takes. While past days are being replayed with `--as-of`, it is the latest of them."""
    last = db.execute(sa.select(stored.sweeps).order_by(stored.sweeps.c.id.desc()).limit(1)).first()
    return last.as_of if last and last.is_replay else today


def cutovers(db: sa.Connection) -> dict[str, str]:
    return {row.segment: row.mode for row in db.execute(sa.select(stored.cutovers).order_by("segment"))}


def withdrawn_files(db: sa.Connection) -> list[int]:
    """Those that were retracted, or that were read when half copied and have given way to the whole file."""
    whole = arrivals.alias()
    is_completed = sa.exists().where(whole.c.id == arrivals.c.superseded_by, whole.c.size > arrivals.c.size)
    is_withdrawn = (arrivals.c.domain == DOMAIN) & (arrivals.c.retracted_at.is_not(None) | is_completed)
    return list(db.scalars(sa.select(arrivals.c.id).where(is_withdrawn).order_by(arrivals.c.id)))


def last_file(db: sa.Connection) -> int:
    return db.scalar(sa.select(sa.func.max(arrivals.c.id)).filter_by(domain=DOMAIN)) or 0


def _raised_disputes(as_of: date) -> sa.Select[Any]:
    """Those about one invoice. One that is upheld still counts while billing issues its credit."""
    of = stored.disputes.c
    awaits_credit = (of.state == "upheld") & (of.resolved_on > as_of - timedelta(DAYS_FOR_A_CREDIT))
    standing = of.bill_id.is_not(None) & ((of.state == "open") | awaits_credit)
    return sa.select(of.bill_id, of.amount).where(standing).order_by(of.dispute_id)


def _plans(db: sa.Connection) -> dict[str, pl.DataFrame]:
    plans = db.execute(sa.select(stored.payment_plans).filter_by(ended_on=None).order_by("plan_id")).all()
    bills = [(plan.plan_id, bill, Decimal(balance)) for plan in plans for bill, balance in plan.bills.items()]
    instalments = [
        plan._asdict() | {"number": number, "due_on": date.fromisoformat(day), "amount": Decimal(amount)}
        for plan in plans
        for number, (day, amount) in enumerate(plan.instalments, 1)
    ]
    of = stored.payment_plans.c
    ended = db.execute(sa.select(stored.payment_plans).where(of.outcome.is_not(None)).order_by(of.plan_id))
    outcomes = [
        (each.plan_id, each.currency, each.outcome, Decimal(each.instalments[0][1]), Decimal(each.paid))
        for each in ended
    ]
    judged: dict[str, Any] = {"plan_id": pl.Int64, "currency": pl.String, "state": pl.String}
    judged |= dict.fromkeys(("amount", "paid"), Kind.MONEY.polars)
    covered: dict[str, Any] = {"plan_id": pl.Int64, "bill_id": pl.String, "balance": Kind.MONEY.polars}
    return {
        "plan_outcomes": pl.DataFrame(outcomes, judged, orient="row"),
        "plan_bills": pl.DataFrame(bills, covered, orient="row"),
        "plan_instalments": INSTALMENTS.frame(instalments).drop("paid", "state", "is_in_force"),
    }


def as_values(db: sa.Connection, as_of: date) -> dict[str, object]:
    decided = db.execute(sa.select(stored.conflict_decisions).order_by("decision_id")).all()
    approved = db.scalars(
        sa.select(approvals.c.details).filter_by(action=CLOSE_BILLS, state="approved").order_by(approvals.c.id)
    )
    earlier = sa.select(stored.receivables).where(stored.receivables.c.month < as_of.replace(day=1))
    return {
        **{
            f"{each.table}_decisions": pl.DataFrame(
                [
                    row._asdict() | {"seen_at": row.seen_at.replace(tzinfo=None)}
                    for row in decided
                    if row.feed == each.name
                ],
                {**_DECISIONS, "seen_at": Kind.TIME.polars},
            )
            for each in MIRRORED.values()
        },
        "releases": pl.DataFrame(
            list(map(tuple, db.execute(sa.select(stored.hold_releases).order_by("kind", "evidence")))),
            {"kind": pl.String, "evidence": pl.String},
            orient="row",
        ),
        "raised_disputes": pl.DataFrame(
            list(map(tuple, db.execute(_raised_disputes(as_of)))),
            {"bill_id": pl.String, "amount": Kind.MONEY.polars},
            orient="row",
        ),
        **_plans(db),
        "complaints": DO_NOT_CONTACT.frame(
            [
                {"email": address, "reason": "Reported a notice as spam", "source_file": path, "source_row": 1}
                for address, path in db.execute(COMPLAINTS)
            ]
        ),
        "customer_details_rows": CUSTOMER_DETAILS.frame(
            [row._asdict() for row in db.execute(sa.select(stored.customer_details).order_by("bill_unit_id"))]
        ),
        # No export has the number 0, which gives an empty list its type.
        "approved_exports": [0, *(details["export_id"] for details in approved)],
        "first_day": days(db).first or as_of,
        "receivable_history": pl.DataFrame(
            [row._asdict() for row in db.execute(earlier.order_by("month", "currency"))],
            {"as_of": pl.Date, "currency": pl.String, **dict.fromkeys(_FIGURES, Kind.TOTAL.polars)},
        ),
    }


def record_receivables(db: sa.Connection, as_of: date, ageing: pl.DataFrame) -> None:
    month = as_of.replace(day=1)
    db.execute(stored.receivables.delete().filter_by(month=month))
    for row in ageing.iter_rows(named=True):
        row["receivable"] = row["open_amount"] - row["credit_amount"]
        if row["bills_without_total"] or not row["has_paid_bills"]:
            row["billed_to_date"] = None
        if row["why_no_dso"]:
            row["billed_90_days"] = None
        figures = {name: row[name] for name in _FIGURES}
        db.execute(stored.receivables.insert().values(month=month, as_of=as_of, currency=row["currency"], **figures))
