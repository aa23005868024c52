"""Lessons as the transformer's sources and targets."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rxndesk.chem.normal_form import species
from rxndesk.chem.reagents import ReagentBook
from rxndesk.models.transformer.copying import FIRST_NEW_RING
from rxndesk.models.transformer.file import KIND
from rxndesk.models.transformer.spelling import spell_source
from rxndesk.models.transformer.tokens import MAX_TOKENS, Vocabulary, count_atoms, tokenise
from training.products.lessons import Lesson, lesson_files, load_lessons
from training.products.mending import write_examples
from training.ragged import Record
from training.transformer.train import Spelling

_RINGS = [f"%{first + number}" for first in (10, FIRST_NEW_RING) for number in range(10)]
_ANY_SPELLING = [*"()=#-/\\.>*123456789", *_RINGS]
_SEPARATED_SHARE = 0.08
"""These examples let one model serve both the mixed and the separated setting."""


def prepare(
    folder: Path, spelling: Spelling | None, aligned: bool, copies: int, workers: int
) -> None:
    """Write the tokenised examples. `spelling` is that of a model whose training will go on."""
    spelling = spelling or Spelling(_vocabulary(folder).tokens, aligned)
    spelling.save(folder)
    writer = _Writer(Vocabulary(spelling.tokens), spelling.is_aligned)
    write_examples(folder, KIND, writer, copies, workers)


@dataclass(frozen=True)
class _Writer:
    vocabulary: Vocabulary
    is_aligned: bool

    def __call__(self, lesson: Lesson, copy: int, chance: random.Random) -> Iterator[Record]:
        """The first copy is spelt as the app spells. In the others, partners start anywhere."""
        varied = lesson.partners or lesson.spectators[:1]
        roots = {s: chance.randrange(count_atoms(s)) for s in varied if copy}
        is_separated = lesson.partners and chance.random() < _SEPARATED_SHARE
        reagents = lesson.spectators if is_separated else ()
        source = spell_source(lesson.partners + lesson.spectators, roots, reagents)
        target = lesson.product.partition(" ")[0]
        if self.is_aligned and target:
            atoms = [(name, atom) for name in lesson.partners for atom in range(count_atoms(name))]
            target = source.spell(lesson.product, [atoms[index] for index in lesson.origin])
        try:
            texts = [self.vocabulary.encode(text) for text in (source.text, target)]
        except KeyError:
            return
        if max(map(len, texts)) <= MAX_TOKENS:
            yield {
                "source": np.array(texts[0], np.int16),
                "target": np.array(texts[1], np.int16),
                "weight": np.array([lesson.weight], np.float32),
            }


def _vocabulary(folder: Path) -> Vocabulary:
    """Every token of the training lessons and of the reagent dictionary, in either handedness."""
    texts = {s for one in ReagentBook((), Path()).reagents for s in species([one.component])}
    for path in lesson_files(folder, "train"):
        for lesson in load_lessons(path):
            texts.update(lesson.partners, lesson.spectators, [lesson.product])
    counts = Counter(tokenise("".join(text.partition(" ")[0] for text in texts)))
    chiral = [token.replace("@@", "@") for token in counts if "@" in token]
    mirrored = [token.replace("@", "@@") for token in chiral]
    return Vocabulary(sorted({*counts, *chiral, *mirrored, *_ANY_SPELLING}))
