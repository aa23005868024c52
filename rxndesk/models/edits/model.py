"""From a mixture to ranked, valid, distinct products with calibrated confidences."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import msgspec
import numpy as np
import torch
from rdkit import Chem
from torch import Tensor

from rxndesk.chem.edits import Edit, apply_edits, describe_edits, stereo_sites
from rxndesk.chem.reaction import molecule, without_stereo
from rxndesk.chem.stereo import Site
from rxndesk.models.edits.network import EXCLUDED, EditConfig, EditNetwork, Encoded
from rxndesk.models.edits.search import Sequences, search
from rxndesk.models.files import ModelFile
from rxndesk.models.graphs import Graph, join_graphs, species_graph
from rxndesk.models.products import Calibration, Proposal, Proposals

KIND = "edits"
BEAM_WIDTH = 12

_BATCH = 32
_MOST_SEQUENCES = 20
"""Rebuilding a product costs more than finding its edits, so only the likeliest are rebuilt."""
_SURE_LOGIT = 1.0
"""Stereochemistry is left undefined where the network is less than about 73% sure of it."""


@dataclass(frozen=True)
class EditModel:
    network: EditNetwork
    calibration: Calibration
    version: str

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "EditModel":
        network = EditNetwork(msgspec.convert(file.card.configuration, EditConfig))
        network.load_state_dict({name: file.tensors[name] for name in network.state_dict()})
        calibration = msgspec.convert(file.card.calibration, Calibration)
        return cls(network.to(device).eval(), calibration, file.version)

    def propose(self, mixtures: Sequence[tuple[str, ...]]) -> list[Proposals]:
        """The products of each mixture of species in normal form, likeliest first."""
        graphs = {m: join_graphs([species_graph(smiles) for smiles in m]) for m in mixtures}
        by_size = sorted(graphs, key=lambda mixture: len(graphs[mixture]))
        results: dict[tuple[str, ...], Proposals] = {}
        for start in range(0, len(by_size), _BATCH):
            batch = by_size[start : start + _BATCH]
            results.update(zip(batch, self._batch(batch, [graphs[m] for m in batch]), strict=True))
        return [results[mixture] for mixture in mixtures]

    @torch.inference_mode()
    def _batch(self, mixtures: list[tuple[str, ...]], graphs: list[Graph]) -> list[Proposals]:
        encoded = self.network.encode(graphs)
        found = search(self.network, encoded, symmetry(mixtures, encoded.atoms), BEAM_WIDTH)
        probabilities = found.log_probabilities.exp().tolist()
        rows: dict[int, list[int]] = defaultdict(list)
        owners = found.steps.mixture.tolist()
        for row in found.log_probabilities.argsort(descending=True, stable=True).tolist():
            rows[owners[row]].append(row)
        results = []
        for number, no_reaction in enumerate(found.no_reaction.tolist()):
            species = mixtures[number]
            mixture = reduce(Chem.CombineMols, map(molecule, species))
            # One set of edits may be found in several orders.
            same_edits: dict[frozenset[tuple[int, ...]], list[int]] = defaultdict(list)
            for row in rows[number]:
                same_edits[_as_set(found.edits[row])].append(row)
            products: dict[str, Proposal] = {}
            for same in list(same_edits.values())[:_MOST_SEQUENCES]:
                edits = found.edits[same[0]]
                flips = self._flips(encoded, found, same[0], stereo_sites(mixture, edits))
                if outcome := apply_edits(mixture, edits, flips):
                    partners = {species[o] for o in graphs[number].owners[list(outcome.atoms)]}
                    new = Proposal(
                        outcome.smiles, 0, tuple(sorted(partners)), describe_edits(mixture, edits)
                    )
                    key = without_stereo(outcome.smiles)
                    old = products.get(key, new)
                    share = sum(probabilities[row] for row in same)
                    products[key] = replace(old, confidence=old.confidence + share)
            for unchanged in map(without_stereo, species):
                products.pop(unchanged, None)
            results.append(self.calibration.apply(list(products.values()), no_reaction))
        return results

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


def _as_set(edits: Sequence[Edit]) -> frozenset[tuple[int, ...]]:
    """Edits without their order. Which atom marks the product matters only if no bond forms."""
    anchor = edits[0][:1] if edits[0].label == 0 else ()
    return frozenset([anchor, *((min(e[:2]), max(e[:2]), e.label) for e in edits)])


def symmetry(mixtures: Sequence[tuple[str, ...]], like: Tensor) -> Tensor:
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
