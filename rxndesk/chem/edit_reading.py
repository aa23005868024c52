"""Reading the edits of a reaction from its atom map."""

from itertools import product as combinations_of

from rdkit import Chem

from rxndesk.chem.edits import (
    BOND_LABELS,
    FIRST_STATE,
    MAX_EDITS,
    NO_BOND,
    SINGLE,
    STATES,
    Edit,
    apply_edits,
    stereo_sites,
    usual_state,
)
from rxndesk.chem.stereo import Site


class UnusableRow(ValueError):
    """The reaction teaches nothing reliable, for the reason given."""


def edits_between(mixture: Chem.Mol, product: Chem.Mol, origin: list[int]) -> list[Edit]:
    """`origin` gives the mixture's atom for each of the product's."""
    edits = _in_order(mixture, _differences(mixture, product, origin), set(origin))
    if not 0 < len(edits) <= MAX_EDITS:
        raise UnusableRow("too many edits" if edits else "nothing changes")
    return edits


def stereo_flips(mixture: Chem.Mol, edits: list[Edit], product: Chem.Mol) -> dict[Site, bool]:
    """The one stereochemical choice that gives the recorded product, if there is just one."""
    sites = stereo_sites(mixture, edits)
    if not 0 < len(sites) <= 2:
        return {}
    recorded = Chem.CanonSmiles(Chem.MolToSmiles(product))
    choices = (
        dict(zip(sites, flips, strict=True))
        for flips in combinations_of((False, True), repeat=len(sites))
    )
    fitting = [
        choice
        for choice in choices
        if (outcome := apply_edits(mixture, edits, choice)) and outcome.smiles == recorded
    ]
    return fitting[0] if len(fitting) == 1 else {}


def _bonds(mol: Chem.Mol, index_of: list[int] | range) -> dict[tuple[int, int], int]:
    bonds = {}
    for bond in map(mol.GetBondWithIdx, range(mol.GetNumBonds())):
        first, second = index_of[bond.GetBeginAtomIdx()], index_of[bond.GetEndAtomIdx()]
        bonds[min(first, second), max(first, second)] = BOND_LABELS.get(bond.GetBondType(), SINGLE)
    return bonds


def _differences(mixture: Chem.Mol, product: Chem.Mol, origin: list[int]) -> list[Edit]:
    """Changed bonds that touch the product, and atoms whose new state does not follow from them."""
    before, after = _bonds(mixture, range(mixture.GetNumAtoms())), _bonds(product, origin)
    kept = set(origin)
    edits = [
        Edit(*pair, after.get(pair, NO_BOND))
        for pair in sorted(before.keys() | after.keys())
        if before.get(pair) != after.get(pair) and kept.intersection(pair)
    ]
    touched = {index for edit in edits for index in edit[:2]}
    for position, index in enumerate(origin):
        old, new = mixture.GetAtomWithIdx(index), product.GetAtomWithIdx(position)
        expected = old.GetFormalCharge(), old.GetTotalNumHs()
        if index in touched:
            expected = usual_state(old, [label for pair, label in after.items() if index in pair])
        state = new.GetFormalCharge(), new.GetTotalNumHs()
        if old.GetAtomicNum() != new.GetAtomicNum() or state not in (expected, *STATES):
            raise UnusableRow("impossible atom change")
        if state != expected:
            edits.append(Edit(index, index, FIRST_STATE + STATES.index(state)))
    return edits


def _in_order(mixture: Chem.Mol, edits: list[Edit], kept: set[int]) -> list[Edit]:
    """One order that the network can learn, since it depends on chemistry and not on numbering.

    New bonds come first, then the edits at the atoms edited last. Changes of state come last.
    """
    leaving = {
        stays: mixture.GetAtomWithIdx(goes).GetAtomicNum()
        for edit in edits
        for stays, goes in (edit[:2], edit[1::-1])
        if goes not in kept
    }
    edited_at: dict[int, int] = {}

    def rank(index: int) -> tuple[int, ...]:
        atom = mixture.GetAtomWithIdx(index)
        chemistry = atom.GetAtomicNum(), leaving.get(index, 0), atom.GetDegree()
        return index in kept, edited_at.get(index, 0), *chemistry, atom.GetTotalNumHs()

    def urgency(edit: Edit) -> tuple[object, ...]:
        is_bond = edit.first != edit.second
        is_new = is_bond and mixture.GetBondBetweenAtoms(edit.first, edit.second) is None
        return is_new, is_bond, rank(edit.first), rank(edit.second), edit.label

    ordered: list[Edit] = []
    while edits and len(ordered) <= MAX_EDITS:
        edits = [Edit(max(e[:2], key=rank), min(e[1::-1], key=rank), e.label) for e in edits]
        ordered.append(max(edits, key=urgency))
        edits.remove(ordered[-1])
        edited_at[ordered[-1].second] = 2 * len(ordered) - 1
        edited_at[ordered[-1].first] = 2 * len(ordered)
    return ordered
