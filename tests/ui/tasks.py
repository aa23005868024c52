"""Tasks for the worker's tests. Its process imports them by name."""

import os
import time

from rxndesk.errors import InputError
from rxndesk.progress import Step
from rxndesk.service.tasks import Context, Task


class Count(Task[Step], frozen=True):
    to: int
    pause: float = 0

    def run(self, context: Context) -> Step:
        if self.to < 0:
            raise InputError("It cannot count backwards.")
        for done in range(self.to):
            context.progress(Step("Counting", done, self.to))
            time.sleep(self.pause)
        return Step("Counted", self.to)


class Crash(Task[None], frozen=True):
    def run(self, context: Context) -> None:
        os._exit(1)
