import pytest
from hypothesis import given
from rdkit import Chem

from rxndesk.chem.edits import (
    DOUBLE,
    NO_BOND,
    SINGLE,
    Edit,
    apply_edits,
    describe_edits,
    stereo_sites,
)
from tests.spellings import seeds

SUBSTITUTE = [(1, 3, SINGLE), (1, 2, NO_BOND)]


def marked(smiles, edits, seed=1):
    """A mixture in a random atom order, with edits given by atom-map number."""
    mol = Chem.MolFromSmiles(smiles)
    mol = Chem.MolFromSmiles(Chem.MolToRandomSmilesVect(mol, 1, randomSeed=seed % 2**31 + 1)[0])
    index = {atom.GetAtomMapNum(): atom.GetIdx() for atom in mol.GetAtoms()}
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    return mol, [Edit(index[a], index[b], label) for a, b, label in edits]


@pytest.mark.parametrize(
    ("mixture", "edits", "flip", "product"),
    [
        ("CC[C@H:1](C)[Br:2].[OH-:3]", SUBSTITUTE, False, "CC[C@H](C)O"),
        ("CC[C@H:1](C)[Br:2].[OH-:3]", SUBSTITUTE, True, "CC[C@@H](C)O"),
        ("CC[C@H:1](C)[Br:2].[OH-:3]", SUBSTITUTE, None, "CCC(C)O"),
        ("C[C@H](F)[C:1](=O)[Cl:2].[NH2:3]C/C=C\\C", SUBSTITUTE, None, "C[C@H](F)C(=O)NC/C=C\\C"),
        ("C[C@H]1CC[C@@H](CC1)[OH:3].[CH3:1][I:2]", SUBSTITUTE, None, "C[C@H]1CC[C@@H](CC1)OC"),
        ("CC/C=[CH:1]\\[Br:2].[CH3-:3]", SUBSTITUTE, None, "CC/C=C\\C"),
        ("CC/C=[CH:1]/[Br:2].[CH3-:3]", SUBSTITUTE, None, "CC/C=C/C"),
        ("CC[C:1]#[C:2]C", [(1, 2, DOUBLE)], True, "CC/C=C\\C"),
        ("CC[C:1]#[C:2]C", [(1, 2, DOUBLE)], False, "CC/C=C/C"),
        ("c1cccc[c:1]1[I:2].[CH2:3]=CC#N", SUBSTITUTE, False, "c1ccccc1/C=C/C#N"),
        ("CC[C@H:1](C)[OH:2]", [(1, 2, DOUBLE)], None, "CCC(C)=O"),
        ("CN(C)[CH2:1][I:2].C[N:3](C)C", SUBSTITUTE, None, "CN(C)C[N+](C)(C)C"),
        ("c1ccc[n:1]1[C:2](C)=O", [(1, 2, NO_BOND)], None, "c1ccc[nH]1"),
    ],
)
@given(seed=seeds)
def test_edits_give_the_product_in_any_atom_order(mixture, edits, flip, product, seed):
    mol, edits = marked(mixture, edits, seed)
    flips = {} if flip is None else dict.fromkeys(stereo_sites(mol, edits), flip)
    assert apply_edits(mol, edits, flips).smiles == Chem.CanonSmiles(product)


def test_an_impossible_product_is_none():
    assert apply_edits(*marked("C[C:1](C)(C)C.[CH4:3]", [(1, 3, SINGLE)])) is None


def test_the_change_in_words():
    assert describe_edits(*marked("[CH3:1][Br:2].[NH3:3]", SUBSTITUTE)) == "Forms C–N; breaks C–Br."
    assert describe_edits(*marked("[CH3:1][OH:2]", [(1, 2, DOUBLE)])) == "Turns C–O into C=O."
