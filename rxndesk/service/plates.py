"""The Plates workspace's tasks."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.pictures.illustration import Illustration, illustrate
from rxndesk.errors import InputError
from rxndesk.models.yields import YieldEstimate, YieldKind
from rxndesk.plates.amounts import doses, overfull
from rxndesk.plates.design import Design
from rxndesk.plates.layout import lay_out
from rxndesk.plates.maps import Opened, open_design
from rxndesk.plates.meanings import Meanings
from rxndesk.plates.results import HowToRead, join_results
from rxndesk.plates.screening import Screened
from rxndesk.plates.sheets import read_well_sheet
from rxndesk.plates.stock import Wish
from rxndesk.plates.wording import listed
from rxndesk.records import Measured
from rxndesk.service.tasks import Context, Task
from rxndesk.store.listing import ListedPlate

if TYPE_CHECKING:
    from rxndesk.jobs.plates import Plate


class WellView(Struct, frozen=True, gc=False):
    scheme: str = ""
    product: str = ""
    confidence: float | None = None
    ion: str = ""
    mz: float | None = None
    estimate: YieldEstimate | None = None
    unfamiliar: tuple[str, ...] = ()
    remark: str = ""


class PlateView(Struct, frozen=True):
    """A plate as the log has it, without all that the window does not show."""

    number: int
    design: Design
    wells: dict[str, WellView]
    measured: dict[str, float]
    failed: tuple[str, ...]
    kind: YieldKind | None
    notes: tuple[str, ...]


class Problems(Struct, frozen=True):
    sentences: tuple[str, ...]
    unknown: tuple[str, ...]
    wells: frozenset[str]


class Check(Task[Problems], frozen=True):
    design: Design

    def run(self, context: Context) -> Problems:
        layout, meanings = lay_out(self.design), Meanings(self.design)
        troubled = meanings.troubled(layout)
        sentences = [f"{one.problem} ({listed(wells, 3)})" for one, wells in troubled.items()]
        return Problems(
            (*sentences, *overfull(doses(layout, meanings), self.design)),
            tuple(filter(None, (one.unknown for one in troubled))),
            frozenset(key for wells in troubled.values() for key in wells),
        )


class Picture(Task[Illustration], frozen=True):
    scheme: str

    def run(self, context: Context) -> Illustration:
        return illustrate(parse_reaction(self.scheme))


class OpenFile(Task[Opened], frozen=True):
    path: str

    def run(self, context: Context) -> Opened:
        return open_design(Path(self.path))


class ListPlates(Task[list[ListedPlate]], frozen=True):
    def run(self, context: Context) -> list[ListedPlate]:
        from rxndesk.store.log import Log
        from rxndesk.store.plates import Plates

        with Log().reading() as session:
            return Plates(session).listed()


class OpenSaved(Task[PlateView | None], frozen=True):
    """By its number or, failing that, by its design."""

    number: int | None
    design: Design | None = None

    def run(self, context: Context) -> PlateView | None:
        from rxndesk.jobs import plates
        from rxndesk.store.log import Log

        number = self.number or (plates.number_of(Log(), self.design) if self.design else None)
        return _view(plates.open_plate(Log(), number)) if number else None


class _OnPlate(Task[PlateView], frozen=True):
    design: Design
    number: int | None

    def saved(self) -> "Plate":
        from rxndesk.jobs.plates import save_plate
        from rxndesk.store.log import Log

        return save_plate(Log(), self.design, self.number)

    def screened(self, context: Context, again: bool = False) -> "Plate":
        plate = None if again else self.saved()
        if plate and plate.screen.wells:
            return plate
        return _screen(self.design, plate.number if plate else self.number, context)


class Save(_OnPlate, frozen=True):
    def run(self, context: Context) -> PlateView:
        return _view(self.saved())


class ScreenPlate(_OnPlate, frozen=True):
    def run(self, context: Context) -> PlateView:
        return _view(self.screened(context, again=True))


class CutDown(_OnPlate, frozen=True):
    def run(self, context: Context) -> PlateView:
        from rxndesk.plates.rounds import best_of

        cut = best_of(self.design, context.predictor(), context.progress)
        return _view(_screen(cut.design, None, context), cut.notes)


class NextRound(_OnPlate, frozen=True):
    wish: Wish

    def run(self, context: Context) -> PlateView:
        from rxndesk.plates.rounds import next_round

        results = self.saved().measured
        made = next_round(self.design, results, self.wish, context.predictor(), context.progress)
        return _view(_screen(made.design, None, context), made.notes)


class AddResults(_OnPlate, frozen=True):
    path: str
    how: HowToRead

    def run(self, context: Context) -> PlateView:
        from rxndesk.jobs.plates import add_results
        from rxndesk.store.log import Log

        joined = join_results(read_well_sheet(Path(self.path)), self.design, self.how)
        plate = add_results(Log(), self.screened(context), joined.results)
        return _view(plate, tuple(joined.problems))


class Export(_OnPlate, frozen=True):
    what: Literal["wells", "amounts", "surf"]
    path: str

    def run(self, context: Context) -> PlateView:
        from rxndesk.jobs import plate_tables

        if self.what == "amounts":
            plate_tables.write_amounts(self.design, Path(self.path))
            return _view(self.saved())
        write = plate_tables.write_surf if self.what == "surf" else plate_tables.write_screen
        write(plate := self.screened(context), Path(self.path))
        return _view(plate)


class Trial(Struct, frozen=True):
    """What reading a file of results would give."""

    how: HowToRead
    columns: tuple[str, ...]
    count: int
    lines: tuple[str, ...]


class TryResults(Task[Trial], frozen=True):
    design: Design
    path: str
    how: HowToRead

    def run(self, context: Context) -> Trial:
        if not lay_out(self.design):
            raise InputError("The design has no wells for the results to join.")
        joined = join_results(read_well_sheet(Path(self.path)), self.design, self.how)
        lines = (*joined.notes, *joined.problems[:200])
        return Trial(joined.how, joined.columns, len(joined.results), lines)


def _screen(design: Design, number: int | None, context: Context) -> "Plate":
    from rxndesk.jobs.plates import screen_plate
    from rxndesk.store.log import Log

    lay_out(design)  # so that a refusal does not wait for torch
    return screen_plate(Log(), design, number, context.predictor(), context.progress)


def _view(plate: "Plate", notes: tuple[str, ...] = ()) -> PlateView:
    return PlateView(
        plate.number,
        plate.design,
        {key: _well_view(well) for key, well in plate.screen.wells.items()},
        {key: one.percent for key, one in plate.measured.items()},
        tuple(key for key, one in plate.results.items() if not isinstance(one, Measured)),
        next((one.kind for one in plate.results.values()), None),
        (*notes, *plate.screen.notes),
    )


def _well_view(well: Screened) -> WellView:
    if (made := well.prediction) is None:
        return WellView(remark=well.error)
    return WellView(
        made.scheme(made.answer).smiles,
        well.product,
        made.answer.confidence if made.answer else None,
        well.ion,
        well.mz,
        well.estimate,
        well.unfamiliar,
        " ".join(made.warnings),
    )
