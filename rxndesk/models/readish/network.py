"""The ReaDISH network. Equation numbers are the paper's.

Shapes: B reactions of at most T tokens, A atoms, H heads, width D.
"""

from dataclasses import dataclass, field, replace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from rxndesk.chem.edits import FIRST_STATE
from rxndesk.models.layers import AtomEmbedding
from rxndesk.models.messages import MessagePassing, ShortTable
from rxndesk.models.readish.attention import (
    GaussianKernels,
    InteractionBlock,
    bias_of,
    distance_steps,
)
from rxndesk.models.readish.batch import Molecules, Reactions
from rxndesk.models.readish.features import MAX_COUNT, WHOLE_MOLECULE, Shingling
from rxndesk.models.tensors import device_of, moved

_ATOM_STEP, _ATOM_STEPS = 0.25, 48
_SHINGLE_STEP, _SHINGLE_STEPS = 0.5, 32
"""Distances are counted in steps of so many ångströms."""
_DISSIMILARITY_STEPS = 17
_CARBON = 6


@dataclass(frozen=True)
class ReadishConfig:
    outputs: int = 0
    """1 for regression, or a logit for each class or bin. A pre-trained body has none."""
    width: int = 64
    heads: int = 4
    hidden: int = 128
    layers: int = 3
    kernels: int = 16
    bond_layers: int = 3
    space_layers: int = 2
    geometric: bool = True
    structural: bool = True
    """Which pair relations bias the attention."""
    shingling: Shingling = field(default_factory=Shingling)


PRESETS = {
    "desk": ReadishConfig(),
    "paper": ReadishConfig(
        0, 512, 64, 2048, 4, 128, shingling=Shingling("difference", 3, 100, 280, False)
    ),
}


