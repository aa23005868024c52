"""One count of steps across all of a job's training runs, so that the time left can be told."""

from dataclasses import dataclass

from rxndesk.progress import Progress, Step


@dataclass
class Meter:
    progress: Progress
    total: int
    done: int = 0

    def tick(self, doing: str, values: dict[str, float]) -> None:
        self.done += 1
        self.progress(Step(doing, self.done, self.total, values))
