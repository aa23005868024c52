"""Reads a page as a chemist does: roles follow from where things stand around the arrow."""

import math
import statistics
from dataclasses import dataclass, field

from rdkit import Chem, rdBase

from rxndesk.chem.formats.geometry import Arrow, Box, Point, atom_positions, box_of
from rxndesk.chem.formats.salts import Piece, acids_in_caption, join_salts
from rxndesk.chem.formats.scheme import Scheme
from rxndesk.chem.parser import build_reaction
from rxndesk.errors import InputError

MAX_STRUCTURES = 100
# Agents stand side by side without plus signs, so only an acid this near a base makes a salt.
AGENT_SALT_REACH_BONDS = 2.0


@dataclass(frozen=True)
class Caption:
    """A piece of free text."""

    text: str
    box: Box


@dataclass
class Drawing:
    """The objects on a page. Each structure has 2D coordinates."""

    structures: list[Chem.Mol] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    pluses: list[Point] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def add_caption(self, caption: Caption) -> None:
        if caption.text.strip() == "+":
            self.pluses.append(caption.box.centre)
        elif caption.text.strip():
            self.captions.append(caption)

    def add_arrow(self, arrow: Arrow, is_retrosynthetic: bool) -> None:
        self.arrows.append(Arrow(arrow.head, arrow.tail) if is_retrosynthetic else arrow)
        if is_retrosynthetic:
            self.add_note("The retrosynthetic arrow was read as the forward reaction.")


def fragments_of(mol: Chem.Mol) -> list[Chem.Mol]:
    return list(Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False))


def interpret(drawing: Drawing) -> Scheme:
    """Turn a one-step drawing into a scheme. Without an arrow, everything is a reactant."""
    _check_is_one_step(drawing)
    arrow = drawing.arrows[0] if drawing.arrows else None
    pieces = [Piece(mol, box_of(mol)) for mol in drawing.structures]
    conditions, notes = [], list(drawing.notes)
    for caption in sorted(drawing.captions, key=lambda item: (-item.box.top, item.box.left)):
        if arrow and arrow.runs_beside(caption.box):
            conditions.append(caption.text)
        elif acids := acids_in_caption(caption.text, caption.box):
            pieces += acids
        else:
            text = " ".join(caption.text.split())
            notes.append(f"The text “{text}” is not over or under an arrow, and was not read.")
    reactants, agents, products = _by_role(pieces, arrow)
    agent_reach = AGENT_SALT_REACH_BONDS * _bond_length(drawing.structures)
    reaction = build_reaction(
        _components(reactants, drawing.pluses, math.inf),
        _components(agents, drawing.pluses, agent_reach),
        _components(products, drawing.pluses, math.inf),
    )
    return Scheme(reaction, _as_one_line(conditions), tuple(notes))


def _check_is_one_step(drawing: Drawing) -> None:
    if len(drawing.arrows) > 1:
        count = "two" if len(drawing.arrows) == 2 else len(drawing.arrows)
        raise InputError(f"The drawing has {count} arrows. Keep one step, with one arrow.")
    if not drawing.structures:
        raise InputError("The drawing holds no structure.")
    if len(drawing.structures) > MAX_STRUCTURES:
        raise InputError(
            f"The drawing has too many structures: {len(drawing.structures)} "
            f"(limit {MAX_STRUCTURES})."
        )


def _by_role(pieces: list[Piece], arrow: Arrow | None) -> tuple[list[Piece], ...]:
    axis = arrow or Arrow((0, 0), (1, 0))
    reactants, agents, products = [], [], []
    for piece in sorted(pieces, key=lambda piece: axis.progress(piece.box.centre)):
        progress = axis.progress(piece.box.centre)
        if arrow is None or progress < 0:
            reactants.append(piece)
        elif progress > 1:
            products.append(piece)
        else:
            agents.append(piece)
    return reactants, agents, products


def _components(pieces: list[Piece], pluses: list[Point], acid_reach: float) -> list[Chem.Mol]:
    with rdBase.BlockLogs():
        return [piece.mol for piece in join_salts(pieces, pluses, acid_reach)]


def _bond_length(structures: list[Chem.Mol]) -> float:
    lengths = []
    for mol in structures:
        at = atom_positions(mol)
        lengths += [
            math.dist(at[b.GetBeginAtomIdx()], at[b.GetEndAtomIdx()]) for b in mol.GetBonds()
        ]
    return statistics.median([length for length in lengths if length] or [1.0])


def _as_one_line(texts: list[str]) -> str:
    """Join lines as items of a list, except where one plainly continues the line before."""
    joined = ""
    for line in filter(None, map(str.strip, "\n".join(texts).splitlines())):
        if joined:
            continues = joined.endswith((",", ";", "/", ":")) or line.startswith("(")
            joined += " " if continues else ", "
        joined += line
    return joined
