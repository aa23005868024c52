"""The product models that can be chosen. Each is a model's name, and the kind of its file."""

from pathlib import Path

from rxndesk.errors import InputError
from rxndesk.models.files import known_models

EDITS, TRANSFORMER = ENGINES = ("edits", "transformer")


def available_engines() -> list[str]:
    return [name for name in ENGINES if name in known_models()]


def transformer_path() -> Path:
    if TRANSFORMER not in available_engines():
        raise InputError(
            "There is no trained transformer. Use the edits engine, or import a model and name "
            f"it “{TRANSFORMER}”."
        )
    return known_models()[TRANSFORMER]
