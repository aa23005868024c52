"""The tables. A change here needs a migration in `migrations/versions`."""

from datetime import date, datetime

from sqlalchemy import ForeignKey, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from rxndesk.records import Failed, Measured


class Base(DeclarativeBase):
    # SQLite alters a table by copying it, for which Alembic needs every constraint to have a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class Import(Base):
    """One reading of a user's table. Its entries and measurements point here, to be undone."""

    __tablename__ = "imports"

    created_utc: Mapped[datetime]
    file_name: Mapped[str]
    file_sha256: Mapped[str]
    mapping_json: Mapped[str]
    imported: Mapped[int]
    updated: Mapped[int]
    duplicate: Mapped[int]
    held: Mapped[int]
    undone_utc: Mapped[datetime | None]


class Plate(Base):
    """A design, which may span several plates. Each filled well is an entry."""

    __tablename__ = "plates"

    created_utc: Mapped[datetime]
    name: Mapped[str]
    rows: Mapped[int]
    columns: Mapped[int]
    design_json: Mapped[str]


class Entry(Base):
    """One reaction: predicted, imported, or a well of a plate."""

    __tablename__ = "entries"
    __table_args__ = (UniqueConstraint("plate_id", "well"),)

    created_utc: Mapped[datetime]
    input_text: Mapped[str]
    conditions_text: Mapped[str]
    reaction_smiles: Mapped[str]
    """With the reagents that the conditions named, and any drawn product. It is empty for a well
    that holds an unknown substance."""
    product_is_predicted: Mapped[bool] = mapped_column(default=False)
    """Whether the product in `reaction_smiles` is a model's and not the chemist's."""
    temperature_c: Mapped[float | None]
    time_h: Mapped[float | None]
    experiment_id: Mapped[str | None] = mapped_column(index=True)
    project: Mapped[str | None]
    performed_on: Mapped[date | None]
    notebook_page: Mapped[str | None]
    notes: Mapped[str | None]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"), index=True)
    import_key: Mapped[str | None]
    """By this, a later import knows its own version of the entry."""
    import_digest: Mapped[str | None]
    """Of what was imported, so that an unchanged row does not overwrite later edits."""
    plate_id: Mapped[int | None] = mapped_column(ForeignKey("plates.id"))
    well: Mapped[str | None]
    deleted_utc: Mapped[datetime | None]

    prediction: Mapped["StoredPrediction | None"] = relationship()
    measurements: Mapped[list["Measurement"]] = relationship(order_by="Measurement.id")
    tags: Mapped[list["Tag"]] = relationship(order_by="Tag.id", cascade="all, delete-orphan")


class StoredPrediction(Base):
    """Never changed once written. The columns repeat parts of the JSON, for lists and queries."""

    __tablename__ = "predictions"

    entry_id: Mapped[int] = mapped_column(ForeignKey("entries.id"), unique=True)
    product_model: Mapped[str]
    yield_model: Mapped[str]
    product_smiles: Mapped[str | None]
    confidence: Mapped[float | None]
    yield_percent: Mapped[float | None]
    yield_low: Mapped[float | None]
    yield_high: Mapped[float | None]
    yield_kind: Mapped[str | None]
    prediction_json: Mapped[str]


class Measurement(Base):
    """One result. An entry may have several, and those of different kinds are never averaged."""

    __tablename__ = "measurements"

    entry_id: Mapped[int] = mapped_column(ForeignKey("entries.id"), index=True)
    kind: Mapped[str]
    """isolated, assay, area, conversion or ee"""
    raw_text: Mapped[str]
    percent: Mapped[float | None]
    """Empty where the measurement failed, which is not a zero."""
    low: Mapped[float | None]
    high: Mapped[float | None]
    """With `low`, the bounds of a result such as `>95`."""
    assumed: Mapped[bool] = mapped_column(default=False)
    """Whether the number stands for a word such as `trace`."""
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"), index=True)

    @classmethod
    def of(cls, measured: Measured | Failed) -> "Measurement":
        return cls(**vars(measured))


class Revision(Base):
    """What an entry was before an import updated it, for undoing that import."""

    __tablename__ = "revisions"

    import_id: Mapped[int] = mapped_column(ForeignKey("imports.id"), index=True)
    entry_id: Mapped[int] = mapped_column(ForeignKey("entries.id"), index=True)
    previous_json: Mapped[str]


class Tag(Base):
    __tablename__ = "tags"
    __table_args__ = (UniqueConstraint("entry_id", "name"),)

    entry_id: Mapped[int] = mapped_column(ForeignKey("entries.id", ondelete="CASCADE"))
    name: Mapped[str]


class Structure(Base):
    """An entry's fingerprints. They are made when there is time, and a trigger drops stale ones."""

    __tablename__ = "structures"
    __table_args__ = {"sqlite_autoincrement": True}  # noqa: RUF012

    entry_id: Mapped[int] = mapped_column(ForeignKey("entries.id", ondelete="CASCADE"), unique=True)
    bits: Mapped[bytes]
