"""The notices that were written to files, and wait for a person to send them."""

from typing import Any

import polars as pl
import sqlalchemy as sa

from cashops.domains.collections.lifecycle.store import IS_LIVE
from cashops.domains.collections.records import courtesies, messages, records
from cashops.messaging.mail import Outbox

_WORDS = ("recipient", "subject", "body")
_COLUMNS: dict[str, Any] = {"notice": pl.String, "courtesy_id": pl.Int64, "written_on": pl.Date}
_COLUMNS |= dict.fromkeys(("bill_unit_id", *_WORDS), pl.String)
IS_COURTESY_DRAFT = (courtesies.c.transport == Outbox.name) & (courtesies.c.state == "sent")


def waiting(db: sa.Connection) -> pl.DataFrame:
    """`notice` is its file's name. Of a record's, only the latest is still worth sending."""
    written = messages.c.transport == Outbox.name
    latest = sa.select(sa.func.max(messages.c.message_id)).where(written).group_by(messages.c.record_id)
    steps = (
        sa.select("action-" + sa.cast(messages.c.action_id, sa.Text), sa.null(), messages.c.sent_on)
        .add_columns(records.c.bill_unit_id, *messages.c[_WORDS])
        .join_from(messages, records)
        .where(IS_LIVE, messages.c.message_id.in_(latest), messages.c.state == "sent", messages.c.settled_on.is_(None))
    )
    name = courtesies.c.kind + "-" + sa.cast(courtesies.c.notice_id, sa.Text)
    others = sa.select(name, *courtesies.c["notice_id", "sent_on", "bill_unit_id", *_WORDS]).where(IS_COURTESY_DRAFT)
    return pl.DataFrame([*map(tuple, db.execute(steps)), *map(tuple, db.execute(others))], _COLUMNS, orient="row")
