"""Text formats, MDL files and round trips."""

import pytest
from rdkit import Chem
from rdkit.Chem import rdChemReactions

from rxndesk.chem.formats import (
    MAX_INPUT_BYTES,
    Scheme,
    read_bytes,
    read_file,
    read_text,
    write_ket,
    write_rxn,
)
from rxndesk.chem.parser import parse_reaction
from rxndesk.errors import InputError

ACYLATION = "CC(=O)Cl.NCc1ccccc1>CCN(CC)CC>CC(=O)NCc1ccccc1"
ROUND_TRIPS = [
    ACYLATION,
    "CC(=O)Cl.NCc1ccccc1",
    "Brc1ccccc1.OB(O)c1ccccc1>CC#N->[Pd](Cl)(Cl)<-N#CC>c1ccc(-c2ccccc2)cc1",
    "CI.Oc1ccccc1>[K+].[K+].[O-]C([O-])=O.[Na+].[I-]>COc1ccccc1 |f:2.3.4,5.6|",
    "C[C@H](N)c1ccccc1.CC(=O)Cl>>C[C@H](NC(C)=O)c1ccccc1 |&1:1,14|",
    "C[C@@H](O)[C@H](N)C[C@H](C)F |o1:1,3|",
    "C[C@H](N)C(=O)O.C[C@@H](N)C(=O)O.C[S@](=O)c1ccccc1",
    "C/C=C/C(=O)O.C/C=C\\CO.CC=CCN.CC(O)CC",
    "COC(=O)CN.Cl.O=C(Cl)c1ccccc1>> |f:0.1|",
    "NCc1ccccc1.Cl>CCN(CC)CC.Cl>",
    "CCBr>CC(=O)O.CC(=O)O.[Pd].O> |f:1.2.3|",
    "CC=O>[Na].[NaH].[Li]CCCC.[Zn].[Cu]I.[H][H].CC(C)C[AlH]CC(C)C>",
    "CC=O>[Na+].[BH4-].[Li+].[AlH4-].[C-]#[O+].CCCC[SnH](CCCC)CCCC.[Mg].[C]>",
    "[2H]C([2H])([2H])[13CH2]O>CC1(C)CCCC(C)(C)N1[O]>",
    "c1cc[nH]c1.O=[N+]([O-])c1ccccc1>[Fe+2].c1cc[cH-]c1.c1cc[cH-]c1>",
    "C[C@@]12CC[C@@H](C[C@H]1O)C2(C)C.O[C@H]1CC[C@@H](N)CC1",
]


def molfile(smiles, v3000=False):
    return Chem.MolToMolBlock(Chem.MolFromSmiles(smiles), forceV3000=v3000)


def rxn_v2000(smiles):
    reaction = rdChemReactions.ReactionFromSmiles(smiles)
    return rdChemReactions.ReactionToRxnBlock(reaction, separateAgents=True)


def only(text):
    [scheme] = read_text(text)
    return scheme


@pytest.mark.parametrize("smiles", ROUND_TRIPS)
def test_rxn_round_trip(smiles):
    reaction = parse_reaction(smiles)
    assert only(write_rxn(reaction)) == Scheme(reaction)


@pytest.mark.parametrize("smiles", ROUND_TRIPS)
def test_ket_round_trip(smiles):
    conditions = "Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq; 1,4-dioxane/water 4:1, 90 °C, 16 h"
    scheme = Scheme(parse_reaction(smiles), conditions)
    assert only(write_ket(scheme)) == scheme


def test_other_programs_read_our_rxn_with_its_agent_and_enantiomer():
    from indigo import Indigo

    ours = parse_reaction("C[C@H](N)c1ccccc1.CC(=O)Cl>CCN(CC)CC>C[C@H](NC(C)=O)c1ccccc1")
    assert parse_reaction(Indigo().loadReaction(write_rxn(ours)).smiles()) == ours


