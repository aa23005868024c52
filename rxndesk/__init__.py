"""RxnDesk: product and yield prediction for bench chemists.

The names in `__all__` are the public API, described in docs/api.md. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rxndesk.chem.difference import shingle_difference
    from rxndesk.chem.parser import parse_reaction
    from rxndesk.errors import InputError, RxnDeskError
    from rxndesk.prediction.predictor import Predictor

__all__ = ["InputError", "Predictor", "RxnDeskError", "parse_reaction", "shingle_difference"]

_HOMES = {
    "InputError": "errors",
    "Predictor": "prediction.predictor",
    "RxnDeskError": "errors",
    "parse_reaction": "chem.parser",
    "shingle_difference": "chem.difference",
}


def __getattr__(name: str) -> Any:
    """Import on first use: torch takes longer to load than the window takes to open."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
