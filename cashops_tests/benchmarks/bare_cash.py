"""The least that could be done with a ledger: read it, give each row a line by its account, sum it, and write both."""

import sys
import tempfile
from pathlib import Path

import duckdb

if __name__ == "__main__":
    root = Path(sys.argv[1])
    with duckdb.connect() as con, tempfile.TemporaryDirectory() as folder:
        con.execute(
            """create table categorized as
            with ledger as (
                from read_csv($exports, union_by_name = true, all_varchar = true)
                union all by name
                select columns(*)::varchar from read_parquet($history)
            )
            select ledger.* replace (amount::decimal(18, 4) as amount, post_date::date as post_date), parameter
            from ledger
            left join (from read_csv($rules, all_varchar = true) where type = 'GL_EXACT') using (gl_account)""",
            {
                "exports": list(map(str, root.glob("data/inbox/cash/transactions/*.csv"))),
                "history": list(map(str, root.glob("data/inbox/cash/history/*.parquet"))),
                "rules": str(root / "rules/cash/rules.csv"),
            },
        )
        con.execute("copy categorized to ?", [f"{folder}/rows.parquet"])
        months = "select date_trunc('month', post_date), parameter, sum(amount) from categorized group by all"
        con.execute(f"copy ({months}) to ?", [f"{folder}/months.parquet"])
