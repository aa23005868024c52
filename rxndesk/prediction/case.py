"""One reaction on its way through the models: what to ask them, and what to tell the user."""

from collections.abc import Iterable
from dataclasses import replace

from rdkit import Chem

from rxndesk.chem.conditions import Conditions
from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.reaction import Reaction, molecule, without_stereo
from rxndesk.models.products import Proposal, Proposals
from rxndesk.models.experiment import Experiment
from rxndesk.models.yields import YieldEstimate
from rxndesk.prediction.results import CANDIDATES, Candidate, NamedReagent, Prediction

MAX_MODEL_ATOMS = 300
"""Heavy atoms in the distinct species of the inputs, and likewise of the main product."""

_LIKELY_INERT = 0.5
_IMPLAUSIBLE = 0.01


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
        self._no_reaction = 0.0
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

    def take_products(self, proposals: Proposals) -> None:
        self._no_reaction = proposals.no_reaction
        candidates = tuple(map(self._candidate, proposals.products[:CANDIDATES]))
        self._result = replace(self._result, products=candidates)
        if not self._result.is_confident:
            self._warn(
                "No confident product: these components are unlikely to react. "
                "Is a partner or a reagent missing?"
                if proposals.no_reaction >= _LIKELY_INERT
                else "No confident product: the model cannot choose among the outcomes."
            )
        if self._result.drawn:
            self._rank_drawn(self._result.drawn, proposals)

    def products_with_a_yield(self, runners_up: bool) -> list[str]:
        result = self._result
        wanted = [c.smiles for c in result.products if runners_up and result.is_confident]
        if result.drawn and (missing := _elements([result.drawn.smiles]) - _elements(self.mixture)):
            self._warn(f"No yield: nothing supplies the product's {', '.join(sorted(missing))}.")
        elif result.answer:
            wanted.append(result.answer.smiles)
        return list(dict.fromkeys(wanted))

    def experiment(self, product: str) -> Experiment:
        return Experiment(self.mixture, (product,), self._result.temperature_c, self._result.time_h)

    def take_yield(self, product: str, estimate: YieldEstimate) -> None:
        drawn = self._result.drawn
        hopeless = drawn and drawn.confidence < _IMPLAUSIBLE and self._no_reaction >= _LIKELY_INERT
        if hopeless and not estimate.known:
            self._warn("No yield: the drawn product is implausible from these components.")
        else:
            self._yields[product] = estimate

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
        partners = tuple(
            place
            for place, component in enumerate(self._result.inputs)
            if set(species([component])).intersection(proposal.partners)
        )
        return Candidate(proposal.smiles, proposal.confidence, partners, proposal.change)

    def _rank_drawn(self, drawn: Candidate, proposals: Proposals) -> None:
        constitutions = [without_stereo(product.smiles) for product in proposals.products]
        if without_stereo(drawn.smiles) not in constitutions:
            self._warn("The drawn product is not among the predicted ones.")
            return
        rank = constitutions.index(without_stereo(drawn.smiles))
        matched = replace(self._candidate(proposals.products[rank]), smiles=drawn.smiles)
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
