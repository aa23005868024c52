"""From an experiment to a yield with a calibrated 90% interval."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec
import numpy as np
import torch
from torch import Tensor

from rxndesk.chem.reaction import without_stereo
from rxndesk.models.files import ModelFile
from rxndesk.models.readish.distribution import CENTRES, Floats, summarise
from rxndesk.models.readish.features import Experiment, featurise
from rxndesk.models.readish.network import Readish, ReadishConfig
from rxndesk.models.yields import YIELDS, YieldEstimate, YieldKind

KIND = "readish"
OUTPUTS = len(YIELDS) * len(CENTRES)

_BATCH = 32
_REMEMBERED = 50_000
_SEEN = "seen"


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


def calibration_group(kind: YieldKind, familiar: bool) -> str:
    return f"{kind}, {'known' if familiar else 'new'} molecules"


@dataclass(frozen=True)
class YieldModel:
    network: Readish
    memory: Memory
    tails: Mapping[str, float]
    """For each calibration group, the share of the histogram left out on either side."""
    version: str
    measure: YieldKind | None = None
    """The one kind that a fine-tuned model predicts."""
    _embeddings: dict[Experiment, Floats] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "YieldModel":
        network = Readish(msgspec.convert(file.card.configuration, ReadishConfig))
        network.load_state_dict({name: file.tensors[name] for name in network.state_dict()})
        tails = msgspec.convert(file.card.calibration, dict[str, float])
        measure = msgspec.convert(file.card.configuration.get("measure"), YieldKind | None)
        memory = Memory.from_tensors(file.tensors)
        return cls(network.to(device).eval(), memory, tails, file.version, measure)

    def to_tensors(self) -> dict[str, Tensor]:
        return self.network.state_dict() | self.memory.to_tensors()

    def estimate(
        self, experiments: Sequence[Experiment], kinds: Sequence[YieldKind] | None = None
    ) -> list[YieldEstimate]:
        """Unless `kinds` says otherwise: an isolated yield, or a known screen's own measure."""
        estimates = []
        for row, histograms in enumerate(self.histograms(experiments)):
            experiment = experiments[row]
            known = self.memory.kinds_that_know(experiment)
            kind = kinds[row] if kinds else self.measure or (known or [YieldKind.ISOLATED])[0]
            tail = self.tails[calibration_group(kind, kind in known)]
            percent, low, high = summarise(histograms[head_of(kind)], tail)
            new = self.memory.new_species(experiment.inputs)
            familiarity = 1 - len(new) / len(experiment.inputs)
            estimates.append(
                YieldEstimate(percent, low, high, kind, kind in known, familiarity, new)
            )
        return estimates

    @torch.inference_mode()
    def histograms(self, experiments: Sequence[Experiment]) -> Floats:
        """[experiments, kinds, bins]"""
        logits = self.network.head(self.network.norm.weight.new_tensor(self.embed(experiments)))
        by_kind = logits.view(len(experiments), len(YIELDS), len(CENTRES)).softmax(-1)
        histograms: Floats = by_kind.cpu().double().numpy()
        return histograms

    @torch.inference_mode()
    def embed(self, experiments: Sequence[Experiment]) -> Floats:
        """Summary tokens, [experiments, width]. They are remembered, so a model's network must not
        be trained once it has been asked.
        """
        if len(self._embeddings) > _REMEMBERED:
            self._embeddings.clear()
        new = [one for one in dict.fromkeys(experiments) if one not in self._embeddings]
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            made = self.network.embed([featurise(one, self.network.config.caps) for one in batch])
            self._embeddings.update(zip(batch, made.cpu().numpy(), strict=True))
        tokens = np.array([self._embeddings[one] for one in experiments], np.float32)
        return tokens.reshape(-1, self.network.config.width)


@lru_cache(maxsize=16_384)
def species_hash(smiles: str, role: bytes = b"") -> int:
    digest = hashlib.blake2s(without_stereo(smiles).encode(), digest_size=4, person=role).digest()
    return int.from_bytes(digest, signed=True)