@pytest.mark.parametrize("form", ["json", "cdxml", "rxnfile"])
def test_a_reaction_that_indigo_laid_out_and_wrote(form):
    from indigo import Indigo

    smiles = "C[C@H](N)c1ccccc1.C/C=C/C(=O)Cl>[Na+].[OH-]>C[C@H](NC(=O)/C=C/C)c1ccccc1 |f:2.3|"
    indigo = Indigo()
    indigo.setOption("molfile-saving-mode", "3000")
    theirs = indigo.loadReaction(smiles)
    theirs.layout()
    assert only(getattr(theirs, form)()).reaction == parse_reaction(smiles)


def test_smiles_keeps_the_typed_text():
    assert only("CC(=O)Cl.NCc1ccccc1>>\n").reaction.text == "CC(=O)Cl.NCc1ccccc1>>\n"


def test_a_list_of_reactions_gives_one_scheme_a_line():
    schemes = read_text(f"{ACYLATION}\n\nCCO>>CC=O\n")
    assert [s.reaction for s in schemes] == [parse_reaction(ACYLATION), parse_reaction("CCO>>CC=O")]


@pytest.mark.parametrize("separator", ["\n", " ", " + ", ".", ", ", "; "])
def test_inchis_are_reactants(separator):
    salt = "InChI=1S/C3H7NO2.ClH/c1-6-3(5)2-4;/h2,4H2,1H3;1H"
    scheme = only(f"InChI=1S/C2H3ClO/c1-2(3)4/h1H3{separator}{salt}")
    assert scheme == Scheme(parse_reaction("CC(=O)Cl.COC(=O)CN.Cl |f:1.2|"))


@pytest.mark.parametrize("v3000", [False, True])
@pytest.mark.parametrize("tidy", [str, str.lstrip, lambda text: "\n\n" + text])
def test_molfile_survives_a_paste_that_changed_its_blank_lines(v3000, tidy):
    smiles = "C/C=C/[C@H](N)C(=O)O"
    assert only(tidy(molfile(smiles, v3000))).reaction == parse_reaction(smiles)


@pytest.mark.parametrize("salt", ["COC(=O)CN.Cl", "COC(=O)C[NH3+].[Cl-]"])
def test_a_page_saved_as_one_molfile_has_a_salt_and_its_partner(salt):
    reactants = only(molfile(f"{salt}.O=C(Cl)c1ccccc1")).reaction.reactants
    assert set(reactants) == set(parse_reaction(f"{salt}.O=C(Cl)c1ccccc1 |f:0.1|").reactants)


def test_sdf_records_are_reactants_and_its_fields_are_mentioned():
    scheme = only(f"{molfile('CC(=O)Cl')}> <Lot>\n7\n\n$$$$\n{molfile('CN.Cl')}$$$$\n")
    assert scheme.reaction == parse_reaction("CC(=O)Cl.CN.Cl |f:1.2|")
    assert scheme.notes == ("The data fields were not read: Lot.",)


def test_rxn_v2000_with_an_agent():
    assert only(rxn_v2000(ACYLATION)).reaction == parse_reaction(ACYLATION)


@pytest.mark.parametrize(
    ("label", "expected"),
    [("Boc", "CNC(=O)OC(C)(C)C"), ("Ac ", "CNC(C)=O"), ("Ts ", "CNS(=O)(=O)c1ccc(C)cc1")],
)
def test_abbreviations_as_atom_symbols_expand(label, expected):
    assert only(molfile("CNF").replace(" F  ", f" {label}")).reaction == parse_reaction(expected)


def test_an_alias_expands_and_the_stereocentre_beside_it_stays():
    text = molfile("C[C@H](N)O").replace("M  END", "A    4\nOMe\nM  END")
    assert only(text).reaction == parse_reaction("C[C@H](N)OC")


