"""What the window remembers between runs."""

from PySide6.QtCore import QSettings

from rxndesk.models.engines import ENGINES
from rxndesk.paths import data_folder


class Choice:
    """One of a few names. The first is the default, and stands in for any that is not known."""

    def __init__(self, key: str, names: tuple[str, ...]) -> None:
        self.key, self.names = key, names

    def get(self) -> str:
        saved = open_settings().value(self.key)
        return saved if saved in self.names else self.names[0]

    def set(self, name: str) -> None:
        open_settings().setValue(self.key, name)


BOTH = "both"
ENGINE = Choice("engine", (BOTH, *ENGINES))
THEME = Choice("theme", ("system", "light", "dark"))
DEVICE = Choice("device", ("auto", "cuda", "mps", "cpu"))


def open_settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
