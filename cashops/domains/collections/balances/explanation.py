"""Why a unit is or is not in collections, in sentences, from a published version."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from cashops.core.errors import Refused, counted
from cashops.domains.collections.outbox.languages import shown
from cashops.engine.statements import query

Row = dict[str, Any]
# The five filters, in the order in which they are tried.
_FILTERS = ("account_status", "unit_status", "exempt", "paid_by_another", "no_balance")
_PROFILE_SOURCES = {
    "unit": "its own",
    "account": "its account's",
    "segment": "that of its segment and currency",
    "default": "the default",
}

# What is shown beside the sentences. Each takes $unit.
BILLS = """
select bill_id, bills.bill_unit_id, bills.due_date, balance, nullif(open_bills.disputed, 0) as disputed, bills.currency,
    source_file, source_row
from collections.open_bills join collections.bills as bills using (bill_id, bill_unit_id)
where bill_unit_id = $unit or bill_unit_id in (select bill_unit_id from collections.units where debtor_unit_id = $unit)
order by bills.due_date, bill_id
"""
STEPS = """
select step, action, due_on, state, outcome, reason from collections.collection_actions
where record_id = (select max(record_id) from collections.collection_records where bill_unit_id = $unit)
order by position
"""
HISTORY = """
select day, actor, concat_ws(' ', object, object_id) as object, to_state as state, reason
from collections.events
where record_id in (select record_id from collections.collection_records where bill_unit_id = $unit)
order by "at" desc, event_id desc
"""


def _rows(con: DuckDBPyConnection, table: str, unit: str, order: str = "all") -> list[Row]:
    return query(
        con, f"from collections.{table} where bill_unit_id = $unit order by {order}", {"unit": unit}
    ).to_dicts()


def of_unit(con: DuckDBPyConnection, unit: str, as_of: date) -> list[str]:
    """The first sentence is the answer, and the others give its grounds."""
    found, records = _rows(con, "units", unit), _rows(con, "collection_records", unit, "record_id")
    if not found and not records:
        of_account = con.execute(
            "select bill_unit_id from collections.units where account_id = ? order by 1 limit 5", [unit]
        )
        hint = ", ".join(each for (each,) in of_account.fetchall())
        raise Refused(
            f"Billing has no customer {unit}."
            + (f" That is an account, whose customer ids include {hint}." if hint else "")
        )
    name = f"{unit} ({found[0]['name']})" if found and found[0]["name"] not in (None, "", unit) else unit
    sentences = list(_about_record(con, name, records[-1] if records else None, as_of))
    standings = _rows(con, "eligibility", unit)
    if not standings:
        sentences.append("Nothing of its own is overdue." if found else "Billing no longer has it.")
    for standing in standings:
        sentences += _about_standing(found[0], standing)
    return sentences + [f"Its notices and other steps are held: {row['reason']}." for row in _rows(con, "holds", unit)]


def _about_record(con: DuckDBPyConnection, name: str, record: Row | None, as_of: date) -> Iterator[str]:
    if not record or record["exited_on"]:
        yield f"{name} is not in collections, as of {as_of}."
        if record:
            reason = record["exit_reason"].replace("_", " ")
            yield f"It left on {record['exited_on']}: {reason}."
        return
    mode = ", in shadow" if record["is_shadow"] else ""
    yield f"{name} has been in collections since {record['opened_on']}{mode}."
    if record["follows_record_id"]:
        leader = "select bill_unit_id from collections.collection_records where record_id = ?"
        yield f"It follows {con.execute(leader, [record['follows_record_id']]).fetchall()[0][0]}, which pays for it."
    if record["pause_reason"]:
        yield f"It is paused by {record['pause_reason']}."
    if record["suspended_units"]:
        yield "Billing has been asked to suspend it."


def _about_standing(unit: Row, standing: Row) -> Iterator[str]:
    verdict, currency = standing["verdict"], standing["currency"]

    def money(column: str) -> str:
        return f"{shown(standing[column], currency)} {currency}"

    credit = f", against {money('credit_amount')} of credit" if standing["credit_amount"] else ""
    disputed = f", of which {money('disputed_amount')} is disputed" if standing["disputed_amount"] else ""
    yield f"{money('overdue_amount')} is overdue{disputed}{credit}."
    yield f"Its oldest unpaid invoice fell due on {standing['oldest_due_date']}."
    if verdict in _FILTERS:
        payer = unit["payer_unit_id"]
        yield {
            "account_status": f'Its account\'s status, "{unit["account_status"]}", is not one that is chased.',
            "unit_status": f'Its status, "{unit["unit_status"]}", is not one that is chased.',
            "exempt": "It is exempt from collections.",
            "paid_by_another": f"{payer} pays for it."
            if payer
            else "Another customer pays for it, which cannot be found.",
            "no_balance": "The credit covers it.",
        }[verdict]
        return
    yield "Its status is one that is chased, it is not exempt, it pays for itself, and its credit does not cover that."
    if verdict == "no_profile":
        yield f"No profile in rules/collections/profiles.csv covers it in {currency}."
        return
    source = f", {_PROFILE_SOURCES[unit['profile_from']]}" if unit["profile"] == standing["profile"] else ""
    age = counted(max(standing["entry_days"], 1), "day")
    yield (
        f'Its profile is "{standing["profile"]}"{source}. That enters at {money("entry_amount")} overdue by {age} '
        f"or more, and exits at {money('exit_amount')}."
    )
    day, old_enough = standing["enters_on"], f"{money('old_enough_amount')} is old enough"
    if verdict == "eligible":
        yield f"{old_enough}, and it reached the threshold on {day}."
    elif standing["overdue_amount"] - standing["credit_amount"] <= standing["exit_amount"] or not day:
        yield f"{old_enough}, which is below the threshold."
    else:
        yield f"{old_enough}. If nothing is paid, it reaches the threshold on {day}."
