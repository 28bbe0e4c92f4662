"""The messages that have been fetched from IMAP folders."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "messages",
        sa.Column("mailbox", sa.Text, primary_key=True),
        sa.Column("validity", sa.BigInteger, primary_key=True),
        sa.Column("uid", sa.BigInteger, primary_key=True),
        sa.Column("sha256", sa.Text, nullable=False, index=True),
        sa.Column("draft", sa.Text),
        sa.Column("marked", sa.Boolean, nullable=False),
    )
