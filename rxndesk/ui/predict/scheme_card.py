"""The scheme with its shingles lit, the radius control and the gallery."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from rxndesk.chem.difference import Change
from rxndesk.chem.pictures.svg import ON_WHITE
from rxndesk.chem.shingles import MAX_RADIUS
from rxndesk.ui import theme
from rxndesk.ui.parts import Card, across, down, label
from rxndesk.ui.predict.gallery import Gallery
from rxndesk.ui.predict.selection import Selection
from rxndesk.ui.scheme_view import SchemeView


class SchemeCard(Card):
    radius_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._selection: Selection | None = None
        self.view = SchemeView()
        self.heading, self.sentence = label(style="heading"), label(style="muted")
        self.sentence.setMinimumWidth(1)
        self.lost, self.gained = Gallery("lost"), Gallery("gained")
        self.lost.pointed.connect(self._draw)
        self.gained.pointed.connect(self._draw)
        self._counts = label(), label()
        self.radii = QButtonGroup(self)
        for radius in range(1, MAX_RADIUS + 1):
            choice = QPushButton(str(radius))
            choice.setObjectName("small")
            choice.setCheckable(True)
            choice.setToolTip(f"Shingles that reach {radius} bond{'s' * (radius > 1)} from an atom")
            self.radii.addButton(choice, radius)
        self.radii.idClicked.connect(self.radius_chosen)
        radii = across(label("Radius", "muted"), *self.radii.buttons(), gap=4)
        strips = []
        for count, gallery, colour in zip(
            self._counts, (self.lost, self.gained), (ON_WHITE.lost, ON_WHITE.gained), strict=True
        ):
            swatch = label()
            swatch.setFixedSize(10, 10)
            swatch.setStyleSheet(f"background: {colour}; border-radius: 5px")
            strips.append((down(across(swatch, (count, 1), gap=6), gallery, gap=4), 1))
        header = across(self.heading, (self.sentence, 1), radii, gap=12)
        self._galleries = QWidget()
        self._galleries.setLayout(across(*strips, gap=16))
        self.setLayout(down(header, (self.view, 1), self._galleries, gap=4, margin=12))

    def show_selection(self, selection: Selection) -> None:
        if self._selection is None or selection.shown is not self._selection.shown:
            self.view.fit()
        self._selection = selection
        picture, option = selection.picture, selection.option
        self.radii.button(selection.radius).setChecked(True)
        self.heading.setText((option and option.candidate.reaction_class) or "What changes")
        self.sentence.setText(option.candidate.change if option else "")
        self.lost.show_changes(selection.within_radius(picture.difference.lost), picture.reactants)
        self.gained.show_changes(
            selection.within_radius(picture.difference.gained), picture.products
        )
        self._galleries.setVisible(bool(picture.products))
        self._counts[0].setText(f"Shingles lost: {self.lost.count()}")
        self._counts[1].setText(f"Shingles gained: {self.gained.count()}")
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in theme.CHANGES:
            self._draw()

    def _draw(self, focus: Change | None = None) -> None:
        if self._selection:
            svg = self._selection.svg(theme.current().pictures, focus)
            if svg != self.view.svg:
                self.view.show_svg(svg)
