"""The one Reaction and its components. `parser` builds them; they are valid once built."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce

from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors

rdBase.DisableLog("rdApp.*")  # The parser reports every failure, in better words.

PROTON_MASS = 1.007276

_STEREO_GROUP_MARKS = {
    Chem.StereoGroupType.STEREO_AND: "&",
    Chem.StereoGroupType.STEREO_OR: "o",
}


@lru_cache(maxsize=4096)
def molecule(smiles: str) -> Chem.Mol:
    """The molecule for a SMILES known to be valid. It is shared: copy it before editing."""
    return Chem.MolFromSmiles(smiles)


def canonical_smiles(mol: Chem.Mol) -> str:
    """Canonical SMILES, with a CXSMILES tail only for racemic or relative stereochemistry."""
    if not mol.GetStereoGroups():
        return str(Chem.MolToSmiles(mol))
    fields = Chem.CXSmilesFields.CX_ENHANCEDSTEREO
    return str(Chem.MolToCXSmiles(mol, Chem.SmilesWriteParams(), fields))


def written_order(mol: Chem.Mol) -> list[int]:
    """The atoms of a molecule in the order of the SMILES last written for it."""
    return [int(index) for index in mol.GetProp("_smilesAtomOutputOrder")[1:-1].split(",") if index]


def settled_smiles(mol: Chem.Mol) -> tuple[str, list[int]] | None:
    """The canonical SMILES of an edited molecule, and its atoms in that order, if it reads back."""
    if (reread := Chem.MolFromSmiles(canonical_smiles(mol))) is None:
        return None
    if mol.GetStereoGroups():  # CXSMILES is written from a copy, so its order is lost.
        smiles = canonical_smiles(reread)
        return (smiles, list(match)) if (match := mol.GetSubstructMatch(molecule(smiles))) else None
    order = written_order(mol)
    if len(order) > reread.GetNumAtoms():  # Reading has folded hydrogens into their neighbours.
        order = [index for index in order if mol.GetAtomWithIdx(index).GetAtomicNum() > 1]
    if len(order) != reread.GetNumAtoms():
        return None
    return canonical_smiles(reread), [order[index] for index in written_order(reread)]


def mixture_of(species: Sequence[str]) -> Chem.Mol:
    """One molecule for several, with their atoms in order."""
    return reduce(Chem.CombineMols, map(molecule, species))


def without_stereo(smiles: str) -> str:
    """A canonical SMILES with no stereochemistry, for comparing constitutions."""
    if not any(mark in smiles for mark in "@/\\"):
        return smiles
    flat = Chem.Mol(molecule(smiles))
    Chem.RemoveStereochemistry(flat)
    return str(Chem.CanonSmiles(Chem.MolToSmiles(flat)))


@dataclass(frozen=True, order=True)
class Component:
    """One thing that goes into a flask or comes out of it: a molecule, a salt or a complex."""

    smiles: str

    @property
    def mol(self) -> Chem.Mol:
        return molecule(self.smiles)

    @property
    def formula(self) -> str:
        return str(rdMolDescriptors.CalcMolFormula(self.mol, separateIsotopes=True))

    @property
    def weight_g_mol(self) -> float:
        """The molar mass as weighed, with any counter-ions."""
        return float(rdMolDescriptors._CalcMolWt(self.mol))

    @property
    def ion(self) -> tuple[str, float]:
        """The name and monoisotopic m/z of the ion to look for by LC-MS, without counter-ions."""
        main = max(Chem.GetMolFrags(self.mol, asMols=True), key=Chem.Mol.GetNumHeavyAtoms)
        mass = float(rdMolDescriptors.CalcExactMolWt(main))
        charge = Chem.GetFormalCharge(main)
        if charge == 0:
            return "[M+H]+", mass + PROTON_MASS
        size = "" if abs(charge) == 1 else abs(charge)
        return f"[M]{size}{'+' if charge > 0 else '−'}", mass / abs(charge)


@dataclass(frozen=True)
class Reaction:
    """Reactants, agents and any products, beside the text that they were read from."""

    reactants: tuple[Component, ...]
    agents: tuple[Component, ...] = ()
    products: tuple[Component, ...] = ()
    text: str = field(default="", compare=False)

    @property
    def inputs(self) -> tuple[Component, ...]:
        return self.reactants + self.agents

    @property
    def smiles(self) -> str:
        """Reaction CXSMILES that reads back as this reaction, with its salts and racemates."""
        sides = (self.reactants, self.agents, self.products)
        body = ">".join(".".join(part.smiles.split()[0] for part in side) for side in sides)
        everything = self.inputs + self.products
        tail = ",".join(_stereo_fields(everything) + _salt_fields(everything))
        return f"{body} |{tail}|" if tail else body


def _stereo_fields(components: Sequence[Component]) -> list[str]:
    """In CXSMILES, atom numbers run through the whole reaction."""
    if not any("|" in component.smiles for component in components):
        return []
    fields: list[str] = []
    first = 0
    for component in components:
        for group in component.mol.GetStereoGroups():
            if mark := _STEREO_GROUP_MARKS.get(group.GetGroupType()):
                atoms = ",".join(str(first + atom.GetIdx()) for atom in group.GetAtoms())
                fields.append(f"{mark}{len(fields) + 1}:{atoms}")
        first += component.mol.GetNumAtoms()
    return fields


def _salt_fields(components: Sequence[Component]) -> list[str]:
    """Fragment numbers do too. In canonical SMILES, a dot always parts two fragments."""
    salts: list[str] = []
    first = 0
    for component in components:
        count = component.smiles.count(".") + 1
        if count > 1:
            salts.append(".".join(map(str, range(first, first + count))))
        first += count
    return [f"f:{','.join(salts)}"] if salts else []
