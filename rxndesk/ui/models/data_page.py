"""Choosing what to learn from: part of the log, or a file."""

from datetime import date
from pathlib import Path
from typing import cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QFormLayout, QRadioButton, QWidget

from rxndesk.store.listing import LogFilter, Sources
from rxndesk.ui.forms import TABLE_FILES, Choice, choose_file
from rxndesk.ui.parts import STRETCH, Card, Message, across, button, down, label
from training.finetune.request import Source

_ABOUT_FILES = (
    "Its columns are read by a saved mapping, or else guessed. To see and mend how a file is read, "
    "import it first."
)


class DataPage(Card):
    def __init__(self) -> None:
        super().__init__()
        self._path = ""
        self.from_log = QRadioButton("Results in the log")
        self.from_file = QRadioButton("A file")
        self.project, self.origin = Choice("Project"), Choice("Import")
        self.has_since = QCheckBox("Only since")
        self.since = QDateEdit(QDate.currentDate().addYears(-1))
        self.since.setCalendarPopup(True)
        self.since.setEnabled(False)
        self.since.setDisplayFormat("yyyy-MM-dd")
        self.choose, self.file_name = button("Choose…", self._choose), Message("")
        filters = QWidget(maximumWidth=520)
        form = QFormLayout(filters)
        form.setContentsMargins(22, 0, 0, 12)
        form.addRow("&Project", self.project)
        form.addRow("&Import", self.origin)
        form.addRow(self.has_since, self.since)
        file = down(
            across(self.choose, (self.file_name, 100), STRETCH),
            label(_ABOUT_FILES, "muted", wrap=True),
        )
        file.setContentsMargins(22, 0, 0, 0)
        heading = label("Which results should the model learn from?", "heading")
        self.setLayout(
            down(heading, self.from_log, filters, self.from_file, file, STRETCH, gap=12, margin=18)
        )
        self.from_log.toggled.connect(filters.setEnabled)
        self.has_since.toggled.connect(self.since.setEnabled)
        self.from_log.setChecked(True)

    @property
    def source(self) -> Source | None:
        """None until the file has been chosen."""
        if self.from_file.isChecked():
            return Source(self._path) if self._path else None
        since = cast(date, self.since.date().toPython()) if self.has_since.isChecked() else None
        projects = (self.project.value,) if self.project.value else ()
        return Source(log=LogFilter(projects, self.origin.value, since=since))

    def show_sources(self, sources: Sources, import_id: int | None) -> None:
        self.project.offer({None: "All"} | {name: name for name in sources.projects})
        imports = {number: f"{number}: {name}" for number, name in reversed(sources.imports)}
        self.origin.offer({None: "All"} | imports, import_id)
        if import_id:
            self.from_log.setChecked(True)

    def take_file(self, path: str) -> None:
        self._path = path
        self.file_name.say(Path(path).name)
        self.from_file.setChecked(True)

    def _choose(self) -> None:
        choose_file(self, "Fine-tune on a table", TABLE_FILES, self.take_file)
