"""Mending the lessons in which an alcohol condenses with another hydroxyl, or is displaced.

An atom mapper cannot tell which of two hydroxyls leaves, and picks either. Yet that decides the
stereochemistry: the alcohol's centre is kept if its oxygen stays, and inverts if that leaves.
"""

from functools import lru_cache

import msgspec
from rdkit import Chem

from rxndesk.chem.edits import NO_BOND, SINGLE
from rxndesk.chem.reaction import mixture_of, molecule
from training.products.labels import lesson_of
from training.products.lessons import Lesson

_AZODICARBONYL = Chem.MolFromSmarts("O=CN=NC=O")
_ALCOHOL = Chem.MolFromSmarts("[CX4][OH]")
_SECONDARY_ALCOHOL = Chem.MolFromSmarts("[CX4H1][OH]")
_ACID = Chem.MolFromSmarts("[$(C=O)][OH]")
_KEEPS_ITS_OXYGEN = Chem.MolFromSmarts("[c,#7][OH]")


def mend_hydroxyls(lesson: Lesson) -> Lesson:
    """Phenols and hydroxylamines keep their oxygen, and acids do in a Mitsunobu reaction.

    That reaction is taught to invert even where no stereochemistry was recorded, which is possible
    because the edit model never sees it.
    """
    if not lesson.kind.endswith(" -O"):  # Only water is lost.
        return lesson
    mixture = mixture_of(lesson.partners)
    is_mitsunobu = any(map(_is_azodicarbonyl, lesson.spectators))
    mended = _with_the_right_oxygen(lesson, mixture, is_mitsunobu)
    flips = mended.flips
    if is_mitsunobu and not flips:
        broken = {edit[:2] for edit in mended.edits if edit.label == NO_BOND}
        joined = {atom for edit in mended.edits if edit.label == SINGLE for atom in edit[:2]}
        displaced = broken.intersection(mixture.GetSubstructMatches(_SECONDARY_ALCOHOL))
        flips = tuple((carbon, carbon, True) for carbon, _ in sorted(displaced) if carbon in joined)
    return msgspec.structs.replace(mended, flips=flips, kind=lesson.kind, weight=lesson.weight)


def _with_the_right_oxygen(lesson: Lesson, mixture: Chem.Mol, is_mitsunobu: bool) -> Lesson:
    if [edit.label for edit in lesson.edits] != [SINGLE, NO_BOND]:
        return lesson
    formed, (attacked, leaving, _) = lesson.edits
    staying = formed.second if formed.first == attacked else formed.first

    def oxygens(pattern: Chem.Mol) -> set[int]:
        return {oxygen for _, oxygen in mixture.GetSubstructMatches(pattern)}

    pair = {staying, leaving}
    alcohol, acid = pair & oxygens(_ALCOHOL), pair & oxygens(_ACID)
    if not (alcohol and (acid or pair & oxygens(_KEEPS_ITS_OXYGEN))):
        return lesson
    origin = [leaving if atom == staying else atom for atom in lesson.origin]
    swapped = lesson_of(lesson.partners, lesson.spectators, lesson.product, origin)
    displacement, acylation = (lesson, swapped) if leaving in alcohol else (swapped, lesson)
    inverts = any(flip for _, _, flip in displacement.flips)
    return displacement if not acid or is_mitsunobu or inverts else acylation


@lru_cache(maxsize=4096)
def _is_azodicarbonyl(smiles: str) -> bool:
    return bool(molecule(smiles).HasSubstructMatch(_AZODICARBONYL))
