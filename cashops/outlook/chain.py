"""The outlook's chain. All its inputs are other domains' published tables."""

from cashops.cash.chain import CHAIN as CASH
from cashops.collections.chain import CHAIN as COLLECTIONS
from cashops.counterparties.chain import CHAIN as COUNTERPARTIES
from cashops.intake import rule_files
from cashops.outlook import linking, rules, sql, tables
from cashops.storage import borrowing, exchange
from cashops.storage.chain import Chain, Check, Step
from cashops.storage.project import OUTLOOK
from cashops.storage.tables import Table

BORROWED = [
    chain.steps[name].table
    for chain in (CASH, COLLECTIONS, COUNTERPARTIES)
    for name in borrowing.FOLLOWED[OUTLOOK][chain.domain]
]
_SETTINGS = rule_files.source(rules.SETTINGS_FILE, "Where billing's receipts go in the cash forecast.")


def _sql(*made: Table) -> list[Step]:
    return [Step(table=table, sql=sql.read(table.name)) for table in made]


def _check(table: Table, name: str, doc: str, blocking: bool = False) -> Check:
    return Check(table=table, name=name, doc=doc, blocking=blocking, sql=sql.read(f"checks/{name}"))


CHAIN = Chain(
    domain=OUTLOOK,
    inputs={
        **{table.name: (borrowing.source(table),) for table in BORROWED},
        **dict.fromkeys(rules.OutlookSettings.model_fields, (_SETTINGS,)),
        "listed_links_rows": (rule_files.source(rules.LINKS.path, tables.LISTED_LINKS.doc),),
        **dict.fromkeys(("as_of", "billing_as_of"), ()),
    },
    macros=sql.read("macros"),
    groups={
        "receipts": (
            *_sql(tables.SPANS, tables.EVIDENCE, tables.DEBTS, tables.PAYMENT_COUNTS, tables.SEGMENT_HABITS),
            *_sql(tables.RECEIPT_SPANS, tables.EXPECTED_RECEIPTS, tables.RECEIPTS_DAILY),
            *_sql(exchange.AT_RISK, exchange.CASH_RECEIPTS),
        ),
        "links": (
            Step(table=tables.LISTED_LINKS, sql="from pinned_listed_links_rows"),
            *_sql(tables.DEALINGS, tables.PARTIES, tables.KNOWN_NAMES, tables.LISTED_NOW),
            Step(table=tables.LINKS, function=linking.links),
            *_sql(tables.GROUPS, tables.EXPOSURE, tables.CONCENTRATION, tables.HIGH_RISK_PAYMENTS),
        ),
    },
    checks=(
        _check(tables.DEBTS, "habits_have_evidence", "Enough bills are known to have been paid."),
        _check(tables.RECEIPT_SPANS, "no_more_is_expected_than_owed", "No bill brings more than its balance.", True),
        _check(tables.LINKS, "listed_links_apply", "Each listed link names things that exist."),
        _check(tables.EXPOSURE, "exposure_adds_up", "Each linked account and payee counts exactly once.", True),
        _check(tables.HIGH_RISK_PAYMENTS, "no_recent_high_risk_payment", "None was made in the last 30 days."),
    ),
)
