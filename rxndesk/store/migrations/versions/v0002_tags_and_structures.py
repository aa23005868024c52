"""Tags, and the index for searching by structure."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tags",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("entry_id", sa.Integer, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_tags"),
        sa.UniqueConstraint("entry_id", "name", name="uq_tags_entry_id_name"),
        _of_an_entry("tags"),
    )
    op.create_table(
        "structures",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("entry_id", sa.Integer, nullable=False),
        sa.Column("bits", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_structures"),
        sa.UniqueConstraint("entry_id", name="uq_structures_entry_id"),
        _of_an_entry("structures"),
        sqlite_autoincrement=True,
    )
    op.execute(
        "CREATE TRIGGER structures_follow_entries AFTER UPDATE OF reaction_smiles ON entries "
        "BEGIN DELETE FROM structures WHERE entry_id = NEW.id; END"
    )


def _of_an_entry(table: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_entry_id"
    return sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name=name, ondelete="CASCADE")
