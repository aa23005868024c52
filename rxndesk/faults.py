"""Faults that no message was written for. They go to a file that the user can send on."""

import sys
import traceback
from datetime import datetime

from rxndesk.errors import RxnDeskError
from rxndesk.paths import data_folder

FILE_NAME = "errors.log"

_MOST_BYTES = 1_000_000


def reason_for(error: BaseException) -> str:
    """The sentence to show."""
    if isinstance(error, RxnDeskError):
        return str(error)
    sentence, details = (
        f"Something unexpected went wrong: {error!r}.",
        traceback.format_exception(error),
    )
    try:
        path = data_folder() / FILE_NAME
        if path.exists() and path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as file:
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S}", "".join(details), sep="\n", file=file)
    except (OSError, RxnDeskError):
        print("".join(details), file=sys.stderr)
        return sentence
    return f"{sentence} The details are in {path}."
