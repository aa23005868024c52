"""Where the shipped resources and the user's data live."""

import os
from pathlib import Path

import platformdirs

from rxndesk.errors import RxnDeskError


def resource(*parts: str) -> Path:
    """A shipped file: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)


def data_folder() -> Path:
    """The folder of the user's log, reagents and settings. `RXNDESK_HOME` overrides it."""
    chosen = os.environ.get("RXNDESK_HOME") or platformdirs.user_data_dir("RxnDesk", False)
    folder = Path(chosen).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RxnDeskError(f"The data folder {folder} cannot be made: {error.strerror}.") from error
    return folder
