"""How a plan of one instalment, which is a promise, has ended."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("payment_plans", sa.Column("outcome", sa.Text()))
    op.add_column("payment_plans", sa.Column("paid", sa.Text()))
