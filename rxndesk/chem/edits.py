"""A reaction as a few edits to the bonds of a mixture, and the product that they make."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rdkit import Chem

from rxndesk.chem.reaction import settled_smiles
from rxndesk.chem.stereo import Site, StereoRecord

NO_BOND, SINGLE, DOUBLE, TRIPLE, AROMATIC = range(5)
BOND_TYPES = {
    SINGLE: Chem.BondType.SINGLE,
    DOUBLE: Chem.BondType.DOUBLE,
    TRIPLE: Chem.BondType.TRIPLE,
    AROMATIC: Chem.BondType.AROMATIC,
}
BOND_LABELS = {bond_type: label for label, bond_type in BOND_TYPES.items()}
FIRST_STATE = AROMATIC + 1
STATES = [(charge, hydrogens) for charge in (-1, 0, 1) for hydrogens in range(4)]
LABEL_COUNT = FIRST_STATE + len(STATES)
TWICE = SINGLE
"""As the label of a lone edit of one atom: its molecule reacts twice, so add a second copy."""
MAX_EDITS = 10
"""Forming an aromatic ring takes this many. More nearly always means a wrong atom map."""

_BOND_SIGNS = " –=≡–"
_TABLE = Chem.GetPeriodicTable()
_BORON, _CARBON, _NITROGEN = 5, 6, 7


class Edit(NamedTuple):
    """Give two atoms a new bond label or, if they are one atom, a new charge and hydrogen count.

    The first atom of the first edit lies in the product, which tells it from the leaving groups.
    """

    first: int
    second: int
    label: int


@dataclass(frozen=True)
class Outcome:
    smiles: str
    atoms: tuple[int, ...]
    """The atom map: the mixture's atom for each of the product's, in its SMILES's order."""


def asks_for_a_copy(edits: Sequence[Edit]) -> bool:
    return edits[0].first == edits[0].second and edits[0].label == TWICE


def usual_state(before: Chem.Atom, labels: Sequence[int]) -> tuple[int, int]:
    """The charge and hydrogens of an atom that now has these bonds, unless an edit says more."""
    element = before.GetAtomicNum()
    if AROMATIC in labels:
        if element == _CARBON:
            return 0, max(0, 3 - len(labels))
        pyrrole_like = (
            element == _NITROGEN
            and before.GetIsAromatic()
            and before.GetTotalDegree() == 3
            and before.GetFormalCharge() == 0
        )
        return 0, int(pyrrole_like and len(labels) == 2)
    bonds = sum(labels)
    full = next((n for n in _TABLE.GetValenceList(element) if n >= bonds), None)
    if full is None:
        return (-1 if element == _BORON else 1), 0
    return 0, full - bonds


def apply_edits(
    mixture: Chem.Mol, edits: Sequence[Edit], flips: Mapping[Site, bool] | None = None
) -> Outcome | None:
    """The product of these edits, or None if it is not a valid molecule.

    Untouched stereochemistry is kept. At each of `stereo_sites`, `flips` chooses inversion or Z
    (True), or retention or E (False); a site that it omits is left undefined.
    """
    touched = {index for edit in edits for index in edit[:2]}
    stereo = StereoRecord(mixture, touched)
    edited = Chem.RWMol(mixture)
    states = {}
    for first, second, label in edits:
        if first == second:
            states[first] = STATES[label - FIRST_STATE]
        else:
            _set_bond(edited, first, second, label)
    for index in touched:
        atom = edited.GetAtomWithIdx(index)
        labels = [BOND_LABELS.get(bond.GetBondType(), SINGLE) for bond in atom.GetBonds()]
        charge, hydrogens = states.get(index) or usual_state(mixture.GetAtomWithIdx(index), labels)
        atom.SetFormalCharge(charge)
        atom.SetNumExplicitHs(hydrogens)
        atom.SetNoImplicit(True)
        atom.SetNumRadicalElectrons(0)
        atom.SetIsAromatic(AROMATIC in labels)
    stereo.restore(edited, flips or {})
    return _fragment_with(edited, edits[0].first, touched, stereo)


