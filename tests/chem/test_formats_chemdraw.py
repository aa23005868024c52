"""ChemDraw files, and through them the reading of a drawn page."""

import base64
import re
from pathlib import Path

import pytest
from indigo import Indigo
from rdkit import Chem
from rdkit.Chem import rdDepictor

from rxndesk.chem.formats import read_bytes, read_file, read_text
from rxndesk.chem.parser import parse_reaction
from rxndesk.errors import InputError

SAMPLE = Path(__file__).parents[1] / "fixtures" / "formats" / "benzoylation.cdxml"
PAGE = SAMPLE.read_text(encoding="utf-8")
REACTION = parse_reaction("COC(=O)CN.Cl.O=C(Cl)c1ccccc1>[Na+].[OH-]> |f:0.1,3.4|")
ARROW = re.search(r"<arrow .*/>", PAGE)[0]
HCL = re.search(r'<fragment id="30">.*', PAGE)[0]
PLUS = re.search(r'<t id="32".*', PAGE)[0]


def edited(*replacements):
    page = PAGE
    for old, new in replacements:
        assert old in page
        page = page.replace(old, new)
    [scheme] = read_text(page)
    return scheme


def as_cdx(cdxml):
    return base64.b64decode(Indigo().loadMolecule(cdxml).b64cdx())


def test_roles_abbreviations_salts_and_text():
    [scheme] = read_file(SAMPLE)
    assert scheme.reaction == REACTION
    assert scheme.conditions == "CH2Cl2, 0 °C, 2 h"
    assert scheme.notes == ("The text “2a” is not over or under an arrow, and was not read.",)


def test_binary_cdx_reads_like_cdxml():
    # Indigo, which writes the test's CDX, loses bare nicknames and unsized text.
    page = PAGE.replace(' NodeType="Nickname"><t p="104 111"><s>Ph</s></t></n>', "/>")
    content = as_cdx(re.sub("(?s)<s>CH</s>.*2 h</s>", '<s size="10">CH2Cl2, 0 ?C, 2 h</s>', page))
    [scheme] = read_bytes(content.replace(b"0 ?C", "0 °C".encode("cp1252")))
    assert scheme.reaction == parse_reaction("COC(=O)CN.Cl.CC(=O)Cl>[Na+].[OH-]> |f:0.1,3.4|")
    assert scheme.conditions == "CH2Cl2, 0 °C, 2 h"


@pytest.mark.parametrize("kind", [Chem.CDXMLFormat.CDXML, Chem.CDXMLFormat.CDX])
@pytest.mark.parametrize("smiles", ["C/C=C\\[C@H](N)C(=O)O", "C[C@H](N)c1ccccc1 |&1:1|"])
def test_stereo_as_chemdraws_own_library_writes_it(kind, smiles):
    mol = Chem.MolFromSmiles(smiles)
    rdDepictor.Compute2DCoords(mol)
    content = Chem.MolToCDXMLBlock(mol, kind)
    [scheme] = read_bytes(content if isinstance(content, bytes) else content.encode())
    assert scheme.reaction == parse_reaction(smiles)


def test_a_label_with_two_bonds_joins_each_to_its_own_atom():
    [scheme] = read_text(
        """<CDXML><page><fragment>
        <n id="1" p="0 0" Element="9"/><n id="2" p="40 0" Element="17"/>
        <n id="3" p="20 9" NodeType="Fragment" BondOrdering="5 4">
          <fragment ConnectionOrder="13 14">
            <n id="11" p="0 0" Element="8"/><n id="12" p="14 0"/>
            <n id="14" NodeType="ExternalConnectionPoint"/>
            <n id="13" NodeType="ExternalConnectionPoint"/>
            <b id="15" B="11" E="12"/><b id="16" B="13" E="11"/><b id="17" B="12" E="14"/>
          </fragment><t><s>OCH2</s></t></n>
        <b id="4" B="1" E="3"/><b id="5" B="3" E="2"/></fragment></page></CDXML>"""
    )
    assert scheme.reaction == parse_reaction("FCOCl")


def test_a_salt_drawn_as_ions_is_one_reactant():
    scheme = edited(
        ('Element="7" NumHydrogens="2"', 'Element="7" NumHydrogens="3" Charge="1"'),
        ('Element="17" NumHydrogens="1"', 'Element="17" NumHydrogens="0" Charge="-1"'),
    )
    assert (
        scheme.reaction.reactants == parse_reaction("COC(=O)C[NH3+].[Cl-].O=C(Cl)c1ccccc1").inputs
    )


