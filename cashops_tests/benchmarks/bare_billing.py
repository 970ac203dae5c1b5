"""The baseline: DuckDB alone loads the same exports, deduplicates and summarises them, and writes sorted Parquet."""

import sys
from pathlib import Path

import duckdb

KEYS = {"accounts": "account_id", "bill_units": "bill_unit_id", "contacts": "contact_id", "bills": "bill_id"}

if __name__ == "__main__":
    inbox, out = map(Path, sys.argv[1:])
    con = duckdb.connect(config={"preserve_insertion_order": False})
    for feed, key in KEYS.items():
        [export] = (inbox / "billing" / feed / "snapshot").iterdir()
        latest, order = ("order by updated_at desc", "bill_unit_id") if feed == "bills" else ("", key)
        con.execute(f"create table loaded as from '{export}'")
        con.execute(f"create table {feed} as from loaded qualify row_number() over (partition by {key} {latest}) = 1")
        con.execute(f"drop table loaded; copy (from {feed} order by {order}) to '{out / feed}.parquet'")
    con.execute(f"""copy (
        select bill_unit_id, sum(amount_due) filter (due_date < current_date), min(due_date) filter (amount_due > 0)
        from bills group by all order by 1
    ) to '{out}/summaries.parquet'""")
