"""Collections: ageing and results, the worklist, the accounts, and what has gone wrong."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any, get_args

from nicegui import ui

from cashops.core.errors import counted
from cashops.domains.collections.actions import decisions, oversight
from cashops.domains.collections.actions.customers import SetAddress
from cashops.domains.collections.balances.tables import RELEASABLE
from cashops.domains.collections.columns import MESSAGE_NAMES
from cashops.domains.collections.web.endpoints import casework, collections, notices
from cashops.web import links
from cashops.web.endpoints import Done, Endpoint, endpoint_of
from cashops.web.formatting import amount, title
from cashops.web.listings import Paging
from cashops.web.version_cache import Row
from cashops.web.widgets import charts, forms, parts, requests
from cashops.web.widgets.forms import Field
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_BUCKETS = ("not_yet_due", "overdue_1_30", "overdue_31_60", "overdue_61_90", "overdue_over_90")
_TASKS = {"call": "Call", "confirm": "Confirm a notice", "address": "No address", "reply": "Reply", "failure": "Failed"}
_TASKS |= {"unknown_outcome": "May have left", "unanswered": "No answer", "restore": "Restore?"}
_SIMPLY_DONE = ("call", "reply", "failure", "unanswered", "restore")
_FEEDS = {"bills": "Invoices", "bill_units": "Customers"}
_CONFLICTS = {"snapshot": "They differ", "absent": "Not in the export", "order": "Order unknown"}
_CONFLICTS |= {"incomplete": "Only a part has come", "failover": "Decided by time"}
_RANKING = "What may have gone wrong comes first, and then the largest sums that are not expected within 30 days."


def _in_bucket(bucket: str) -> Callable[[Row], str]:
    return lambda row: url("/collections/accounts", currency=row["currency"], bucket=bucket)


def _in_words(values: str | None) -> str | None:
    """`amount_due 4969.5000, closed_date blank` becomes `amount due 4,969.50, closed date blank`."""
    named = values and re.sub(r"(?:^|(?<=, ))[a-z_]+(?= )", lambda name: title(name[0]).lower(), values)
    return named and re.sub(r"(?<= )-?\d+\.\d{4}(?=,|$)", lambda figure: amount(Decimal(figure[0])), named)


def asking(
    screen: Screen,
    label: str,
    endpoint: Endpoint[Done],
    given: Callable[[Row], dict[str, Any]],
    when: Callable[[Row], object] = lambda _: True,
) -> Act:
    """A button on a row that opens the endpoint's form."""

    async def open_form(row: Row) -> None:
        subject = row.get("name") or row.get("bill_unit_id") or row.get("key") or f"step {row.get('step')}"
        await forms.write(screen, endpoint, "Save", f"{label}: {subject}", given(row), about=endpoint.doc)

    return Act(label, endpoint, open_form, when)


@page("/collections", "Collections", "Ageing and results", tab=0)
async def ageing(screen: Screen) -> None:
    rows = (await screen.page(collections.ageing)).rows
    parts.title("Ageing and results", "Each currency stands alone.")
    if rows:
        first = next((row for row in rows if row["currency"] == screen["currency"]), rows[0])
        results = (await screen.page(collections.report, name="performance")).rows
        latest = next((row for row in reversed(results) if row["currency"] == first["currency"]), {})
        with parts.box("tiles"):
            owing = f"{first['currency']}, from {counted(first['overdue_units'], 'customer')}"
            parts.tile(
                "Overdue", amount(first["overdue_amount"], whole=True), owing, _in_bucket("overdue_amount")(first)
            )
            over_90 = amount(first["overdue_over_90"], whole=True)
            parts.tile("Over 90 days", over_90, first["currency"], _in_bucket("overdue_over_90")(first))
            dso, effectiveness = latest.get("dso"), latest.get("effectiveness")
            basis = (
                f"Blank, since {latest['why_no_dso']}"
                if latest.get("why_no_dso")
                else "On the last 90 days of invoices"
            )
            parts.tile("Days sales outstanding", "–" if dso is None else f"{dso:,.0f}", basis)
            shown = "–" if effectiveness is None else f"{effectiveness:.0%}"
            parts.tile("Collection effectiveness", shown, "Of what could be collected this month")
        with parts.card(f"Ageing, in {first['currency']}") as controls:
            if len(rows) > 1:
                with controls:
                    parts.choices(
                        {row["currency"]: screen.url(currency=row["currency"]) for row in rows}, first["currency"]
                    )
            charts.bars("Ageing", list(map(title, _BUCKETS)), {"Owed": [first[bucket] for bucket in _BUCKETS]})
            await Grid(
                screen,
                collections.ageing,
                titles={"overdue_units": "Customers overdue", "disputed_amount": "Of which disputed"},
                links={each: _in_bucket(each) for each in get_args(collections.Bucket)},
            ).show()
    else:
        parts.empty("Nothing is owed", "No invoice has a balance.")
    for name, heading, about in (
        ("performance", "DSO and effectiveness", "As of each month's last run."),
        ("promises", "Promises", ""),
        (
            "recovery",
            "Recovery by step",
            "What came in after each step and before the next. A write-off is not a recovery.",
        ),
    ):
        with parts.card(heading, about):
            await Grid(
                screen, collections.report, {"name": name}, name=name, titles={"records": "Customers"}, limit=12
            ).show()