def describe_edits(mixture: Chem.Mol, edits: Sequence[Edit]) -> str:
    """A sentence such as “Forms C–N; breaks C–Br.”"""
    words: dict[str, list[str]] = {"forms": [], "breaks": [], "turns": []}
    for first, second, label in edits:
        if first == second:
            continue
        bond = mixture.GetBondBetweenAtoms(first, second)
        symbols = (mixture.GetAtomWithIdx(index).GetSymbol() for index in (first, second))
        ends = sorted(symbols, key=lambda symbol: (symbol != "C", symbol))
        old = NO_BOND if bond is None else BOND_LABELS.get(bond.GetBondType(), SINGLE)
        before, after = (_BOND_SIGNS[kind].join(ends) for kind in (old, label))
        if old == NO_BOND:
            words["forms"].append(after)
        elif label == NO_BOND:
            words["breaks"].append(before)
        elif AROMATIC not in (old, label):
            words["turns"].append(f"{before} into {after}")
        elif not any("ring" in phrase for phrase in words["turns"]):
            words["turns"].append(f"a ring {'' if label == AROMATIC else 'non-'}aromatic")
    clauses = [f"{verb} {_listed(phrases)}" for verb, phrases in words.items() if phrases]
    sentence = "; ".join(clauses) or "changes only charges or hydrogens"
    return f"{sentence[0].upper()}{sentence[1:]}."


def _listed(phrases: list[str]) -> str:
    counts = Counter(sorted(phrases))
    return ", ".join(phrase if n == 1 else f"{n} × {phrase}" for phrase, n in counts.items())


def stereo_sites(mixture: Chem.Mol, edits: Sequence[Edit]) -> list[Site]:
    """Where these edits leave a choice: substituted centres, and new or newly substituted C=C."""
    sites: set[Site] = set()
    labels = {(min(edit[:2]), max(edit[:2])): edit.label for edit in edits}
    for pair, label in labels.items():
        ends = [mixture.GetAtomWithIdx(index) for index in pair]
        if label == DOUBLE and all(atom.GetAtomicNum() == _CARBON for atom in ends):
            sites.add(pair)
        elif label == SINGLE and mixture.GetBondBetweenAtoms(*pair) is None:
            sites.update(site for atom in ends for site in _sites_at(atom) if site not in labels)
    return sorted(sites)


def _sites_at(atom: Chem.Atom) -> list[Site]:
    index = atom.GetIdx()
    if atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED:
        return [(index, index)]
    return [
        (min(index, bond.GetOtherAtomIdx(index)), max(index, bond.GetOtherAtomIdx(index)))
        for bond in atom.GetBonds()
        if bond.GetBondType() == Chem.BondType.DOUBLE
        and atom.GetTotalNumHs() == 2  # as in a Heck reaction
        and atom.GetAtomicNum() == bond.GetOtherAtom(atom).GetAtomicNum() == _CARBON
    ]


def _set_bond(mol: Chem.RWMol, first: int, second: int, label: int) -> None:
    if label == NO_BOND:
        mol.RemoveBond(first, second)
        return
    if mol.GetBondBetweenAtoms(first, second) is None:
        mol.AddBond(first, second)
    bond = mol.GetBondBetweenAtoms(first, second)
    bond.SetBondType(BOND_TYPES[label])
    bond.SetIsAromatic(label == AROMATIC)
    bond.SetStereo(Chem.BondStereo.STEREONONE)


def _fragment_with(
    edited: Chem.RWMol, anchor: int, touched: set[int], stereo: StereoRecord
) -> Outcome | None:
    members: list[tuple[int, ...]] = []
    fragments = Chem.GetMolFrags(
        edited, asMols=True, sanitizeFrags=False, fragsMolAtomMapping=members
    )
    atoms, product = next(
        pair for pair in zip(members, fragments, strict=True) if anchor in pair[0]
    )
    if Chem.SanitizeMol(product, catchErrors=True) != Chem.SanitizeFlags.SANITIZE_NONE:
        return None
    changed = (product.GetAtomWithIdx(i) for i, index in enumerate(atoms) if index in touched)
    if any(atom.GetNumRadicalElectrons() for atom in changed):
        return None
    stereo.finish(product, atoms)
    written = settled_smiles(product)
    return written and Outcome(written[0], tuple(atoms[index] for index in written[1]))
