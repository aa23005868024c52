"""Writing one reaction in the many ways that SMILES allows."""

import random

from hypothesis import strategies as st
from rdkit import Chem

REACTIONS = [
    "CC(=O)Cl.NCc1ccccc1>>CC(=O)NCc1ccccc1",
    "Clc1ccc(Br)cn1.Cn1cc(B2OC(C)(C)C(C)(C)O2)cn1>O=C([O-])[O-].[K+].[K+]>Cn1cc(-c2ccc(Cl)nc2)cn1",
    "C[C@H](N)c1ccccc1.O=C(O)/C=C/c1ccco1>>C[C@H](NC(=O)/C=C/c1ccco1)c1ccccc1",
    "COC(=O)C[NH3+].[Cl-].O=C(Cl)c1ccccc1>CCN(CC)CC>COC(=O)CNC(=O)c1ccccc1",
    "C[Mg]Br.O=C1C2CC3CC(C2)CC1C3>C1CCOC1>CC1(O)C2CC3CC(C2)CC1C3",
    "Brc1ccc2[nH]ccc2c1.C1COCCN1>Cl[Pd]Cl.[Fe+2].c1ccc(P(c2ccccc2)[c-]2cccc2)cc1>c1cc2cc(N3CCOCC3)ccc2[nH]1",
    "CC(C)(C)OC(=O)NCCCCCCCCNC(=O)OC(C)(C)C>Cl>CC(C)(C)OC(=O)NCCCCCCCCN",
    "O=[N+]([O-])c1ccc2ncccc2c1>[H][H].[Pd]>Nc1ccc2ncccc2c1",
]

reactions = st.sampled_from(REACTIONS)
seeds = st.integers(0, 2**32)


def respell(reaction, seed):
    """Shuffle atoms and components, and maybe add atom maps and use a Kekulé form."""
    chance = random.Random(seed)
    sides = [side.split(".") if side else [] for side in reaction.split()[0].split(">")]
    return ">".join(
        ".".join(_respell(smiles, chance) for smiles in chance.sample(side, len(side)))
        for side in sides
    )


def _respell(smiles, chance):
    mol = Chem.MolFromSmiles(smiles)
    mol = Chem.RenumberAtoms(mol, chance.sample(range(mol.GetNumAtoms()), mol.GetNumAtoms()))
    mapped = chance.random() < 0.5
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(chance.randint(1, 99) if mapped else 0)
    return Chem.MolToSmiles(mol, canonical=False, kekuleSmiles=chance.random() < 0.5)
