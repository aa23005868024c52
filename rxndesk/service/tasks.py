"""Long jobs for a workspace's own worker process, which report progress and can be cancelled.

The window imports a task's module too, so whatever needs torch is imported inside `run`.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import Raw, Struct

from rxndesk.models.files import find_model
from rxndesk.models.library import Library
from rxndesk.models.tuning import Target
from rxndesk.progress import Progress, Step

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

Result_co = TypeVar("Result_co", covariant=True)


@dataclass(frozen=True)
class Context:
    progress: Progress
    device: str

    def predictor(self) -> "Predictor":
        """With the models that are active now."""
        names = filter(None, map(Library().active, Target))
        return _predictor(
            self.device, *((name, find_model(name).stat().st_mtime) for name in names)
        )


@lru_cache(maxsize=1)
def _predictor(device: str, *_models: object) -> "Predictor":
    """Kept between tasks, since it remembers the wells that it has seen."""
    from rxndesk.prediction.predictor import Predictor

    return Predictor(device=device)


class Task(Struct, Generic[Result_co], frozen=True):
    """Its fields, and the result that `run` is annotated with, travel as JSON."""

    def run(self, context: Context) -> Result_co:
        raise NotImplementedError


class Start(Struct, tag=True):
    task_class: str
    task: Raw
    device: str


class Cancel(Struct, tag=True):
    pass


class Progressed(Struct, tag=True):
    step: Step


class Finished(Struct, tag=True):
    result: Raw


class Failed(Struct, tag=True):
    reason: str
