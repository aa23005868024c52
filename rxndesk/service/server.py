"""Answering the window's requests, one at a time, until its pipe closes."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, BinaryIO

import msgspec

from rxndesk.chem.conditions import parse_conditions
from rxndesk.chem.formats import Scheme, read_bytes, read_file, read_text, write_ket
from rxndesk.faults import reason_for
from rxndesk.jobs.single import conditions_of, only_scheme, predict_and_log
from rxndesk.service import messages, protocol, views
from rxndesk.service.notebook import Notebook
from rxndesk.store.log import Log

if TYPE_CHECKING:
    from rxndesk.prediction.predictor import Predictor

LOG_PAGE = 30


class Server:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._writing = threading.Lock()
        self._notebook = Notebook()
        # Models load beside the other work, so the log and the conditions need not wait for torch.
        self._loader = ThreadPoolExecutor(1)
        self._predictor: Future[Predictor] | None = None

    def serve(self, requests: BinaryIO) -> None:
        decoder = msgspec.json.Decoder(protocol.Request)
        for line in requests:
            try:
                reply = self._answer(decoder.decode(line))
            except Exception as error:  # One request's fault must not cost the loaded models.
                reply = messages.Refused(reason_for(error))
            self._send(reply)

    def _answer(self, request: protocol.Request) -> protocol.Reply:
        match request:
            case messages.Read(paths=[path]):
                return messages.Schemes(read_file(path))
            case messages.Read(text, data):
                return messages.Schemes(read_bytes(data) if data else read_text(text))
            case messages.Draw(text, conditions):
                scheme = Scheme(only_scheme(read_text(text)).reaction, conditions)
                return messages.Drawn(scheme, write_ket(scheme))
            case messages.ReadConditions(text):
                return views.chips(parse_conditions(text))
            case messages.Predict():
                return self._predict(request)
            case messages.Reopen(entry_id):
                return views.shown(Log().prediction(entry_id), entry_id)
            case messages.ListLog(before):
                listed = Log().recent(LOG_PAGE, before)
                return messages.LogPage(tuple(map(views.log_row, listed)), len(listed) < LOG_PAGE)
            case messages.UseDevice(device, engine):
                self._predictor = self._loader.submit(self._load, device, engine)
                return messages.Done()
            case _:
                return self._notebook.answer(request)

    def _predict(self, request: messages.Predict) -> messages.Shown:
        read = only_scheme(read_text(request.text))
        scheme = Scheme(read.reaction, read.conditions, read.notes + request.notes)
        conditions = conditions_of(scheme, request.conditions)
        self._predictor = self._predictor or self._loader.submit(self._load, "auto")
        predictor = self._predictor.result()
        device = predictor.device
        prediction, entry_id = predict_and_log(predictor, scheme, conditions)
        if predictor.device != device:
            self._send(messages.DeviceNews(predictor.device, "The GPU failed, so the CPU is used."))
        return views.shown(prediction, entry_id)

    def _load(self, device: str, engine: str | None = None) -> "Predictor":
        try:
            import torch

            from rxndesk.prediction.predictor import Predictor

            # One reaction gains nothing from more threads, and the window would lose.
            torch.set_num_threads(1)
            predictor = Predictor(device=device, engine=engine)
            # A trial run pays the one-off costs now, and shows whether the device works.
            notices = predictor.predict("CC(=O)Cl.CN").warnings
            predictor.predict("CC(=O)Cl.CN>>CC(=O)CN")  # An odd product loads the transformer.
        except Exception as error:
            self._send(messages.DeviceNews("", f"The models cannot be loaded: {error}"))
            raise
        self._send(messages.DeviceNews(predictor.device, " ".join(notices)))
        return predictor

    def _send(self, reply: protocol.Reply) -> None:
        with self._writing:
            self._replies.write(msgspec.json.encode(reply) + b"\n")
            self._replies.flush()