async def download_letter(screen: Screen, row: Row) -> None:
    found = await screen.ask(notices.letter, unit=row["bill_unit_id"])
    ui.download.content(found.content, found.name, found.media_type)


def _task_acts(screen: Screen) -> list[Act]:
    def of_kind(*kinds: str) -> Callable[[Row], bool]:
        return lambda row: row["kind"] in kinds

    def unit(row: Row) -> Row:
        return {"unit": row["bill_unit_id"]}

    confirm, finish = endpoint_of(decisions.Confirm), endpoint_of(decisions.FinishTask)
    return [
        asking(screen, "Done", finish, lambda row: {"task_id": row["task_id"]}, of_kind(*_SIMPLY_DONE)),
        asking(screen, "Confirm", confirm, unit, of_kind("confirm")),
        asking(
            screen,
            "Add an address",
            endpoint_of(SetAddress),
            lambda row: unit(row) | {"reason": None},
            of_kind("address"),
        ),
        Act("Print a letter", notices.letter, partial(download_letter, screen), of_kind("address")),
        asking(screen, "Letter posted", confirm, unit, of_kind("address")),
    ]


@page("/collections/worklist", "Collections", "Worklist", tab=10)
async def worklist(screen: Screen) -> None:
    def to_its_page(row: Row) -> str:
        return (
            "/collections/exceptions"
            if row["kind"] in ("unknown_outcome", "failure", "unanswered")
            else links.unit(row)
        )

    with parts.heading("Worklist", _RANKING):
        if waiting := (await screen.page(notices.to_send, Paging(limit=1))).total:
            parts.link(f"{counted(waiting, 'notice')} for you to send", "/collections/notices", "button")
    await requests.on_this_page(screen, [decisions.Confirm.name])
    if owners := [row["owner"] for row in (await screen.page(collections.owners)).rows]:
        parts.choices(
            {"Everyone": screen.path} | {each: url(screen.path, owner=each) for each in owners},
            screen["owner"] or "Everyone",
        )
    with parts.card():
        await Grid(
            screen,
            collections.worklist,
            {"owner": screen["owner"]},
            "There is nothing to do.",
            hide=["task_id", "rank", *["owner"] * bool(screen["owner"])],
            labels={"kind": _TASKS},
            messages=["summary"],
            links=links.UNIT | {"kind": to_its_page},
            acts=_task_acts(screen),
        ).show()


@page("/collections/accounts", "Collections", "Customers", tab=20)
async def accounts(screen: Screen) -> None:
    given = {name: screen[name] for name in ("search", "currency", "bucket")}
    about = (
        " in ".join(filter(None, (title(screen["bucket"] or "overdue_amount"), screen["currency"])))
        + ", largest first."
    )
    with parts.heading("Customers", "Those that fit your search." if screen["search"] else about):
        forms.narrowing(screen, [Field("search", label="Name or id")], "Search")
    with parts.card():
        await Grid(screen, collections.accounts, given, "No customer fits.", links=links.UNIT).show()


