"""A few atom-mapped reactions that between them use every kind of edit."""

from rxndesk import parse_reaction
from rxndesk.chem.normal_form import species
from training.products.prepare import prepare
from training.products.sources import Recorded

MAPPED = [
    "[CH3:1][C:2](=[O:3])Cl.[NH2:4][CH3:5]>ClCCl>[CH3:1][C:2](=[O:3])[NH:4][CH3:5]",
    "[CH3:1][CH2:2][N+:3](=O)[O-]>[H][H].[Pd]>[CH3:1][CH2:2][NH2:3]",
    "[CH3:1][CH:2]=[O:3].Br[Mg][CH3:4]>>[CH3:1][CH:2]([OH:3])[CH3:4]",
    "[CH3:1][NH3+:2].[Cl-].[CH3:3]I>>[CH3:1][NH:2][CH3:3]",
    "[CH3:1][CH2:2][C@H:3]([CH3:4])Br.[CH3:5][S-:6]>>[CH3:1][CH2:2][C@@H:3]([CH3:4])[S:6][CH3:5]",
    "[CH3:1][C:2]#[C:3][CH2:4][OH:5]>[H][H]>[CH3:1]/[CH:2]=[CH:3]\\[CH2:4][OH:5]",
    "[cH:1]1[cH:2][cH:3][cH:4][cH:5][n:6]1.O[OH:7]>>[cH:1]1[cH:2][cH:3][cH:4][cH:5][n+:6]1[O-:7]",
    "[NH2:1][CH3:2].Br[CH2:3][C:4]#[N:5].Br[CH2:6][C:7]#[N:8]"
    ">>[CH3:2][N:1]([CH2:3][C:4]#[N:5])[CH2:6][C:7]#[N:8]",
]
MIXTURES = [species(parse_reaction(text).inputs) for text in MAPPED]
PRODUCTS = [parse_reaction(text).products[0].smiles for text in MAPPED]


def write_lessons(folder):
    prepare([Recorded(text) for text in MAPPED], folder, "train", 1)
    return folder
