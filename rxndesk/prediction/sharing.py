"""Products for a screen: predicted once for each set of substrates, not once for each well."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rxndesk.chem.normal_form import species
from rxndesk.chem.reaction import Reaction
from rxndesk.models.products import Mixture, ProductModel, Proposals
from rxndesk.prediction.results import CONFIDENT
from rxndesk.progress import Progress, Step

_TRIALS = 4
"""The model may not know one well's reagents, so an unsure answer is tried in other wells."""
_SURE = 0.8
_AT_ONCE = 16


def shared_proposals(
    model: ProductModel, wells: Sequence[tuple[Reaction, Mixture]], progress: Progress
) -> list[Proposals]:
    """Each well's products. One that lacks a partner of the shared product is asked by itself."""
    found: dict[Mixture, Proposals] = {}

    def ask(mixtures: Iterable[Mixture]) -> None:
        new = sorted(set(mixtures) - found.keys(), key=lambda m: (sum(map(len, m)), m))
        for start in range(0, len(new), _AT_ONCE):
            progress(Step("Predicting products", start, len(new)))
            batch = new[start : start + _AT_ONCE]
            found.update(zip(batch, model.propose(batch), strict=True))

    groups: dict[Reaction, list[Mixture]] = defaultdict(list)
    for reaction, mixture in dict.fromkeys(wells):
        groups[reaction].append(mixture)
    trials = {reaction: _trials(mixtures) for reaction, mixtures in groups.items()}
    ask(own[0] for own in trials.values())
    for reaction, own in trials.items():
        if _merit(found[own[0]], reaction) >= (True, _SURE):
            del own[1:]
    ask(mixture for own in trials.values() for mixture in own)
    best = {
        reaction: max((found[mixture] for mixture in own), key=lambda p: _merit(p, reaction))
        for reaction, own in trials.items()
    }
    shared = [_within(best[reaction], mixture) for reaction, mixture in wells]
    ask(mixture for (_, mixture), one in zip(wells, shared, strict=True) if one is None)
    return [one or found[mixture] for (_, mixture), one in zip(wells, shared, strict=True)]


def _trials(mixtures: list[Mixture]) -> list[Mixture]:
    """From the fuller half, since controls lack something."""
    fuller = sorted(mixtures, key=lambda mixture: (-len(mixture), mixture))
    del fuller[(len(fuller) + 1) // 2 :]
    return fuller[:: -(-len(fuller) // _TRIALS)]


def _merit(proposals: Proposals, reaction: Reaction) -> tuple[bool, float]:
    """Whether the top product is confident and made of the substrates, then its confidence."""
    if not proposals.products:
        return False, 0.0
    top = proposals.products[0]
    of_substrates = set(top.partners) <= set(species(reaction.inputs))
    return of_substrates and top.confidence >= CONFIDENT, top.confidence


def _within(proposals: Proposals, mixture: Mixture) -> Proposals | None:
    present = set(mixture)
    possible = tuple(one for one in proposals.products if present.issuperset(one.partners))
    lost_its_best = possible[:1] != proposals.products[:1]
    if lost_its_best and proposals.products[0].confidence >= CONFIDENT:
        return None
    return replace(proposals, products=possible)
