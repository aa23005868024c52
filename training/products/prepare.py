"""From recorded reactions to lessons, with some mixtures that do nothing."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
from rdkit import Chem

from rxndesk.chem.edit_reading import UnusableRow
from rxndesk.chem.reaction import molecule
from rxndesk.errors import InputError
from training.products.labels import label_reaction
from training.products.lessons import UNRECORDED_REAGENT, Lesson, save_lessons
from training.products.mending import MAX_ATOMS, atoms_in
from training.products.sources import Recorded
from training.products.withheld import is_withheld
from training.shards import write_shards

SHARD_ROWS = 4000
INERT_SHARE = 0.07

SOURCE_WEIGHTS = {
    "uspto_mit_valid": 1.5,  # cleaned, modern, and with reagents
    "paroutes": 1.25,
    "uspto_500_mt": 1.25,
    "lowe_grants": 0.8,  # mostly from before 2001, with many wrong maps
    "uspto_full": 0.8,  # no reagents
    "uspto_50k": 0.8,
}
"""How many times an epoch a row is shown. Other sources count once."""

_SOLVENTS = [
    Chem.CanonSmiles(smiles)
    for smiles in (
        *("CCCCC", "CCCCCC", "CCCCCCC", "C1CCCCC1", "c1ccccc1", "Cc1ccccc1", "ClCCl", "ClC(Cl)Cl"),
        *("C1CCOC1", "CCOCC", "C1COCCO1", "CC#N", "CCOC(C)=O", "CN(C)C=O", "CS(C)=O"),
        *("O", "CO", "CCO"),
    )
]


def prepare(rows: Sequence[Recorded], folder: Path, part: str, workers: int) -> Counter[str]:
    """Write FOLDER/lessons/PART, and count what became of the rows."""
    pattern = folder / "lessons" / part / "*.msgpack"
    return sum(write_shards(_write_shard, rows, pattern, SHARD_ROWS, workers), Counter())


def _write_shard(rows: Sequence[Recorded], path: Path) -> Counter[str]:
    chance = random.Random(path.name)
    counts: Counter[str] = Counter()
    lessons = []
    for row in rows:
        try:
            lessons.append(_lesson(row))
        except (UnusableRow, InputError, Chem.MolSanitizeException) as error:
            counts[str(error) if isinstance(error, UnusableRow) else "invalid structure"] += 1
            continue
        counts["used"] += 1
        if chance.random() < INERT_SHARE:
            lessons.append(Lesson((), tuple(_inert_mixture(lessons[-1], chance))))
            counts["inert mixtures added"] += 1
    save_lessons(path, lessons)
    return counts


def _lesson(row: Recorded) -> Lesson:
    lesson = label_reaction(row.reaction)
    if is_withheld(list(map(molecule, lesson.partners)), molecule(lesson.product)):
        raise UnusableRow("withheld")
    if atoms_in(lesson.partners + lesson.spectators) > MAX_ATOMS:
        raise UnusableRow("too large")
    spectators = lesson.spectators
    if len(lesson.partners) == 1 and not row.has_reagents:
        spectators += (UNRECORDED_REAGENT,)
    weight = SOURCE_WEIGHTS.get(row.source, 1.0)
    return msgspec.structs.replace(lesson, spectators=spectators, weight=weight)


def _inert_mixture(lesson: Lesson, chance: random.Random) -> list[str]:
    """Patents hold only successes, so mixtures that give nothing are made from them."""
    partners, solvents = lesson.partners, chance.sample(_SOLVENTS, 3)
    spectators = [smiles for smiles in lesson.spectators if smiles != UNRECORDED_REAGENT]
    sizes = [atoms_in([partner]) for partner in partners]
    draw = chance.random()
    if draw < 0.1:
        return solvents[: chance.randint(1, 3)]
    if draw < 0.2 and spectators:
        return chance.sample(spectators, min(len(spectators), chance.randint(1, 3)))
    if draw < 0.7 and len(set(partners)) == len(partners) == 2 and min(sizes) >= 5:
        return [chance.choice(partners), *spectators]  # a partner is missing
    largest = partners[sizes.index(max(sizes))]
    return list(dict.fromkeys([largest, *solvents[: chance.randint(0, 2)]]))
