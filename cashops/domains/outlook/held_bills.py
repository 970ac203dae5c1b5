"""The supplier bills that screening holds this moment. The payment run cannot wait for the outlook's next run."""

from functools import lru_cache

import duckdb

from cashops.core import operations, versions
from cashops.core.errors import Refused
from cashops.core.files import digest, file_hash
from cashops.core.project import Project
from cashops.domains.outlook import rules
from cashops.domains.outlook.alerts.tables import BILL_ALERTS
from cashops.domains.outlook.domain import OUTLOOK
from cashops.domains.outlook.links.tables import DEALINGS
from cashops.domains.outlook.pipeline import PIPELINE, UPSTREAM_TABLES
from cashops.engine import fingerprints, upstream
from cashops.engine.builder import Builder
from cashops.engine.rule_files import RuleFiles
from cashops.engine.warehouse import Warehouse

_FLAGGED = f"select supplier, bill_id, reasons from {BILL_ALERTS.qualified}"


def _is_up_to_date(project: Project, version: versions.Version) -> bool:
    with operations.reading(project) as db:
        now = fingerprints.State.now(project, db, OUTLOOK).fingerprint(db, OUTLOOK, version.as_of)
    return all(version.fingerprint.get(part) == now[part] for part in ("rules", "others", "code"))


def _bearing(project: Project, current: dict[str, versions.Version]) -> str:
    """All that screening reads. Most of cash's runs write the bills again just as they were."""
    bills = current["cash"].tables.get("payables")
    contents = bills and [file_hash(versions.table_path(project, "cash", file)) for file in bills.files]
    counterparties = upstream.followed_files(OUTLOOK, current).get("counterparties")
    return digest(fingerprints.rule_files(project, OUTLOOK), counterparties, contents, current["cash"].as_of)


@lru_cache(maxsize=1)
def _screened_afresh(project: Project, _bearing: str) -> list[tuple[str, str, str]]:
    """By the outlook's own steps, without the ledger and billing, which have no bearing on a supplier's bill."""
    current = upstream.upstream_versions(project, OUTLOOK)
    files = RuleFiles(fingerprints.rule_files(project, OUTLOOK))
    _, links = rules.parse(files)
    if files.problems:
        raise Refused(*files.problems)
    values: dict[str, object] = {
        table.name: upstream.table(project, current.get(table.domain), table)
        if table.domain == "counterparties" or table.name == "payables"
        else table.frame([])
        for table in UPSTREAM_TABLES
    }
    values["listed_links_rows"] = rules.LINKS.table.frame([link.values for link in links])
    values["as_of"] = current["cash"].as_of
    with duckdb.connect() as con:
        con.execute(f"attach ':memory:' as {OUTLOOK}; use {OUTLOOK}")
        builder, made = Builder(PIPELINE, Warehouse(con), values), {DEALINGS.name}
        con.execute(DEALINGS.ddl)

        def make(name: str) -> None:
            if name not in made:
                made.add(name)
                for needed in PIPELINE.tables_read_by(PIPELINE.steps[name]):
                    make(needed)
                builder.sketch(name)

        make(BILL_ALERTS.name)
        return con.execute(_FLAGGED).fetchall()


def flagged(project: Project) -> dict[tuple[str, str], str]:
    """The reasons, by supplier and number, from what cash and counterparties have last published."""
    current = upstream.upstream_versions(project, OUTLOOK)
    tables = current["counterparties"].tables if "counterparties" in current else {}
    if not any(name in tables and tables[name].rows for name in ("payment_holds", "watchlist_entries")):
        return {}
    if (version := versions.current(project, OUTLOOK)) and _is_up_to_date(project, version):
        with versions.connect(project, [(OUTLOOK, version)], [BILL_ALERTS.name]) as con:
            found = con.execute(_FLAGGED).fetchall()
    else:
        found = _screened_afresh(project, _bearing(project, current))
    return {(supplier, bill_id): reasons for supplier, bill_id, reasons in found}
