"""Notices that wait for a person to send them, letters, and the mail that has come back."""

import io
import re
import zipfile
from contextlib import suppress
from typing import Annotated

import polars as pl
import sqlalchemy as sa
from pydantic import Field

from cashops.access import permissions
from cashops.access.arguments import Reason
from cashops.core import operations
from cashops.core.errors import Refused, counted
from cashops.domains.collections.actions import decisions
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.outbox import drafts
from cashops.domains.collections.records import returned_mail
from cashops.domains.collections.rules import previews
from cashops.engine.statements import query
from cashops.messaging import mail
from cashops.web.endpoints import Done, Download, listing, read, submit, write
from cashops.web.listings import Query, Source
from cashops.web.site import RequestContext

MOST_AT_ONCE = 500
Notices = Annotated[list[str], Field(min_length=1, max_length=MOST_AT_ONCE, description="As `/to-send` names them.")]


def _drafts(context: RequestContext) -> pl.DataFrame:
    with operations.reading(context.project) as db:
        return drafts.waiting(db)


@listing("/collections/to-send")
def to_send(context: RequestContext) -> Source:
    """The notices that were written to files, and that nobody has said were sent."""
    waiting = _drafts(context)
    units = waiting.select("bill_unit_id").unique().sort("bill_unit_id")
    named = "select bill_unit_id, name from collections.units semi join input_units using (bill_unit_id)"
    names = context.open_version(DOMAIN).remembered(
        ("names", *units["bill_unit_id"]), lambda con: query(con, named, {"units": units})
    )
    rows = """select notice, written_on, bill_unit_id, name, recipient, subject, body
        from input_drafts left join input_names using (bill_unit_id) order by written_on, notice"""
    return Query(None, rows, {"drafts": waiting, "names": names})


def _content(context: RequestContext, name: str) -> bytes | None:
    with suppress(FileNotFoundError):
        return mail.eml_path(context.project, name).read_bytes()
    return None


@read("/collections/download-notices")
def download_notices(context: RequestContext, notice: str | None = None) -> Download:
    """One waiting notice as an .eml file, which a mail program opens as a draft; or the oldest 500, zipped."""
    names = _drafts(context).sort("written_on", "notice")["notice"].to_list()
    if notice:
        if not (content := _content(context, notice) if notice in names else None):
            raise Refused("That notice is no longer to be sent.")
        return Download(f"{notice}.eml", "message/rfc822", content)
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for name in names[:MOST_AT_ONCE]:
            if content := _content(context, name):
                archive.writestr(f"{name}.eml", content)
    return Download("notices.zip", "application/zip", zipped.getvalue())


@write("/collections/confirm-sent", permissions.COLLECTOR)
def confirm_sent(context: RequestContext, notices: Notices, reason: Reason = None) -> Done:
    """Say that you have sent these notices. A suspension or write-off can follow only then."""
    chosen, why = _drafts(context).filter(pl.col("notice").is_in(notices)), reason or "sent by hand"
    if chosen.height < len(set(notices)):
        raise Refused("Some of these are no longer to be sent. Look at the list again.")
    done = [
        submit(
            context,
            decisions.ConfirmCourtesy(notice_id=key, reason=why) if key else decisions.Confirm(unit=unit, reason=why),
        )
        for unit, key in chosen.select("bill_unit_id", "courtesy_id").unique(maintain_order=True).iter_rows()
    ]
    waiting = [each.request for each in done if each.request]
    said = f"Confirmed {counted(chosen.height, 'notice')}." + f" Awaiting approval: {len(waiting)}." * bool(waiting)
    return Done(said, next(iter(waiting), None))


@read("/collections/letter")
def letter(context: RequestContext, unit: str) -> Download:
    """A customer's present notice and its statement, as a PDF to print."""
    content = previews.letter(context.project, unit, context.today)
    return Download(f"letter-{re.sub('[^A-Za-z0-9]+', '-', unit)[:60]}.pdf", "application/pdf", content)


@listing("/collections/replies")
def replies(context: RequestContext, unit: str | None = None) -> Source:
    """The mail that has come back, latest first, with the customer that each was tied to."""
    tied = sa.select(returned_mail.c.file_id, returned_mail.c.bill_unit_id)
    with operations.reading(context.project) as db:
        ties = list(map(tuple, db.execute(tied.filter_by(bill_unit_id=unit) if unit else tied)))
    rows = f"""select sent_at as "at", kind, bill_unit_id, name, sender, subject, diagnosis, "text"
        from collections.replies {"" if unit else "left"} join input_ties using (file_id)
        left join (select bill_unit_id, name from collections.units) using (bill_unit_id)
        order by sent_at desc, file_id desc, bill_unit_id"""
    frame = pl.DataFrame(ties, {"file_id": pl.Int64, "bill_unit_id": pl.String}, orient="row")
    return Query(context.open_version(DOMAIN), rows, {"ties": frame})
