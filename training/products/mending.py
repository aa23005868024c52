"""Making the patents' lessons more like today's bench, by looking across all of them.

Rows whose source left the reagents out borrow those of a reaction of the same type. Some reagents
give way to modern equivalents. Rare types are shown more often, and common ones less.
Atom maps that keep the wrong oxygen are put right.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from rxndesk.models.transformer.tokens import count_atoms
from training.products.hydroxyls import mend_hydroxyls
from training.products.lessons import UNRECORDED_REAGENT, Lesson, lesson_files, load_lessons
from training.products.modern import modernise
from training.ragged import Record, save_records
from training.shards import in_parallel

MAX_ATOMS = 160

Writer = Callable[[Lesson, int, random.Random], Iterable[Record]]
"""A model's examples for a copy of a lesson, given the copy's number."""

_BORROWING_SHARE = 0.5
"""Of the rows with several partners. Users often give those without reagents, too."""
_DONORS_KEPT = 300


class Mender:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._counts: Counter[str] = Counter()
        donors = defaultdict(list)
        for lesson in lessons:
            self._counts[lesson.kind] += 1
            if not _lacks_reagents(lesson):
                donors[lesson.kind].append(lesson.spectators)
        self._donors = {kind: own[:: len(own) // _DONORS_KEPT + 1] for kind, own in donors.items()}

    def mend(self, lesson: Lesson, chance: random.Random) -> Lesson:
        spectators = lesson.spectators
        donors = self._donors.get(lesson.kind) if _lacks_reagents(lesson) else None
        if donors and (len(lesson.partners) == 1 or chance.random() < _BORROWING_SHARE):
            spectators = chance.choice(donors)
        distinct = dict.fromkeys(modernise(spectators, chance))
        spectators = tuple(smiles for smiles in distinct if smiles not in lesson.partners)
        if atoms_in(lesson.partners + spectators) > MAX_ATOMS:
            spectators = lesson.spectators
        weight = lesson.weight * (_emphasis(self._counts[lesson.kind]) if lesson.partners else 1)
        return mend_hydroxyls(msgspec.structs.replace(lesson, spectators=spectators, weight=weight))


def write_examples(folder: Path, model: str, writer: Writer, copies: int, workers: int) -> None:
    """Write FOLDER/MODEL/train from `copies` of each lesson, each mended afresh, and …/valid."""
    paths = lesson_files(folder, "train")
    mender = Mender(lesson for path in paths for lesson in load_lessons(path))
    job = partial(_write, mender, writer, copies, folder / model / "train")
    in_parallel(job, [paths[start::workers] for start in range(workers)], workers=workers)
    valid = sorted((folder / "lessons" / "valid").glob("*.msgpack"))
    _write(None, writer, 1, folder / model / "valid", valid)


def atoms_in(species: Iterable[str]) -> int:
    return sum(map(count_atoms, species))


def _write(
    mender: Mender | None, writer: Writer, copies: int, folder: Path, paths: Sequence[Path]
) -> None:
    def examples(lessons: Iterable[Lesson], chance: random.Random) -> Iterator[Record]:
        for lesson in lessons:
            for copy in range(copies):
                mended = mender.mend(lesson, chance) if mender else lesson
                share = msgspec.structs.replace(mended, weight=mended.weight / copies)
                yield from writer(share, copy, chance)

    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if records := list(examples(load_lessons(path), random.Random(path.name))):
            save_records(folder / f"{path.stem}.safetensors", records)


def _emphasis(count: int) -> float:
    """A type seen only once or twice is mostly a wrong atom map."""
    if count < 10:
        return 0.6 if count < 3 else 1.0
    return min(max(float((800 / count) ** 0.2), 0.7), 1.7)


def _lacks_reagents(lesson: Lesson) -> bool:
    return lesson.spectators in ((), (UNRECORDED_REAGENT,))
