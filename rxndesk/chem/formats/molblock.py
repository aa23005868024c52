"""One connection table, from any format, as an RDKit molecule."""

from rdkit import Chem, rdBase

from rxndesk.chem.formats.labels import expand_labels
from rxndesk.errors import InputError

POLYMER_GROUPS = frozenset({"SRU", "COP", "MON", "MER", "CRO", "GRA", "MOD", "ANY"})
POLYMER_MESSAGE = "A polymer (a repeat unit in brackets) cannot be used. Draw one compound."
VARIABLE_ATOM_MESSAGE = "An atom list is a variable atom, like an R-group. Draw one compound."
VARIABLE_BOND_MESSAGE = "A query bond (such as “single or double”) is not one compound."


def parse_molblock(block: str) -> Chem.Mol:
    """Parse without checking valences, so that the caller can name the component at fault."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromMolBlock(block, sanitize=False, removeHs=False, strictParsing=False)
    if mol is None:
        raise InputError("The structure is damaged: its atoms and bonds cannot be read.")
    return mol


def as_compound(mol: Chem.Mol) -> Chem.Mol:
    """Expand abbreviations, and refuse whatever describes a family of compounds."""
    if any(group.GetProp("TYPE") in POLYMER_GROUPS for group in Chem.GetMolSubstanceGroups(mol)):
        raise InputError(POLYMER_MESSAGE)
    if any(atom.HasQuery() and "AtomOr" in atom.DescribeQuery() for atom in mol.GetAtoms()):
        raise InputError(VARIABLE_ATOM_MESSAGE)
    if any(bond.GetBondType() == Chem.BondType.UNSPECIFIED for bond in mol.GetBonds()):
        raise InputError(VARIABLE_BOND_MESSAGE)
    compound = Chem.RWMol(expand_labels(mol))
    Chem.ClearMolSubstanceGroups(compound)
    # A centre in no group is absolute already; saying so would give one compound two SMILES.
    absolute = Chem.StereoGroupType.STEREO_ABSOLUTE
    groups = [group for group in compound.GetStereoGroups() if group.GetGroupType() != absolute]
    compound.SetStereoGroups(groups)
    return compound.GetMol()
