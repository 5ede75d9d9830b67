"""Let curators shape topics."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table, name, kind, default in (
        ("notebooks", "afresh_version", sa.Integer(), "0"),
        ("notebooks", "topic_edits", sa.Integer(), "0"),
        ("topics", "name", sa.Text(), ""),
        ("fitted_models", "fresh_words", sa.Integer(), "0"),
        ("topics", "chosen_words", sa.JSON(), "[]"),
        ("topics", "colour", sa.Integer(), "0"),
        ("topics", "hidden", sa.Boolean(), sa.false()),
        ("topics", "ended", sa.Boolean(), sa.false()),
    ):
        op.add_column(table, sa.Column(name, kind, server_default=default, nullable=False))
    op.add_column("notebooks", sa.Column("topic_count", sa.Integer()))
    op.add_column("fitted_models", sa.Column("curve", sa.JSON(none_as_null=True)))
    op.execute("UPDATE topics SET colour = position")
    # Words and labels are found differently now. The old models serve until they are refitted.
    op.execute("UPDATE notebooks SET version = version + 1, text_version = version + 1")
