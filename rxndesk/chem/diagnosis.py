"""Why a structure is invalid, in a chemist's words."""

import re

from rdkit import Chem

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_BRACKET_ATOM = re.compile(r"\[[^\[\]]*\]")
_STRAY_SYMBOL = re.compile(r"Cl|Br|[BCNOPSFIbcnops]|([^\d\-=#$:/\\~<>()%*])")


def explain_syntax(smiles: str) -> str:
    """Why RDKit cannot read this SMILES at all."""
    shown = f"“{smiles if len(smiles) <= 40 else smiles[:37] + '…'}”"
    bare = _BRACKET_ATOM.sub("C", smiles)
    if "[" in bare or "]" in bare:
        return f"a square bracket in {shown} has no partner"
    if bare.count("(") != bare.count(")"):
        return f"a round bracket in {shown} has no partner"
    for atom in _BRACKET_ATOM.findall(smiles):
        if re.fullmatch(r"\[(R\d*'*|X|Ar)(:\d+)?\]", atom):
            return f"{atom} is an R-group; give one definite molecule"
        if not atom.isascii() or Chem.MolFromSmiles(atom, sanitize=False) is None:
            return f"{atom[:20]} is not an element or atom that SMILES knows"
    if stray := next(filter(None, _STRAY_SYMBOL.findall(bare)), None):
        return f"{shown} is not SMILES (at “{stray}”); reagent names go in the conditions"
    labels = re.findall(r"%\d\d|\d", bare)
    if unclosed := next((label for label in set(labels) if labels.count(label) % 2), None):
        return f"ring {unclosed} in {shown} is opened and never closed"
    return f"{shown} is not valid SMILES"


def explain_chemistry(mol: Chem.Mol) -> str:
    """Why this molecule, which RDKit read, cannot exist."""
    for problem in Chem.DetectChemistryProblems(mol):
        if problem.GetType() == "AtomValenceException":
            return _explain_valence(mol.GetAtomWithIdx(problem.GetAtomIdx()))
        if problem.GetType() == "AtomKekulizeException":
            element = _element_name(mol.GetAtomWithIdx(problem.GetAtomIdx()))
            return f"{element} is written as aromatic (lower case) but is not in a ring"
        if problem.GetType() == "KekulizeException":
            return (
                "an aromatic ring cannot be given alternating double bonds; "
                "a pyrrole-type nitrogen needs its hydrogen, as in [nH]"
            )
    return "the structure is not chemically valid"


def _explain_valence(atom: Chem.Atom) -> str:
    bonds = int(sum(bond.GetValenceContrib(atom) for bond in atom.GetBonds()))
    bonds += atom.GetNumExplicitHs()
    count = _NUMBERS[bonds] if bonds < len(_NUMBERS) else bonds
    charge = f"a charge of {atom.GetFormalCharge():+d}" if atom.GetFormalCharge() else "no charge"
    return f"{_element_name(atom)} has {count} bond{'' if bonds == 1 else 's'} and {charge}"


def _element_name(atom: Chem.Atom) -> str:
    return str(Chem.GetPeriodicTable().GetElementName(atom.GetAtomicNum())).lower()