def test_rdf_gives_a_scheme_for_each_record_with_its_fields():
    first, second = read_text(
        "$RDFILE 1\n$DATM 01/02/26 10:00\n"
        f"$RFMT $RIREG 1\n{rxn_v2000('CCO>>CC=O')}"
        f"$DTYPE RXN:VARIATION(1):SOLVENT(1):MOL\n$DATUM $MFMT\n{molfile('ClCCl')}"
        "$DTYPE RXN:VARIATION(1):CONDITIONS\n$DATUM PCC, rt\n"
        "$DTYPE RXN:VARIATION(1):TEMP\n$DATUM 298\n"
        "$DTYPE RXN:VARIATION(2):CONDITIONS\n$DATUM MnO2\n"
        f"$RFMT\n{write_rxn(parse_reaction(ACYLATION))}"
    )
    assert (first.reaction, first.conditions) == (parse_reaction("CCO>ClCCl>CC=O"), "PCC, rt")
    assert first.notes == (
        "These data fields were not read: RXN:VARIATION(1):TEMP, RXN:VARIATION(2):CONDITIONS.",
    )
    assert second == Scheme(parse_reaction(ACYLATION))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows(tmp_path, encoding):
    path = tmp_path / "step.dat"
    path.write_text(rxn_v2000(ACYLATION), encoding=encoding, newline="\r\n")
    assert read_file(path)[0].reaction == parse_reaction(ACYLATION)


@pytest.mark.parametrize(
    ("text", "smiles"), [(molfile("CCO"), "CCO"), (rxn_v2000(ACYLATION), ACYLATION)]
)
def test_mdl_clipboard_lines_follow_their_lengths(text, smiles):
    packed = b"".join(bytes([len(line)]) + line for line in text.encode().splitlines())
    assert read_bytes(packed + b"\0")[0].reaction == parse_reaction(smiles)


POLYMER = "M  STY  1   1 SRU\nM  SAL   1  1   2\nM  END"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        (molfile("CCF").replace(" F  ", " R1 "), "“R1” is an R-group"),
        (molfile("CCF").replace(" F  ", " Ar "), "“Ar” is an R-group"),
        (molfile("CCF").replace(" F  ", " Xyz"), "“Xyz” is not a known abbreviation"),
        (molfile("CCF").replace("M  END", "M  ALS   3  2 F F   Cl  \nM  END"), "atom list"),
        (molfile("CCF").replace("  2  3  1", "  2  3  5"), "query bond"),
        (molfile("CCC").replace("M  END", POLYMER), "polymer"),
        (molfile("CCC")[:150], "damaged"),
        (molfile("CCC") + molfile("CCO"), "damaged"),
        (molfile(""), "no structure"),
        (rxn_v2000(ACYLATION).rpartition("$MOL")[0], "announces 4 structures and holds 3"),
        (rxn_v2000(ACYLATION)[:-40], "Agent 1: The structure is damaged"),
        (write_rxn(parse_reaction(ACYLATION))[:900], "damaged"),
        (rxn_v2000("CCl.CC(C)(C)C>>CC").replace(" C  ", " N  "), "Reactant 2: nitrogen has four"),
        ("$RDFILE 1\n", "no reactions"),
        (f"$RDFILE 1\n$RFMT\n{rxn_v2000('CO>>C=O')}$RFMT\n$RXN\n", "Record 2: .*damaged"),
        ("InChI=1S/C2H6O/c1-2-", "InChI 1 is damaged"),
        ('{"root": {"nodes": [{"$ref": "mol0"}]}}', "damaged"),
        ('{"root": {"nodes": []}}', "empty"),
        ("<cml><molecule/></cml>", "not a ChemDraw drawing"),
        ("CCO>>CC=O\nC(C>>C", "Line 2"),
    ],
    ids=lambda value: value[:24].split("\n")[0],
)
def test_bad_input_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be opened"),
        (b"", "empty"),
        (b"C" * (MAX_INPUT_BYTES + 1), r"too large \(limit 10 MB\)"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a chemical file"),
    ],
    ids=["missing", "empty", "oversize", "picture"],
)
def test_bad_files_are_refused_by_name(tmp_path, content, cause):
    path = tmp_path / "step.rxn"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"^step\.rxn: .*{cause}"):
        read_file(path)


def test_rxn_from_an_electronic_notebook(data_dir):
    [scheme] = read_file(data_dir / "wild" / "findmolecule_eln.rxn")
    formulas = [component.formula for component in scheme.reaction.reactants]
    assert len(formulas) == 5
    assert formulas[:4] == ["C4H9NO", "C44H32P2", "C6H3BrN2S", "CCs2O3"]
    assert scheme.reaction.products[0].smiles == "c1nc(N2CCOCC2)c2ccsc2n1"
