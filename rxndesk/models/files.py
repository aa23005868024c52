"""Model files: half-precision safetensors, with a JSON card in the metadata.

Reading a card needs no torch, so that the library is listed at once.
"""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from safetensors import SafetensorError, safe_open

from rxndesk.errors import InputError
from rxndesk.files import replacing
from rxndesk.models.tuning import Tuning
from rxndesk.paths import data_folder, resource

if TYPE_CHECKING:
    from torch import Tensor

FORMAT_VERSION = 1
NORMAL_FORM_VERSION = 1
SUFFIX = ".safetensors"

_CARD_KEY = "rxndesk"
_BLANK_CHECKSUM = "?" * 64


@dataclass(frozen=True)
class ModelCard:
    kind: str
    configuration: dict[str, Any]
    calibration: dict[str, Any]
    data: str
    steps: int
    scores: dict[str, Any] = field(default_factory=dict)
    parent: str | None = None
    format_version: int = FORMAT_VERSION
    normal_form_version: int = NORMAL_FORM_VERSION
    tuning: Tuning | None = None
    shards: tuple[str, ...] = ()
    """The SHA-256 of each further file that holds weights: NAME.safetensors.1, and so on."""
    checksum: str = field(default="", compare=False)
    """The file's SHA-256 with this field blanked. Changed weights would otherwise load quietly."""

    @property
    def lineage(self) -> tuple[str, ...]:
        """The versions of the models that this one came from, nearest first."""
        parents = (self.parent,) if self.parent else ()
        return parents + (self.tuning.ancestors if self.tuning else ())


@dataclass(frozen=True)
class ModelFile:
    version: str
    """The file's name and the start of its SHA-256, as recorded beside each prediction."""
    card: ModelCard
    tensors: "dict[str, Tensor]"

    @property
    def name(self) -> str:
        return self.version.rpartition("@")[0]


def save_model(
    path: Path, card: ModelCard, tensors: "Mapping[str, Tensor]", shard_bytes: int | None = None
) -> None:
    """Single precision is halved, and other types are kept. With `shard_bytes`, the tensors go in
    files of about that size beside the card's.
    """
    import torch
    from safetensors.torch import save

    small = {k: (v.half() if v.dtype == torch.float32 else v).cpu() for k, v in tensors.items()}
    digests = []
    if shard_bytes:
        shards: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for name, end in zip(small, accumulate(v.nbytes for v in small.values()), strict=True):
            shards[end // shard_bytes][name] = small[name]
        for number, content in enumerate(map(save, shards.values()), 1):
            digests.append(hashlib.sha256(content).hexdigest())
            with replacing(_shard(path, number)) as draft:
                draft.write_bytes(content)
    card = replace(card, shards=tuple(digests), checksum=_BLANK_CHECKSUM)
    content = save({} if digests else small, {_CARD_KEY: msgspec.json.encode(card).decode()})
    checksum = hashlib.sha256(content).hexdigest()
    with replacing(path) as draft:
        draft.write_bytes(content.replace(_BLANK_CHECKSUM.encode(), checksum.encode(), 1))


def read_card(path: Path) -> tuple[str, ModelCard]:
    """The version and the card of a file that is whole, and that this RxnDesk can read."""
    with _refusing_damage(path), safe_open(path, "numpy") as file:
        card = _decode_card((file.metadata() or {})[_CARD_KEY], path)
        content = path.read_bytes()
    blanked = content.replace(card.checksum.encode(), _BLANK_CHECKSUM.encode(), 1)
    if card.checksum and hashlib.sha256(blanked).hexdigest() != card.checksum:
        raise InputError(f"{path.name} is damaged: it has changed since it was saved.")
    return f"{path.stem}@{hashlib.sha256(content).hexdigest()[:8]}", card


def load_model(path: Path) -> ModelFile:
    from safetensors.torch import load

    version, card = read_card(path)
    with _refusing_damage(path):
        tensors = load(path.read_bytes())
    for number, digest in enumerate(card.shards, 1):
        with _refusing_damage(shard := _shard(path, number)):
            if hashlib.sha256(content := shard.read_bytes()).hexdigest() != digest:
                raise InputError(f"{shard.name} is damaged: it has changed since it was saved.")
            tensors |= load(content)
    return ModelFile(version, card, tensors)


def copy_model(source: Path, destination: Path) -> None:
    """The copy is always one file."""
    if read_card(source)[1].shards:
        file = load_model(source)
        save_model(destination, file.card, file.tensors)
        return
    with replacing(destination) as draft:
        shutil.copyfile(source, draft)


def own_folder() -> Path:
    return data_folder() / "models"


def known_models() -> dict[str, Path]:
    """The user's own models and the shipped ones, by name."""
    folders = (own_folder(), resource("models"))
    return {path.stem: path for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))}


def find_model(name: str) -> Path:
    """A shipped model, one in the data folder's `models`, or the path of a model file."""
    if name.endswith(SUFFIX) and Path(name).is_file():
        return Path(name)
    known = known_models()
    if name not in known:
        raise InputError(
            f"There is no model named “{name}”. Choose from: {', '.join(sorted(known))}."
        )
    return known[name]


def _shard(path: Path, number: int) -> Path:
    return path.with_name(f"{path.name}.{number}")


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}.") from error
    except (SafetensorError, OSError, KeyError, msgspec.MsgspecError) as error:
        raise InputError(f"{path.name} is damaged or is not a RxnDesk model.") from error


def _decode_card(text: str, path: Path) -> ModelCard:
    fields = msgspec.json.decode(text, type=dict[str, Any])
    if msgspec.convert(fields["format_version"], int) > FORMAT_VERSION:
        raise InputError(f"{path.name} was made by a newer version of RxnDesk. Update to use it.")
    card = msgspec.convert(fields, ModelCard)
    if card.normal_form_version != NORMAL_FORM_VERSION:
        raise InputError(
            f"{path.name} was trained on version {card.normal_form_version} of the normal form "
            f"of reagents, and this RxnDesk has version {NORMAL_FORM_VERSION}."
        )
    return card
