"""From a mixture to the transformer's ranked, valid, distinct products."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import msgspec
import torch
from rdkit import Chem
from torch import Tensor

from rxndesk.chem.edits import describe_edits
from rxndesk.chem.reaction import mixture_of, settled_smiles, without_stereo
from rxndesk.models.edits.mapping import could_supply, least_change
from rxndesk.models.files import ModelFile
from rxndesk.models.graphs import atoms_of, element_counts
from rxndesk.models.products import Calibration, Mixture, Proposal, Proposals
from rxndesk.models.tensors import EXCLUDED, device_of
from rxndesk.models.transformer.file import Ensemble
from rxndesk.models.transformer.network import Memory, padded
from rxndesk.models.transformer.search import mean_probability, search
from rxndesk.models.transformer.spelling import Source, spell_source
from rxndesk.models.transformer.tokens import MAX_TOKENS, element_of

BEAM_WIDTH = 5

_BATCH = {"cuda": 256}
_BATCH_ELSEWHERE = 32


@dataclass(frozen=True)
class Opinion:
    """Of one mixture. A probability is the product of those of its tokens, given a reaction."""

    products: tuple[Proposal, ...] = ()
    """What the search found, without atom maps."""
    no_reaction: float = 0.0
    of_given: tuple[float, ...] = ()
    """The probability of each product that it was asked about."""
    refusal: str = ""


@dataclass(frozen=True)
class TransformerModel:
    ensemble: Ensemble
    calibration: Calibration = field(default_factory=Calibration)
    version: str = ""
    keeps_to_elements: bool = True
    """Whether the search is barred from writing an element that the mixture lacks."""
    explains: bool = True
    """Whether to find each product's atom map, which takes as long as finding the product."""
    reagents: Mapping[Mixture, Collection[str]] = field(default_factory=dict)
    """For the paper's *separated* setting: the species that are known to give no atoms."""

    @classmethod
    def load(cls, file: ModelFile, device: torch.device) -> "TransformerModel":
        calibration = msgspec.convert(file.card.calibration, Calibration)
        return cls(Ensemble.load(file, device), calibration, file.version)

    def propose(self, mixtures: Sequence[Mixture]) -> list[Proposals]:
        results = []
        for mixture, opinion in zip(mixtures, self.consider(mixtures), strict=True):
            products = [explained(mixture, p) if self.explains else p for p in opinion.products]
            proposals = self.calibration.apply(products, opinion.no_reaction)
            results.append(replace(proposals, caveat=opinion.refusal))
        return results

    def score(self, mixture: Mixture, product: str) -> float:
        """The uncalibrated probability of any product, whether or not a search would find it."""
        given = explained(mixture, Proposal(product, 0.0))
        (opinion,) = self.consider([mixture], [[given]], width=0)
        return 0.0 if opinion.refusal else opinion.of_given[0] * (1 - opinion.no_reaction)

    def consider(
        self,
        mixtures: Sequence[Mixture],
        given: Sequence[Sequence[Proposal]] | None = None,
        width: int = BEAM_WIDTH,
    ) -> list[Opinion]:
        """Search with a beam of this width, if it is not 0, and score the `given` products."""
        sources = [spell_source(one, reagents=self.reagents.get(one, ())) for one in mixtures]
        encoded = [self._encode(source.text) for source in sources]
        opinions = {r: Opinion(refusal=x) for r, x in enumerate(encoded) if isinstance(x, str)}
        tokens = {row: own for row, own in enumerate(encoded) if not isinstance(own, str)}
        by_size = sorted(tokens, key=lambda row: len(tokens[row]))
        device = device_of(self.ensemble.networks[0])
        size = _BATCH.get(device.type, _BATCH_ELSEWHERE)
        for rows in (by_size[start : start + size] for start in range(0, len(by_size), size)):
            with torch.inference_mode():
                batch = padded([tokens[row] for row in rows]).to(device)
                memories = [network.encode(batch) for network in self.ensemble.networks]
                asked = [[self._target(sources[r], p) for p in given[r]] for r in rows if given]
                scored = self._scored(memories, asked or [[] for _ in rows])
                found = self._found(memories, [mixtures[row] for row in rows], width)
                for row, (no_reaction, shares), own in zip(rows, scored, found, strict=True):
                    opinions[row] = Opinion(own, no_reaction, shares)
        return [opinions[row] for row in range(len(mixtures))]

    def _encode(self, smiles: str) -> list[int] | str:
        """The tokens, or the reason why there are none."""
        try:
            tokens = self.ensemble.vocabulary.encode(smiles)
        except KeyError as error:
            return f"The transformer was never shown {error.args[0]}, so it cannot read this."
        if len(tokens) > MAX_TOKENS:
            return f"This is too long for the transformer: {len(tokens)} tokens of {MAX_TOKENS}."
        return tokens

    def _target(self, source: Source, product: Proposal) -> list[int]:
        """Empty if it cannot be written."""
        if not self.ensemble.is_aligned:
            tokens = self._encode(product.smiles.split()[0])
        elif product.origins:
            tokens = self._encode(source.spell(product.smiles, product.origins))
        else:
            return []
        return [] if isinstance(tokens, str) else tokens

    def _scored(
        self, memories: Sequence[Memory], targets: Sequence[Sequence[list[int]]]
    ) -> Iterator[tuple[float, tuple[float, ...]]]:
        """For each source, the chance of no reaction, and of each target if there is one."""

        def chances(owners: Sequence[int], sequences: Sequence[list[int]]) -> list[float]:
            rows = torch.tensor(owners, device=memories[0].sources.device)
            tokens = padded(sequences).to(rows.device)
            members = zip(self.ensemble.networks, memories, strict=True)
            logs = mean_probability([net(memory.select(rows), tokens) for net, memory in members])
            return logs.sum(1).double().exp().tolist()

        no_reaction = chances(range(len(targets)), [[] for _ in targets])
        owners = [row for row, own in enumerate(targets) for _ in own]
        found = iter(chances(owners, [one for own in targets for one in own]) if owners else ())
        for none, own in zip(no_reaction, targets, strict=True):
            shares = (bool(one) * next(found) / max(1 - none, 1e-6) for one in own)
            yield none, tuple(min(share, 1.0) for share in shares)

    def _found(
        self, memories: Sequence[Memory], mixtures: Sequence[Mixture], width: int
    ) -> list[tuple[Proposal, ...]]:
        if not width:
            return [() for _ in mixtures]
        allowed = self._allowed(mixtures).to(memories[0].sources.device)
        found = search(self.ensemble.networks, memories, width, allowed)
        results = []
        for mixture, beams, logs in zip(
            mixtures, found.tokens.cpu().numpy(), found.log_probabilities.cpu(), strict=True
        ):
            texts = [self.ensemble.vocabulary.decode(beam[beam > 0].tolist()) for beam in beams]
            kept = int((logs > EXCLUDED / 2).sum())
            results.append(_distinct(mixture, texts[:kept], logs[:kept].exp().tolist()))
        return results

    def _allowed(self, mixtures: Sequence[Mixture]) -> Tensor:
        elements = torch.tensor(list(map(_atomic_number, self.ensemble.vocabulary.tokens)))
        present = torch.full((len(mixtures), 119), not self.keeps_to_elements)
        present[:, :2] = True
        for row, mixture in enumerate(mixtures):
            present[row, list(element_counts(mixture))] = True
        return present[:, elements]


