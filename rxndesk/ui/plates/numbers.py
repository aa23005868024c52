"""A field for a number that may be left blank."""

from math import isfinite

from PySide6.QtWidgets import QLineEdit

from rxndesk.errors import InputError


class NumberEdit(QLineEdit):
    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self.setMinimumWidth(40)

    def show_number(self, number: float | None) -> None:
        self.setText("" if number is None else f"{number:.10g}")

    def optional(self) -> float | None:
        return self.number() if self.text().strip() else None

    def number(self) -> float:
        try:
            if isfinite(number := float(self.text().replace(",", ".").replace("−", "-"))):
                return number
        except ValueError:
            pass
        raise InputError(f"{self.accessibleName()}: “{self.text().strip()}” is not a number.")
