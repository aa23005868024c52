"""The product models that can be chosen, and the default that combines two of them."""

from functools import cache
from pathlib import Path

import msgspec
import torch

from rxndesk.models.combined import Blend, CombinedModel
from rxndesk.models.files import load_model, read_card
from rxndesk.models.loading import build
from rxndesk.models.products import ProductModel

ENGINES = ("edits", "transformer")
"""Each is the name of a shipped model, and the kind of its file."""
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
