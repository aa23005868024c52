import pytest
from hypothesis import given

from rxndesk import parse_reaction
from rxndesk.chem.normal_form import species
from rxndesk.models.files import NORMAL_FORM_VERSION
from tests.spellings import reactions, respell, seeds

DPPF = "c1ccc(P(c2ccccc2)[c-]2cccc2)cc1"

# Models are trained on these results. To change one, raise the version and retrain.
VERSION_1 = [
    (
        ("CC(=O)[O-]", "[Pd+2]"),
        ["CC(=O)O~CC(=O)[OH]~[Pd]", "CC(=O)O[Pd]OC(C)=O", "CC(=O)[O-].CC(=O)[O-].[Pd+2]"],
    ),
    (
        ("[Cl-]", "[Fe+2]", "[Pd+2]", DPPF),
        [
            f"Cl[Pd]Cl.[Fe+2].{DPPF}.{DPPF}",
            "Cl[Pd]Cl.[Fe].[CH]1[CH][CH][C](P(c2ccccc2)c2ccccc2)[CH]1",
            "[Cl-].[Fe+2].Cl[Pd-]([P+](c1ccccc1)(c1ccccc1)c1cc[cH-]c1)[P+](c1ccccc1)(c1ccccc1)c1ccc[cH-]1",
            "Cl[Pd]Cl.c1ccc(P(c2ccccc2)[C]23[CH]4[CH]5[CH]6[CH]2[Fe]56432789[CH]3[CH]2[CH]7[C]8(P(c2ccccc2)c2ccccc2)[CH]39)cc1",
        ],
    ),
    (("CP(C)C", "[Pd]"), ["C[P](C)(C)[Pd]", "C[PH](C)(C)[Pd]", "CP(C)(C)->[Pd]", "CP(C)C.[Pd]"]),
    (("CC(C)(C)[O-]", "[Na+]"), ["CC(C)(C)O[Na]", "[Na+].CC(C)(C)[O-]"]),
    (("[Al+3]", "[H-]", "[Li+]"), ["[Li+].[AlH4-]", "[H-].[H-].[H-].[H-].[Al+3].[Li+]"]),
    (("[H-]", "[Na+]"), ["[NaH]", "[H][Na]", "[H-].[Na+]"]),
    (("[Br-]", "[CH3-]", "[Mg+2]"), ["C[Mg]Br", "C[Mg+].[Br-]"]),
    (("[Mn+4]", "[O-2]"), ["O=[Mn]=O", "[O-2].[O-2].[Mn+4]"]),
    (("COC(=O)CN", "Cl"), ["COC(=O)C[NH3+].[Cl-]", "Cl.NCC(=O)OC"]),
    (("NCC(=O)O",), ["[NH3+]CC(=O)[O-]", "NCC(=O)O"]),
    (("C[N+](C)(C)C", "[Cl-]"), ["[Cl-].C[N+](C)(C)C"]),
    (("CS(C)=O",), ["C[S+](C)[O-]", "CS(=O)C"]),
    (("CN=[N+]=[N-]",), ["C[N-][N+]#N", "CN=[N+]=[N-]"]),
    (("[H][H]",), ["[HH]", "[H][H]"]),
    (
        ("CN(C)C(On1nnc2cccnc21)=[N+](C)C",),
        ["CN(C)C(=[O+]n1nnc2cccnc21)N(C)C", "CN(C)C(n1n[n+]([O-])c2ncccc21)=[N+](C)C"],
    ),
    (("C=[CH][Sn]([CH3])([CH3])[CH3]",), ["C=C[Sn](C)(C)C"]),
]


@pytest.mark.parametrize(("expected", "spellings"), VERSION_1)
def test_every_spelling_has_the_frozen_form(expected, spellings):
    assert NORMAL_FORM_VERSION == 1
    assert {species(parse_reaction(one).inputs) for one in spellings} == {expected}


@pytest.mark.parametrize(
    ("one", "other"), [("[Pd]", "[Pd+2]"), ("[Na+].[Cl-]", "[Na].Cl"), ("CO[Na]", "CO.[Na+].[OH-]")]
)
def test_different_reagents_stay_different(one, other):
    assert species(parse_reaction(one).inputs) != species(parse_reaction(other).inputs)


@given(reactions, seeds)
def test_order_maps_and_kekule_form_mean_nothing(text, seed):
    assert species(parse_reaction(respell(text, seed)).inputs) == species(
        parse_reaction(text).inputs
    )
