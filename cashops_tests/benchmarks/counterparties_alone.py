"""The part of a run that Splink also does: read the files, conform, score, cluster, and write the clusters."""

import sys
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

from cashops.counterparties import feeds, resolving, silver, sql
from cashops.counterparties.conforming import vocabulary
from cashops.counterparties.resolution import blocking, pairs
from cashops.counterparties.settings import Resolution
from cashops.counterparties.tables.matching import DECIDED_RECORDS


def main(inbox, output):
    schema, words, resolution = feeds.RECORDS.schema, vocabulary.build({}), Resolution()
    files = (
        pl.read_csv(path, infer_schema=False).with_columns(
            pl.col("incorporation_date").str.to_date("%F"), source=pl.lit(path.parent.name)
        )
        for path in Path(inbox).rglob("*.csv")
    )
    rows = pl.concat([pl.DataFrame(schema=schema), *files], how="diagonal", rechunk=True)
    records = silver.conformed_records(duckdb.connect().execute(sql.read("macros")), rows, words).sort("record_key")
    keys, nobody = blocking.keys_of(records, words), np.zeros(len(records), bool)
    scored = pairs.find(records, keys, pl.DataFrame(schema=pairs.TIES), nobody, resolution, words).scored
    merges = resolving.outcomes(records, scored, DECIDED_RECORDS.frame([]), resolution).filter(outcome="merged")
    records.select("record_id", counterparty_id=resolving.clusters(records, merges)["cluster"]).write_parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