def test_a_salt_needs_no_plus_sign_beside_it():
    assert edited((PLUS, "")).reaction == REACTION


def test_an_acid_written_as_a_caption_joins_its_base():
    caption = '<t id="30" p="25 128" BoundingBox="25 120 45 130"><s>·2HCl</s></t>'
    assert edited((HCL, caption)).reaction.reactants[0].formula == "C3H9Cl2NO2"


def test_an_acid_behind_a_plus_sign_is_a_reactant_of_its_own():
    reactants = edited(('p="30 125"', 'p="100 100"')).reaction.reactants
    assert [reactant.smiles for reactant in reactants] == ["COC(=O)CN", "Cl", "O=C(Cl)c1ccccc1"]


def test_an_arrow_that_points_left_swaps_the_sides():
    scheme = edited(
        ('Head3D="230 100 0" Tail3D="160 100 0"', 'Head3D="80 100 0" Tail3D="100 100 0"'),
    )
    assert scheme.reaction.products == REACTION.reactants[:1]


def test_an_arrow_as_older_versions_write_it():
    line = (
        '<graphic id="60" GraphicType="Line" ArrowType="FullHead" BoundingBox="230 100 160 100"/>'
    )
    assert edited((ARROW, line)) == edited()


def test_without_an_arrow_everything_is_a_reactant_and_the_text_is_mentioned():
    scheme = edited((ARROW, ""))
    assert scheme.reaction.reactants == REACTION.inputs
    assert scheme.conditions == ""
    assert "“CH2Cl2 0 °C, 2 h”" in scheme.notes[0]


def test_text_in_the_symbol_font_is_greek():
    scheme = edited(
        ("<page", '<fonttable><font id="7" name="Symbol"/></fonttable><page'),
        ("2 h</s>", '50 </s><s font="7">m</s><s>L</s>'),
    )
    assert scheme.conditions.endswith("50 µL")


def test_a_curved_arrow_is_no_second_step():
    scheme = edited((ARROW, ARROW + ARROW.replace('id="60"', 'id="69" AngularSize="120"')))
    assert scheme.reaction == REACTION
    assert "curved arrows" in scheme.notes[0]


def test_a_label_alone_over_the_arrow_is_a_condition():
    label = '<n id="71" p="190 65" NodeType="Unspecified"><t p="185 68"><s>DMAP</s></t></n>'
    scheme = edited((ARROW, f'{ARROW}<fragment id="70">{label}</fragment>'))
    assert (scheme.reaction, scheme.conditions) == (REACTION, "DMAP, CH2Cl2, 0 °C, 2 h")


REPEAT_UNIT = (
    '<bracketedgroup id="80" BracketedObjectIDs="12" BracketUsage="SRU" SRULabel="n">'
    '<bracketattachment id="81"><crossingbond id="82" BondID="16" InnerAtomID="12"/>'
    "</bracketattachment></bracketedgroup>"
)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (ARROW, ARROW + ARROW.replace('"60"', '"69"').replace(" 100 ", " 200 "), "two arrows"),
        ("<s>Ph</s>", "<s>R1</s>", "“R1” is an R-group"),
        ("<s>Ph</s>", "<s>Resin</s>", "“Resin” is not a known abbreviation"),
        (ARROW, ARROW + REPEAT_UNIT, "polymer"),
        ("</page>", "", "damaged"),
        ('B="42" E="44"', 'B="42" E="44" Order="2"', "Reactant 2: c"),
    ],
    ids=["two arrows", "R-group", "unknown label", "polymer", "malformed", "valence"],
)
def test_refusals_name_the_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        edited((old, new))


@pytest.mark.parametrize("kept_bytes", [10, 100, -10])
def test_a_cdx_that_is_cut_short_is_refused(kept_bytes):
    with pytest.raises(InputError, match="damaged"):
        read_bytes(as_cdx(PAGE)[:kept_bytes])


def test_cdxml_from_an_electronic_notebook(data_dir):
    [scheme] = read_file(data_dir / "wild" / "findmolecule_eln.cdxml")
    assert scheme.reaction == parse_reaction(
        "Brc1ncnc2sccc12>O=C([O-])[O-].[Cs+].[Cs+].C1COCCN1>c1nc(N2CCOCC2)c2ccsc2n1"
    )
    assert scheme.conditions == "Pd2dba3, BINAP, Dioxane, 105 °C, 24 h"
    assert scheme.notes == ()
