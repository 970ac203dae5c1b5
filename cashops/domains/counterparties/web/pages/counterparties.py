"""Counterparties: search, the card, the investigations, and drift."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from cashops.access import permissions
from cashops.core.errors import Refused, counted
from cashops.domains.counterparties.bank_details.actions import VerifyAccount
from cashops.domains.counterparties.controls.actions import ApproveDrift
from cashops.domains.counterparties.review.actions import Different, Same
from cashops.domains.counterparties.web.endpoints import counterparties
from cashops.domains.counterparties.web.links import Link, source_rows, to_cards
from cashops.domains.counterparties.web.withholding import WITHHELD
from cashops.web import formatting, links
from cashops.web.endpoints import endpoint_of
from cashops.web.site import NothingPublished
from cashops.web.version_cache import Row
from cashops.web.widgets import charts, forms, parts, requests
from cashops.web.widgets.forms import Field
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, sentences, url
from cashops.web.widgets.shell import page, panels

_PLACE = ("source_file", "source_sheet", "source_row")
# The parts of a card, with the columns that each shows.
_PARTS: dict[str, tuple[str, tuple[str, ...]]] = {
    "records": (
        "Source records",
        ("source", "record_id", "legal_name", "jurisdiction", "address", "risk_rating", *_PLACE),
    ),
    "merges": ("Why they are one", ("left_record", "right_record", "sentences")),
    "near_misses": ("Near misses", ("left_counterparty_id", "right_counterparty_id", "sentences")),
    "changes": ("History", ("changed_on", "source", "record_id", "field", "old_value", "new_value", *_PLACE)),
    "owners": (
        "Owners and officers",
        ("owner_id", "owner_name", "role", "ownership_percent", "start_date", "end_date", *_PLACE),
    ),
    "ultimate_owners": (
        "Ultimate owners",
        ("owner_id", "owner_name", "percent", "pep_status", "is_undisclosed", "has_unknown_share", "through_cycle"),
    ),
    "holdings": ("It holds", ()),
    "accounts": ("Accounts", ("account_number", "currency", "account_status", "bank", "sources", *_PLACE)),
    "turnover": ("Turnover", ("currency", "transactions", "amount", "first_on", "last_on")),
    "alerts": ("Alerts", ("alert_id", "raised_on", "scenario", "severity", "disposition", "closed_on", *_PLACE)),
    "findings": ("Findings", ("finding_id", "raised_on", "finding_type", "summary", *_PLACE)),
}
_TITLES = {
    "sentences": "Why",
    "after": "Despite",
    "sharers": "Shared by",
    "counterparty_id": "Id",
    "legal_name": "Name",
}
_TITLES |= {
    "left_record": "Record",
    "right_record": "The other",
    "jurisdiction": "Country",
    "record_id": "Its id there",
}
_TITLES |= {
    "left_counterparty_id": "Counterparty",
    "right_counterparty_id": "The other",
    "ownership_percent": "Share, %",
}
_TITLES |= {
    "is_undisclosed": "Its owners are not known",
    "has_unknown_share": "May be more",
    "through_cycle": "Circular",
}
_LABELS = {
    "after": {"kyc_lapsed": "Lapsed KYC", "no_kyc": "No KYC", "alert_unremedied": "An unremedied alert"},
    "role": {"beneficial_owner": "beneficial owner"},
    "disposition": {"false_positive": "false positive", "no_action": "no action"},
    "pep_status": {"international_org": "international organisation"},
}
_ROWS_OF = {"values": "records", "owners": "people", "ultimate_owners": "ownership"}
_ROW_TITLES = {"ownership": "Holdings above it", "people": "Owners and officers", "bank_details": "Bank details"}
_WHO = ("counterparty_id", "legal_name", "residence", "risk_rating")
_QUESTIONS = {
    "shared_links": ("Shared links", "Who shares an owner, a director, an address or a correspondent bank?"),
    "continued_activity": (
        "Continued activity",
        "Who kept moving money after KYC lapsed, or an alert was closed unremedied?",
    ),
    "changes_after_findings": ("Changes after findings", "What was changed after a finding?"),
}
_ANSWERS = {
    "shared_links": (*_WHO, "link", "shared", "sharers", "amount", "currency"),
    "continued_activity": (*_WHO, "after", "alert", "since", "transactions", "amount", "currency", "last_on"),
    "changes_after_findings": (*_WHO, "finding_id", "changed_on", "days_after", "field", "old_value", "new_value"),
}
_KNOWN_ON = Field("known_on", "date", label="As known on")
MOST_HOLDINGS_DRAWN = 40


@page("/counterparties", "Counterparties", "Search", tab=0, need=permissions.CLEARED)
async def search(screen: Screen) -> None:
    with parts.heading("Counterparties", "Each company or person once, from every source."):
        forms.narrowing(screen, [Field("text", label="Name, owner or number"), _KNOWN_ON], "Search")
    given = {"text": screen["text"], "known_on": screen["known_on"]}
    cards = to_cards(screen)
    with parts.card():
        await Grid(
            screen,
            counterparties.search,
            given,
            "No counterparty fits that.",
            titles=_TITLES,
            links=cards | {"legal_name": cards["counterparty_id"]},
        ).show()


def _ownership(master: Row, holdings: Sequence[Row]) -> None:
    """Owners stand above what they own. People are circles, and companies squares."""
    levels, drawn = {master["counterparty_id"]: 0}, list[Row]()
    while reached := [row for row in holdings if row["counterparty_id"] in levels and row not in drawn]:
        drawn += reached[: MOST_HOLDINGS_DRAWN - len(drawn)]
        for row in drawn:
            levels.setdefault(row["owner_id"], levels[row["counterparty_id"]] + 1)
        if len(drawn) == MOST_HOLDINGS_DRAWN:
            parts.quiet(f"The nearest {len(drawn)} of {counted(len(holdings), 'holding')}.")
            break
    names = {row["owner_id"]: row["owner_name"] for row in drawn} | {master["counterparty_id"]: master["legal_name"]}
    nodes = []
    for key, level in levels.items():
        peers = [other for other, its in levels.items() if its == level]
        place = [(peers.index(key) + 0.5) / len(peers), level / max(*levels.values(), 1)]
        look = {
            "symbol": "roundRect" if key.startswith("CP-") else "circle",
            "itemStyle": {"color": charts.COLOURS[not level]},
            "label": {"position": "top" if level else "bottom"},
        }
        nodes.append({"id": key, "name": key if names[key] in (None, WITHHELD) else names[key], "value": place, **look})
    shares: dict[tuple[str, str], object] = {}
    for holding in drawn:
        shares.setdefault((holding["owner_id"], holding["counterparty_id"]), holding["ownership_percent"])
    edges = [
        {"source": owner, "target": owned, "value": "?" if share is None else f"{float(share):g}%"}  # type: ignore[arg-type]
        for (owner, owned), share in shares.items()
    ]
    charts.graph("Ownership", nodes, edges)


def _opening_rows(screen: Screen, part: str, who: str) -> dict[str, Link]:
    """Each value of a part of the card leads to the rows that it came from."""

    def to(row: Row) -> str:
        record = row.get("record") or (row.get("record_id") and f"{row['source']}/{row['record_id']}")
        if part == "turnover":
            return source_rows(screen, who, "transactions", currency=row["currency"])
        if part == "holdings":
            return source_rows(screen, row["counterparty_id"], "people")
        return source_rows(screen, who, _ROWS_OF.get(part, part), record=record)

    shown = {"values": ("value",), "holdings": ("role", "ownership_percent")}.get(part) or _PARTS[part][1]
    return {} if part in ("merges", "near_misses") else {name: to for name in shown if name not in _PLACE}


async def _part(screen: Screen, part: str, who: str, may_separate: bool) -> None:
    async def separate(row: Row) -> None:
        record = f"{row['source']}/{row['record_id']}"
        settled = {"one": record, "other": who}
        await forms.write(screen, endpoint_of(Different), "Separate", f"{record} is someone else", settled)

    heading, shown = _PARTS[part]
    acts = [Act("Separate", endpoint_of(Different), separate)] if part == "records" and may_separate else []
    asked = {"who": who, "known_on": screen["known_on"], "part": part}
    with parts.card(heading):
        await Grid(
            screen,
            counterparties.card_part,
            asked,
            name=part,
            only=shown,
            titles=_TITLES,
            labels=_LABELS,
            links=_opening_rows(screen, part, who) | to_cards(screen),
            acts=acts,
            limit=10,
        ).show()


@page("/counterparties/card", "Counterparties", "Counterparty", need=permissions.CLEARED)
async def card(screen: Screen) -> None:
    found = await screen.ask(counterparties.card, who=screen["id"], known_on=screen["known_on"])
    master, who = found.master, found.master["counterparty_id"]
    then = f", as known on {formatting.day(date.fromisoformat(screen.query['known_on']))}" if screen["known_on"] else ""
    with parts.heading(master["legal_name"], f"{who}, from {counted(master['records'] or 0, 'source record')}{then}."):
        forms.narrowing(screen, [_KNOWN_ON], "Show")
        if screen.may(endpoint_of(Same)) and not then:
            parts.button(
                screen,
                "Merge with…",
                partial(forms.write, screen, endpoint_of(Same), "Merge", f"{who} is the same as", {"one": who}),
            )
    notes = [f"{found.retired_id} was retired, and is now {who}."] if found.retired_id else []
    notes += [f"It was also known as {', '.join(found.retired_ids)}."] if found.retired_ids else []
    notes += [f"Your role may not see: {', '.join(map(formatting.title, found.withheld))}."] if found.withheld else []
    parts.notice("note", notes)
    await requests.on_this_page(screen, [Same.name, Different.name, VerifyAccount.name], who)
    with parts.box("pair" if found.ownership else "stack"):
        with parts.card("Each value, and the record that gave it"):
            asked = {"who": who, "known_on": screen["known_on"], "part": "values"}
            await Grid(
                screen,
                counterparties.card_part,
                asked,
                name="values",
                hide=_PLACE,
                links=_opening_rows(screen, "values", who),
            ).show()
        if found.ownership:
            with parts.card("Ownership", "Squares are companies, and circles people."):
                _ownership(master, found.ownership)
    if not then:
        await panels(screen, "counterparty", who)
    for part in filter(found.parts.get, _PARTS):
        await _part(screen, part, who, found.parts["records"] > 1 and not then)
    parts.quiet(f"For a workpaper: run {master['pipeline_run_id']}, method {master['transform_version']}.")


@page("/counterparties/rows", "Counterparties", "Source rows", need=permissions.CLEARED)
async def rows(screen: Screen) -> None:
    master = (await screen.ask(counterparties.card, who=screen["id"], known_on=screen["known_on"])).master
    kind, who = screen["kind"] or "records", master["counterparty_id"]
    with parts.heading(
        f"{_ROW_TITLES.get(kind, kind.capitalize())}: {master['legal_name']}", "The rows that your sources sent."
    ):
        parts.link("Back to its card", url("/counterparties/card", id=who, known_on=screen["known_on"]), "button")
    given = {name: screen[name] for name in ("record", "currency", "after", "before", "known_on")}
    with parts.card():
        asked, titles = given | {"who": who, "kind": kind}, {"moved": "In plus out", "counterparty_id": "Of"}
        await Grid(screen, counterparties.rows_behind, asked, titles=titles, links=to_cards(screen)).show()


def _behind_answers(screen: Screen, question: str) -> dict[str, Link]:
    def to(kind: Callable[[Row], str]) -> Link:
        return lambda row: source_rows(screen, row["counterparty_id"], kind(row))

    def moved(row: Row) -> str:
        days = {"after": row["since"], "before": row["until"]} if question == "continued_activity" else {}
        return source_rows(screen, row["counterparty_id"], "transactions", currency=row["currency"], **days)

    def sharing(row: Row) -> str:
        kinds = {"owner": "ownership", "director": "people", "address": "records"}
        return kinds.get(row["link"], "transactions" if row["amount"] else "accounts")

    cards = to_cards(screen)
    return {
        **cards,
        "legal_name": cards["counterparty_id"],
        **dict.fromkeys(("residence", "risk_rating"), to(lambda _: "records")),
        **dict.fromkeys(("amount", "transactions", "last_on"), moved),
        **dict.fromkeys(("alert", "since"), to(lambda row: "alerts" if row["alert"] else "records")),
        **dict.fromkeys(("changed_on", "old_value", "new_value"), to(lambda _: "changes")),
        "finding_id": lambda row: (
            None if row["is_general"] else source_rows(screen, row["counterparty_id"], "findings")
        ),
        "shared": to(sharing),
    }


@page("/counterparties/investigations", "Counterparties", "Investigations", tab=20, need=permissions.CLEARED)
async def investigations(screen: Screen) -> None:
    question = screen.query["question"] if screen["question"] in _QUESTIONS else "shared_links"
    filters = [
        Field("residence", hint="A country, resident or non-resident"),
        Field("risk", options=["low", "medium", "high", "critical"], label="Risk of at least"),
        Field("min_amount", "amount", label="Moved at least"),
        Field("currency"),
    ]
    kept = {each.name: screen[each.name] for each in filters}
    with parts.heading("Investigations", _QUESTIONS[question][1]):
        options = {title: url(screen.path, question=name, **kept) for name, (title, _) in _QUESTIONS.items()}
        parts.choices(options, _QUESTIONS[question][0])
    with parts.card():
        forms.narrowing(screen, filters, "Apply")
        given = kept | {"question": question}
        try:
            await screen.run(
                lambda context: counterparties.investigation(context, **{k: v for k, v in given.items() if v})
            )
        except NothingPublished:
            raise
        except Refused as refusal:  # the filters stay, so that they can be corrected
            parts.notice("warning", sentences(refusal))
            return
        empty = "No counterparty fits that."
        await Grid(
            screen,
            counterparties.investigation,
            given,
            empty,
            only=_ANSWERS[question],
            titles=_TITLES,
            labels=_LABELS,
            links=_behind_answers(screen, question),
        ).show()


@page("/counterparties/drift", "Counterparties", "Source changes", tab=30, need=permissions.FULLY_CLEARED)
async def drift(screen: Screen) -> None:
    async def approve(row: Row) -> None:
        settled = {"drift_id": row["drift_id"]}
        await forms.write(
            screen, endpoint_of(ApproveDrift), "Approve", "Approve this change", settled, about=f"{row['change']}."
        )

    parts.title(
        "Source changes", "What is new or missing in a source's files. Until you approve it, nothing is updated."
    )
    await requests.on_this_page(screen, [ApproveDrift.name])
    with parts.card():
        await Grid(
            screen,
            counterparties.unapproved_drift,
            empty="Every source is as it was.",
            only=("change", "source_file", "state", "seen_at"),
            titles={"seen_at": "When"},
            labels={"state": {"waiting": "Holds its file back", "logged": "Was let through"}},
            links={"source_file": links.file},
            acts=[Act("Approve", endpoint_of(ApproveDrift), approve)],
        ).show()
