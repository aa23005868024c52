"""Writes V3000 RXN files, the version that has room for agents and stereo groups."""

from rdkit import Chem

from rxndesk.chem.formats.layout import lay_out
from rxndesk.chem.reaction import Reaction


def write_rxn(reaction: Reaction) -> str:
    """Write each component, salts included, as one connection table."""
    layout = lay_out(reaction)
    sections = {"REACTANT": layout.reactants, "PRODUCT": layout.products}
    if layout.agents:
        sections["AGENT"] = layout.agents
    counts = " ".join(str(len(mols)) for mols in sections.values())
    lines = ["$RXN V3000", "", "      RxnDesk", "", f"M  V30 COUNTS {counts}"]
    for name, mols in sections.items():
        lines += [f"M  V30 BEGIN {name}", *map(_connection_table, mols), f"M  V30 END {name}"]
    return "\n".join([*lines, "M  END", ""])


def _connection_table(mol: Chem.Mol) -> str:
    # Without the chiral flag, other programs take a single enantiomer for a racemate.
    is_chiral = any(a.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED for a in mol.GetAtoms())
    mol.SetIntProp("_MolFileChiralFlag", int(is_chiral and not mol.GetStereoGroups()))
    block: str = Chem.MolToV3KMolBlock(mol)
    return block[block.index("M  V30 BEGIN CTAB") : block.index("\nM  END")]
