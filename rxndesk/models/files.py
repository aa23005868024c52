"""Model files: half-precision safetensors, with a JSON card in the metadata."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from rxndesk.chem.normal_form import NORMAL_FORM_VERSION
from rxndesk.errors import InputError
from rxndesk.files import replacing
from rxndesk.paths import data_folder, resource

FORMAT_VERSION = 1
SUFFIX = ".safetensors"

_CARD_KEY = "rxndesk"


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


@dataclass(frozen=True)
class ModelFile:
    version: str
    """The file's name and the start of its SHA-256, as recorded beside each prediction."""
    card: ModelCard
    tensors: dict[str, Tensor]


def save_model(path: Path, card: ModelCard, tensors: Mapping[str, Tensor]) -> None:
    small = {k: (v.half() if v.is_floating_point() else v).cpu() for k, v in tensors.items()}
    with replacing(path) as draft:
        save_file(small, draft, {_CARD_KEY: msgspec.json.encode(card).decode()})


def load_model(path: Path) -> ModelFile:
    try:
        with safe_open(path, "pt") as file:
            card = _read_card((file.metadata() or {})[_CARD_KEY], path)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
    except (SafetensorError, OSError, KeyError, msgspec.MsgspecError) as error:
        raise InputError(f"{path.name} is damaged or is not a RxnDesk model.") from error
    return ModelFile(f"{path.stem}@{digest[:8]}", card, tensors)


def find_model(name: str) -> Path:
    """A shipped model, one in the data folder's `models`, or the path of a model file."""
    if name.endswith(SUFFIX) and Path(name).is_file():
        return Path(name)
    folders = (data_folder() / "models", resource("models"))
    known = {path.stem: path for folder in folders for path in folder.glob(f"*{SUFFIX}")}
    if name not in known:
        raise InputError(
            f"There is no model named “{name}”. Choose from: {', '.join(sorted(known))}."
        )
    return known[name]


def _read_card(text: str, path: Path) -> ModelCard:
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
