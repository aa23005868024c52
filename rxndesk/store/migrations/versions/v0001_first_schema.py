"""Entries with their predictions and measurements, imports and plates."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _table(
        "imports",
        required={
            "created_utc": sa.DateTime,
            **dict.fromkeys(["file_name", "file_sha256", "mapping_json"], sa.String),
            **dict.fromkeys(["imported", "updated", "duplicate", "held"], sa.Integer),
        },
        optional={"undone_utc": sa.DateTime},
    )
    _table(
        "plates",
        required={
            "created_utc": sa.DateTime,
            **dict.fromkeys(["name", "design_json"], sa.String),
            **dict.fromkeys(["rows", "columns"], sa.Integer),
        },
        optional={},
    )
    _table(
        "entries",
        _link("entries", "import_id", "imports"),
        _link("entries", "plate_id", "plates"),
        sa.UniqueConstraint("plate_id", "well", name="uq_entries_plate_id_well"),
        required={
            "created_utc": sa.DateTime,
            **dict.fromkeys(["input_text", "conditions_text", "reaction_smiles"], sa.String),
            "product_is_predicted": sa.Boolean,
        },
        optional={
            **dict.fromkeys(["temperature_c", "time_h"], sa.Double),
            **dict.fromkeys(["experiment_id", "project", "notebook_page", "notes"], sa.String),
            **dict.fromkeys(["import_id", "plate_id"], sa.Integer),
            **dict.fromkeys(["import_key", "import_digest", "well"], sa.String),
            "performed_on": sa.Date,
            "deleted_utc": sa.DateTime,
        },
    )
    _table(
        "predictions",
        _link("predictions", "entry_id", "entries"),
        sa.UniqueConstraint("entry_id", name="uq_predictions_entry_id"),
        required={
            "entry_id": sa.Integer,
            **dict.fromkeys(["product_model", "yield_model", "prediction_json"], sa.String),
        },
        optional={
            **dict.fromkeys(["product_smiles", "yield_kind"], sa.String),
            **dict.fromkeys(["confidence", "yield_percent", "yield_low", "yield_high"], sa.Double),
        },
    )
    _table(
        "measurements",
        _link("measurements", "entry_id", "entries"),
        _link("measurements", "import_id", "imports"),
        required={
            "entry_id": sa.Integer,
            **dict.fromkeys(["kind", "raw_text"], sa.String),
            "assumed": sa.Boolean,
        },
        optional={**dict.fromkeys(["percent", "low", "high"], sa.Double), "import_id": sa.Integer},
    )
    _table(
        "revisions",
        _link("revisions", "import_id", "imports"),
        _link("revisions", "entry_id", "entries"),
        required={"import_id": sa.Integer, "entry_id": sa.Integer, "previous_json": sa.String},
        optional={},
    )
    for table, column in (
        ("revisions", "entry_id"),
        ("revisions", "import_id"),
        ("entries", "experiment_id"),
        ("entries", "import_id"),
        ("measurements", "entry_id"),
        ("measurements", "import_id"),
    ):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _table(
    name: str, *constraints: sa.Constraint, required: dict[str, Any], optional: dict[str, Any]
) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer, nullable=False),
        *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
        *(sa.Column(column, kind) for column, kind in optional.items()),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        *constraints,
    )


def _link(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=f"fk_{table}_{column}")
