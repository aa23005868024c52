"""One reaction type that the shipped model is not shown, on which fine-tuning can be measured."""

from collections.abc import Sequence

from rdkit import Chem

_DIKETONE = Chem.MolFromSmarts("[#6][CX3](=O)[CX4][CX4][CX3](=O)[#6]")
_PYRROLE = Chem.MolFromSmarts("[#6]c1ccc([#6])n1[!#1]")


def is_withheld(partners: Sequence[Chem.Mol], product: Chem.Mol) -> bool:
    """Whether this is a Paal–Knorr synthesis: a 1,4-diketone gives an N-substituted pyrrole."""
    if not any(partner.HasSubstructMatch(_DIKETONE) for partner in partners):
        return False
    before = sum(len(partner.GetSubstructMatches(_PYRROLE)) for partner in partners)
    return len(product.GetSubstructMatches(_PYRROLE)) > before
