"""A large billing system, made in DuckDB. Every value is a function of its row's number."""

import itertools
import shutil
from datetime import timedelta

import duckdb

from cashops.core import yaml_text
from cashops.core.files import write_text
from cashops.domains.collections.demo import billing_rules
from cashops_tests.benchmarks.cash_data import blank

# The defaults. The demo attaches a statement to each notice, and reminds customers before a bill is due.
PLAIN_NOTICES = {"attach_statement": False, "days_before_due": None}
_DROPS = itertools.count(1)
_SEGMENT = f"{list(billing_rules.SEGMENTS)}[1 + (hash(n, 1) % {len(billing_rules.SEGMENTS)})::int]"
_DIRECTORY = {
    "accounts": f"'A' || n as account_id, 'Customer ' || n as name, 'active' as status, {_SEGMENT} as segment",
    "bill_units": "'U' || n as bill_unit_id, 'A' || n as account_id, 'USD' as currency, 'active' as status, "
    "if(n % 50 = 49, 'U' || (n - 1), null) as paying_unit_id",
    "contacts": "'C' || n as contact_id, 'A' || n as account_id, 'ap' || n || '@example.com' as email",
}
# One bill a month for each unit, in order of issue. The newest is unpaid, and a debtor's last three are.
_BILLS = """
select 'B' || (100000000 + i) as bill_id, 'U' || n as bill_unit_id, issued as bill_date, issued + 30 as due_date,
    total, if(is_open, total, 0)::decimal(18, 2) as amount_due, 'USD' as currency,
    if(is_open, null, issued + 25) as closed_date,
    coalesce(closed_date, issued)::timestamp + to_seconds(i % 80000) as updated_at
from (
    select i, ({bills} - 1 - i) % {accounts} as n, ({bills} - 1 - i) // {accounts} as age,
        date '{today}' - (2 + 30 * age + n % 27)::int as issued,
        (20000 + hash(i) % 500000)::decimal(18, 0) * 0.01 + 10000 as total,
        age = 0 or (age < 3 and n % 50 != 49 and n - n // 50 < {debtors}) as is_open
    from range({bills}) as bills(i)
)
"""


def project_without_bills(root):
    """With the demo's rules, which have 962 mappings."""
    project = blank(root)
    for name, text in billing_rules.files().items():
        write_text(project.rules / name, text)
    return project


def project_with(root, accounts, bills, debtors, today, suffix="csv", notices=PLAIN_NOTICES):
    project = project_without_bills(root)
    settings = project.rules / "collections/settings.yaml"
    write_text(settings, yaml_text.with_values(settings.read_bytes(), {"notices": notices}))
    queries = {feed: f"select {columns} from range({accounts}) as units(n)" for feed, columns in _DIRECTORY.items()}
    queries["bills"] = _BILLS.format(accounts=accounts, bills=bills, debtors=debtors, today=today)
    with duckdb.connect() as con:
        for feed, query in queries.items():
            con.execute(f"copy ({query}) to '{project.inbox}/billing/{feed}/snapshot/export.{suffix}'")
    return project


def drop_changes(project, accounts, bills, today):
    """A thousand changes: 900 bills are paid, and 100 payments bounce, each of which opens a record."""
    drop, lines = next(_DROPS), ["bill_id,bill_unit_id,due_date,amount_due,updated_at,op"]
    for number in range(1000):
        # In the later half of the units, where none is a debtor already.
        unit, bounces = (accounts // 100 + drop + 9 * number) * 50 % accounts + drop, number % 10 == 0
        key, due = 100_000_000 + bills - 1 - unit - accounts * bounces, today + timedelta(-20 if bounces else 10)
        lines.append(f"B{key},U{unit},{due},{9900 * bounces},{today}T00:00:{drop:02}Z,U")
    write_text(project.inbox / f"billing/bills/cdc/drop-{drop}.csv", "\n".join(lines) + "\n")


def drop_one_bill(project, number, today):
    row = f"N{number},U1,{today + timedelta(30)},10,{today}T00:00:00Z,I"
    header = "bill_id,bill_unit_id,due_date,amount_due,updated_at,op"
    write_text(project.inbox / f"billing/bills/cdc/one-{number}.csv", f"{header}\n{row}\n")


def clear_many_files(project):
    for folder in (project.inbox / "billing/bills/cdc").glob("*/"):
        shutil.rmtree(folder)


def drop_many_files(project, count, today):
    for number in range(count):
        folder = project.inbox / f"billing/bills/cdc/{number // 1000:03}"
        folder.mkdir(exist_ok=True)
        row = f"S{number},U{number % 5000},{today + timedelta(30)},10,{today}T00:00:00Z,I"
        (folder / f"{number}.csv").write_text(f"bill_id,bill_unit_id,due_date,amount_due,updated_at,op\n{row}\n")
