"""A prediction's numbers in words, alike in the window and on the command line."""

from rxndesk.chem.reaction import Component
from rxndesk.chem.reagents import ReagentBook
from rxndesk.models.yields import YieldEstimate, YieldKind

KIND_NAMES = {
    YieldKind.ISOLATED: "Isolated yield",
    YieldKind.ASSAY: "Plate assay yield",
    YieldKind.AREA: "UV area percent",
    YieldKind.CONVERSION: "Conversion",
    YieldKind.EE: "Enantiomeric excess",
}

_MOST_NAMED = 3


def confidence_text(confidence: float) -> str:
    """Never 0% or 100%, which no model can promise."""
    return "<1%" if confidence < 0.01 else ">99%" if confidence > 0.99 else f"{confidence:.0%}"


def track_record(confidence: float) -> str:
    """What a confidence means. It is calibrated so that this holds on the validation reactions."""
    tenths = round(10 * confidence)
    times = {0: "less than 1 time", 1: "about 1 time", 10: "more than 9 times"}
    often = times.get(tenths, f"about {tenths} times")
    return f"Predictions this confident were right {often} in 10 on patent reactions."


def ion_text(component: Component) -> str:
    name, mass = component.ion
    return f"{name} {mass:.3f}"


def interval_text(estimate: YieldEstimate) -> str:
    return f"{estimate.low:.0f}–{estimate.high:.0f}%"


def basis_text(estimate: YieldEstimate, book: ReagentBook) -> str:
    """How far the estimate rests on data like this reaction."""
    others = "".join(
        f" {KIND_NAMES[one.kind]}: {one.percent:.0f}% ({interval_text(one)}), by “{one.model}”."
        for one in estimate.others
    )
    return _basis(estimate, book) + others


def _basis(estimate: YieldEstimate, book: ReagentBook) -> str:
    own = f"From your model “{estimate.model}”." if estimate.model else ""
    if estimate.known:
        return f"{own} This product and all these components occur in the training data.".lstrip()
    basis = own or "A rough guide, mostly from patents, which report only successes."
    new = [Component(smiles) for smiles in estimate.new_species]
    names = [book.name_of(component) or component.formula for component in new[:_MOST_NAMED]]
    more = f" and {len(new) - _MOST_NAMED} more" if len(new) > _MOST_NAMED else ""
    return f"{basis} New to the model: {', '.join(names)}{more}." if new else basis
