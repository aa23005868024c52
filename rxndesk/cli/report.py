"""A prediction as the command line prints it."""

import json

from rxndesk.chem.difference import Difference, shingle_difference
from rxndesk.chem.reaction import Component
from rxndesk.chem.reagents import ReagentBook
from rxndesk.models.yields import YieldEstimate
from rxndesk.prediction import wording
from rxndesk.prediction.results import Candidate, Prediction


def as_json_text(prediction: Prediction) -> str:
    estimate = prediction.yield_estimate
    difference = _difference(prediction)
    return json.dumps(
        {
            "reaction": prediction.scheme(None).smiles,
            "products": [_product_fields(candidate) for candidate in prediction.products],
            "yield": estimate and _estimate_fields(estimate),
            "class": prediction.answer and (prediction.answer.reaction_class or None),
            "other_outcomes": list(map(_estimate_fields, estimate.others if estimate else ())),
            "warnings": prediction.warnings,
            "shingles": difference and shingle_fields(difference),
            "reagents": [
                {"name": r.name, "smiles": r.component.smiles} for r in prediction.reagents
            ],
            "models": {"products": prediction.product_model, "yield": prediction.yield_model},
        }
    )


def as_plain_text(prediction: Prediction) -> str:
    lines = [f"Reaction  {prediction.scheme(None).smiles}"]
    lines += [f"Reagent   {r.name}: {r.component.smiles}" for r in prediction.reagents]
    for candidate in prediction.products:
        product = Component(candidate.smiles)
        confidence = wording.confidence_text(candidate.confidence)
        details = f"{product.formula}  {wording.ion_text(product)}"
        lines.append(f"Product   {confidence:>4}  {candidate.smiles}  {details}")
    if prediction.is_confident:
        lines.append(f"          {wording.track_record(prediction.products[0].confidence)}")
    if prediction.answer and prediction.answer.reaction_class:
        lines.append(f"Class     {prediction.answer.reaction_class}")
    if prediction.answer and prediction.answer.change:
        lines.append(f"Change    {prediction.answer.change}")
    if difference := _difference(prediction):
        lines.append(f"Shingles  {len(difference.lost)} lost, {len(difference.gained)} gained")
    if estimate := prediction.yield_estimate:
        interval = f"90% interval {wording.interval_text(estimate)}"
        lines.append(f"Yield     {estimate.percent:.0f}% ({interval})")
        basis = wording.basis_text(estimate, ReagentBook.load())
        lines.append(f"          {wording.KIND_NAMES[estimate.kind]}. {basis}")
    return "\n".join(lines)


def shingle_fields(difference: Difference) -> dict[str, list[str]]:
    return {
        "lost": [change.smiles for change in difference.lost],
        "gained": [change.smiles for change in difference.gained],
    }


def _difference(prediction: Prediction) -> Difference | None:
    return shingle_difference(prediction.scheme(prediction.answer)) if prediction.answer else None


def _estimate_fields(estimate: YieldEstimate) -> dict[str, object]:
    return {
        **{name: round(getattr(estimate, name), 1) for name in ("percent", "low", "high")},
        "kind": estimate.kind,
        "familiarity": round(estimate.familiarity, 2),
    }


def _product_fields(candidate: Candidate) -> dict[str, object]:
    product = Component(candidate.smiles)
    ion, mass = product.ion
    return {
        "smiles": candidate.smiles,
        "confidence": round(candidate.confidence, 4),
        "formula": product.formula,
        "ion": ion,
        "mz": round(mass, 4),
        "change": candidate.change,
    }
