import csv
import json
import re
from collections import defaultdict

import pytest

from rxndesk.chem.conditions import parse_conditions
from rxndesk.chem.names import spelling
from rxndesk.chem.normal_form import species
from rxndesk.chem.parser import parse_component
from rxndesk.chem.reagents import ReagentBook, Role, element_counts
from rxndesk.errors import InputError


@pytest.fixture
def book():
    return ReagentBook.load()


def test_the_dictionary_is_large_and_has_every_role(book):
    assert len(book.reagents) >= 700
    assert {reagent.role for reagent in book.reagents} == set(Role)


def test_every_structure_is_neutral_and_has_its_written_formula(book):
    wrong = [
        (reagent.name, reagent.formula, reagent.component.formula)
        for reagent in book.reagents
        if element_counts(reagent.formula) != element_counts(reagent.component.formula)
        or re.search("[+-]", reagent.component.formula)
    ]
    assert wrong == []


def test_every_cas_number_has_its_check_digit(book):
    numbered = [reagent for reagent in book.reagents if reagent.cas]
    assert len(numbered) > 600
    for reagent in numbered:
        assert re.fullmatch(r"\d{2,7}-\d\d-\d", reagent.cas), reagent.name
        *digits, check = map(int, reagent.cas.replace("-", ""))
        total = sum(place * digit for place, digit in enumerate(reversed(digits), start=1))
        assert total % 10 == check, reagent.name


def test_no_name_or_number_is_claimed_twice(book):
    claims = defaultdict(set)
    for reagent in book.reagents:
        for name in filter(None, (*reagent.names, reagent.cas)):
            claims[spelling(name)].add(reagent)
    assert [name for name, owners in claims.items() if len(owners) > 1] == []


def test_a_precatalyst_holds_the_ligand_in_its_name(book):
    matches = [re.fullmatch(r"(.+) Pd G\d", reagent.name) for reagent in book.reagents]
    precatalysts = [match for match in matches if match]
    assert len(precatalysts) >= 50
    for match in precatalysts:
        ligand, whole = (species([book.find(name).component]) for name in (match[1], match[0]))
        assert {*ligand, "[Pd+2]"} < set(whole), match[0]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("k2co3", "K2CO3"),
        (" Potassium  Carbonate ", "K2CO3"),
        ("K₂CO₃", "K2CO3"),
        ("584-08-7", "K2CO3"),
        ("0584-08-07", "K2CO3"),
        ("Pd2dba3", "Pd2(dba)3"),
        ("P(Ph)3 ", "PPh3"),
        ("X‑PHOS", "XPhos"),
        ("XPhos-Pd-G3", "XPhos Pd G3"),
        ("tert-BuOK", "KOtBu"),
        ("t-butanol", "tBuOH"),
        ("NaO-t-Bu", "NaOtBu"),
        ("BF3•OEt2", "BF3·OEt2"),
        ("EDC.HCl", "EDC·HCl"),
        ("Hunig’s base", "DIPEA"),
        ("[Ni(COD)(DQ)]", "Ni(cod)(DQ)"),
        ("CO", "CO"),
        ("Co", "Co"),
        ("CoCl2", "CoCl2"),
        ("COCl2", "phosgene"),
        ("(COCl)2", "(COCl)2"),
    ],
)
def test_find_forgives_typing(book, typed, name):
    assert book.find(typed).name == name


@pytest.mark.parametrize("typed", ["", "-", "co", "cocl2", "Hf", "N(C)S", "67561", "FooPhos"])
def test_find_does_not_guess(book, typed):
    assert book.find(typed) is None


def test_names_and_suggestions(book):
    assert {"K2CO3", "potassium carbonate"} < set(book.names())
    assert book.suggest("K2C03")[0] == "K2CO3"
    assert book.suggest("Xantfos")[0] == "Xantphos"
    assert book.suggest("qqqqqq") == ()


@pytest.mark.parametrize(
    ("smiles", "name"),
    [
        ("[K]OC(=O)O[K]", "K2CO3"),
        ("CC(=O)O[Pd]OC(C)=O", "Pd(OAc)2"),
        ("CCN=C=NCCC[NH+](C)C.[Cl-]", "EDC·HCl"),
        ("CO", "MeOH"),
        ("[Pd]", "Pd"),
        ("[Pd]" + ".O=C(/C=C/c1ccccc1)/C=C/c1ccccc1" * 2, "Pd(dba)2"),
        ("[Pd].[Pd]" + ".O=C(/C=C/c1ccccc1)/C=C/c1ccccc1" * 3, "Pd2(dba)3"),
        ("[Pd].O=C(/C=C/c1ccccc1)/C=C/c1ccccc1", None),
        ("COC", None),
    ],
)
def test_name_of_a_drawn_reagent(book, smiles, name):
    assert book.name_of(parse_component(smiles)) == name


