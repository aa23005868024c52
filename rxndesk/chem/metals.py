"""Taking a metal compound apart into metal ions, anions and neutral ligands."""

from collections import defaultdict

from rdkit import Chem

_METAL_NUMBERS = [3, 4, 11, 12, 13, *range(19, 32), *range(37, 51), *range(55, 84)]
METAL = ",".join(f"#{number}" for number in _METAL_NUMBERS)
"""Any metal, for use inside a SMARTS atom."""

# Stannanes and their kin are isolated and weighed like any other molecule, so they stay whole.
_IONIC_METAL = Chem.MolFromSmarts(f"[{METAL};!$([Sn,Hg,Tl,Pb,Bi][#6])]")
_SP2 = "[#6;X3;R1;!$(*=!@*)]"
_CYCLOPENTADIENYL = Chem.MolFromSmarts(f"{_SP2}1~{_SP2}~{_SP2}~{_SP2}~{_SP2}~1")
_TABLE = Chem.GetPeriodicTable()
_PHOSPHORUS = 15
_CARBON = 6


def dissociate(mol: Chem.Mol) -> Chem.Mol:
    """Cut every bond to a metal, and keep the total charge. Hydrides become `[H-]`."""
    metals = [index for (index,) in mol.GetSubstructMatches(_IONIC_METAL)]
    if not metals and not mol.HasSubstructMatch(_CYCLOPENTADIENYL):
        return mol
    parts = Chem.RWMol(Chem.AddHs(mol, onlyOnAtoms=metals) if metals else mol)
    Chem.Kekulize(parts, clearAromaticFlags=True)
    for atom in parts.GetAtoms():
        atom.SetNumExplicitHs(atom.GetTotalNumHs())
        atom.SetNoImplicit(True)
        atom.SetNumRadicalElectrons(0)
    bound_to = _cut_bonds(parts, metals)
    gained: dict[int, float] = defaultdict(float)
    for ligand in _ligands(parts, bound_to):
        before = sum(atom.GetFormalCharge() for atom in ligand)
        after = _settle_ring(parts, ligand) if len(ligand) > 1 else _settle_atom(ligand[0])
        owners = [metal for atom in ligand for metal in bound_to.get(atom.GetIdx(), ())]
        for metal in owners:
            gained[metal] += (before - after) / len(owners)
    for metal in metals:
        atom = parts.GetAtomWithIdx(metal)
        atom.SetFormalCharge(atom.GetFormalCharge() + round(gained[metal]))
        atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
    Chem.SanitizeMol(parts)
    return parts


def has_cyclopentadienyl(mol: Chem.Mol) -> bool:
    return bool(mol.HasSubstructMatch(_CYCLOPENTADIENYL))


def _cut_bonds(parts: Chem.RWMol, metals: list[int]) -> dict[int, list[int]]:
    """Free the metals, and tell for each ligand atom which metals it was bound to."""
    bound_to = defaultdict(list)
    for metal in metals:
        for other in [atom.GetIdx() for atom in parts.GetAtomWithIdx(metal).GetNeighbors()]:
            parts.RemoveBond(metal, other)
            if other not in metals:
                bound_to[other].append(metal)
    parts.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(parts)
    return bound_to


def _ligands(parts: Chem.RWMol, bound_to: dict[int, list[int]]) -> list[list[Chem.Atom]]:
    """Each cyclopentadienyl ring as a whole, and every other bound atom alone."""
    rings = parts.GetSubstructMatches(_CYCLOPENTADIENYL)
    in_rings = {index for ring in rings for index in ring}
    groups = [*rings, *((index,) for index in bound_to if index not in in_rings)]
    return [[parts.GetAtomWithIdx(index) for index in group] for group in groups]


def _settle_atom(atom: Chem.Atom) -> int:
    """Give a freed ligand atom the charge that its remaining bonds call for."""
    element = atom.GetAtomicNum()
    if element == _PHOSPHORUS and atom.GetDegree() == 3:
        atom.SetNumExplicitHs(0)  # Toolkits pad a bound phosphine to five bonds.
    bonds = atom.GetNumExplicitHs() + int(sum(b.GetBondTypeAsDouble() for b in atom.GetBonds()))
    full = next((n for n in _TABLE.GetValenceList(element) if n >= bonds), None)
    if full is not None:
        is_carbene = element == _CARBON and bonds == 2
        atom.SetFormalCharge(0 if is_carbene else bonds - full)
    return int(atom.GetFormalCharge())


def _settle_ring(parts: Chem.RWMol, ring: list[Chem.Atom]) -> int:
    """Write an anion, a radical or an η5 ring as the anion, charged at one canonical atom."""
    indices = [atom.GetIdx() for atom in ring]
    bonds = [parts.GetBondBetweenAtoms(indices[i], indices[(i + 1) % 5]) for i in range(5)]
    for atom, bond in zip(ring, bonds, strict=True):
        atom.SetFormalCharge(0)
        atom.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
        bond.SetBondType(Chem.BondType.SINGLE)
    ranks = Chem.CanonicalRankAtoms(parts, includeAtomMaps=False)
    charged = max(range(5), key=lambda i: (ring[i].GetDegree(), ranks[indices[i]]))
    ring[charged].SetFormalCharge(-1)
    for step in (1, 3):
        bonds[(charged + step) % 5].SetBondType(Chem.BondType.DOUBLE)
    return -1
