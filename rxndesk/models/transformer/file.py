"""The transformer's model file. It needs no RDKit, so that a bare GPU machine can write it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import msgspec
import torch
from torch import Tensor, nn

from rxndesk.models.files import ModelFile
from rxndesk.models.transformer.network import Transformer, TransformerConfig
from rxndesk.models.transformer.tokens import Vocabulary

KIND = "transformer"
SHARD_BYTES = 12_000_000


@dataclass(frozen=True)
class Ensemble:
    """One or more networks of one size, whose probabilities are averaged at each token."""

    networks: Sequence[Transformer]
    vocabulary: Vocabulary
    is_aligned: bool = True
    """Whether products are written in the order of the source, or as canonical SMILES."""

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "Ensemble":
        settings = file.card.configuration
        config = msgspec.convert(settings, TransformerConfig)
        vocabulary = Vocabulary(msgspec.convert(settings["tokens"], list[str]))
        networks = [Transformer(config, vocabulary) for _ in range(settings["members"])]
        nn.ModuleList(networks).eval().to(device).load_state_dict(file.tensors)
        return cls(networks, vocabulary, settings["aligned"])

    @property
    def configuration(self) -> dict[str, Any]:
        own = {"members": len(self.networks), "aligned": self.is_aligned}
        return asdict(self.networks[0].config) | own | {"tokens": self.vocabulary.tokens}

    def to_tensors(self) -> dict[str, Tensor]:
        return nn.ModuleList(self.networks).state_dict()