class AtomEncoder(nn.Module):
    """f_mol of equation 2. Messages pass along the bonds; then, as in Uni-Mol, each molecule's
    atoms attend to each other with a bias from their distances.
    """

    def __init__(self, config: ReadishConfig) -> None:
        super().__init__()
        width = config.width
        self.embedding = AtomEmbedding(width)
        self.bond_layers = nn.ModuleList(
            MessagePassing(width, FIRST_STATE) for _ in range(config.bond_layers)
        )
        self.kernels = GaussianKernels(config.kernels, config.heads, 4, _ATOM_STEPS)
        self.space_layers = nn.ModuleList(
            InteractionBlock(width, config.heads, 2 * width) for _ in range(config.space_layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, molecules: Molecules) -> Tensor:
        """[A, D]"""
        graphs, places, owners, coordinates = molecules

        def in_rows(x: Tensor) -> Tensor:
            flat = x.new_zeros(owners.numel(), x.shape[-1]).index_copy(0, places, x)
            return flat.view(*owners.shape, -1)

        x = self.embedding(graphs.atoms)
        for layer in self.bond_layers:
            x = layer(x, graphs.edges)
        is_hetero = in_rows((graphs.atoms[:, :1] != _CARBON).long())
        codes = distance_steps(coordinates, _ATOM_STEP, _ATOM_STEPS)
        codes += _ATOM_STEPS * (2 * is_hetero + is_hetero.mT)
        bias = bias_of(self.kernels().flatten(0, 1), codes, owners[:, :, None] != owners[:, None])
        x = in_rows(x)
        for layer in self.space_layers:
            x, bias = layer(x, bias)
        atoms: Tensor = self.norm(x.flatten(0, 1).index_select(0, places))
        return atoms


class PairBias(nn.Module):
    """P⁰ of equations 6 to 9. The pair type is whether two shingles are of one molecule."""

    bits: Tensor

    def __init__(self, config: ReadishConfig) -> None:
        super().__init__()
        self.uses = config.geometric, config.structural
        self.geometric = GaussianKernels(config.kernels, config.heads, 2, _SHINGLE_STEPS)
        self.structural = GaussianKernels(config.kernels, config.heads, 2, _DISSIMILARITY_STEPS)
        bits = torch.arange(256)[:, None] >> torch.arange(8) & 1
        self.register_buffer("bits", bits.float(), persistent=False)

    def forward(self, reactions: Reactions) -> Tensor:
        """[B, H, 1 + T, 1 + T]. The summary token comes first, and has no bias."""
        by_distance, by_structure = (
            self.uses[0] * self.geometric(),
            self.uses[1] * self.structural(),
        )
        table = (by_distance[:, :, None] + by_structure[:, None]).flatten(0, 2)
        owners = reactions.tokens[..., 3]
        distances = distance_steps(reactions.centres, _SHINGLE_STEP, _SHINGLE_STEPS)
        bits = F.embedding(reactions.fingerprints.long(), self.bits).flatten(2)
        shared, sizes = (bits @ bits.mT).float(), bits.sum(2, keepdim=True).float()
        tanimoto = shared / (sizes + sizes.mT - shared).clamp_(min=1)
        codes = ((1 - tanimoto) * (_DISSIMILARITY_STEPS - 1) + 0.501).long()
        is_connected = owners[:, :, None] == owners[:, None]
        codes += _DISSIMILARITY_STEPS * (distances + _SHINGLE_STEPS) * is_connected
        codes = F.pad(codes, (1, 0, 1, 0), value=len(table))
        return bias_of(F.pad(table, (0, 0, 0, 1)), codes, F.pad(owners < 0, (1, 0))[:, None])


class Readish(nn.Module):
    token_starts: Tensor

    def __init__(self, config: ReadishConfig) -> None:
        super().__init__()
        self.config = config
        width, sizes = config.width, torch.tensor([2, WHOLE_MOLECULE + 1, MAX_COUNT + 1])
        self.atoms = AtomEncoder(config)
        self.token_table = ShortTable(int(sizes.sum()), width)
        self.register_buffer("token_starts", sizes.cumsum(0) - sizes, persistent=False)
        self.amount = nn.Parameter(torch.zeros(width))
        self.summary = nn.Linear(4, width)  # [SSUM], which starts from the conditions
        nn.init.zeros_(self.summary.weight)
        self.pair_bias = PairBias(config)
        self.blocks = nn.ModuleList(
            InteractionBlock(width, config.heads, config.hidden) for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(width)
        self.head = nn.Sequential()
        if config.outputs:
            last = nn.Linear(2 * width, config.outputs)
            nn.init.zeros_(last.weight)
            self.head.extend([nn.Dropout(0), nn.Linear(width, 2 * width), nn.GELU(), last])

    def with_head(self, outputs: int, **changes: object) -> "Readish":
        """A copy of the body, under a new head."""
        network = Readish(replace(self.config, outputs=outputs, **changes))  # type: ignore[arg-type]
        body = {k: v for k, v in self.state_dict().items() if not k.startswith("head.")}
        network.load_state_dict(network.state_dict() | body)
        return network.to(device_of(self))

    def forward(self, reactions: Reactions) -> Tensor:
        """The final summary token, [B, D], which `head` turns into outputs."""
        reactions = moved(reactions, device_of(self))
        return self.summarise(reactions, self.shingles(reactions), self.pair_bias(reactions))

    def shingles(self, reactions: Reactions) -> Tensor:
        """Equations 4 and 5: each shingle is the mean of its atoms. [B, T, D]"""
        token, atom = reactions.members
        kinds = reactions.tokens[..., :3].long().clamp(min=0) + self.token_starts
        x: Tensor = self.token_table(kinds) + reactions.amounts[..., None] * self.amount
        atoms = self.atoms(reactions.molecules).index_select(0, atom) * reactions.shares[:, None]
        return x.flatten(0, 1).index_add(0, token, atoms).view_as(x)

    def summarise(self, reactions: Reactions, shingles: Tensor, bias: Tensor) -> Tensor:
        x = torch.cat([self.summary(reactions.conditions).float()[:, None], shingles], 1)
        for block in self.blocks[:-1]:
            x, bias = block(x, bias)
        x, _ = self.blocks[-1](x, bias[:, :, :1])  # Only the summary token needs the last layer.
        summary: Tensor = self.norm(x[:, 0])
        return summary
