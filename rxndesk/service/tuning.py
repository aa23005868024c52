"""The tasks of the Models workspace and its wizard."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from rxndesk.models.library import Entry, Library
from rxndesk.models.tuning import HoldOut, Target
from rxndesk.models.yields import YieldKind
from rxndesk.service.tasks import Context, Task
from rxndesk.store.listing import Sources
from training.finetune.request import Report, Request, Source, counted


class Shelf(Struct, frozen=True):
    entries: list[Entry]
    chosen: str
    """The model that was acted on."""


class Manage(Task[Shelf], frozen=True):
    action: Literal["list", "activate", "roll back", "export", "import", "remove"] = "list"
    name: str = ""
    path: str = ""

    def run(self, context: Context) -> Shelf:
        library, name = Library(), self.name
        match self.action:
            case "activate":
                library.activate(name)
            case "roll back":
                name = library.roll_back(library.entry(name).target or Target.YIELD) or name
            case "export":
                library.export(name, Path(self.path))
            case "import":
                name = library.add(Path(self.path))
            case "remove":
                library.remove(name)
        return Shelf(library.entries(), name)


class ListSources(Task[Sources], frozen=True):
    def run(self, context: Context) -> Sources:
        from rxndesk.store.log import Log

        return Log().sources()


class Goal(Struct, frozen=True):
    """Something that the data could teach."""

    measure: YieldKind | None
    rows: int
    left_out: str
    hold_outs: dict[HoldOut, str]
    """For those that the rows allow, the test rows in words."""
    refusals: dict[HoldOut, str]


class Survey(Struct, frozen=True):
    name: str
    read: int
    notes: tuple[str, ...]
    goals: list[Goal]


class Inspect(Task[Survey], frozen=True):
    source: Source

    def run(self, context: Context) -> Survey:
        from training.finetune.data import FEWEST_REACTIONS, read_data
        from training.finetune.holdout import FEWEST_TEST_REACTIONS, Split, try_split

        data, goals = read_data(self.source, context.progress), []
        for measure in (*YieldKind, None):
            rows, left_out = data.rows(measure)
            if len({row.key for row in rows}) >= FEWEST_REACTIONS:
                splits = {one: try_split(rows, one, FEWEST_TEST_REACTIONS) for one in HoldOut}
                allowed = {k: one.words for k, one in splits.items() if isinstance(one, Split)}
                refused = {k: one for k, one in splits.items() if isinstance(one, str)}
                goals.append(Goal(measure, len(rows), counted(left_out), allowed, refused))
        if not goals:
            raise data.too_few(data.commonest(Target.YIELD))
        goals.sort(key=lambda goal: (list(Target).index(Target.of(goal.measure)), -goal.rows))
        return Survey(data.name, data.read, data.notes, goals)


class Tune(Task[Report], frozen=True):
    request: Request

    def run(self, context: Context) -> Report:
        from training.finetune.job import finetune

        return finetune(self.request, context.progress, context.device)
