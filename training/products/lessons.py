"""A reaction in the one form that both product models learn from."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from rxndesk.chem.edits import Edit
from rxndesk.errors import RxnDeskError
from rxndesk.files import replacing

UNRECORDED_REAGENT = "*"
"""Stands beside a lone reactant whose reagents the source left out. Without it, such rows would
teach that a molecule reacts all by itself."""


class Lesson(msgspec.Struct, frozen=True, array_like=True):
    """Species in normal form. A mixture that does nothing has spectators alone."""

    partners: tuple[str, ...]
    """The species that give atoms to the product. The rest numbers their atoms in this order."""
    spectators: tuple[str, ...]
    product: str = ""
    origin: tuple[int, ...] = ()
    """The atom map: the partners' atom for each of the product's."""
    edits: tuple[Edit, ...] = ()
    flips: tuple[tuple[int, int, bool], ...] = ()
    kind: str = ""
    """Equal for reactions of one type."""
    weight: float = 1.0
    """How many times an epoch it is shown."""


def save_lessons(path: Path, lessons: Sequence[Lesson]) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.msgpack.encode(lessons))


def load_lessons(path: Path) -> list[Lesson]:
    return msgspec.msgpack.decode(path.read_bytes(), type=list[Lesson])


def lesson_files(folder: Path, part: str) -> list[Path]:
    if not (paths := sorted((folder / "lessons" / part).glob("*.msgpack"))):
        raise RxnDeskError(f"{folder} has no lessons. Run `products prepare` first.")
    return paths
