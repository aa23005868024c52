"""From a checkpoint to a calibrated model file."""

from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path

from rxndesk.models.files import ModelCard, save_model
from rxndesk.models.readish.model import KIND, Memory, YieldModel, experiment_hashes
from rxndesk.models.readish.network import Readish
from training.yields.evaluate import fit_tails, score
from training.yields.train import prepared_rows


def export_yields(
    network: Readish, run: Path, steps: int, parent: str | None, path: Path
) -> ModelCard:
    """Calibrate on the validation rows, with the weights rounded as the file will hold them."""
    trained, valid = prepared_rows(run, "train"), prepared_rows(run, "valid")
    seen = defaultdict(set)
    for row in trained:
        seen[row.kind, row.table].update(experiment_hashes(row.experiment))
    memory = Memory({table: frozenset(hashes) for table, hashes in seen.items()})
    model = YieldModel(network.half().float().eval(), memory, {}, path.stem)
    tails = fit_tails(model, valid)
    scores = {"valid": score(replace(model, tails=tails), valid, trained)}
    data = f"{len(trained):,} measured yields from: {', '.join(sorted(table for _, table in seen))}"
    card = ModelCard(KIND, asdict(network.config), tails, data, steps, scores, parent)
    save_model(path, card, network.state_dict() | memory.to_tensors())
    return card
