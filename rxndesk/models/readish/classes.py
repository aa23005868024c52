"""Naming a reaction, or staying silent."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import torch
from torch import Tensor

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import ModelFile
from rxndesk.models.graphs import element_counts
from rxndesk.models.products import Proposal
from rxndesk.models.readish.batch import Reactions
from rxndesk.models.readish.features import featurise
from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.network import Readish

KIND = "readish-classes"
SURE = 0.9

_CHANGES = "changes"


@dataclass(frozen=True)
class ClassModel:
    """The network knows only its own classes, and would force any other reaction into one. So a
    name is given only for a change of bonds that its class had in training.
    """

    network: Readish
    names: Sequence[str]
    changes: frozenset[int]

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "ClassModel":
        names = msgspec.convert(file.card.configuration["classes"], list[str])
        return cls(load_network(file, device), names, frozenset(file.tensors[_CHANGES].tolist()))

    def to_tensors(self) -> dict[str, Tensor]:
        return self.network.state_dict() | {_CHANGES: torch.tensor(sorted(self.changes))}

    @torch.inference_mode()
    def name(self, inputs: tuple[str, ...], product: Proposal) -> str:
        """A reaction's name does not depend on shape, so its molecules are drawn flat."""
        experiment = Experiment(inputs, (product.smiles,))
        features = featurise(experiment, self.network.config.shingling, flat=True)
        chance, best = (
            self.network.head(self.network(Reactions.of([features])))[0].softmax(0).max(0)
        )
        return self.name_for(int(best), float(chance), change_of(product))

    def name_for(self, best: int, chance: float, change: str) -> str:
        name = self.names[best]
        return name if chance >= SURE and change_key(name, change) in self.changes else ""


def change_of(product: Proposal) -> str:
    """The bonds that change, and the elements of the atoms that the partners lose."""
    lost = element_counts(product.partners) - element_counts([product.smiles])
    return f"{product.change} {sorted(lost.elements())}" if product.change else ""


def change_key(name: str, change: str) -> int:
    return zlib.crc32(f"{name}: {change}".encode())
