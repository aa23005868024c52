"""Sharing a long table among processes. Threads would not do: RDKit holds Python's lock.

Run as a module, this is one helper. It answers each line of JSON with another.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO

import msgspec
import torch

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.reaction import Reaction
from rxndesk.errors import RxnDeskError
from rxndesk.faults import reason_for
from rxndesk.models.device import choose_device
from rxndesk.models.tensors import CPU
from rxndesk.pipes import take_standard_output
from rxndesk.prediction.predictor import Predictor, YieldsFor
from rxndesk.prediction.results import Prediction

_MOST_BY_DEFAULT = 4
"""Each process takes over half a gigabyte."""
_ROWS_WORTH_A_PROCESS = 250
"""A helper takes about as long to start as this many rows take to predict."""


@dataclass(frozen=True)
class _Order:
    model: str | None
    engine: str | None
    threads: int
    reactions: Sequence[tuple[Reaction, Conditions]]
    yields_for: YieldsFor


class Crew:
    """A predictor in this process, and one more in each helper."""

    def __init__(
        self, model: str | None, device: str, engine: str | None, helpers: Sequence["_Helper"]
    ) -> None:
        self._predictor, self._helpers = Predictor(model, device, engine), helpers
        self._settings = model, engine, torch.get_num_threads()
        self.size = len(helpers) + 1

    def predict_many(
        self, reactions: Sequence[tuple[Reaction, Conditions]], yields_for: YieldsFor
    ) -> list[Prediction]:
        """Rows are dealt in turn, so that a run of hard ones is shared too."""
        own, *others = (reactions[start :: self.size] for start in range(self.size))
        awaited = [
            helper.turns.submit(helper.answer, _Order(*self._settings, share, yields_for))
            for helper, share in zip(self._helpers, others, strict=True)
        ]
        made = [self._predictor.predict_many(own, yields_for), *(one.result() for one in awaited)]
        return [made[row % self.size][row // self.size] for row in range(len(reactions))]


@contextmanager
def crew_for(
    rows: int, model: str | None, device: str, engine: str | None, processes: int | None = None
) -> Iterator[Crew]:
    """By default, as many processes as repay their start. A GPU is fed by this one alone."""
    if choose_device(device) not in (CPU, None):
        processes = 1
    worthwhile = min(os.cpu_count() or 1, _MOST_BY_DEFAULT, rows // _ROWS_WORTH_A_PROCESS)
    size, threads = processes or max(worthwhile, 1), torch.get_num_threads()
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, threads)
        torch.set_num_threads(max(threads // size, 1))
        helpers = []
        for _ in range(size - 1):
            helpers.append(_Helper())
            stack.callback(helpers[-1].end)
        yield Crew(model, device, engine, helpers)


class _Helper:
    def __init__(self) -> None:
        self.turns = ThreadPoolExecutor(1)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def answer(self, order: _Order) -> list[Prediction]:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # If it has gone, there will be no reply.
            self._process.stdin.write(msgspec.json.encode(order) + b"\n")
            self._process.stdin.flush()
        if not (line := self._process.stdout.readline()).endswith(b"\n"):
            raise RxnDeskError(
                "A helper process stopped, perhaps for lack of memory. The rows before are in "
                "the log. Try again with --processes 1."
            )
        reply: list[Prediction] | str = msgspec.json.decode(line, type=list[Prediction] | str)
        if isinstance(reply, str):
            raise RxnDeskError(reply)
        return reply

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
            self.turns.shutdown()


def _help(orders: BinaryIO, replies: BinaryIO) -> None:
    predictor = cache(Predictor)
    for order in map(msgspec.json.Decoder(_Order).decode, orders):
        torch.set_num_threads(order.threads)
        reply: list[Prediction] | str
        try:
            own = predictor(order.model, "cpu", order.engine)
            reply = own.predict_many(order.reactions, order.yields_for)
        except Exception as error:
            reply = reason_for(error)
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl+C, its parent ends it.
    _help(sys.stdin.buffer, take_standard_output())
