"""One reagent, one meaning: the form in which every model sees a mixture.

A mixture becomes a set of connected *species*. Bonds to metals are cut, ammonium salts become
amine and acid, and each resonance hybrid has one spelling. Grouping, order and repeats carry no
meaning. Models are trained on this form, so any change to its results needs a new
`NORMAL_FORM_VERSION` in `models.files`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rdkit import Chem

from rxndesk.chem.metals import METAL, dissociate, has_cyclopentadienyl
from rxndesk.chem.reaction import Component, canonical_smiles, molecule

_SINGLE, _DOUBLE = Chem.BondType.SINGLE, Chem.BondType.DOUBLE
# A chain of atoms, then the charges of its first atoms and the bonds that join those.
_RESONANCE = [
    (Chem.MolFromSmarts(pattern), charges, bonds)
    for pattern, charges, bonds in (
        ("[$([S+;X3]),$([P+;X4])]-[O-]", (0, 0), (_DOUBLE,)),  # sulfoxide, phosphine oxide
        ("[P+;X4]-[C-]", (0, 0), (_DOUBLE,)),  # ylide
        ("[#6,#7;-]-[N+]#N", (0, 1, -1), (_DOUBLE, _DOUBLE)),  # azide, diazo
        ("[O,F,Cl;+]=C(-[NX3])-[NX3]", (0, 0, 1), (_SINGLE, _DOUBLE)),  # uronium
        ("[O-]-C=[SX1]", (0, 0, -1), (_DOUBLE, _SINGLE)),  # thiocarboxylate
        ("[C+;X3]-[NX3;+0]", (0, 1), (_DOUBLE,)),  # iminium
    )
]
_ALIASES = {
    Chem.CanonSmiles(spelling): Chem.MolFromSmiles(usual)
    for spelling, usual in (
        ("[HH]", "[H][H]"),
        ("[C]=O", "[C-]#[O+]"),
        # Patents name DPPA “diphenylphosphoryl azide”, which text mining read without its oxygens.
        ("[N-]=[N+]=NP(=O)(Oc1ccccc1)Oc1ccccc1", "[N-]=[N+]=NP(=O)(c1ccccc1)c1ccccc1"),
        # HATU, HBTU and HCTU are guanidinium N-oxides, and are mostly drawn as uronium salts.
        ("CN(C)C(n1n[n+]([O-])c2ncccc21)=[N+](C)C", "CN(C)C(On1nnc2cccnc21)=[N+](C)C"),
        ("CN(C)C(N(C)C)=[N+]1N=[N+]([O-])c2ncccc21", "CN(C)C(On1nnc2cccnc21)=[N+](C)C"),
        ("CN(C)C(n1n[n+]([O-])c2ccccc21)=[N+](C)C", "CN(C)C(On1nnc2ccccc21)=[N+](C)C"),
        ("CN(C)C(n1n[n+]([O-])c2ccc(Cl)cc21)=[N+](C)C", "CN(C)C(On1nnc2ccc(Cl)cc21)=[N+](C)C"),
    )
}
_AMMONIUM = Chem.MolFromSmarts(f"[#7+;!H0;!$(*~[-]);!$(*~[{METAL}])]")
# The anions of the strongest acids come first: those are the ones that amine salts have.
_ANIONS = [
    Chem.MolFromSmarts(f"[{anion};-;!$(*~[+;!$([N+]([O-])[O-])]);!$(*~[{METAL}])]")
    for anion in ("Cl", "Br", "I", "$(OS)", "$(OC=O)", "O,S,F")
]
_IONIC = Chem.MolFromSmarts(f"[!+0,$([#6;v3]),{METAL};!$([N+](=O)([O-])[#6]);!$([O-][N+](=O)[#6])]")
_PHOSPHONIUM = Chem.MolFromSmarts("[P+;H1;D3]")
_IRON = 26


def species(components: Iterable[Component]) -> tuple[str, ...]:
    """The distinct species of a mixture, as sorted canonical SMILES."""
    found: set[str] = set()
    ionic = []
    for component in components:
        if _is_ionic(component.smiles):
            ionic.append(component.smiles)
        else:
            found.update(_species_of((component.smiles,)))
    # Ions may belong together whatever the grouping says, so they are settled as one pool.
    return tuple(sorted(found.union(_species_of(tuple(sorted(ionic))))))


def main_species(components: Iterable[Component]) -> str:
    """The largest species. Among products, the others are counter-ions and by-products."""
    return max(species(components), key=lambda smiles: molecule(smiles).GetNumHeavyAtoms())


def normalise(mols: Sequence[Chem.Mol]) -> list[Chem.Mol]:
    """The species of a mixture as molecules, repeats included. Atom maps are kept."""
    plain, ionic = [], []
    for mol in mols:
        if mol.HasSubstructMatch(_IONIC):
            ionic.append(_one_resonance_form(Chem.RWMol(mol)))
        else:
            plain += _fragments(mol)
    _return_protons(ionic)
    parts = [part for mol in ionic for part in _fragments(dissociate(mol))]
    if any(map(has_cyclopentadienyl, parts)):
        for part in parts:  # Ferrocenes are often drawn as radicals beside a neutral iron atom.
            if part.GetNumAtoms() == 1 and part.GetAtomWithIdx(0).GetAtomicNum() == _IRON:
                part.GetAtomWithIdx(0).SetFormalCharge(2)
    return plain + parts


@lru_cache(maxsize=8192)
def _is_ionic(smiles: str) -> bool:
    return bool(molecule(smiles).HasSubstructMatch(_IONIC))


@lru_cache(maxsize=8192)
def _species_of(mixture: tuple[str, ...]) -> frozenset[str]:
    written = map(canonical_smiles, normalise([molecule(smiles) for smiles in mixture]))
    return frozenset(
        canonical_smiles(_ALIASES[smiles]) if smiles in _ALIASES else smiles for smiles in written
    )


def _fragments(mol: Chem.Mol) -> list[Chem.Mol]:
    return [mol] if len(Chem.GetMolFrags(mol)) == 1 else list(Chem.GetMolFrags(mol, asMols=True))


def _one_resonance_form(mol: Chem.RWMol) -> Chem.RWMol:
    for pattern, charges, bonds in _RESONANCE:
        while match := mol.GetSubstructMatch(pattern):
            for index, charge in zip(match, charges, strict=False):
                mol.GetAtomWithIdx(index).SetFormalCharge(charge)
            for begin, end, bond in zip(match, match[1:], bonds, strict=False):
                mol.GetBondBetweenAtoms(begin, end).SetBondType(bond)
            Chem.SanitizeMol(mol)
    return mol


def _return_protons(mols: list[Chem.RWMol]) -> None:
    """Move a proton from each ammonium ion to an anion, one of its own molecule if it has any."""
    for mol in mols:
        for (index,) in mol.GetSubstructMatches(_PHOSPHONIUM):  # a ligand sold as its HBF4 salt
            mol.AddAtom(Chem.AtomFromSmiles("[H+]"))
            _add_protons(mol, index, -1)
        for (index,) in mol.GetSubstructMatches(_AMMONIUM):
            anions = (
                (owner, match[0])
                for owners in ([mol], mols)
                for pattern in _ANIONS
                for owner in owners
                if (match := owner.GetSubstructMatch(pattern))
            )
            if anion := next(anions, None):
                _add_protons(mol, index, -1)
                _add_protons(*anion, 1)


def _add_protons(mol: Chem.RWMol, index: int, count: int) -> None:
    atom = mol.GetAtomWithIdx(index)
    atom.SetNumExplicitHs(atom.GetTotalNumHs() + count)
    atom.SetNoImplicit(True)
    atom.SetFormalCharge(atom.GetFormalCharge() + count)
    Chem.SanitizeMol(mol)
