"""From an experiment to a yield with a calibrated 90% interval."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

import msgspec
import numpy as np
import torch
from torch import Tensor

from rxndesk.chem.reaction import without_stereo
from rxndesk.models.experiment import Experiment
from rxndesk.models.files import ModelFile
from rxndesk.models.readish.batch import Reactions
from rxndesk.models.readish.distribution import CENTRES, Floats, summarise
from rxndesk.models.readish.features import featurise
from rxndesk.models.readish.file import load_network
from rxndesk.models.readish.network import Readish
from rxndesk.models.yields import YIELDS, YieldEstimate, YieldKind

KIND = "readish"
OUTPUTS = len(YIELDS) * len(CENTRES)

_BATCH = 32
_REMEMBERED = 50_000
_SEEN = "seen"


class Standing(StrEnum):
    """How familiar a reaction is. Each standing has its own calibration."""

    KNOWN = "known reaction"
    FAMILIAR = "known components"
    NEW = "new components"


@dataclass(frozen=True)
class Memory:
    """Which species each training table had, as hashes: a model file holds no structures."""

    tables: Mapping[tuple[YieldKind, str], frozenset[int]]

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "Memory":
        names = (name.split("/", 2) for name in tensors if name.startswith(f"{_SEEN}/"))
        return cls(
            {(YieldKind(n[1]), n[2]): frozenset(tensors["/".join(n)].tolist()) for n in names}
        )

    def to_tensors(self) -> dict[str, Tensor]:
        return {
            f"{_SEEN}/{kind}/{table}": torch.tensor(sorted(hashes), dtype=torch.int32)
            for (kind, table), hashes in self.tables.items()
        }

    def kinds_that_know(self, experiment: Experiment) -> list[YieldKind]:
        """The kinds of yield with a table that had this product and all of these inputs."""
        hashes = set(experiment_hashes(experiment))
        kinds = {kind for (kind, _), seen in self.tables.items() if hashes <= seen}
        return [kind for kind in YieldKind if kind in kinds]

    def standing(self, experiment: Experiment, kind: YieldKind) -> Standing:
        if kind in self.kinds_that_know(experiment):
            return Standing.KNOWN
        return Standing.NEW if self.new_species(experiment.inputs) else Standing.FAMILIAR

    def new_species(self, species: Iterable[str]) -> tuple[str, ...]:
        hashes = {smiles: species_hash(smiles) for smiles in species}
        return tuple(s for s, h in hashes.items() if all(h not in t for t in self.tables.values()))


def experiment_hashes(experiment: Experiment) -> list[int]:
    """Of the inputs, and last of the product."""
    return [
        *map(species_hash, experiment.inputs),
        *(species_hash(s, b"product") for s in experiment.products),
    ]


def head_of(kind: YieldKind) -> int:
    """The place of a kind's histogram. Conversion and ee borrow the head of UV areas."""
    return YIELDS.index(kind if kind in YIELDS else YieldKind.AREA)


def calibration_group(kind: YieldKind, standing: Standing) -> str:
    return f"{kind}, {standing}"


@dataclass(frozen=True)
class YieldModel:
    network: Readish
    memory: Memory
    tails: Mapping[str, float]
    """For each calibration group, the share of the histogram left out on either side."""
    version: str
    measure: YieldKind | None = None
    """The one kind that a fine-tuned model predicts."""
    _embeddings: dict[tuple[Experiment, bool], Floats] = field(
        default_factory=dict, init=False, repr=False
    )

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "YieldModel":
        tails = msgspec.convert(file.card.calibration, dict[str, float])
        measure = msgspec.convert(file.card.configuration.get("measure"), YieldKind | None)
        memory = Memory.from_tensors(file.tensors)
        return cls(load_network(file, device), memory, tails, file.version, measure)

    def to_tensors(self) -> dict[str, Tensor]:
        return self.network.state_dict() | self.memory.to_tensors()

    def estimate(
        self, experiments: Sequence[Experiment], kinds: Sequence[YieldKind] | None = None
    ) -> list[YieldEstimate]:
        """Unless `kinds` says otherwise: an isolated yield, or a known screen's own measure."""
        return self.estimates_from(experiments, self.histograms(experiments), kinds)

    def estimates_from(
        self, experiments: Sequence[Experiment], outputs: Floats, kinds: Sequence[YieldKind] | None
    ) -> list[YieldEstimate]:
        estimates = []
        for row, histograms in enumerate(outputs):
            experiment = experiments[row]
            known = self.memory.kinds_that_know(experiment)
            kind = kinds[row] if kinds else self.measure or (known or [YieldKind.ISOLATED])[0]
            new = self.memory.new_species(experiment.inputs)
            tail = self.tails[calibration_group(kind, self.memory.standing(experiment, kind))]
            percent, low, high = summarise(histograms[head_of(kind)], tail)
            familiarity = 1 - len(new) / len(experiment.inputs)
            estimates.append(
                YieldEstimate(percent, low, high, kind, kind in known, familiarity, new)
            )
        return estimates

    def histograms(self, experiments: Sequence[Experiment]) -> Floats:
        """[experiments, kinds, bins]"""
        return self.histograms_of(self.embed(experiments))

    @torch.inference_mode()
    def histograms_of(self, summaries: Floats) -> Floats:
        logits = self.network.head(self.network.norm.weight.new_tensor(summaries))
        by_kind = logits.view(len(summaries), len(YIELDS), len(CENTRES)).softmax(-1)
        histograms: Floats = by_kind.cpu().double().numpy()
        return histograms

    @torch.inference_mode()
    def embed(self, experiments: Sequence[Experiment], flat: bool = False) -> Floats:
        """Summary tokens, [experiments, width]. They are remembered, so a model's network must not
        be trained once it has been asked.
        """
        known, config = self._embeddings, self.network.config
        if len(known) > _REMEMBERED:
            known.clear()
        new = [one for one in dict.fromkeys(experiments) if (one, flat) not in known]
        for batch in (new[start : start + _BATCH] for start in range(0, len(new), _BATCH)):
            made = self.network(Reactions.of([featurise(e, config.shingling, flat) for e in batch]))
            known.update(zip(((one, flat) for one in batch), made.cpu().numpy(), strict=True))
        tokens = np.array([known[one, flat] for one in experiments], np.float32)
        return tokens.reshape(-1, config.width)


@lru_cache(maxsize=16_384)
def species_hash(smiles: str, role: bytes = b"") -> int:
    digest = hashlib.blake2s(without_stereo(smiles).encode(), digest_size=4, person=role).digest()
    return int.from_bytes(digest, signed=True)
