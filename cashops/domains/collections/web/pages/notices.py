"""Notices that wait for a person to send them, and the mail that has come back."""

from functools import partial

from nicegui import ui

from cashops.core.errors import counted
from cashops.domains.collections.actions import decisions
from cashops.domains.collections.outbox.guards import SEND_BATCH
from cashops.domains.collections.web.endpoints import notices
from cashops.web import links
from cashops.web.guard import PREFIX
from cashops.web.listings import Paging
from cashops.web.version_cache import Row
from cashops.web.widgets import forms, parts, requests
from cashops.web.widgets.grid import Act, Grid
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_KINDS = {"reply": "Reply", "automatic": "Automatic reply", "bounce": "Bounce", "delay": "Delayed"}
_KINDS |= {"delivered": "Delivered", "complaint": "Complaint", "unreadable": "Cannot be read"}


def show_text(screen: Screen, subject: str | None, about: str, text: str | None) -> None:
    with forms.dialog(screen, subject or "No subject", wide=True) as made:
        parts.text(about, "quiet")
        parts.text(text or "It has no text.", "letter", "div")
        forms.closer(made)


async def replies_table(screen: Screen, unit: str | None = None) -> None:
    async def read(row: Row) -> None:
        show_text(screen, row["subject"], f"From {row['sender'] or 'an unknown address'}", row["text"])

    await Grid(
        screen,
        notices.replies,
        {"unit": unit},
        "None has come back.",
        "replies",
        hide=["text", *["bill_unit_id", "name"] * bool(unit)],
        labels={"kind": _KINDS},
        links=links.UNIT,
        acts=[Act("Read", notices.replies, read)],
        limit=10,
    ).show()


@page("/collections/notices", "Collections", "Notices", tab=12)
async def waiting(screen: Screen) -> None:
    async def read(row: Row) -> None:
        show_text(screen, row["subject"], f"To {row['recipient']}", row["body"])

    async def download(row: Row) -> None:
        found = await screen.ask(notices.download_notices, notice=row["notice"])
        ui.download.content(found.content, found.name, found.media_type)

    async def confirm(*rows: Row) -> None:
        title, given = f"You have sent {counted(len(rows), 'notice')}", {"notices": [row["notice"] for row in rows]}
        await forms.write(screen, notices.confirm_sent, "Confirm", title, given, about=notices.confirm_sent.doc)

    listed = (await screen.page(notices.to_send, Paging(limit=notices.MOST_AT_ONCE))).rows
    parts.title("Notices", "What waits for you to send it, and what has come back.")
    await requests.on_this_page(screen, [decisions.Confirm.name, SEND_BATCH])
    about = "Nobody has mailed these. Each opens as a draft in your mail program. A payment or a pause withdraws it."
    with parts.card("For you to send", about) as controls:
        with controls:
            parts.link("Have them mailed", "/collections/mail")
            if listed:
                parts.link(f"Download all {len(listed):,}", url(PREFIX + notices.download_notices.path), "button")
            if listed and screen.may(notices.confirm_sent):
                parts.button(screen, "I have sent them all", partial(confirm, *listed))
        acts = [Act("Read", notices.to_send, read), Act("Download", notices.download_notices, download)]
        acts.append(Act("I have sent it", notices.confirm_sent, confirm))
        hide = ["notice", "body"]
        await Grid(screen, notices.to_send, empty="None is waiting.", hide=hide, links=links.UNIT, acts=acts).show()
    with parts.card(
        "Mail that came back", "A person's reply pauses the customer, until its task in the worklist is done."
    ):
        await replies_table(screen)
    # What a person confirms has to be what they downloaded.
    screen.is_waiting = not listed
