"""What the window asks and is told. Each message is one line of JSON, and replies keep order."""

from msgspec import Struct

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.formats import Scheme
from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.chem.pictures.illustration import Illustration
from rxndesk.chem.reaction import Reaction
from rxndesk.models.yields import Push
from rxndesk.prediction.results import Candidate, Prediction
from rxndesk.store.listing import Listed


class Message(Struct, tag=True, frozen=True):
    pass


class Read(Message, frozen=True):
    """Read a file, or else clipboard data, or else text."""

    text: str = ""
    data: bytes = b""
    paths: tuple[str, ...] = ()


class Draw(Message, frozen=True):
    text: str
    conditions: str


class ReadConditions(Message, frozen=True):
    text: str


class Predict(Message, frozen=True):
    text: str
    conditions: str
    notes: tuple[str, ...] = ()


class Reopen(Message, frozen=True):
    entry_id: int


class ListLog(Message, frozen=True):
    before: int | None = None


class UseDevice(Message, frozen=True):
    """Start to load the models on this device. The reply does not wait for them."""

    device: str
    engine: str | None = None


class Refused(Message, frozen=True):
    reason: str


class Done(Message, frozen=True):
    pass


class Schemes(Message, frozen=True):
    schemes: tuple[Scheme, ...]


class Drawn(Message, frozen=True):
    scheme: Scheme
    ket: str


class Chips(Message, frozen=True):
    conditions: Conditions
    pictures: tuple[Depiction | None, ...]


class ShownPush(Struct, frozen=True):
    push: Push
    molecule: Depiction
    name: str


class Option(Struct, frozen=True):
    """A product that can be chosen, with all that is shown for it."""

    candidate: Candidate
    is_drawn: bool
    scheme: Reaction
    picture: Illustration
    structure: Depiction
    formula: str
    ion: str
    yield_basis: str
    pushes: tuple[ShownPush, ...]


class Shown(Message, frozen=True):
    prediction: Prediction
    entry_id: int | None
    options: tuple[Option, ...]
    bare: Illustration
    """The scheme as given, for when no product is chosen."""


class LogRow(Struct, frozen=True):
    listed: Listed
    structure: Depiction
    formula: str


class LogPage(Message, frozen=True):
    rows: tuple[LogRow, ...]
    is_last: bool


class DeviceNews(Message, frozen=True):
    """Sent unasked, when the models are ready or their device changes."""

    device: str
    notice: str


Request = Read | Draw | ReadConditions | Predict | Reopen | ListLog | UseDevice
Reply = Refused | Done | Schemes | Drawn | Chips | Shown | LogPage | DeviceNews
