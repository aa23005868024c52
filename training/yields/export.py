"""From a checkpoint to a calibrated model file."""

from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path

from rxndesk.models.files import ModelCard, save_model
from rxndesk.models.readish.model import KIND, Memory, YieldModel, experiment_hashes
from rxndesk.models.readish.network import Readish
from training.yields.evaluate import fit_tails, score
from training.yields.train import Stage, prepared_rows


def export_yields(
    network: Readish, run: Path, stage: Stage, steps: int, parent: str | None
) -> ModelCard:
    """Calibrate on the validation rows, with the weights rounded as the file will hold them."""
    trained, valid = prepared_rows(run, "train", stage), prepared_rows(run, "valid", stage)
    seen = defaultdict(set)
    for row in trained:
        seen[row.kind, row.table].update(experiment_hashes(row.experiment))
    memory = Memory({table: frozenset(hashes) for table, hashes in seen.items()})
    model = YieldModel(network.half().float().eval(), memory, {}, stage)
    tails = fit_tails(model, valid)
    scores = {"valid": score(replace(model, tails=tails), valid, trained)}
    data = f"{len(trained):,} measured yields from: {', '.join(sorted(table for _, table in seen))}"
    card = ModelCard(KIND, asdict(network.config), tails, data, steps, scores, parent)
    save_model(run / f"{stage}.safetensors", card, model.to_tensors())
    return card
