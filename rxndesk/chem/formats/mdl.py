"""MDL's MOL, SDF and RXN files, in V2000 and V3000."""

import re

from rdkit import Chem

from rxndesk.chem.formats.drawing import Drawing, fragments_of, interpret
from rxndesk.chem.formats.molblock import as_compound, parse_molblock
from rxndesk.chem.formats.scheme import Scheme, located
from rxndesk.chem.parser import build_reaction
from rxndesk.errors import InputError

ROLES = ("reactant", "product", "agent")  # in the order of an RXN file
V3000_HEADER = "\n  RxnDesk           2D\n\n  0  0  0     0  0            999 V3000\n"

_COUNTS_LINE = re.compile(r"^[ \d]+V[23]000[ \t]*$", re.MULTILINE)
_UNVERSIONED_COUNTS_LINE = re.compile(r"^(?:[ \d]{2}\d){2,}[ \t]*$", re.MULTILINE)
_V3000_CTAB = re.compile(r"^M  V30 BEGIN CTAB.*?^M  V30 END CTAB", re.MULTILINE | re.DOTALL)


def read_structure(block: str) -> Chem.Mol:
    """Read one molfile, whose header may have lost its blank lines on the way."""
    counts = _COUNTS_LINE.search(block) or _UNVERSIONED_COUNTS_LINE.search(block)
    if counts is None or "M  END" not in block:
        raise InputError("The structure is damaged: its first or last lines are missing.")
    return as_compound(parse_molblock("\n\n\n" + block[counts.start() :]))


def read_molfiles(text: str) -> Scheme:
    """Read a MOL or SDF file. Its molecules are the reactants."""
    records = [part for part in re.split(r"(?m)^\$\$\$\$.*$", text) if part.strip()]
    if len(records) != text.count("M  END"):
        raise InputError("The MOL or SDF file is damaged: a structure is cut short or not closed.")
    mols = []
    for number, record in enumerate(records, 1):
        with located(f"Structure {number}"):
            mols.append(read_structure(record))
    fields = dict.fromkeys(re.findall(r"(?m)^>.*?<(.+?)>", text))
    notes = [f"The data fields were not read: {', '.join(fields)}."] if fields else []
    if len(mols) == 1:
        # Drawing programs save a whole page, with several compounds on it, as one molfile.
        return interpret(Drawing(structures=fragments_of(mols[0]), notes=notes))
    reactants = [mol for mol in mols if mol.GetNumAtoms()]
    if len(reactants) < len(mols):
        notes.append(f"Records without a structure were left out: {len(mols) - len(reactants)}.")
    return Scheme(build_reaction(reactants, [], []), notes=tuple(notes))


def read_rxn(text: str) -> Scheme:
    """Read an RXN file. Each of its structures is one component."""
    mols, notes = read_rxn_structures(text)
    reaction = build_reaction(mols["reactant"], mols["agent"], mols["product"])
    return Scheme(reaction, notes=tuple(notes))


def read_rxn_structures(text: str) -> tuple[dict[str, list[Chem.Mol]], list[str]]:
    """The structures of an RXN block by role, and notes on those left out."""
    blocks = _v3000_blocks(text) if "V3000" in text.partition("\n")[0] else _v2000_blocks(text)
    mols: dict[str, list[Chem.Mol]] = {role: [] for role in ROLES}
    notes = []
    for role in ROLES:
        for number, block in enumerate(blocks[role], 1):
            place = f"{role.capitalize()} {number}"
            with located(place):
                mol = read_structure(block)
            if mol.GetNumAtoms():
                mols[role].append(mol)
            else:
                notes.append(f"{place} has no structure in the file, and was left out.")
    return mols, notes


def _v2000_blocks(text: str) -> dict[str, list[str]]:
    header, *blocks = re.split(r"(?m)^\$MOL[ \t]*$", text)
    counts = _announced(header.rstrip().rpartition("\n")[2])
    _check_count(sum(counts), len(blocks))
    remaining = iter(blocks)
    return {
        role: [next(remaining) for _ in range(count)]
        for role, count in zip(ROLES, counts, strict=True)
    }


def _v3000_blocks(text: str) -> dict[str, list[str]]:
    blocks: dict[str, list[str]] = {}
    for role in ROLES:
        section = text.partition(f"BEGIN {role.upper()}")[2].partition(f"END {role.upper()}")[0]
        blocks[role] = [f"{V3000_HEADER}{ctab}\nM  END\n" for ctab in _V3000_CTAB.findall(section)]
    counts = _announced(text.partition("M  V30 COUNTS")[2].partition("\n")[0])
    # Some programs write an agent section without counting it.
    _check_count(
        counts[0] + counts[1] + (counts[2] or len(blocks["agent"])), sum(map(len, blocks.values()))
    )
    return blocks


def _announced(line: str) -> list[int]:
    fields = line.split()
    if len(fields) < 2 or not all(field.isdecimal() for field in fields):
        raise InputError("The RXN file is damaged: it does not say how many structures it holds.")
    return [int(field) for field in [*fields, "0"][:3]]


def _check_count(announced: int, found: int) -> None:
    if announced != found:
        raise InputError(
            f"The RXN file is damaged: it announces {announced} structures and holds {found}."
        )
