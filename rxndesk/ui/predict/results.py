"""A prediction on screen: scheme, yield and products, kept in step with the chosen product."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from rxndesk.prediction.wording import track_record
from rxndesk.service.messages import Shown
from rxndesk.ui.client import Client
from rxndesk.ui.parts import STRETCH, Card, Message, across, button, down, label
from rxndesk.ui.predict.precedents import Precedents
from rxndesk.ui.predict.product_list import ProductList
from rxndesk.ui.predict.scheme_card import SchemeCard
from rxndesk.ui.predict.selection import DEFAULT_RADIUS, Selection
from rxndesk.ui.predict.yield_card import YieldCard


class Results(QWidget):
    next_step_wanted = Signal()

    def __init__(self, client: Client) -> None:
        super().__init__()
        self.selection: Selection | None = None
        self.warnings = Message("warning")
        self.scheme, self.yields, self.products = SchemeCard(), YieldCard(), ProductList()
        self.track_record = Message("muted")
        self.scheme.radius_chosen.connect(self.set_radius)
        self.products.currentRowChanged.connect(self._choose)
        self.next_step = button(
            "Next step", self.next_step_wanted.emit, "small", "Start a reaction from this product"
        )
        side = Card()
        self.precedents = Precedents(client)
        for card in (side, self.precedents):
            card.setFixedWidth(320)
        header = across(
            label("Products", "heading"), label("by confidence", "muted"), STRETCH, self.next_step
        )
        side.setLayout(down(header, (self.products, 1), self.track_record, margin=12))
        self.setLayout(
            across(
                (down(self.warnings, (self.scheme, 1), self.yields, gap=10), 1),
                down((side, 5), (self.precedents, 3), gap=10),
                gap=10,
            )
        )

    def show_prediction(self, shown: Shown) -> None:
        selection = Selection.of(shown, self.selection.radius if self.selection else DEFAULT_RADIUS)
        self.warnings.say("\n".join(shown.prediction.warnings))
        with QSignalBlocker(self.products):
            self.products.show_things(shown.options)
            self.products.setCurrentRow(-1 if selection.chosen is None else selection.chosen)
        self._show(selection)

    def set_radius(self, radius: int) -> None:
        if self.selection:
            self._show(replace(self.selection, radius=radius))

    def _choose(self, row: int) -> None:
        if self.selection and row >= 0:
            self._show(replace(self.selection, chosen=row))

    def _show(self, selection: Selection) -> None:
        self.selection = selection
        self.scheme.show_selection(selection)
        self.yields.show_selection(selection)
        self.precedents.show_for(selection.reaction.smiles, selection.shown.entry_id)
        option = selection.option
        self.track_record.say(track_record(option.candidate.confidence) if option else "")
        self.next_step.setEnabled(option is not None)
