"""The tables of the operations database. A change here needs a migration; a test compares the two."""

from datetime import UTC, datetime
from decimal import Decimal

import sqlalchemy as sa


class Money(sa.TypeDecorator[Decimal]):
    """Kept as text, because SQLite would make a float of a decimal."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Decimal | None:
        return None if value is None else Decimal(value)


class Moment(sa.TypeDecorator[datetime]):
    """Kept in UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = sa.MetaData()

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("at", Moment, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("via", sa.Text, nullable=False),
    sa.Column("domain", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("details", sa.JSON, nullable=False),
    sa.Index("audit_by_domain", "domain", "id"),
)

approvals = sa.Table(
    "approvals",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("domain", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("details", sa.JSON, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("requested_by", sa.Text, nullable=False),
    sa.Column("requested_at", Moment, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("decided_by", sa.Text),
    sa.Column("decided_at", Moment),
)

# A file that was read whole. Ids give the order of arrival.
arrivals = sa.Table(
    "arrivals",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("domain", sa.Text, nullable=False),
    sa.Column("feed", sa.Text, nullable=False),
    sa.Column("path", sa.Text, nullable=False),
    sa.Column("sha256", sa.Text, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("arrived_at", Moment, nullable=False),
    sa.Column("run_id", sa.Text, nullable=False),
    sa.Column("retracted_at", Moment),
    sa.Column("superseded_by", sa.Integer),
    sa.Index("arrivals_by_content", "sha256"),
    sa.Index("arrivals_by_path", "path"),
    sa.Index("arrivals_by_domain", "domain", "id"),
    sa.Index("arrivals_by_feed", "feed", "id"),
)

# Each inbox file's size and times when it was last dealt with, so that an idle sensor opens none.
sightings = sa.Table(
    "sightings",
    metadata,
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("domain", sa.Text, nullable=False),
    sa.Column("signature", sa.Text, nullable=False),
)

# Each accepted state of each rule file. The bytes are in bronze.
rule_history = sa.Table(
    "rule_history",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("path", sa.Text, nullable=False),
    sa.Column("sha256", sa.Text),
    sa.Column("entries", sa.Integer, nullable=False),
    sa.Column("seen_at", Moment, nullable=False),
    sa.Column("run_id", sa.Text, nullable=False),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("run_id", sa.Text, nullable=False),
    sa.Column("as_of", sa.Date, nullable=False),
    sa.Column("started_at", Moment, nullable=False),
    sa.Column("fingerprint", sa.JSON, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("problems", sa.JSON, nullable=False),
    sa.Column("version", sa.Integer),
    sa.Column("made_history", sa.Boolean, nullable=False),
    sa.Index("attempts_by_job", "job", "id"),
    # None is ever deleted, since a run may be cited. So each question that a run asks of them has an index.
    sa.Index("attempts_by_run", "job", "run_id", "id"),
    sa.Index("attempts_by_version", "job", "version"),
    sa.Index("attempts_by_day", "job", "made_history", "as_of"),
    sa.Index("attempts_by_start", "job", "started_at"),
)

# Times at which a domain wants to be run, such as for a retry. Each changes its fingerprint as it passes.
wakeups = sa.Table(
    "wakeups",
    metadata,
    sa.Column("domain", sa.Text, primary_key=True),
    sa.Column("at", Moment, primary_key=True),
)
