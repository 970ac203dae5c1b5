"""Stores a small project as this release writes it: `python -m cashops_tests.compatibility.storing`.

Run it for each release, and never change an archive afterwards. Every later release must open all of them.
"""

import json
import shutil
import sqlite3
import tarfile
import tempfile
import uuid
from contextlib import closing as closed
from datetime import UTC, date, datetime
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path

import sqlalchemy as sa

from cashops.access import approvals, credentials, retraction, users
from cashops.access.actors import Actor, Role
from cashops.admin import restoring
from cashops.core import migrating, operations, versions
from cashops.core.project import Project
from cashops.core.runs import Run
from cashops.domains.cash.close import actions as closing
from cashops.domains.cash.payables import actions as payables
from cashops.domains.collections.actions import customers, decisions, plans, receipts
from cashops.domains.connectors import extracting
from cashops.domains.connectors.fetching import Request
from cashops.domains.counterparties.bank_details import actions as bank_details
from cashops.domains.counterparties.review import actions as identities
from cashops.domains.counterparties.screening import actions as screening
from cashops_tests.faults import trials
from cashops_tests.faults.stories import DAYS, STORIES

ARCHIVES = Path(__file__).with_name("projects")
USER, PASSWORD = "treasurer", "a password for the stored project"
# What a run must make again, to the letter, from what was stored.
LASTING = [
    "select cash_date, parameter, direction, amount from cash.cashflow_daily",
    "select month, closing_balance from cash.cash_position_monthly where is_actual",
    "select record_id, bill_unit_id, state, opened_on, exited_on from collections.collection_records",
    "select action_id, record_id, step, action, due_on, state from collections.collection_actions",
    "select source, record_id, counterparty_id from counterparties.entity_members",
    "select receipt_id, state from collections.receipts",
    "select receipt_id, bill_id, amount from collections.cash_applications",
    "select plan_id, due_on, amount, state from collections.instalments",
    "select hit_id, state from counterparties.screening_hits",
    "select detail_id, state from counterparties.bank_details",
]
_CONNECTOR = "erp: {feed: cash/transactions, sql: {url: 'sqlite:///erp.db', table: gl, key: unique_id, watermark: n}}"
_ACCOUNTS = "account_number,record_id\nGB82WEST12345698765432,0"
# For each day, what the stories lack.
_MORE = (
    {
        "rules/collections/settings.yaml": "notices: {statement_day: 1}",
        "data/inbox/counterparties/core/accounts/a.csv": _ACCOUNTS,
    },
    {
        "data/inbox/cash/payables/a.csv": "bill_id,supplier,due_date,amount_due\nS1,Alder Works Ltd,2024-04-11,120",
        "data/inbox/billing/receipts/a.csv": (
            "receipt_id,receipt_date,amount,payer,reference\nR1,2024-03-28,100,,B5\nR2,2024-03-28,3.17,A bank,Interest"
        ),
        "data/inbox/counterparties/core/accounts/b.csv": f"{_ACCOUNTS}\nDE89370400440532013000,1",
        "data/inbox/watchlists/own/a.csv": "entry_id,name\n1,Damson Print Ltd",
    },
)


def lasting(project, queries):
    with versions.connect(project, [(name, versions.current(project, name)) for name in trials.DOMAINS]) as con:
        return {sql: con.execute(f"select columns(*)::varchar from ({sql}) order by all").fetchall() for sql in queries}


def counts(project):
    """Of the rows of each table, in the operations database and in every kept version."""
    with operations.reading(project) as db:
        tables = migrating.declared().tables
        found = {name: db.scalar(sa.select(sa.func.count()).select_from(table)) for name, table in tables.items()}
    for domain in versions.domains(project):
        for kept in (versions.load(project, domain, number) for number in versions.numbers(project, domain)):
            with versions.connect(project, [(domain, kept)]) as con:
                for name in kept.tables:
                    found[f"{domain}.{name}@{kept.number}"] = len(con.execute(f"from {domain}.{name}").fetchall())
    return found


