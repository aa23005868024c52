"""Writing a file so that it is either whole or unchanged, and reading one as text."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rxndesk.errors import RxnDeskError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write to, which takes the place of `path` only if nothing goes wrong."""
    target = path.resolve()
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # A pipe or a device must be written to, not replaced.
        return
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.touch()
        yield draft
        draft.replace(target)
    except OSError as error:
        raise RxnDeskError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def text_of(data: bytes) -> str:
    """By its byte order mark, else as UTF-8, else as Windows-1252.

    A detector that goes by statistics takes “≥95” and “K₂CO₃” in UTF-8 for Windows text.
    """
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
