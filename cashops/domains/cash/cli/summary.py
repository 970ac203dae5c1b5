"""The few figures that a person wants after a run."""

from duckdb import DuckDBPyConnection

from cashops.core import versions
from cashops.core.errors import counted
from cashops.core.project import Project
from cashops.core.versions import Version
from cashops.domains.cash.calendar import month_end
from cashops.terminal import output, rows
from cashops.terminal.fronts import Front

_MONTHS = """
select
    strftime(month, '%b %Y')
        || case when p.is_provisional then ' (provisional)' when not p.is_actual then ' (forecast)' else '' end,
    coalesce(sum(amount) filter (direction = 'inflow'), 0), coalesce(sum(amount) filter (direction = 'outflow'), 0),
    net_change, closing_cash, closing_balance, round(dcoh)::bigint
from cash.cash_position_monthly p
left join cash.cashflow_monthly_enriched using (month)
where date_diff('month', (select last_actual from cash.boundary), month) in (-2, -1, 0, 1, 2, 3, 12)
group by month, p.is_provisional, p.is_actual, net_change, closing_cash, closing_balance, dcoh
order by month
"""
_REPLACED = """
select replaced_by, count(*) filter (reason = 'repeated'), count(*) filter (reason != 'repeated')
from cash.replaced_rows where replaced_by_id > ? group by replaced_by_id, replaced_by order by replaced_by_id
"""


def _last_file(project: Project, version: Version) -> int:
    """The number of the newest file in a version, so that a later summary can say what is new."""
    if not versions.table_path(project, version.domain, version.tables["files"].file).exists():
        return 0
    with versions.connect(project, [(version.domain, version)], only=["files"]) as con:
        return int(con.execute("select coalesce(max(file_id), 0) from cash.files").fetchall()[0][0])


def _show(project: Project, version: Version, before: Version | None) -> None:
    with versions.connect(project, [(version.domain, version)]) as con:
        [(currency, through, last_actual)] = con.execute(
            "select currency, data_through, last_actual from cash.boundary"
        ).fetchall()
        output.result(f"Cash as of {version.as_of}, in {currency} (version {version.number})", "bold")
        transactions = counted(version.tables["merged_transactions"].rows, "transaction")
        reach = f", through {through}" if through else ""
        output.result(f"{transactions} from {counted(version.tables['files'].rows, 'file')}{reach}.")
        if before:
            _new_files(con, _last_file(project, before))
        if last_actual:
            _position(con)
        else:
            output.result("No month with data has ended yet, so there is no statement. See cash.cashflow_daily.")


def _new_files(con: DuckDBPyConnection, after: int) -> None:
    [(files, loaded)] = con.execute(
        "select count(*), sum(loaded_rows) from cash.files where file_id > ?", [after]
    ).fetchall()
    if files:
        output.result(f"New: {counted(files, 'file')} with {counted(loaded, 'row')}.")
    for file, repeated, replaced in con.execute(_REPLACED, [after]).fetchall():
        output.result(f"{file} replaces {counted(replaced, 'row')} and repeats {repeated:,}; see cash.replaced_rows.")


def _position(con: DuckDBPyConnection) -> None:
    months = con.execute(_MONTHS).fetchall()
    names = ["Month", "Inflows", "Outflows", "Net", "Closing cash", "With investments", "DCOH"]
    has_balances = months[0][4] is not None
    shown = [0, 1, 2, 3, *([4, 5, 6] if has_balances else [])]
    if has_balances and all(month[4] == month[5] for month in months):
        shown.remove(5)
    output.result()
    rows.show([names[index] for index in shown], [[month[index] for index in shown] for month in months])
    output.result()
    if not has_balances:
        output.result("For balances and Days Cash on Hand, set `opening_balance` in rules/cash/settings.yaml.")
        return
    [(month, lowest, restricted, as_of, days)] = con.execute(
        """select month, closing_cash - restricted_cash as free, restricted_cash, as_of,
            (select max(dcoh_days) from cash.cash_position_monthly where is_actual)
        from cash.cash_position_monthly cross join cash.boundary
        where not is_actual order by last_day(month) < as_of, free, month limit 1"""
    ).fetchall()
    if month_end(month) >= as_of:
        which = "unrestricted cash" if restricted else "cash"
        output.result(f"The lowest month-end {which} ahead is {rows.money(lowest)}, in {month:%B %Y}.")
    if days < 365:
        output.result(f"Days Cash on Hand rests on {days} days of outflows, not a full year.")


def _training_due(project: Project) -> str | None:
    from cashops.domains.cash.forecast import training

    return "cash_training" if training.wanted(project) else None


FRONT = Front("cash", "Drop an export in data/inbox/cash/transactions", _show, _training_due)
