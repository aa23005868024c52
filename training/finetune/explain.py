"""Finding the edits that turn a mixture into its recorded product, without an atom map.

The model's own search goes first, since its edits are chemically sensible. Where it never reaches
the product, the atoms are mapped by least change.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from rxndesk.chem.edit_reading import stereo_flips
from rxndesk.chem.edits import Edit, apply_edits, asks_for_a_copy
from rxndesk.chem.reaction import mixture_of, molecule, without_stereo
from rxndesk.chem.stereo import Site
from rxndesk.models.edits.mapping import likely_edits
from rxndesk.models.edits.model import symmetry
from rxndesk.models.edits.network import EditNetwork, Mixtures
from rxndesk.models.edits.search import search
from rxndesk.models.experiment import Experiment
from rxndesk.models.graphs import element_counts, join_graphs, species_graph
from rxndesk.models.products import Mixture
from rxndesk.prediction.case import atom_count
from rxndesk.progress import Progress, Step

_WIDE_BEAM, _WIDE_MAPPING = 24, 400
_MOST_REBUILT = 40
_BATCH = 8


@dataclass(frozen=True)
class Explanation:
    mixture: Mixture
    edits: Sequence[Edit]
    flips: dict[Site, bool]


def explain(
    network: EditNetwork, reactions: Sequence[Experiment], progress: Progress
) -> dict[Experiment, Explanation | str]:
    """For each reaction, its edits or the reason why it has none."""
    explained: dict[Experiment, Explanation | str] = {}
    distinct = sorted(dict.fromkeys(reactions), key=lambda one: atom_count(one.inputs))
    searched = likeliest_edits(network, [one.inputs for one in distinct], _WIDE_BEAM)
    for reaction, proposed in zip(distinct, searched, strict=True):
        progress(Step("Finding the bonds that change", len(explained), len(distinct)))
        explained[reaction] = _explain(reaction.inputs, reaction.products[0], proposed)
    return explained


def likeliest_edits(
    network: EditNetwork, mixtures: Sequence[Mixture], width: int
) -> Iterator[list[tuple[Edit, ...]]]:
    """The edit sequences of each mixture in turn, likeliest first."""
    for start in range(0, len(mixtures), _BATCH):
        batch = mixtures[start : start + _BATCH]
        with torch.inference_mode():
            graphs = [join_graphs(list(map(species_graph, mixture))) for mixture in batch]
            encoded = network.encode(Mixtures.of(graphs))
            found = search(network, encoded, symmetry(batch, encoded.atoms), width)
        sequences = defaultdict(list)
        owners = found.steps.mixture.tolist()
        for row in found.log_probabilities.argsort(descending=True, stable=True).tolist():
            sequences[owners[row]].append(found.edits[row])
        yield from (sequences[number] for number in range(len(batch)))


def _explain(species: Mixture, smiles: str, proposed: list[tuple[Edit, ...]]) -> Explanation | str:
    wanted, product = without_stereo(smiles), molecule(smiles)
    mixture = mixture_of(species)
    if wanted in map(without_stereo, species):
        return "the product is one of the inputs"
    if element_counts([smiles]) - element_counts(species):
        return "the inputs lack atoms of the product, or one of them is used twice"

    def candidates() -> Iterator[Sequence[Edit]]:
        yield from (edits for edits in proposed[:_MOST_REBUILT] if not asks_for_a_copy(edits))
        yield from (edits for _, _, edits in likely_edits(species, smiles, _WIDE_MAPPING))

    for edits in candidates():
        outcome = apply_edits(mixture, edits)
        if outcome and without_stereo(outcome.smiles) == wanted:
            return Explanation(species, edits, stereo_flips(mixture, list(edits), product))
    return "too many bonds change"
