"""How transactions are categorised, and the checks of that."""

from cashops.domains.cash import sql
from cashops.domains.cash.categories import categorising, pattern_search, tables
from cashops.engine.groups import Groups
from cashops.engine.pipeline import Figure, Topic

TOPIC = Topic(
    name="categories",
    silver=(
        sql.computed(
            tables.PATTERN_MATCHES,
            pattern_search.pattern_matches,
            *pattern_search.QUERIES,
            groups=Groups.of("entry_no", cleaned_transactions="entry_no"),
        ),
        *sql.queried(tables.RULE_MATCHES),
        categorising.STEP,
        *sql.queried(
            tables.UNMATCHED_TRANSACTIONS, tables.EXCLUDED_TRANSACTIONS, tables.MAPPING_QUEUE, tables.RULE_REPORT
        ),
    ),
    checks=(
        sql.must(tables.RULE_MATCHES, "overrides_name_one_transaction", "No override's id is in two ledgers."),
        sql.must(tables.CATEGORIZED_TRANSACTIONS, "voids_net_to_zero", "A void and its mirror cancel, line by line."),
        sql.should(
            tables.MAPPING_QUEUE, "little_is_unmatched", "The Uncategorized share of the money is under the limit."
        ),
        sql.should(tables.RULE_REPORT, "every_rule_decides_something", "No rule is duplicate, shadowed or unused."),
        sql.should(
            tables.UNMATCHED_TRANSACTIONS, "no_transfer_is_unmarked", "No Uncategorized rows look like an own transfer."
        ),
        sql.should(
            tables.EXCLUDED_TRANSACTIONS, "excluded_lines_net_to_zero", "Excluded parameters hide no net movement."
        ),
    ),
    figures=(
        Figure(
            tables.MAPPING_QUEUE,
            "unmatched share",
            """select coalesce((select sum(gross_amount) from cash.mapping_queue), 0)
                / nullif(sum(abs(signed_amount)), 0) from cash.categorized_transactions where section != 'excluded'""",
        ),
    ),
)
