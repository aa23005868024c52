import random

import pytest
import torch
from rdkit import Chem

from rxndesk.models.graphs import atoms_of
from rxndesk.models.transformer.cursor import Cursor
from rxndesk.models.transformer.network import padded
from rxndesk.models.transformer.spelling import spell_source
from rxndesk.models.transformer.structure import read_structure
from rxndesk.models.transformer.tokens import Vocabulary, count_atoms, tokenise
from tests.mapped import MAPPED
from training.products.labels import label_reaction

AWKWARD = [
    "C[C@]12CC[C@H](O)C[C@@H]1CCC2=O.CC(=O)Cl>>CC(=O)O[C@H]1CC[C@]2(C)C(=O)CCC[C@H]2C1",
    "O=C(O)/C=C/C=C\\CCCO>>O=C1/C=C/C=C\\CCCO1",
    "C[C@@H]1CO1.CN>>CNC[C@@H](C)O",
    "C[S@@](=O)c1ccc(Br)cc1.OB(O)C1CC1>>C[S@@](=O)c1ccc(C2CC2)cc1",
    "NCCN.O=C(Cl)c1ccccc1>>O=C(NCCNC(=O)c1ccccc1)c1ccccc1",
]


def spelt(lesson, roots=None):
    atoms = atoms_of(lesson.partners)
    source = spell_source(lesson.partners + lesson.spectators, roots)
    return source.text, source.spell(lesson.product, [atoms[index] for index in lesson.origin])


@pytest.mark.parametrize("reaction", [*MAPPED, *AWKWARD])
def test_a_copied_product_is_the_product_wherever_its_source_starts(reaction):
    lesson, chance = label_reaction(reaction), random.Random(0)
    for _ in range(20):
        roots = {name: chance.randrange(count_atoms(name)) for name in lesson.partners}
        assert Chem.CanonSmiles(spelt(lesson, roots)[1]) == Chem.CanonSmiles(lesson.product)


@pytest.mark.parametrize(
    "smiles",
    ["C12C3C4C1C5C4C3C25", "CC(C)(C#N)c1cc[nH]c1.[Na+].O", "C=1CC%10CC%10C1", "N->[Pt]<-N"],
)
def test_the_bonds_read_from_tokens_are_those_that_rdkit_reads(smiles):
    atoms = read_structure(tokenise(smiles)).atoms
    assert [{bond.other for bond in atom.bonds} for atom in atoms] == [
        {other.GetIdx() for other in atom.GetNeighbors()}
        for atom in Chem.MolFromSmiles(smiles).GetAtoms()
    ]


@pytest.mark.parametrize(
    ("written", "ahead"),
    [("", "NCc1ccncc1.CC(=O)Br"), ("N%50Cc1cc", "ncc1.CC(=O)Br"), ("NCc1ccncc1.CC%50(", "=O)Br")],
)
def test_the_cursor_rests_on_what_is_next_to_copy(written, ahead):
    source = "NCc1ccncc1.CC(=O)Br"
    vocabulary = Vocabulary(tokenise(source + "%50"))
    sources, targets = (padded([vocabulary.encode(text)]) for text in (source, written))
    cursors = Cursor(vocabulary, 8, 4).along(sources, targets)[0]
    assert "".join(tokenise(source)[cursors[-1].argmax() :]) == ahead
    assert torch.allclose(cursors.sum(-1), torch.tensor(1.0))
