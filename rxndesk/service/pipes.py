"""What the window's child processes have in common."""

import os
import sys
import traceback
from typing import BinaryIO

from rxndesk.errors import RxnDeskError


def take_standard_output() -> BinaryIO:
    """Replies get it to themselves; whatever a library prints goes to standard error."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return replies


def reason_for(error: Exception) -> str:
    if isinstance(error, RxnDeskError):
        return str(error)
    traceback.print_exception(error)
    return f"Something unexpected went wrong: {error!r}."
