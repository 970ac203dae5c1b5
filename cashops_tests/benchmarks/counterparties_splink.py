"""Splink on the same files: load, train without labels, predict, cluster, and write the clusters."""

import sys
from pathlib import Path

import duckdb
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

# Splink expects cleaned input, so it is given the cleaning that its guide recommends.
CLEAN = r"""
create table records as
with plain as (
    select record_id as unique_id, jurisdiction, incorporation_date, registration_number, phone,
        trim(regexp_replace(
            replace(lower(legal_name), '.', ''), ' (pte ltd|ltd|limited|inc|gmbh|sarl|bv|llc)$', ''
        )) as name,
        regexp_replace(lower(address), ' (street|st|road|rd|avenue|ave|lane|ln),', '') as address
    from read_csv($files, all_varchar = true)
)
select *, regexp_extract(address, '^\d+ \w{3}') as site from plain
"""
SETTINGS = SettingsCreator(
    link_type="dedupe_only",
    blocking_rules_to_generate_predictions=[
        block_on("name"),
        block_on("registration_number"),
        block_on("phone"),
        block_on("site", "substr(name, 1, 3)"),
        block_on("site", "right(name, 5)", "incorporation_date"),
        block_on("incorporation_date", "substr(name, 1, 3)"),
    ],
    comparisons=[
        compare.JaroWinklerAtThresholds("name", [0.97, 0.92, 0.85]).configure(term_frequency_adjustments=True),
        compare.JaroWinklerAtThresholds("address", [0.95, 0.88]).configure(term_frequency_adjustments=True),
        compare.ExactMatch("jurisdiction").configure(term_frequency_adjustments=True),
        *map(compare.ExactMatch, ("incorporation_date", "registration_number", "phone")),
    ],
)


def main(inbox, output):
    con = duckdb.connect()
    con.execute(CLEAN, {"files": [str(path) for path in Path(inbox).rglob("*.csv")]})
    api = DuckDBAPI(con)
    linker = Linker(api.register("records"), SETTINGS)
    certain = [block_on("registration_number"), block_on("phone"), block_on("name", "address")]
    linker.training.estimate_probability_two_random_records_match(certain, recall=0.5)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e7)
    for rule in (block_on("registration_number"), block_on("phone")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    predicted = linker.inference.predict(threshold_match_probability=0.9)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(predicted, 0.9)
    clusters.as_duckdbpyrelation().select("unique_id as record_id, cluster_id as counterparty_id").write_parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
