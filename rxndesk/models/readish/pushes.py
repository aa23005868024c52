"""Which shingles push a predicted yield up, and which down."""

from collections import defaultdict

import torch

from rxndesk.chem.reaction import molecule
from rxndesk.models.experiment import Experiment
from rxndesk.models.readish.batch import Reactions
from rxndesk.models.readish.distribution import CENTRES
from rxndesk.models.readish.features import chosen_shingles, featurise, shingle_groups
from rxndesk.models.readish.network import Readish
from rxndesk.models.tensors import device_of, moved
from rxndesk.models.yields import Push

_EACH_WAY = 3
_LEAST_POINTS = 0.2


def pushes(network: Readish, experiment: Experiment, head: int) -> tuple[Push, ...]:
    """The strongest few each way, from the most helpful to the most harmful."""
    shingling = network.config.shingling
    tokens = [
        (smiles, atoms)
        for smiles, _, rows in chosen_shingles(experiment, shingling)
        for groups in [shingle_groups(smiles, shingling.radius, shingling.merges)]
        for atoms in [*(groups[row][0].atoms for row in rows), ()]
    ]
    totals = defaultdict[tuple[str, tuple[int, ...]], float](float)
    slopes = attention_slopes(network, experiment, head)
    for (smiles, atoms), slope in zip(tokens, slopes, strict=True):
        is_whole = len(atoms) == molecule(smiles).GetNumAtoms()  # as water's one shingle is
        totals[smiles, () if is_whole else atoms] += slope
    found = sorted((Push(*t, round(s, 1)) for t, s in totals.items()), key=lambda one: -one.points)
    up = [push for push in found[:_EACH_WAY] if push.points >= _LEAST_POINTS]
    return (*up, *(push for push in found[-_EACH_WAY:] if push.points <= -_LEAST_POINTS))


def attention_slopes(network: Readish, experiment: Experiment, head: int) -> list[float]:
    """For each token, the derivative of the yield by the logarithm of the attention paid to it.

    To first order, that is how many points the yield would lose if the token were not there.
    """
    batch = Reactions.of([featurise(experiment, network.config.shingling)])
    reactions = moved(batch, device_of(network))
    with torch.no_grad():
        shingles, bias = network.shingles(reactions), network.pair_bias(reactions)
    heed = bias.new_zeros(bias.shape[-1], requires_grad=True)
    logits = network.head(network.summarise(reactions, shingles, bias + heed))
    percent = logits.view(-1, len(CENTRES))[head].softmax(0) @ heed.new_tensor(CENTRES)
    slopes: list[float] = torch.autograd.grad(percent, heed)[0][1:].tolist()
    return slopes