def extract(project, number):
    """Adds a row to the connector's source, and returns what an extract then delivers."""
    with closed(sqlite3.connect(project.root / "erp.db", isolation_level=None)) as erp:
        erp.execute("create table if not exists gl (unique_id text, post_date text, amount text, n integer)")
        erp.execute("insert into gl values (?, '2024-02-06', '7.50', ?)", (f"erp{number}", number))
    run = Run(project, uuid.uuid4().hex, DAYS[0], DAYS[0], datetime.now(UTC))
    return [project.inbox / delivery.path for delivery in extracting.extract(run, "erp", Request()).deliveries]


def _decide(project, actor, now):
    for action in (
        identities.Same(one="core/1", other="core/2", reason="A merger"),
        closing.Close(month=date(2024, 1, 1), reason="Reported"),
        retraction.Retract(file="wrong.csv", reason="Another company's"),
        decisions.Pause(unit="U3", reason="Asked for time"),
        decisions.Dispute(unit="U4", reason="Wrong price", bill_id="B4", amount=Decimal(40)),
    ):
        approvals.submit(project, actor, action, now)


def _decide_later(project, actor, now):
    def first(sql):
        return lasting(project, [sql])[sql][0][0]

    hit = first("select hit_id from counterparties.screening_hits")
    account = first("select detail_id from counterparties.bank_details where state != 'verified'")
    interest = first("select receipt_id from collections.receipts where amount = 3.17")
    for action in (
        payables.MoveBills(bills=["S1"], day=date(2024, 4, 18)),
        customers.SetDetails(unit="U2", language="fr"),
        customers.AddNote(unit="U2", note="Prefers French"),
        plans.AgreePlan(unit="U2", first_due_on=date(2024, 4, 15), instalments=2, reason="Asked for time"),
        decisions.Promise(unit="U6", amount=Decimal(50), due_on=date(2024, 4, 10), reason="By phone"),
        receipts.IgnoreReceipt(receipt_id=interest),
        screening.ClearHit(hit_id=hit, reason="Another company"),
        # It is left waiting for a second person.
        bank_details.VerifyAccount(detail_id=account, spoke_to="Accounts", phone="020 7946 0000", called_on=DAYS[1]),
    ):
        approvals.submit(project, actor, action, now)
    for name in trials.DOMAINS:
        trials.run(project, name, DAYS[1])


def _live(project):
    """Returns a token."""
    actor, now = Actor(USER, "test", frozenset(Role)), datetime(2024, 3, 1, 12, tzinfo=UTC)
    trials.write(project, {"data/inbox/cash/transactions/wrong.csv": "unique_id,post_date,amount\nx,2024-02-05,9"})
    trials.write(project, {"rules/connectors.yaml": _CONNECTOR})
    extract(project, 1)
    for number, day in enumerate(DAYS):
        trials.write(project, _MORE[number])
        for name in trials.DOMAINS:
            trials.write(project, STORIES[name][number])
            trials.run(project, name, day)
        if number == 0:
            _decide(project, actor, now)
    _decide_later(project, actor, now.replace(month=4))
    users.follow_link(project, users.first_link(project, now), USER, PASSWORD, now)
    return credentials.make_token(project, actor, 1, "reports", None, now)


def _anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def store():
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch, "project"))
        expected = {"token": _live(project), "as_of": DAYS[-1].isoformat()}
        expected |= {"counts": counts(project), "lasting": lasting(project, LASTING)}
        Path(scratch, "expected.json").write_text(json.dumps(expected))
        restoring.back_up(project, Path(scratch, "backup"), datetime.now(UTC))
        # Both are made again, and would be most of the archive.
        for folder in ("warehouse", "locks"):
            shutil.rmtree(project.data / folder)
        ARCHIVES.mkdir(exist_ok=True)
        with tarfile.open(ARCHIVES / f"{version('cashops')}.tar.xz", "w:xz") as archive:
            archive.add(scratch, ".", filter=_anonymous)


if __name__ == "__main__":
    store()