def message_acts(screen: Screen) -> list[Act]:
    def of(**answer: bool) -> Callable[[Row], dict[str, Any]]:
        return lambda row: {"message_id": row["message_id"], **answer}

    def is_unknown(row: Row) -> bool:
        return bool(row["state"] == "unknown")

    def is_handed_off(row: Row) -> bool:
        return bool(row["state"] == "sent" and row["kind"] != "notice")

    return [
        asking(screen, "It was sent", endpoint_of(decisions.Settle), of(sent=True), is_unknown),
        asking(screen, "It was not sent", endpoint_of(decisions.Settle), of(sent=False), is_unknown),
        asking(screen, "Billing did it", endpoint_of(decisions.Acknowledge), of(done=True), is_handed_off),
        asking(screen, "Billing refused", endpoint_of(decisions.Acknowledge), of(done=False), is_handed_off),
        asking(
            screen,
            "Retry",
            endpoint_of(decisions.Retry),
            lambda row: {"unit": row["bill_unit_id"]},
            lambda row: row["state"] in ("failed", "bounced", "refused"),
        ),
    ]


@page("/collections/exceptions", "Collections", "Exceptions", tab=30)
async def exceptions(screen: Screen) -> None:
    def settling(label: str, accept: bool) -> Act:
        return asking(
            screen,
            label,
            casework.settle_conflict,
            lambda row: {"feed": row["feed"], "key": row["key"], "accept_snapshot": accept},
            lambda row: row["kind"] in ("snapshot", "absent", "order"),
        )

    parts.title("Exceptions", "What cashops will not decide by itself.")
    with parts.card("Awaiting approval"):
        await requests.waiting_requests(screen, "collections")
    for state, heading, about in (
        ("unknown", "Sends of unknown outcome", "These may have left, so none is sent again until you say."),
        ("failed", "Failed and bounced", ""),
        ("handed_off", "Hand-offs that billing has not answered", ""),
    ):
        with parts.card(heading, about):
            await Grid(
                screen,
                collections.messages,
                {"state": state},
                name=state,
                only=["bill_unit_id", "name", "kind", "state", "amount", "currency", "recipient", "sent_at", "remark"],
                labels={"kind": MESSAGE_NAMES},
                links=links.UNIT,
                acts=message_acts(screen),
                limit=10,
            ).show()
    with parts.card("Customers whose notices are held"):
        release = endpoint_of(oversight.ReleaseHold)
        act = asking(
            screen, "Release", release, lambda row: {"unit": row["bill_unit_id"]}, lambda row: row["kind"] in RELEASABLE
        )
        await Grid(
            screen, collections.holds, name="holds", hide=["kind"], links=links.UNIT, acts=[act], limit=10
        ).show()
    with parts.card("Where the sources disagree", "The customer gets no notice, suspension or write-off meanwhile."):
        acts = [settling("Believe the export", True), settling("Keep the changes", False)]
        await Grid(
            screen,
            collections.conflicts,
            empty="The sources agree.",
            name="conflicts",
            titles={
                "feed": "In",
                "key": "Id",
                "changes_say": "The changes say",
                "snapshot_says": "The full export says",
            },
            hide=["seen_at", "source_row"],
            labels={"feed": _FEEDS, "kind": _CONFLICTS},
            shown_as=lambda row: {name: _in_words(row[name]) for name in ("changes_say", "snapshot_says")},
            acts=acts,
            limit=10,
        ).show()


@page("/collections/parallel-run", "Collections", "Parallel run", tab=60)
async def parallel_run(screen: Screen) -> None:
    with parts.heading("Parallel run", "What cashops decided in shadow, beside what the legacy engine did."):
        for label, live in (("Cut over", True), ("Roll back", False)) if screen.may(casework.switch) else ():
            parts.button(
                screen,
                label,
                partial(forms.write, screen, casework.switch, label, f"{label} a segment", {"live": live}),
            )
    await requests.on_this_page(screen, [oversight.CutOver.name])
    if not (await screen.page(collections.report, name="agreement")).total:
        advice = "Run in shadow, and upload the old system's cases and actions."
        parts.empty("There is nothing to compare yet", advice, ("Upload them", url("/upload", domain="collections")))
    else:
        with parts.box("pair"):
            for name, heading in (("agreement", "Agreement"), ("causes", "Likely causes")):
                with parts.card(heading):
                    await Grid(screen, collections.report, {"name": name}, name=name, limit=10).show()
        with parts.card("Differences, latest first"):
            await Grid(screen, collections.report, {"name": "differences"}, links=links.UNIT).show()
    with parts.card("Segments that were switched"):
        await Grid(screen, collections.cutovers, name="switched").show()
