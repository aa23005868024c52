"""The menus and their shortcuts."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu

from rxndesk.chem.formats import FILE_SUFFIXES
from rxndesk.chem.shingles import MAX_RADIUS
from rxndesk.errors import RxnDeskError
from rxndesk.paths import data_folder
from rxndesk.service.messages import Read
from rxndesk.ui import settings, theme
from rxndesk.ui.client import Client
from rxndesk.ui.forms import add_action, tell
from rxndesk.ui.keeping import Keeping
from rxndesk.ui.navigation import WORKSPACES, Navigation
from rxndesk.ui.predict.transfer import FORMATS, clipboard_content, save_scheme
from rxndesk.ui.predict.workspace import PredictWorkspace
from rxndesk.ui.scheme_view import ZOOM_STEP

_Key = QKeySequence.StandardKey
_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_DEVICES = {"auto": "&Automatic", "cuda": "&NVIDIA GPU", "mps": "Apple &GPU", "cpu": "&CPU"}
_ENGINES = {
    "both": "&Both models",
    "edits": "&Edit model alone",
    "transformer": "&Transformer alone",
}
_COPY_KEYS = {"PNG": "Ctrl+Shift+C", "SMILES": "Ctrl+Alt+C"}


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        navigation: Navigation,
        workspace: PredictWorkspace,
        client: Client,
        keeping: Keeping,
    ) -> None:
        super().__init__(window)
        self._window, self._navigation, self._workspace = window, navigation, workspace
        self._need_workspace: list[QAction] = []
        self._need_results: list[QAction] = []
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"), keeping)
        self._fill_reaction(bar.addMenu("&Reaction"))
        self._fill_view(bar.addMenu("&View"))
        preferences = bar.addMenu("&Settings")
        _add_choices(preferences.addMenu("&Theme"), _THEMES, settings.THEME, theme.apply)
        self.devices = preferences.addMenu("&Device")
        _add_choices(self.devices, _DEVICES, settings.DEVICE, client.use_device)
        engines = preferences.addMenu("&Product model in Predict")
        _add_choices(engines, _ENGINES, settings.ENGINE, client.use_engine)
        add_action(preferences, "My &reagents…", workspace.inputs.edit_reagents)
        add_action(bar.addMenu("&Help"), "&About RxnDesk", self._about)
        workspace.shown.connect(self._enable)
        navigation.switched.connect(self._enable)
        self._enable()

    def _fill_file(self, menu: QMenu, keeping: Keeping) -> None:
        add_action(menu, "&New reaction", self._start_new, _Key.New)
        self._need_workspace.append(add_action(menu, "&Open…", self._open, _Key.Open))
        self._need_results.append(add_action(menu, "&Save scheme as…", self._save, _Key.Save))
        menu.addSeparator()
        add_action(menu, "&Back up…", keeping.back_up)
        add_action(menu, "&Restore…", keeping.restore)
        menu.addSeparator()
        add_action(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _fill_reaction(self, menu: QMenu) -> None:
        workspace = self._workspace
        self._need_workspace += [
            add_action(menu, "&Predict", workspace.predict, "Ctrl+Return"),
            add_action(menu, "&Draw", workspace.inputs.draw.toggle, "Ctrl+D"),
            add_action(menu, "Paste &reaction", self._paste, _Key.Paste),
        ]
        self._need_results.append(
            add_action(menu, "&Next step from product", workspace.start_next_step, "Ctrl+E")
        )
        menu.addSeparator()
        for name in FORMATS:
            copy = add_action(
                menu, f"Copy as {name}", partial(self._copy, name), _COPY_KEYS.get(name, "")
            )
            self._need_results.append(copy)
            workspace.results.scheme.view.addAction(copy)
        workspace.results.scheme.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _fill_view(self, menu: QMenu) -> None:
        for number, name in enumerate(WORKSPACES, start=1):
            add_action(menu, f"Go to {name}", partial(self._navigation.open, name), f"Alt+{number}")
        menu.addSeparator()
        results = self._workspace.results
        view = results.scheme.view
        self._need_results += [
            add_action(menu, "Zoom &in", partial(view.zoom, ZOOM_STEP), _Key.ZoomIn),
            add_action(menu, "Zoom &out", partial(view.zoom, 1 / ZOOM_STEP), _Key.ZoomOut),
            add_action(menu, "&Fit scheme", view.fit, "Ctrl+0"),
        ]
        menu.addSeparator()
        self._need_results += [
            add_action(
                menu, f"Radius &{radius}", partial(results.set_radius, radius), f"Ctrl+{radius}"
            )
            for radius in range(1, MAX_RADIUS + 1)
        ]

    def _enable(self) -> None:
        """Other workspaces have their own uses for these shortcuts."""
        in_front = self._navigation.pages.currentWidget() is self._workspace
        for action in self._need_workspace:
            action.setEnabled(in_front)
        for action in self._need_results:
            action.setEnabled(in_front and self._workspace.selection is not None)

    def _start_new(self) -> None:
        self._navigation.open("Predict")
        self._workspace.start_new()

    def _open(self) -> None:
        kinds = f"Reactions ({' '.join(f'*{suffix}' for suffix in FILE_SUFFIXES)});;All files (*)"
        if path := QFileDialog.getOpenFileName(self._window, "Open a reaction", "", kinds)[0]:
            self._workspace.read(Read(paths=(path,)))

    def _save(self) -> None:
        kinds = {f"{name} (*{suffix})": suffix for name, (suffix, _, _) in FORMATS.items()}
        dialog = QFileDialog(self._window, "Save the scheme", "scheme", ";;".join(kinds))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds.values())))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        dialog.fileSelected.connect(self._save_to)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _save_to(self, path: str) -> None:
        if selection := self._workspace.selection:
            try:
                save_scheme(selection, Path(path))
            except RxnDeskError as error:
                self._workspace.inputs.error.say(str(error))
            else:
                self._window.statusBar().showMessage(f"Saved {path}", 5000)

    def _paste(self) -> None:
        if content := QGuiApplication.clipboard().mimeData():
            self._workspace.paste(content)

    def _copy(self, name: str) -> None:
        if selection := self._workspace.selection:
            QGuiApplication.clipboard().setMimeData(clipboard_content(selection, name))
            self._window.statusBar().showMessage(f"Copied the scheme as {name}", 5000)

    def _about(self) -> None:
        text = (
            f"RxnDesk {version('rxndesk')}, under the MIT licence.\n\n"
            f"Your log and reagents are in {data_folder()}."
        )
        tell(self._window, "About RxnDesk", text)


def _add_choices(
    menu: QMenu, texts: Mapping[str, str], setting: settings.Choice, apply: Callable[[str], None]
) -> None:
    def choose(name: str) -> None:
        setting.set(name)
        apply(name)

    group = QActionGroup(menu)
    for name in setting.names:
        action = group.addAction(add_action(menu, texts[name], partial(choose, name)))
        action.setCheckable(True)
        action.setChecked(name == setting.get())
