from itertools import islice

import pytest
from hypothesis import given
from rdkit import Chem

from rxndesk import InputError, parse_reaction, shingle_difference
from rxndesk.chem.shingles import RING, molecule_shingles
from tests.spellings import reactions, respell, seeds
from training.corpus import patent_rows, yield_rows


def counted(text, radius=3):
    difference = shingle_difference(parse_reaction(text), radius)
    return [
        {change.smiles: (change.radius, len(change.occurrences)) for change in side}
        for side in (difference.lost, difference.gained)
    ]


def lit_atoms(changes):
    return {(one.component, atom) for c in changes for one in c.occurrences for atom in one.atoms}


def test_an_oxidation_by_hand():
    lost, gained = counted("CCO>>CC=O")
    assert lost == {"[CH2][CH3]": (1, 1), "[CH2][OH]": (1, 1), "[CH3][CH2][OH]": (1, 1)}
    assert gained == {"[CH][CH3]": (1, 1), "[CH]=[O]": (1, 1), "[CH3][CH]=[O]": (1, 1)}


def test_shingles_are_the_balls_and_rings_of_the_molecule():
    mol = Chem.MolFromSmiles(smiles := "CC(=O)Nc1ccc2c(c1)CCCCCCC2")
    distances = Chem.GetDistanceMatrix(mol)
    balls = {frozenset((row <= r).nonzero()[0].tolist()) for row in distances for r in (1, 2, 3)}
    rings = set(map(frozenset, mol.GetRingInfo().AtomRings()))
    found = molecule_shingles(smiles)
    assert {frozenset(shingle.atoms) for shingle in found} == balls | rings
    assert {frozenset(shingle.atoms) for shingle in found if shingle.radius == RING} == rings


@given(reactions, seeds)
def test_any_spelling_gives_the_same_shingles(text, seed):
    assert counted(respell(text, seed)) == counted(text)


@given(reactions, seeds)
def test_names_do_not_lean_on_canonical_input(text, seed):
    """Otherwise one shingle could have two names in two molecules, and fail to cancel."""
    product = text.split(">")[-1]
    shuffled = parse_reaction(product).reactants[0].mol
    other = Chem.MolToRandomSmilesVect(shuffled, 1, randomSeed=seed % 2**31 + 1)[0]
    names = [sorted(s[:2] for s in molecule_shingles(one)) for one in (product, other)]
    assert names[0] == names[1]


def test_real_rows_in_any_spelling(data_dir):
    rows = [*islice(patent_rows(data_dir, "mit_valid"), 150)]
    rows += [*islice(patent_rows(data_dir, "stereo_test"), 50)]
    rows += yield_rows(data_dir, "hitea_buchwald")[::100]
    for seed, row in enumerate(rows):
        assert counted(respell(row["reaction"], seed)) == counted(row["reaction"]), row


def test_losing_one_of_two_bocs_lights_just_one():
    reaction = parse_reaction("CC(C)(C)OC(=O)NCCCCCCCCNC(=O)OC(C)(C)C>>CC(C)(C)OC(=O)NCCCCCCCCN")
    lit = {atom for _, atom in lit_atoms(shingle_difference(reaction).lost)}
    bocs = reaction.reactants[0].mol.GetSubstructMatches(Chem.MolFromSmarts("CC(C)(C)OC=O"))
    assert sorted(len(lit.intersection(boc)) for boc in bocs) == [0, 7]


def test_a_homologue_is_not_the_same_as_no_change():
    assert counted("CCO>>CCO") == [{}, {}]
    lost, gained = counted("CCCCCCCCCCBr>>CCCCCCCCCCCBr")
    assert (lost, gained["[CH2][CH2][CH2]"]) == ({}, (1, 1))


def test_a_product_that_is_also_the_solvent_is_still_gained():
    assert counted("CC(=O)O.CCO>CCOC(C)=O>CCOC(C)=O") == counted("CC(=O)O.CCO>>CCOC(C)=O")


def test_ionic_and_covalent_spellings_agree_and_light_the_drawn_atoms():
    assert counted("C[Mg]Br.CC=O>>CC(C)O") == counted("C[Mg+].[Br-].CC=O>>CC(C)O")
    reaction = parse_reaction("CCO[Na].CI>>CCOC")
    [sodium] = [c for c in shingle_difference(reaction).lost if c.smiles == "[Na+]"]
    [(component, [atom])] = sodium.occurrences
    assert reaction.reactants[component].mol.GetAtomWithIdx(atom).GetSymbol() == "Na"


def test_the_radius_limits_the_reach():
    text = "CCCCCCBr.[OH-]>>CCCCCCO"
    assert [max(r for r, _ in counted(text, n)[1].values()) for n in (1, 2, 3)] == [1, 2, 3]
    with pytest.raises(InputError, match="from 1 to 3"):
        counted(text, 4)
