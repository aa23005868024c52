"""The punctuation of reaction SMILES: arrows, dots, brackets and the CXSMILES tail."""

import re
from dataclasses import dataclass

from rxndesk.errors import InputError

MAX_CHARACTERS = 50_000
MAP_NUMBER = re.compile(r":(\d+)\]")

# The `>` of a dative bond follows `-`. An arrow never does, since a charge ends in `]`.
_ARROW = re.compile(r"(?<!-)>")
_DRAWN_ARROW = re.compile(r"[→⟶]|(?<!\S)(?:--?|=)>(?!\S)")
_SEPARATOR = re.compile(r"(?<!\S)\+(?!\S)|[.\s]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"))
_STEREO_FIELD = re.compile(r"(?:^|,)([&o])\d{1,4}:(\d{1,6}(?:,\d{1,6})*)")
_GROUP_FIELD = re.compile(r"(?:^|,)f:(\d{1,6}(?:[.,]\d{1,6})*)")

Side = tuple[str, ...]


@dataclass(frozen=True)
class Notation:
    """A reaction cut into fragment SMILES, none of which has been checked yet."""

    reactants: Side
    agents: Side
    products: Side
    groups: tuple[tuple[int, ...], ...]
    """Fragments that are one component, numbered through the whole reaction."""
    stereo_groups: tuple[tuple[str, tuple[int, ...]], ...]
    """`&` (racemic) or `o` (relative), with atoms numbered through the whole reaction."""


def split_reaction(text: str) -> Notation:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is too long (limit {MAX_CHARACTERS:,} characters).")
    body, tail = _split_tail(text.translate(_INVISIBLE).strip().strip("\"'“”"))
    sides: list[Side] = []
    groups = [
        tuple(map(int, group.split(".")))
        for field in _GROUP_FIELD.findall(tail)
        for group in field.split(",")
    ]
    for side in _split_sides(body):
        fragments, bracketed = _split_fragments(side, first=sum(map(len, sides)))
        sides.append(fragments)
        groups += bracketed
    stereo = tuple(
        (mark, tuple(map(int, atoms.split(",")))) for mark, atoms in _STEREO_FIELD.findall(tail)
    )
    return Notation(sides[0], sides[1], sides[2], tuple(groups), stereo)


def _split_tail(text: str) -> tuple[str, str]:
    body, bar, rest = text.partition("|")
    tail, closing_bar, after = rest.partition("|")
    if bar and not closing_bar:
        raise InputError("The CXSMILES part that starts with “|” has no closing “|”.")
    if after.strip():
        raise InputError(f"There is text after the end of the reaction: “{after.strip()[:40]}”.")
    if "Sg:" in tail:
        raise InputError("The reaction has a polymer or repeat unit. Draw one definite molecule.")
    return body, tail


def _split_sides(body: str) -> list[str]:
    if sum(1 for line in body.splitlines() if ">" in line) > 1 and body.count(">") > 3:
        raise InputError("There are several reactions here. Give one at a time.")
    match _ARROW.split(_DRAWN_ARROW.sub(">>", body)):
        case [reactants]:
            return [reactants, "", ""]
        case [reactants, agents, products]:
            return [reactants, agents, products]
        case [reactants, reagents, solvents, products]:  # Chemotion's layout
            return [reactants, f"{reagents}.{solvents}", products]
        case [_, _]:
            raise InputError(
                "The arrow is a single “>”. Write reactants>>products or reactants>agents>products."
            )
        case _:
            raise InputError("There are two or more arrows. Give one step at a time.")


def _split_fragments(side: str, first: int) -> tuple[Side, list[tuple[int, ...]]]:
    """The fragments of one side, and the groups that are written as `(A.B)`."""
    fragments: list[str] = []
    groups: list[tuple[int, ...]] = []
    opened: int | None = None
    for fragment in filter(None, _SEPARATOR.split(side)):
        number = first + len(fragments)
        if opened is None and fragment.startswith("("):
            opened, fragment = number, fragment[1:]
        if opened is not None and fragment.count(")") > fragment.count("(") and fragment[-1] == ")":
            groups.append(tuple(range(opened, number + 1)))
            opened, fragment = None, fragment[:-1]
        fragments.append(fragment)
    if opened is not None:
        fragments[opened - first] = f"({fragments[opened - first]}"  # for the parser to name
    return tuple(fragments), groups
