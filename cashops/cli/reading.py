"""Commands that only read."""

import re
from typing import Annotated, Any

import duckdb
import typer

from cashops import registry
from cashops.access import audit as audit_log
from cashops.cli.domains import FRONTS, DomainName
from cashops.core import operations, records
from cashops.core import versions as stored_versions
from cashops.core.errors import Refused
from cashops.domains.counterparties.cli import opening as counterparties
from cashops.domains.counterparties.cli.opening import KnownOn, RunOption
from cashops.terminal import rows, standing
from cashops.terminal.options import Format, FormatOption, VersionOption, project_of


def query(
    context: typer.Context,
    sql: Annotated[str, typer.Argument(help="One DuckDB query, such as `from cash.cashflow_monthly`.")],
    form: FormatOption = Format.TABLE,
    version: VersionOption = None,
    domain: Annotated[DomainName, typer.Option(help="The domain whose --version is meant.")] = registry.NAMES[0],
    known_on: KnownOn = None,
    run: RunOption = None,
) -> None:
    """Run read-only SQL over what is published."""
    project = project_of(context)
    if known_on or run:
        with counterparties.opened(project, known_on, run, version) as con:
            _answer(con, sql, form)
        return
    chosen = {name: current for name in registry.NAMES if (current := stored_versions.current(project, name))}
    if version is not None:
        chosen[domain] = stored_versions.load(project, domain, version)
    named = [name for name in FRONTS if re.search(rf"\b{name}\b", sql, re.IGNORECASE)]
    if not chosen or (named and not chosen.keys() & named):
        raise Refused(standing.nothing_yet(FRONTS[named[0] if named else domain]))
    for name in named:
        if name in chosen and (version is None or name != domain):
            standing.warn_if_stale(project, chosen[name])
    with stored_versions.connect(project, chosen.items()) as con:
        _answer(con, sql, form)


def _answer(con: duckdb.DuckDBPyConnection, sql: str, form: Format) -> None:
    try:
        # EXPLAIN ANALYZE runs its statement, so it is that statement which must only read.
        found = con.extract_statements(re.sub(r"(?i)^\s*explain\s+(analyze\s)?", "", sql))
        kinds = [each.type for each in found]
        if kinds == [duckdb.StatementType.MULTI]:
            # So DuckDB calls any statement with a PIVOT that finds its own columns. Only a query parses in brackets.
            sql = f"from ({sql.rstrip().removesuffix(';')}\n)"
        elif kinds != [duckdb.StatementType.SELECT]:
            raise Refused("Give one query that only reads. What is published cannot be changed.")
        rows.show_result(con.execute(sql), form)
    except duckdb.Error as error:
        raise Refused(str(error)) from None


def files(context: typer.Context, form: FormatOption = Format.TABLE) -> None:
    """List every file that has been loaded. `cash.files` accounts for their rows."""
    with operations.reading(project_of(context)) as db:
        found = db.execute(records.arrivals.select().order_by(records.arrivals.c.id)).all()

    def state(row: Any) -> str:
        if row.superseded_by:
            return f"superseded by {row.superseded_by}"
        return "retracted" if row.retracted_at else "loaded"

    listed = [(row.id, row.path, row.arrived_at, row.size, state(row)) for row in found]
    rows.show(["file_id", "file", "arrived_at", "bytes", "state"], listed, form)


def versions(context: typer.Context, form: FormatOption = Format.TABLE) -> None:
    """List the published versions that are kept."""
    project = project_of(context)
    kept = [stored_versions.load(project, name, n) for name in FRONTS for n in stored_versions.numbers(project, name)]
    listed = [(v.domain, v.number, v.published_at, v.as_of, len(v.warnings), v.run_id) for v in kept]
    rows.show(["domain", "version", "published_at", "as_of", "warnings", "run_id"], listed, form)


def audit(
    context: typer.Context,
    last: Annotated[int, typer.Option(min=1, max=10**9, help="How many entries.")] = 50,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show who changed what, when and why."""
    with operations.reading(project_of(context)) as db:
        entries = audit_log.latest(db, last)
    names = ["at", "actor", "via", "action", "subject", "reason", *(["details"] if form is Format.JSON else [])]
    names += [column.name for column in audit_log.ROLES]
    rows.show(names, [[getattr(entry, name) for name in names] for entry in entries], form)