def explained(mixture: Mixture, product: Proposal) -> Proposal:
    """With its atom map and its sentence, if a few edits can make it."""
    if (found := least_change(mixture, product.smiles)) is None:
        return product
    atoms = atoms_of(found.partners)
    change = describe_edits(mixture_of(found.partners), found.edits)
    return replace(product, origins=tuple(atoms[index] for index in found.origin), change=change)


def _distinct(mixture: Mixture, texts: list[str], chances: list[float]) -> tuple[Proposal, ...]:
    """Spellings of one constitution add up, and its likeliest stereoisomer speaks for it."""
    products: dict[str, Proposal] = {}
    unchanged = set(map(without_stereo, mixture))
    for text, chance in zip(texts, chances, strict=True):
        mol = Chem.MolFromSmiles(text) if text and "*" not in text else None
        if mol is None or (written := settled_smiles(mol)) is None or "." in written[0]:
            continue
        if old := products.get(key := without_stereo(written[0])):
            products[key] = replace(old, confidence=old.confidence + chance)
        elif key not in unchanged and could_supply(mixture, written[0]):
            products[key] = Proposal(written[0], chance)
    return tuple(products.values())


@lru_cache(maxsize=4096)
def _atomic_number(token: str) -> int:
    """0 for a token that is no atom."""
    atom = Chem.AtomFromSmiles(token) if element_of(token) else None
    return int(atom.GetAtomicNum()) if atom else 0
