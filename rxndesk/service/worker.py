"""The process that runs a workspace's tasks, one at a time, until its pipe closes."""

import pkgutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import msgspec

from rxndesk.faults import reason_for
from rxndesk.pipes import take_standard_output
from rxndesk.progress import Cancelled, Step
from rxndesk.service.tasks import Cancel, Context, Failed, Finished, Progressed, Start


def work(orders: BinaryIO, replies: BinaryIO) -> None:
    decoder = msgspec.json.Decoder(Start | Cancel)
    cancelled = threading.Event()

    def send(reply: Progressed | Finished | Failed) -> None:
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()

    def progress(step: Step) -> None:
        if cancelled.is_set():
            raise Cancelled
        send(Progressed(step))

    def run(start: Start) -> None:
        try:
            task = msgspec.json.decode(start.task, type=pkgutil.resolve_name(start.task_class))
            result = task.run(Context(progress, start.device))
            send(Finished(msgspec.Raw(msgspec.json.encode(result))))
        except Exception as error:
            send(Failed(reason_for(error)))

    with ThreadPoolExecutor(1) as runner:
        for order in map(decoder.decode, orders):
            if isinstance(order, Start):
                cancelled.clear()
                runner.submit(run, order)
            else:
                cancelled.set()
        cancelled.set()  # The window has gone.


if __name__ == "__main__":
    work(sys.stdin.buffer, take_standard_output())
