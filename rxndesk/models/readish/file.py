"""Reading a ReaDISH network from a model file, whatever its head."""

import msgspec
import torch

from rxndesk.models.files import ModelFile
from rxndesk.models.readish.network import Readish, ReadishConfig

PRETRAINED = "readish-body"


def load_network(file: ModelFile, device: torch.device) -> Readish:
    network = Readish(msgspec.convert(file.card.configuration, ReadishConfig))
    network.load_state_dict({name: file.tensors[name] for name in network.state_dict()})
    return network.to(device).eval()
