"""Dressing predictions, log entries and conditions with their pictures and words."""

from rxndesk.chem.conditions import Conditions, Kind, parse_conditions
from rxndesk.chem.normal_form import species
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.pictures.depiction import depict
from rxndesk.chem.pictures.illustration import Illustration, illustrate
from rxndesk.chem.reaction import Component
from rxndesk.chem.reagents import ReagentBook
from rxndesk.models.yields import Push
from rxndesk.prediction import wording
from rxndesk.prediction.results import Candidate, Prediction
from rxndesk.service.messages import Chips, LogRow, Option, Shown, ShownPush
from rxndesk.store.listing import Listed


def shown(prediction: Prediction, entry_id: int | None, answer_only: bool = False) -> Shown:
    book = ReagentBook.load()
    names = {reagent.component: reagent.name for reagent in prediction.reagents}
    items = parse_conditions(prediction.conditions, book).items
    caption = ", ".join(item.label for item in items if item.kind in (Kind.TEMPERATURE, Kind.TIME))

    def picture(candidate: Candidate | None) -> Illustration:
        return illustrate(prediction.scheme(candidate), names, caption)

    def pushed(push: Push) -> ShownPush:
        whole = Component(push.species)
        is_product = push.species not in species(prediction.inputs)
        name = "product" if is_product else book.name_of(whole) or whole.formula
        return ShownPush(push, depict(push.species), name)

    def option(candidate: Candidate) -> Option:
        product, estimate = Component(candidate.smiles), candidate.yield_estimate
        return Option(
            candidate,
            candidate == prediction.drawn,
            prediction.scheme(candidate),
            picture(candidate),
            depict(product.smiles),
            product.formula,
            wording.ion_text(product),
            wording.basis_text(estimate, book) if estimate else "",
            tuple(map(pushed, estimate.pushes if estimate else ())),
        )

    wanted = (prediction.answer,) if answer_only else (prediction.drawn, *prediction.products)
    candidates = dict.fromkeys(filter(None, wanted))
    return Shown(prediction, entry_id, tuple(map(option, candidates)), picture(None))


def log_row(listed: Listed) -> LogRow:
    """Pictured by its product or, if it has none, by its first reactant."""
    smiles = listed.product_smiles
    component = Component(smiles) if smiles else parse_reaction(listed.reaction_smiles).reactants[0]
    return LogRow(listed, depict(component.smiles), component.formula)


def chips(conditions: Conditions) -> Chips:
    parts = (item.component for item in conditions.items)
    return Chips(conditions, tuple(depict(part.smiles) if part else None for part in parts))
