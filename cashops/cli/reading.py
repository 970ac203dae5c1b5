"""Commands that only read."""

from datetime import date
from typing import Annotated, Any

import duckdb
import typer

from cashops.actions import approvals
from cashops.actions import audit as audit_log
from cashops.cash import statement as statements
from cashops.cli import published, rows, summary, terminal
from cashops.cli.options import Format, FormatOption, VersionOption, parse_month, project_of
from cashops.cli.published import CASH
from cashops.intake import inbox
from cashops.storage import operations, records, runs
from cashops.storage import versions as stored_versions
from cashops.storage.problems import Refused, counted


def query(
    context: typer.Context,
    sql: Annotated[str, typer.Argument(help="One DuckDB query, such as `from cash.cashflow_monthly`.")],
    form: FormatOption = Format.TABLE,
    version: VersionOption = None,
) -> None:
    """Run read-only SQL over what is published."""
    with published.opened(project_of(context), version) as con:
        try:
            found = con.extract_statements(sql)
            if [each.type for each in found] not in ([duckdb.StatementType.SELECT], [duckdb.StatementType.EXPLAIN]):
                raise Refused("Give one query that only reads. What is published cannot be changed.")
            rows.show_result(con.execute(sql), form)
        except duckdb.Error as error:
            raise Refused(str(error)) from None


def statement(
    context: typer.Context,
    first: Annotated[date | None, typer.Option("--from", parser=parse_month, metavar="YYYY-MM")] = None,
    last: Annotated[date | None, typer.Option("--to", parser=parse_month, metavar="YYYY-MM")] = None,
    form: FormatOption = Format.TABLE,
    version: VersionOption = None,
) -> None:
    """Print the cash-flow statement. By default, the last three actual months and the next three."""
    with published.opened(project_of(context), version) as con:
        titles, lines = statements.lay_out(con, first, last)
    if form is Format.TABLE:
        labelled = [[rows.Heading(line.label) if line.is_total else f"  {line.label}", *line.figures] for line in lines]
        rows.show(["", *(title.replace(" (", "\n(") for title in titles)], labelled)
    else:
        rows.show(["section", "line", *titles], [[line.section, line.label, *line.figures] for line in lines], form)


def status(context: typer.Context) -> None:
    """Show what is published, how fresh it is, and what needs attention."""
    project = project_of(context)
    version = stored_versions.current(project, CASH)
    with operations.reading(project) as db:
        waiting, drops, last = approvals.pending(db), inbox.new_drops(project, db, CASH), runs.latest(db, CASH)
    if version:
        summary.show(project, version)
        stale, problems = published.staleness(project, version)
        terminal.result(f"Published {version.published_at:%Y-%m-%d %H:%M} UTC, by run {version.run_id}.")
        terminal.result(stale.removesuffix("; `cashops status` says why.") if stale else "It is up to date.", "bold")
    else:
        terminal.result(
            "Cash has published nothing yet. Drop an export in data/inbox/cash/transactions, then `cashops run`."
        )
        problems = last.problems if last else []
    terminal.labelled("Problem", "bold red", problems, stderr=False)
    attention = [sentence for sentences in (version.warnings.values() if version else ()) for sentence in sentences]
    if drops:
        attention.append(f"{counted(len(drops), 'file')} in the inbox not loaded, such as {drops[0].path}.")
    attention += [f"Request {row.id} awaits approval: {row.action} {row.subject}." for row in waiting]
    terminal.labelled("Attention", "yellow", attention, stderr=False)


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
    kept = [stored_versions.load(project, CASH, number) for number in stored_versions.numbers(project, CASH)]
    listed = [(each.number, each.published_at, each.as_of, len(each.warnings), each.run_id) for each in kept]
    rows.show(["version", "published_at", "as_of", "warnings", "run_id"], listed, form)


def audit(
    context: typer.Context,
    last: Annotated[int, typer.Option(min=1, max=10**9, help="How many entries.")] = 50,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show who changed what, when and why."""
    with operations.reading(project_of(context)) as db:
        entries = audit_log.latest(db, last)
    names = ["at", "actor", "via", "action", "subject", "reason", *(["details"] if form is Format.JSON else [])]
    rows.show(names, [[getattr(entry, name) for name in names] for entry in entries], form)
