"""From a checkpoint to a calibrated model file."""

from dataclasses import asdict, replace
from pathlib import Path

from rxndesk.models.edits.model import KIND, EditModel
from rxndesk.models.edits.network import EditNetwork
from rxndesk.models.files import ModelCard, save_model
from rxndesk.models.products import Calibration
from training.edits.evaluate import attempt, fit_calibration, score

DATA = "Atom-mapped US patent reactions, text-mined by D. Lowe (CC0), and inert mixtures of them"


def export_edits(
    network: EditNetwork, data: Path, steps: int, parent: str | None, path: Path
) -> ModelCard:
    """Calibrate on `mit_valid`, with the weights rounded as the file will hold them."""
    model = EditModel(network.half().float().eval(), Calibration(), path.stem)
    calibration = fit_calibration(attempt(model, data, "mit_valid", None))
    scores = score(attempt(replace(model, calibration=calibration), data, "mit_valid", None))
    configuration = asdict(network.config)
    card = ModelCard(
        KIND, configuration, asdict(calibration), DATA, steps, {"mit_valid": scores}, parent
    )
    save_model(path, card, network.state_dict())
    return card
