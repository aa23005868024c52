"""What the app's child processes have in common."""

import os
import sys
from typing import BinaryIO


def take_standard_output() -> BinaryIO:
    """Replies get it to themselves; whatever a library prints goes to standard error."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return replies
