"""What one column means."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from rxndesk.tables.cells import Scale
from rxndesk.tables.mapping import SUBSTANCES, UNITS, Column, Field, Notation
from rxndesk.tables.settling import KIND_NAMES
from rxndesk.ui.forms import Choice

_BY_CELLS = {None: "As the cells suggest"}
_SCALES = {Scale.PERCENT: "percent", Scale.FRACTION: "fractions (0.85 is 85%)"}
_NOTATIONS = {Notation.NAMES: "names", Notation.SMILES: "SMILES"}


class ColumnForm(QWidget):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._column = Column("")
        self.field = Choice("Read as", {field: field.capitalize() for field in Field})
        self.field.setMaxVisibleItems(len(Field))
        self.kind = Choice("Kind", KIND_NAMES)
        self.scale = Choice("Written as", {**_BY_CELLS, **_SCALES})
        self.notation = Choice("Try first", {**_BY_CELLS, **_NOTATIONS})
        self.unit = Choice("Unit")
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for choice in (self.field, self.kind, self.scale, self.notation, self.unit):
            self._form.addRow(choice.accessibleName(), choice)
            choice.activated.connect(self._take)

    def show_column(self, column: Column) -> None:
        self._column = column
        self.unit.offer({unit: unit for unit in UNITS.get(column.field, ())})
        for choice, value, applies in (
            (self.field, column.field, True),
            (self.kind, column.kind, column.field == Field.RESULT),
            (self.scale, column.scale, column.field == Field.RESULT),
            (self.notation, column.notation, column.field in SUBSTANCES),
            (self.unit, column.unit, column.field in UNITS),
        ):
            choice.choose(value)
            self._form.setRowVisible(choice, applies)

    def _take(self) -> None:
        field, unit = self.field.value, self.unit.value
        self.edited.emit(
            replace(
                self._column,
                field=field,
                kind=self.kind.value,
                scale=self.scale.value,
                notation=self.notation.value,
                unit=unit if unit in UNITS.get(field, ()) else "",
            )
        )


def meaning_of(column: Column) -> str:
    if column.field == Field.IGNORED:
        return "–"
    if column.field == Field.RESULT:
        kind = KIND_NAMES[column.kind]
        return f"Result: {kind}" + (f", in {_SCALES[column.scale]}" if column.scale else "")
    if column.field in SUBSTANCES and column.notation:
        return f"{column.field.capitalize()} ({_NOTATIONS[column.notation]})"
    if column.field in UNITS:
        return f"{column.field.capitalize()} ({column.unit or UNITS[column.field][0]})"
    return column.field.capitalize()