def test_name_of_declines_between_two_equal_entries(book):
    book.define("first", "CCCCCCCCCP", Role.LIGAND)
    assert book.name_of(parse_component("PCCCCCCCCC")) == "first"
    book.define("second", "CCCCCCCCCP", Role.LIGAND)
    assert book.name_of(parse_component("PCCCCCCCCC")) is None


def test_own_reagents_are_saved_replaced_and_removed(book):
    book.define("L7", "CP(C)CC", Role.LIGAND)
    book.define("L7", "InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3", Role.SOLVENT)
    [saved] = ReagentBook.load().own
    assert (saved.name, saved.smiles, saved.formula, saved.role) == (
        "L7",
        "CCO",
        "C2H6O",
        "solvent",
    )
    book.remove("l7")
    assert book.find("L7") is None
    assert ReagentBook.load().own == ()


def test_two_books_keep_each_others_entries(book):
    other = ReagentBook.load()
    book.define("L1", "CP", Role.LIGAND)
    other.define("L2", "CCP", Role.LIGAND)
    assert [reagent.name for reagent in ReagentBook.load().own] == ["L1", "L2"]


def test_a_shipped_name_changes_meaning_only_on_request(book):
    with pytest.raises(InputError, match="already means DMA"):
        book.define("DMA", "CNC", Role.REAGENT)
    with pytest.raises(InputError, match="not one of your own"):
        book.remove("DMA")
    book.define("DMA", "CNC", Role.REAGENT, override=True)
    assert book.find("DMA").smiles == "CNC"
    book.remove("DMA")
    assert book.find("DMA").formula == "C4H9NO"


@pytest.mark.parametrize(
    ("name", "structure", "reason"),
    [
        (" ", "C", "needs a name"),
        ("a;b", "C", "semicolon"),
        ("L(1", "C", "unclosed bracket"),
        ("x" * 121, "C", "at most 120"),
        ("L1", "CN(C)(C)C", "The structure of .L1."),
    ],
)
def test_bad_definitions_save_nothing(book, name, structure, reason):
    with pytest.raises(InputError, match=reason):
        book.define(name, structure, Role.LIGAND)
    assert not book.path.exists()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"version": 1, "reag', "cannot be read"),
        (b"\xff\xfe", "cannot be read"),
        (b'{"version": 1, "reagents": [{"name": "L1"}]}', "cannot be read"),
        (b'{"version": 2, "shelves": {}}', "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_kept(book, content, reason):
    book.path.write_bytes(content)
    for action in (ReagentBook.load, lambda: book.define("L1", "CP", Role.LIGAND)):
        with pytest.raises(InputError, match=rf"reagents\.json.*{reason}"):
            action()
    assert book.path.read_bytes() == content


def test_a_structure_spoilt_in_the_file_is_named_when_used(book):
    book.define("L7", "CP(C)CC", Role.LIGAND)
    book.path.write_text(book.path.read_text().replace("CCP(C)C", "CCP(C"))
    with pytest.raises(InputError, match="The structure of L7"):
        parse_conditions("L7, THF")


def test_the_file_has_the_documented_layout(book):
    book.define("L7", "CP(C)CC", Role.LIGAND)
    entry = {"name": "L7", "synonyms": [], "role": "ligand", "smiles": "CCP(C)C"}
    assert json.loads(book.path.read_text()) == {
        "version": 1,
        "reagents": [entry | {"formula": "C4H11P", "cas": ""}],
    }


@pytest.mark.parametrize(
    ("table", "column", "at_least", "spelt_otherwise"),
    [
        ("suzuki_miyaura", "ligand", 11, set()),
        ("bms_ni_borylation", "ligand", 15, set()),
        # These tables leave the acid out of a salt, or put a cation's charge on its halogen.
        ("doyle_ch_arylation", "ligand", 10, {"PCy3 HBF4", "PnBu3 HBF4", "PMe3 HBF4"}),
        ("doyle_amidation", "reagent", 8, {"TCFH", "TFFH"}),
    ],
)
def test_names_mean_what_public_tables_draw(
    book, data_dir, table, column, at_least, spelt_otherwise
):
    with (data_dir / "yields" / f"{table}.csv").open(encoding="utf-8") as file:
        drawn = {row[f"{column}_name"]: row[column] for row in csv.DictReader(file)}
    known = [name for name in drawn if book.find(name)]
    different = {
        name
        for name in known
        if species([book.find(name).component]) != species([parse_component(drawn[name])])
    }
    assert len(known) >= at_least
    assert different <= spelt_otherwise
