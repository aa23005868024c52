import pytest
from hypothesis import given
from hypothesis import strategies as st

from rxndesk import InputError, parse_reaction
from rxndesk.chem.parser import parse_component


def smiles_of(side):
    return [component.smiles for component in side]


def test_a_dative_bond_is_no_arrow():
    reaction = parse_reaction(
        "Brc1ccccc1.OB(O)c1ccccc1>CC#N->[Pd](Cl)(Cl)<-N#CC>c1ccc(-c2ccccc2)cc1"
    )
    assert [len(reaction.reactants), len(reaction.agents), len(reaction.products)] == [2, 1, 1]
    assert parse_reaction(reaction.smiles) == reaction


@pytest.mark.parametrize(
    "text",
    [
        "CI.Oc1ccccc1.[K+].[K+].[O-]C([O-])=O>>COc1ccccc1 |f:2.3.4|",
        "CI.Oc1ccccc1.([K+].[K+].[O-]C([O-])=O)>>COc1ccccc1",
        "CI.Oc1ccccc1.[K+].[K+].[O-]C([O-])=O>>COc1ccccc1",
        "CI.Oc1ccccc1.[K+]~[K+]~[O-]C([O-])=O>>COc1ccccc1",
    ],
)
def test_a_salt_is_one_component_and_stays_one(text):
    reaction = parse_reaction(text)
    assert [c.formula for c in reaction.reactants] == ["CH3I", "C6H6O", "CK2O3"]
    assert parse_reaction(reaction.smiles) == reaction


def test_a_charge_can_be_written_as_a_run_of_signs():
    assert smiles_of(parse_reaction("CC=O>[Fe+++]>").agents) == ["[Fe+3]"]


def test_a_grouped_hydrochloride_is_weighed_as_the_salt():
    reaction = parse_reaction("COC(=O)CN.O=C(Cl)c1ccccc1.Cl>> |f:0.2|")
    assert [round(c.weight_g_mol, 2) for c in reaction.reactants] == [125.56, 140.57]
    assert reaction.reactants[0].ion == ("[M+H]+", pytest.approx(90.055, abs=1e-3))


def test_a_racemate_stays_racemic():
    racemic = parse_reaction("C[C@H](N)c1ccccc1.CC(=O)Cl>>C[C@H](NC(C)=O)c1ccccc1 |&1:1,14|")
    again = parse_reaction(racemic.smiles)
    assert again == racemic
    assert ["&1" in c.smiles for c in again.inputs + again.products] == [True, False, True]
    assert again != parse_reaction(racemic.smiles.split()[0])


def test_chemotions_layout_has_reagents_and_solvents():
    reaction = parse_reaction("CC(=O)Cl.NCc1ccccc1>CCN(CC)CC>ClCCl>CC(=O)NCc1ccccc1")
    assert smiles_of(reaction.agents) == ["CCN(CC)CC", "ClCCl"]
    assert smiles_of(reaction.products) == ["CC(=O)NCc1ccccc1"]


@pytest.mark.parametrize(
    "text",
    [
        "CC(=O)Cl.NCc1ccccc1",
        "  CC(=O)Cl . NCc1ccccc1 >> \n",
        "CC(=O)Cl + NCc1ccccc1 ->",
        "CC(=O)Cl + NCc1ccccc1 →",
        '\ufeff"CC(=O)Cl.NCc1ccccc1>>"\r\n',
        "CC(=O)Cl\u00a0NCc1ccccc1",
        "[CH3:1][C:2](=[O:3])Cl.[NH2:4]CC1=CC=CC=C1>>",
    ],
)
def test_ways_of_typing_one_reaction(text):
    reaction = parse_reaction(text)
    assert reaction.smiles == "CC(=O)Cl.NCc1ccccc1>>"
    assert reaction.text == text


def test_co_in_a_reaction_is_methanol():
    assert parse_reaction("CC(=O)Cl>CO>").agents[0].formula == "CH4O"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("CC(=O)Cl.CN(C)(C)C>>CC(=O)NC", "Reactant 2: nitrogen has four bonds and no charge"),
        ("CC>C(C)(C)(C)(C)C>CC", "Agent 1: carbon has five bonds"),
        ("CC>>CC.c1ccnc1", r"Product 2: .*\[nH\]"),
        ("CC.Cc", "Reactant 2: carbon is written as aromatic"),
        ("CC.C1CC", "Reactant 2: ring 1 .* never closed"),
        ("CC(C", "round bracket"),
        ("(CC.O", "round bracket"),
        ("C[NH3", "square bracket"),
        ("CC.[Xx]", r"Reactant 2: \[Xx\] is not an element"),
        ("CCO.K2CO3", "Reactant 2: “K2CO3” is not SMILES"),
        ("CCO ethanol", "Reactant 2: “ethanol” is not SMILES"),
        ("CCOé", "Reactant 1: .*“é”"),
        ("*C(=O)Cl.CN", "Reactant 1: it has an R-group"),
        ("CN.[R1]C(=O)Cl", r"Reactant 2: \[R1\] is an R-group"),
        ("CCOCC |Sg:n:1,2::ht|", "polymer"),
        ("CCO>>CC=O>>CC(=O)O", "two or more arrows"),
        ("CCO>CC=O", "single “>”"),
        ("CCO>>CC=O\nCCN>>CC=N", "several reactions"),
        (">>CCO", "no reactants"),
        ("", "no reactants"),
        ("CC.O>>CCO |f:1.2|", "f:1.2"),
        ("CC.O |f:0.7|", "f:0.7"),
        ("CC |&1:9|", "atom that is not there"),
        ("CC |f:0", "no closing"),
        ("C" * 60_000, "limit 50,000 characters"),
        ("C" * 2_001, "limit 2,000 atoms"),
        (".".join(["C" * 900] * 3), "limit 2,000 atoms"),
        ("C." * 101, "limit 100"),
        ("C1CC1" * 201, "limit 200"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_reaction(text)


def test_a_permanent_cation_is_seen_without_a_proton():
    assert parse_component("C[N+](C)(C)C.[I-]").ion == ("[M]+", pytest.approx(74.096, abs=1e-3))


@given(st.lists(st.sampled_from([*"CNOcn12()=#.>~|@/ ", "[Pd]", "[O-]", "->", "f:0.1", "&1:0"])))
def test_any_text_is_refused_or_reads_back_the_same(pieces):
    try:
        reaction = parse_reaction("C" + "".join(pieces))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert parse_reaction(reaction.smiles) == reaction
