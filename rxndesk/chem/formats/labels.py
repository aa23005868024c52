"""Atom labels that stand for a group, such as Boc or OMe, where the source gives no structure."""

from rdkit import Chem

from rxndesk.errors import InputError

# Each group is bonded through its first atom. Labels are also listed as they are written on the
# left of a structure.
_LABELS_OF_GROUP = {
    "C": "Me CH3 H3C",
    "CC": "Et C2H5",
    "CCC": "Pr nPr n-Pr",
    "C(C)C": "iPr i-Pr",
    "CCCC": "Bu nBu n-Bu",
    "CC(C)C": "iBu i-Bu",
    "C(C)(C)C": "tBu t-Bu",
    "C1CCCCC1": "Cy",
    "c1ccccc1": "Ph C6H5",
    "Cc1ccccc1": "Bn",
    "Cc1ccc(OC)cc1": "PMB",
    "C(c1ccccc1)(c1ccccc1)c1ccccc1": "Trt Tr",
    "COC": "MOM",
    "COCC[Si](C)(C)C": "SEM",
    "C1CCCCO1": "THP",
    "C(F)(F)F": "CF3 F3C",
    "C(F)F": "CHF2 F2HC",
    "C#N": "CN NC",
    "C=O": "CHO OHC",
    "C(=O)C": "Ac",
    "C(=O)c1ccccc1": "Bz",
    "C(=O)C(C)(C)C": "Piv",
    "C(=O)Cl": "COCl ClOC",
    "C(=O)N": "CONH2 H2NOC",
    "C(=O)O": "COOH CO2H HOOC HO2C",
    "C(=O)OC": "COOMe CO2Me MeOOC MeO2C",
    "C(=O)OCC": "COOEt CO2Et EtOOC EtO2C",
    "C(=O)OC(C)(C)C": "Boc CO2tBu tBuO2C",
    "C(=O)OCc1ccccc1": "Cbz",
    "C(=O)OCC1c2ccccc2-c2ccccc21": "Fmoc",
    "N": "NH2 H2N",
    "N(C)C": "NMe2 Me2N",
    "N=[N+]=[N-]": "N3",
    "[N+](=O)[O-]": "NO2 O2N",
    "NC(=O)C": "NHAc AcHN",
    "NC(=O)OC(C)(C)C": "NHBoc BocHN BocNH",
    "NC(=O)OCc1ccccc1": "NHCbz CbzHN",
    "NC(=O)OCC1c2ccccc2-c2ccccc21": "NHFmoc FmocHN",
    "O": "OH HO",
    "OC": "OMe MeO OCH3 H3CO",
    "OCC": "OEt EtO",
    "OC(C)(C)C": "OtBu tBuO",
    "OC(F)(F)F": "OCF3 F3CO",
    "OC(=O)C": "OAc AcO",
    "OCc1ccccc1": "OBn BnO",
    "Oc1ccccc1": "OPh PhO",
    "OS(=O)(=O)C": "OMs MsO",
    "OS(=O)(=O)C(F)(F)F": "OTf TfO",
    "OS(=O)(=O)c1ccc(C)cc1": "OTs TsO",
    "O[Si](C)(C)C(C)(C)C": "OTBS TBSO OTBDMS TBDMSO",
    "S": "SH HS",
    "SC": "SMe MeS",
    "S(=O)(=O)C": "Ms SO2Me MeO2S",
    "S(=O)(=O)C(F)(F)F": "Tf",
    "S(=O)(=O)Cl": "SO2Cl ClO2S",
    "S(=O)(=O)c1ccc(C)cc1": "Ts",
    "B(O)O": "B(OH)2 (HO)2B",
    "B1OC(C)(C)C(C)(C)O1": "Bpin BPin pinB",
    "[Si](C)(C)C": "TMS SiMe3 Me3Si",
    "[Si](C)(C)C(C)(C)C": "TBS TBDMS",
    "[Si](C(C)C)(C(C)C)C(C)C": "TIPS",
}
_GROUPS = {label: group for group, labels in _LABELS_OF_GROUP.items() for label in labels.split()}
_GENERIC_LABELS = {"*", "A", "AH", "Alk", "Ar", "Hal", "Het", "L", "M", "PG", "Q", "QH", "X", "Z"}


def label_of(atom: Chem.Atom) -> str | None:
    """The label that the drawing shows in place of an element, if any."""
    if atom.HasProp("molFileAlias") and atom.GetProp("molFileAlias") != atom.GetSymbol():
        return str(atom.GetProp("molFileAlias"))
    if atom.GetAtomicNum() == 0:
        return str(atom.GetProp("dummyLabel")) if atom.HasProp("dummyLabel") else "*"
    # Nobody who draws these on one bond means actinium, praseodymium, tennessine or argon.
    if atom.GetSymbol() in {"Ac", "Pr", "Ts", "Ar"} and atom.GetDegree() == 1:
        return str(atom.GetSymbol())
    return None


def is_generic(label: str) -> bool:
    """Whether the label stands for a family of groups, as R1 and Ar do."""
    return label in _GENERIC_LABELS or label.rstrip("0123456789#'") == "R"


def expand_labels(mol: Chem.Mol) -> Chem.Mol:
    """Replace each labelled atom by the atoms of its group, or refuse the label by name."""
    expanded = Chem.RWMol(mol)
    for atom in mol.GetAtoms():
        label = label_of(atom)
        if label is None:
            continue
        if is_generic(label):
            raise InputError(f"“{label}” is an R-group or a variable atom. Draw one compound.")
        if label not in _GROUPS or atom.GetDegree() != 1:
            raise InputError(f"The label “{label}” is not a known abbreviation. Draw its atoms.")
        _graft(expanded, atom.GetIdx(), _GROUPS[label])
    return expanded.GetMol()


def _graft(mol: Chem.RWMol, index: int, smiles: str) -> None:
    # Replacing the atom in place keeps the order of its neighbour's bonds, and so the stereo.
    group = Chem.MolFromSmiles(smiles, sanitize=False)
    first, *others = group.GetAtoms()
    mol.ReplaceAtom(index, first)
    indices = [index, *(mol.AddAtom(atom) for atom in others)]
    for bond in group.GetBonds():
        begin, end = indices[bond.GetBeginAtomIdx()], indices[bond.GetEndAtomIdx()]
        mol.AddBond(begin, end, bond.GetBondType())
    for conformer in mol.GetConformers():
        for added in indices[1:]:
            conformer.SetAtomPosition(added, conformer.GetAtomPosition(index))
