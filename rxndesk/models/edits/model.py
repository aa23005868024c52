"""From a mixture to ranked, valid, distinct products with calibrated confidences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

import msgspec
import numpy as np
import torch
from rdkit import Chem
from torch import Tensor

from rxndesk.chem.edits import Edit, apply_edits, asks_for_a_copy, describe_edits, stereo_sites
from rxndesk.chem.reaction import mixture_of, molecule, without_stereo
from rxndesk.chem.stereo import Site
from rxndesk.models.edits.network import EditConfig, EditNetwork, Encoded, Mixtures
from rxndesk.models.edits.search import Sequences, search
from rxndesk.models.files import ModelFile
from rxndesk.models.graphs import Graph, atoms_of, element_counts, join_graphs, species_graph
from rxndesk.models.products import Calibration, Mixture, Proposal, Proposals
from rxndesk.models.tensors import EXCLUDED

KIND = "edits"
BEAM_WIDTH = 12

_BATCH = 32
_MOST_SEQUENCES, _ENOUGH_PRODUCTS, _NEGLIGIBLE = 20, 6, 0.005
"""Rebuilding a product costs more than finding its edits, so only the likeliest are rebuilt."""
_WORTH_A_SECOND_PASS = 0.02
_SURE_LOGIT = 1.0
"""Stereochemistry is left undefined where the network is less than about 73% sure of it."""


@dataclass
class _Outcomes:
    """Of one mixture, before calibration."""

    no_reaction: float
    products: dict[str, Proposal] = field(default_factory=dict)
    """By constitution: the likeliest stereoisomer speaks for the others."""
    twice: dict[str, float] = field(default_factory=dict)
    """The chance that a species reacts twice."""

    def add(self, product: Proposal) -> None:
        key = without_stereo(product.smiles)
        if old := self.products.get(key):
            product = replace(old, confidence=old.confidence + product.confidence)
        self.products[key] = product


@dataclass(frozen=True)
class EditModel:
    network: EditNetwork
    calibration: Calibration
    version: str
    elements: frozenset[int] | None = None
    """The atomic numbers that it was trained on."""

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "EditModel":
        network = EditNetwork(msgspec.convert(file.card.configuration, EditConfig))
        network.load_state_dict({name: file.tensors[name] for name in network.state_dict()})
        calibration = msgspec.convert(file.card.calibration, Calibration)
        elements = msgspec.convert(file.card.configuration.get("elements"), frozenset[int] | None)
        return cls(network.to(device).eval(), calibration, file.version, elements)

    def propose(self, mixtures: Sequence[Mixture]) -> list[Proposals]:
        """The products of each mixture of species in normal form, likeliest first."""
        found = self._outcomes(mixtures)
        doubled = self._outcomes([(*m, twin) for m, own in found.items() for twin in own.twice])
        results = {}
        for mixture, own in found.items():
            for twin, share in own.twice.items():
                for product in doubled[*mixture, twin].products.values():
                    own.add(replace(product, confidence=share * product.confidence))
            proposals = self.calibration.apply(list(own.products.values()), own.no_reaction)
            results[mixture] = replace(proposals, caveat=self._caveat(mixture))
        return [results[mixture] for mixture in mixtures]

    def score(self, mixture: Mixture, product: str) -> float:
        """It has a probability only for the products that its search finds."""
        wanted, found = without_stereo(product), self.propose([mixture])[0].products
        return sum(one.confidence for one in found if without_stereo(one.smiles) == wanted)

    def _caveat(self, mixture: Mixture) -> str:
        present = set(element_counts(mixture))
        if not (new := sorted(present - (self.elements or present))):
            return ""
        names = " or ".join(Chem.GetPeriodicTable().GetElementName(n).lower() for n in new)
        return f"The product model was never shown {names}, so its answer is a guess."

    def _outcomes(self, mixtures: Sequence[Mixture]) -> dict[Mixture, _Outcomes]:
        graphs = {m: join_graphs([species_graph(smiles) for smiles in m]) for m in mixtures}
        by_size = sorted(graphs, key=lambda mixture: len(graphs[mixture]))
        results: dict[Mixture, _Outcomes] = {}
        for start in range(0, len(by_size), _BATCH):
            batch = by_size[start : start + _BATCH]
            results.update(zip(batch, self._batch(batch, [graphs[m] for m in batch]), strict=True))
        return results

    @torch.inference_mode()
    def _batch(self, mixtures: list[Mixture], graphs: list[Graph]) -> Iterator[_Outcomes]:
        encoded = self.network.encode(Mixtures.of(graphs))
        found = search(self.network, encoded, symmetry(mixtures, encoded.atoms), BEAM_WIDTH)
        no_reaction = found.no_reaction.tolist()
        for number, distinct in enumerate(_distinct_edits(found, len(mixtures))):
            species = mixtures[number]
            mixture, atoms = mixture_of(species), atoms_of(species)
            outcomes = _Outcomes(no_reaction[number])
            twice: dict[str, float] = defaultdict(float)
            for row, share in distinct:
                if share < _NEGLIGIBLE and len(outcomes.products) >= _ENOUGH_PRODUCTS:
                    break
                edits = found.edits[row]
                if asks_for_a_copy(edits):
                    twice[atoms[edits[0].first][0]] += share
                    continue
                flips = self._flips(encoded, found, row, stereo_sites(mixture, edits))
                if made := apply_edits(mixture, edits, flips):
                    origins = tuple(map(atoms.__getitem__, made.atoms))
                    change = describe_edits(mixture, edits)
                    outcomes.add(Proposal(made.smiles, share, origins, change))
            for unchanged in map(without_stereo, species):
                outcomes.products.pop(unchanged, None)
            outcomes.twice = {twin: p for twin, p in twice.items() if p >= _WORTH_A_SECOND_PASS}
            yield outcomes

    def _flips(
        self, encoded: Encoded, found: Sequences, row: int, sites: list[Site]
    ) -> dict[Site, bool]:
        if not sites:
            return {}
        first, second = torch.tensor(sites, device=encoded.atoms.device).T
        steps = found.steps.select(torch.full_like(first, row))
        logits = self.network.flip(encoded, steps, first, second).tolist()
        return {
            s: logit > 0 for s, logit in zip(sites, logits, strict=True) if abs(logit) > _SURE_LOGIT
        }


def _distinct_edits(found: Sequences, mixtures: int) -> list[list[tuple[int, float]]]:
    """For each mixture, its likeliest sets of edits: a row of `found`, and the set's probability.

    One set may have been found in several orders.
    """
    probabilities, owners = found.log_probabilities.exp().tolist(), found.steps.mixture.tolist()
    sets: list[dict[object, list[int]]] = [defaultdict(list) for _ in range(mixtures)]
    for row in found.log_probabilities.argsort(descending=True, stable=True).tolist():
        sets[owners[row]][_as_set(found.edits[row])].append(row)
    return [
        [
            (rows[0], sum(probabilities[row] for row in rows))
            for rows in islice(own.values(), _MOST_SEQUENCES)
        ]
        for own in sets
    ]


def _as_set(edits: Sequence[Edit]) -> frozenset[tuple[int, ...]]:
    """Edits without their order. Which atom marks the product matters only if no bond forms."""
    anchor = edits[0][:1] if edits[0].label == 0 else ()
    return frozenset([anchor, *((min(e[:2]), max(e[:2]), e.label) for e in edits)])


def symmetry(mixtures: Sequence[Mixture], like: Tensor) -> Tensor:
    """The weights that `search` takes."""
    weights = np.zeros(like.shape[:2], np.float32)
    for row, mixture in enumerate(mixtures):
        own = [weight for smiles in mixture for weight in _symmetry_weights(smiles)]
        weights[row, : len(own)] = own
    return like.new_tensor(weights)


@lru_cache(maxsize=8192)
def _symmetry_weights(smiles: str) -> tuple[float, ...]:
    classes = list(Chem.CanonicalRankAtoms(molecule(smiles), breakTies=False))
    sizes = Counter(classes)
    return tuple(float(np.log(sizes.pop(c))) if c in sizes else EXCLUDED for c in classes)
