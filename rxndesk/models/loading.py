"""From a model file of any kind to a model that runs."""

from collections.abc import Callable
from typing import Any

import msgspec
import torch

from rxndesk.errors import InputError
from rxndesk.models import both
from rxndesk.models.edits import model as edits
from rxndesk.models.files import ModelFile
from rxndesk.models.quick import model as quick
from rxndesk.models.readish import classes
from rxndesk.models.readish import model as readish
from rxndesk.models.readish.file import PRETRAINED, load_network
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer import file as transformer
from rxndesk.models.transformer.model import TransformerModel

_LOADERS: dict[str, Callable[[ModelFile, torch.device], Any]] = {
    edits.KIND: edits.EditModel.load,
    transformer.KIND: TransformerModel.load,
    readish.KIND: readish.YieldModel.load,
    quick.KIND: quick.QuickModel.load,
    both.KIND: both.BothModel.load,
    classes.KIND: classes.ClassModel.load,
    PRETRAINED: load_network,
}


def build(file: ModelFile, device: torch.device = CPU) -> Any:
    """On a GPU, torch's errors are let through, since they may be the device's fault."""
    if file.card.kind not in _LOADERS:
        raise InputError(f"“{file.name}” is a kind of model that this version cannot run.")
    try:
        return _LOADERS[file.card.kind](file, device)
    except (KeyError, TypeError, RuntimeError, msgspec.ValidationError) as error:
        if device != CPU:
            raise
        raise InputError(
            f"The model “{file.name}” is damaged: it does not fit its card."
        ) from error
