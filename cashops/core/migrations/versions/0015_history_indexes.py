"""Indexes by which a run finds what it needs among all the attempts, sweeps and files that there have been."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_index("attempts_by_run", "attempts", ["job", "run_id", "id"])
    op.create_index("attempts_by_version", "attempts", ["job", "version"])
    op.create_index("attempts_by_day", "attempts", ["job", "made_history", "as_of"])
    op.create_index("attempts_by_start", "attempts", ["job", "started_at"])
    op.create_index("arrivals_by_domain", "arrivals", ["domain", "id"])
    op.create_index("arrivals_by_feed", "arrivals", ["feed", "id"])
    op.create_index("sweeps_by_run", "collection_sweeps", ["run_id"])
    op.create_index("sweeps_by_day", "collection_sweeps", ["as_of"])
    op.create_index("sweeps_by_poll", "collection_sweeps", ["polled_at"])
    op.create_index("courtesies_by_state", "courtesy_notices", ["state", "transport"])
