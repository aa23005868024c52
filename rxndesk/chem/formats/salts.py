"""Which of the separately drawn pieces on a page make up one salt."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from rdkit import Chem

from rxndesk.chem.formats.geometry import Box, Point

# Carboxylic acids other than TFA are absent on purpose: beside an amine they are usually its
# coupling partner.
_SALT_ACIDS = {
    "HCl": "Cl",
    "HBr": "Br",
    "HI": "I",
    "H2SO4": "O=S(=O)(O)O",
    "TFA": "O=C(O)C(F)(F)F",
    "MsOH": "CS(=O)(=O)O",
    "TsOH": "Cc1ccc(S(=O)(=O)O)cc1",
}
_ACID_CAPTION = re.compile(rf"[.·•∙⋅*x×]?\s*([1-4]?)\s*({'|'.join(_SALT_ACIDS)})")
_BASIC_NITROGEN = "[$([NX3;+0;!$(N[C,S,P]=[O,S])]),$([nX2;+0]),$([NX2;+0]=C)]"


@dataclass(frozen=True)
class Piece:
    """A structure, and where it was drawn."""

    mol: Chem.Mol
    box: Box

    @cached_property
    def charge(self) -> int:
        return int(Chem.GetFormalCharge(self.mol))

    @cached_property
    def is_salt_acid(self) -> bool:
        return self._checked is not None and Chem.MolToSmiles(self._checked) in _SALT_ACIDS.values()

    @cached_property
    def is_base(self) -> bool:
        return self._checked is not None and self._checked.HasSubstructMatch(_basic_nitrogen())

    @cached_property
    def _checked(self) -> Chem.Mol | None:
        # A faulty structure is reported later, once its role and number are known.
        if Chem.DetectChemistryProblems(self.mol):
            return None
        return Chem.RemoveHs(self.mol)

    def joined(self, other: "Piece") -> "Piece":
        box = Box.around(self.box.corners + other.box.corners)
        return Piece(Chem.CombineMols(self.mol, other.mol), box)


def acids_in_caption(text: str, box: Box) -> list[Piece]:
    """The acid that a caption such as “·2HCl” stands for, once for each equivalent."""
    match = _ACID_CAPTION.fullmatch(text.strip())
    if match is None:
        return []
    return [Piece(Chem.MolFromSmiles(_SALT_ACIDS[match[2]]), box)] * int(match[1] or 1)


def join_salts(pieces: list[Piece], pluses: list[Point], acid_reach: float) -> list[Piece]:
    """Join ions to their nearest counter-ions, then acids to the nearest base within reach.

    A plus sign keeps an acid and a base apart.
    """
    pieces = list(pieces)
    while pair := _closest(_ion_pairs(pieces)) or _closest(_acid_pairs(pieces, pluses, acid_reach)):
        first, second = sorted(pair)
        pieces[first] = pieces[first].joined(pieces.pop(second))
    return pieces


def _closest(gaps: dict[tuple[int, int], float]) -> tuple[int, int] | None:
    return min(gaps, key=gaps.__getitem__, default=None)


def _ion_pairs(pieces: list[Piece]) -> dict[tuple[int, int], float]:
    return {
        (i, j): cation.box.gap_to(anion.box)
        for i, cation in enumerate(pieces)
        for j, anion in enumerate(pieces)
        if cation.charge > 0 > anion.charge
    }


def _acid_pairs(
    pieces: list[Piece], pluses: list[Point], reach: float
) -> dict[tuple[int, int], float]:
    return {
        (i, j): gap
        for i, acid in enumerate(pieces)
        if acid.is_salt_acid
        for j, base in enumerate(pieces)
        if base.is_base
        and (gap := acid.box.gap_to(base.box)) <= reach
        and not any(_stands_between(plus, acid.box, base.box) for plus in pluses)
    }


def _stands_between(plus: Point, first: Box, second: Box) -> bool:
    spot = Box.around([plus])
    by_way_of_plus = spot.gap_to(first) + spot.gap_to(second)
    return by_way_of_plus < 1.25 * first.gap_to(second)


@cache
def _basic_nitrogen() -> Chem.Mol:
    return Chem.MolFromSmarts(_BASIC_NITROGEN)
