"""Setting a transformer beside the edit model."""

from functools import cache
from pathlib import Path

import msgspec
import torch

from rxndesk.models.combined import Blend, CombinedModel
from rxndesk.models.files import load_model, read_card
from rxndesk.models.loading import build
from rxndesk.models.products import ProductModel

BLEND = "blend"
"""The part of the transformer's calibration that says how it is combined with the edit model."""


def combined(edits: ProductModel, transformer: Path, device: torch.device) -> CombinedModel:
    version, card = read_card(transformer)
    return CombinedModel(
        edits,
        cache(lambda: build(load_model(transformer), device)),
        msgspec.convert(card.calibration.get(BLEND, {}), Blend),
        f"{edits.version} + {version}",
    )
