"""Whether a GPU gives the answers that the CPU does."""

from rxndesk.errors import RxnDeskError
from rxndesk.models.engines import ENGINES
from rxndesk.prediction.predictor import Predictor
from rxndesk.prediction.results import Prediction
from training.products.bench import suite


def agreement(device: str, rows: int | None) -> dict[str, object]:
    """On the bench suite, for the default answer and for each engine."""
    results: dict[str, object] = {}
    for engine in (None, *ENGINES):
        cpu, gpu = (Predictor(device=name, engine=engine) for name in ("cpu", device))
        pairs = [
            tuple(one.predict(row["reactants"], row["conditions"]) for one in (cpu, gpu))
            for row in suite()[:rows]
        ]
        if gpu.device == cpu.device:
            raise RxnDeskError("There is no GPU here, or it failed.")
        same = [(a, b) for a, b in pairs if _named(a) == _named(b)]
        answers = [(a.answer, b.answer) for a, b in same if a.answer and b.answer]
        yields = [(x, y) for a, b in same if (x := a.yield_estimate) and (y := b.yield_estimate)]
        results[engine or "default"] = {
            "device": gpu.device,
            "rows": len(pairs),
            "same_product_and_class": len(same),
            "largest_confidence_gap": max(abs(a.confidence - b.confidence) for a, b in answers),
            "largest_yield_gap": max(abs(a.percent - b.percent) for a, b in yields),
        }
    return results


def _named(prediction: Prediction) -> tuple[str, str] | None:
    answer = prediction.answer
    return (answer.smiles, answer.reaction_class) if answer else None
