"""`rxndesk finetune` on public data, scored on rows that the command never sees."""

import re
from pathlib import Path
from typing import Any

from rdkit import Chem

from rxndesk.chem.notation import MAP_NUMBER, split_reaction
from rxndesk.models.files import SUFFIX, find_model, load_model
from rxndesk.models.loading import build
from rxndesk.tables.writing import write_table
from training.benchmarks.importing import write_eln
from training.benchmarks.running import empty_home, measure
from training.corpus import patent_rows, yield_rows
from training.finetune import verdict
from training.finetune.data import Row
from training.products import evaluate
from training.products.withheld import is_withheld
from training.yields.data import experiment_of

_NAME = "benchmark"
_CARBONYL = re.compile(r"=\[?O|O]?=")
_DIKETONE = Chem.MolFromSmarts("[#6]C(=O)CCC(=O)[#6]")


def on_table(data: Path, table: str, mode: str, split: str) -> dict[str, Any]:
    """From the base that never saw the tables."""
    rows = [{k: row[k] for k in ("reaction", "target", split)} for row in yield_rows(data, table)]
    trained = [(row["reaction"], row["target"]) for row in rows if row[split] == "train"]
    tested = [Row(experiment_of(r), 0, float(r["target"])) for r in rows if r[split] == "test"]
    with empty_home() as home:
        write_table(home / "in.csv", ("reaction", "assay yield"), trained)
        result, model = _finetune(home, "--mode", mode, "--base", "patents")
    estimates = model.estimate([row.experiment for row in tested])
    score = verdict.score(verdict.errors_of(estimates, tested), tested, estimates)
    return result | {"test": {"rows": len(tested), **vars(score)}}


def on_patents(data: Path, rows: int, mode: str) -> dict[str, Any]:
    """The cost alone, where no molecule repeats. The base has seen these yields."""
    with empty_home() as home:
        write_eln(data, rows, home / "in.csv")
        result, _ = _finetune(home, "--mode", mode)
    del result["verdict"]
    return result


def on_withheld_products(data: Path) -> dict[str, Any]:
    """Paal–Knorr syntheses without their atom maps, and what learning them costs elsewhere."""
    unmapped = (MAP_NUMBER.sub("]", row["reaction"]) for row in patent_rows(data, "train"))
    with empty_home() as home:
        write_table(
            home / "in.csv", ["reaction"], ([text] for text in unmapped if _is_withheld(text))
        )
        result, model = _finetune(home, "--target", "products")
    models = {"before": build(load_model(find_model("edits"))), "after": model}
    questions = [evaluate.question_of(row["reaction"]) for row in patent_rows(data, "mit_valid")]
    scores = {name: evaluate.score(evaluate.attempt(m, questions)) for name, m in models.items()}
    return result | {"mit_valid": scores}


def _finetune(home: Path, *options: str) -> tuple[dict[str, Any], Any]:
    printed, cost = measure(home, "finetune", home / "in.csv", "--name", _NAME, "--json", *options)
    shown = ("verdict", "held_out", "test_rows", "new", "old", "average", "retained", "notes")
    result = {
        "rows": printed["rows"],
        **cost,
        "verdict": {k: printed[k] for k in shown if printed[k]},
    }
    return result, build(load_model(home / "models" / f"{_NAME}{SUFFIX}"))


def _is_withheld(text: str) -> bool:
    notation = split_reaction(text)
    inputs = notation.reactants + notation.agents
    # Reading every structure would take minutes, and text can rule most rows out.
    dicarbonyls = [smiles for smiles in inputs if len(_CARBONYL.findall(smiles)) > 1]
    if not any(map(_is_diketone, dicarbonyls)):
        return False
    mixture, product = (Chem.MolFromSmiles(".".join(s)) for s in (inputs, notation.products))
    return bool(mixture and product and is_withheld([mixture], product))


def _is_diketone(smiles: str) -> bool:
    mol = Chem.MolFromSmiles(smiles, sanitize=False)
    return bool(mol and mol.HasSubstructMatch(_DIKETONE))
