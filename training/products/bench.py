"""Everyday medicinal chemistry, with conditions typed by name.

The reactions in `bench_chemistry.tsv` are model-labelled. None is trained on, but the mending of
the training data was designed after seeing their misses, so they are no independent test.
"""

import csv
from pathlib import Path

from rxndesk.chem.parser import parse_component
from rxndesk.prediction.predictor import Predictor


def suite() -> list[dict[str, str]]:
    with Path(__file__).with_name("bench_chemistry.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def score(predictor: Predictor) -> dict[str, object]:
    """A hit is a confident first choice with the right stereochemistry."""
    rows, misses = suite(), {}
    for row in rows:
        answer = predictor.predict(row["reactants"], row["conditions"]).answer
        if answer is None or answer.smiles != parse_component(row["product"]).smiles:
            misses[row["name"]] = answer and answer.smiles
    return {"rows": len(rows), "top_1": round(1 - len(misses) / len(rows), 3), "misses": misses}
