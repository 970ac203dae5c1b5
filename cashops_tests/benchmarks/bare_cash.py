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
            select ledger.*, parameter
            from read_csv($ledger) as ledger
            left join (from read_csv($rules, all_varchar = true) where type = 'GL_EXACT') using (gl_account)""",
            {"ledger": str(root / "plain.csv"), "rules": str(root / "rules/cash/rules.csv")},
        )
        con.execute("copy categorized to ?", [f"{folder}/rows.parquet"])
        months = "select date_trunc('month', cash_date), parameter, sum(amount) from categorized group by all"
        con.execute(f"copy ({months}) to ?", [f"{folder}/months.parquet"])
