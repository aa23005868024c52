"""The light and dark themes."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from rxndesk.chem.pictures.svg import ON_DARK, ON_WHITE, Palette
from rxndesk.paths import resource


@dataclass(frozen=True)
class Theme:
    pictures: Palette
    window: str
    border: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    error: str
    error_ground: str
    warning: str
    warning_ground: str

    @property
    def card(self) -> str:
        return self.pictures.paper

    @property
    def text(self) -> str:
        return self.pictures.ink


LIGHT = Theme(
    ON_WHITE,
    window="#F2F4F7",
    border="#D9DEE6",
    muted="#5B6676",
    accent="#0B6E75",
    on_accent="#FFFFFF",
    selected="#E6F3F4",
    error="#A4211B",
    error_ground="#FDECEA",
    warning="#6E4A00",
    warning_ground="#FFF5DB",
)
DARK = Theme(
    ON_DARK,
    window="#12161C",
    border="#323A48",
    muted="#9AA5B5",
    accent="#4FC3C9",
    on_accent="#08242A",
    selected="#1D343B",
    error="#FFB4AB",
    error_ground="#46211F",
    warning="#F4D17A",
    warning_ground="#3A3018",
)
MARK = QColor(230, 159, 0, 60)
"""A tint for a cell that needs a look. It is translucent, so it suits both themes."""
CHANGES = (QEvent.Type.StyleChange, QEvent.Type.PaletteChange)


def current() -> Theme:
    """The theme in force, for widgets that paint themselves."""
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def apply(name: str) -> None:
    """`name` is light, dark or system."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    application.setPalette(palette)
    template = Template(resource("theme.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(template.substitute(asdict(theme), card=theme.card, text=theme.text))
