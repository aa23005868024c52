"""One reaction on its way through the models: what to ask them, and what to tell the user."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rdkit import Chem

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.reaction import Reaction, molecule, without_stereo
from rxndesk.models.experiment import Experiment, typed_equivalents
from rxndesk.models.products import Mixture, Proposal, Proposals
from rxndesk.models.yields import YieldEstimate
from rxndesk.prediction.results import CANDIDATES, Candidate, NamedReagent, Prediction

MAX_MODEL_ATOMS = 300
"""Heavy atoms in the distinct species of the inputs, and likewise of the main product."""

_LIKELY_INERT = 0.5
_IMPLAUSIBLE = 0.001
"""Few recorded products of patent reactions are given less than this."""


class Case:
    def __init__(self, reaction: Reaction, conditions: Conditions) -> None:
        names = {item.component: item.name for item in conditions.items}
        self._result = Prediction(
            reaction,
            conditions.text,
            tuple(NamedReagent(names.get(c) or c.formula, c) for c in conditions.components),
            conditions.temperature_c,
            conditions.time_h,
            drawn=Candidate(main_species(reaction.products), 0.0) if reaction.products else None,
            warnings=conditions.warnings,
        )
        self.reaction = reaction
        self._equivalents = typed_equivalents(conditions.text)
        self._proposed: dict[str, Proposal] = {}
        self._yields: dict[str, YieldEstimate] = {}
        self.mixture = species(self._result.inputs)
        drawn = [self._result.drawn.smiles] if self._result.drawn else []
        atoms = max(atom_count(self.mixture), atom_count(drawn))
        self.fits = atoms <= MAX_MODEL_ATOMS
        if not self.fits:
            self._warn(
                f"The reaction is too large (limit {MAX_MODEL_ATOMS} atoms) to predict: "
                f"it has {atoms:,}."
            )

    def take_products(self, proposals: Proposals, score: Callable[[Mixture, str], float]) -> None:
        """`score` gives the chance of a drawn product that was not proposed."""
        self._proposed = {without_stereo(one.smiles): one for one in proposals.products}
        candidates = tuple(map(self._candidate, proposals.products[:CANDIDATES]))
        self._result = replace(self._result, products=candidates)
        if proposals.caveat:
            self._warn(proposals.caveat)
        if not self._result.is_confident and (candidates or not proposals.caveat):
            self._warn(
                "No confident product: these components are unlikely to react. "
                "Is a partner or a reagent missing?"
                if proposals.no_reaction >= _LIKELY_INERT
                else "No confident product: the model cannot choose among the outcomes."
            )
        if self._result.drawn:
            self._rank_drawn(self._result.drawn, score)

    def products_with_a_yield(self, runners_up: bool) -> list[str]:
        result = self._result
        wanted = [c.smiles for c in result.products if runners_up and result.is_confident]
        if result.drawn and (missing := _elements([result.drawn.smiles]) - _elements(self.mixture)):
            self._warn(f"No yield: nothing supplies the product's {', '.join(sorted(missing))}.")
        elif result.answer:
            wanted.append(result.answer.smiles)
        return list(dict.fromkeys(wanted))

    def experiment(self, product: str) -> Experiment:
        conditions = self._result.temperature_c, self._result.time_h, self._equivalents
        return Experiment(self.mixture, (product,), *conditions)

    def take_yield(self, product: str, estimate: YieldEstimate) -> None:
        drawn = self._result.drawn
        is_hopeless = drawn and drawn.smiles == product and drawn.confidence < _IMPLAUSIBLE
        if is_hopeless and not (estimate.known or estimate.model):
            self._warn("No yield: the drawn product is implausible from these components.")
        else:
            self._yields[product] = estimate

    def explain(
        self,
        name: Callable[[Mixture, Proposal], str],
        explained: Callable[[Experiment, YieldEstimate], YieldEstimate],
    ) -> None:
        """Name the answer's reaction, and find what moves its yield."""
        if (answer := self._result.answer) is None:
            return
        if estimate := self._yields.get(answer.smiles):
            self._yields[answer.smiles] = explained(self.experiment(answer.smiles), estimate)
        if proposal := self._proposed.get(without_stereo(answer.smiles)):
            named = replace(answer, reaction_class=name(self.mixture, proposal))
            products = tuple(named if one == answer else one for one in self._result.products)
            self._result = replace(
                self._result, products=products, drawn=self._result.drawn and named
            )

    def finish(self, product_model: str, yield_model: str) -> Prediction:
        def with_yield(candidate: Candidate) -> Candidate:
            return replace(candidate, yield_estimate=self._yields.get(candidate.smiles))

        drawn = self._result.drawn
        return replace(
            self._result,
            products=tuple(map(with_yield, self._result.products)),
            drawn=with_yield(drawn) if drawn else None,
            product_model=product_model,
            yield_model=yield_model,
        )

    def _candidate(self, proposal: Proposal) -> Candidate:
        givers = set(proposal.partners)
        partners = tuple(
            place
            for place, component in enumerate(self._result.inputs)
            if not givers.isdisjoint(species([component]))
        )
        return Candidate(proposal.smiles, proposal.confidence, partners, proposal.change)

    def _rank_drawn(self, drawn: Candidate, score: Callable[[Mixture, str], float]) -> None:
        if (key := without_stereo(drawn.smiles)) not in self._proposed:
            unclaimed = max(1 - sum(one.confidence for one in self._proposed.values()), 0.0)
            chance = min(score(self.mixture, drawn.smiles), unclaimed)
            self._result = replace(self._result, drawn=replace(drawn, confidence=chance))
            self._warn("The drawn product is not among the predicted ones.")
            return
        rank = list(self._proposed).index(key)
        matched = replace(self._candidate(self._proposed[key]), smiles=drawn.smiles)
        self._result = replace(self._result, drawn=matched)
        if rank:
            self._warn(f"The drawn product ranks number {rank + 1} among the predicted ones.")

    def _warn(self, sentence: str) -> None:
        self._result = replace(self._result, warnings=(*self._result.warnings, sentence))


def atom_count(mixture: Iterable[str]) -> int:
    return sum(molecule(smiles).GetNumHeavyAtoms() for smiles in mixture)


def _elements(mixture: Iterable[str]) -> set[str]:
    table = Chem.GetPeriodicTable()
    numbers = {atom.GetAtomicNum() for smiles in mixture for atom in molecule(smiles).GetAtoms()}
    return {table.GetElementName(number).lower() for number in numbers - {1}}
