"""Saving, screening and measuring a plate, as the window and the command line both do it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rxndesk.errors import InputError
from rxndesk.plates.design import Design
from rxndesk.plates.design_file import decode_design, encode_design
from rxndesk.plates.layout import has_same_wells, lay_out
from rxndesk.plates.meanings import Meanings
from rxndesk.plates.results import Results
from rxndesk.plates.screening import Screen, Screened, screen_design, screen_of, screened
from rxndesk.progress import Progress, Step, silently
from rxndesk.records import Measured
from rxndesk.store.log import Log
from rxndesk.store.plates import Plates

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor


@dataclass(frozen=True)
class Plate:
    number: int
    design: Design
    screen: Screen = field(default_factory=Screen)
    results: Results = field(default_factory=dict)

    @property
    def measured(self) -> dict[str, Measured]:
        return {key: one for key, one in self.results.items() if isinstance(one, Measured)}

    @property
    def predicted(self) -> dict[str, float]:
        return {k: one.estimate.percent for k, one in self.screen.wells.items() if one.estimate}


def open_plate(log: Log, number: int) -> Plate:
    with log.reading() as session:
        return _read(Plates(session), number)


def number_of(log: Log, design: Design) -> int | None:
    """The newest plate of this name with these wells, so that a command can be run again."""
    with log.reading() as session:
        plates = Plates(session)
        namesakes = (one.id for one in plates.listed() if one.name == design.name)
        return next((n for n in namesakes if has_same_wells(_design(plates, n), design)), None)


def save_plate(log: Log, design: Design, number: int | None) -> Plate:
    with log.writing() as session:
        plates = Plates(session)
        return _read(plates, _put(plates, design, number))


def screen_plate(
    log: Log,
    design: Design,
    number: int | None,
    predictor: "Predictor",
    progress: Progress = silently,
) -> Plate:
    """Once a plate has results, its predictions stay as they were made."""
    screen = screen_design(design, predictor, progress)
    if design.earlier:
        from rxndesk.plates.learning import updated  # It needs torch, and opening a plate does not.

        screen = updated(screen, design, predictor, progress)
    progress(Step("Writing to the log"))
    with log.writing() as session:
        plates = Plates(session)
        number = _put(plates, design, number)
        if not (is_frozen := plates.has_results(number)):
            plates.clear_wells(number)
        wells = {key: well.prediction or well.error for key, well in screen.wells.items()}
        plates.put_wells(number, design.campaign, wells)
        return _read(plates, number) if is_frozen else Plate(number, design, screen)


def add_results(log: Log, plate: Plate, results: Results) -> Plate:
    with log.writing() as session:
        plates = Plates(session)
        stored = _read(plates, plate.number)
        if not (stored.screen.wells and has_same_wells(stored.design, plate.design)):
            raise InputError("The plate has changed in the log. Screen it again first.")
        plates.put_results(plate.number, results)
        return _read(plates, plate.number)


def _put(plates: Plates, design: Design, number: int | None) -> int:
    """Results belong to the wells that they were measured on, so other wells are a new plate."""
    if number and not has_same_wells(_design(plates, number), design):
        if plates.has_results(number):
            number = None
        else:
            plates.clear_wells(number)
    return plates.put_design(number, design.name, design.shape, encode_design(design))


def _design(plates: Plates, number: int) -> Design:
    return decode_design(plates.design_json(number), f"Plate {number}")


def _read(plates: Plates, number: int) -> Plate:
    design, stored = _design(plates, number), plates.wells(number)
    if not stored:
        return Plate(number, design)
    layout, meanings = lay_out(design), Meanings(design)
    wells = {
        key: Screened(error=made)
        if isinstance(made := stored[key].prediction, str)
        else screened(made, filled.levels, meanings)
        for key, filled in layout.items()
    }
    results = {key: result for key in layout if (result := stored[key].result)}
    return Plate(number, design, screen_of(layout, meanings, wells), results)
