import time

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rxndesk.chem.conditions import (
    MAX_LENGTH,
    Conditions,
    Kind,
    parse_conditions,
    remove_item,
    replace_item,
)
from rxndesk.chem.quantities import Amount
from rxndesk.chem.reagents import ReagentBook, Role
from rxndesk.errors import InputError

SUZUKI = "Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq, dioxane/water 4:1, 90 C, 16 h"
ETHANOL_INCHI = "InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3"


def chips(text):
    """The labels, with a question mark before each unknown one."""
    items = parse_conditions(text).items
    return " | ".join("?" * (item.kind is Kind.UNKNOWN) + item.label for item in items)


def smiles(text):
    return [component.smiles for component in parse_conditions(text).components]


def test_a_suzuki_line():
    conditions = parse_conditions(SUZUKI)
    assert [(SUZUKI[slice(*item.span)], item.role, item.amount) for item in conditions.items] == [
        ("Pd(dppf)Cl2 (5 mol%)", Role.CATALYST, Amount(5, "mol%")),
        ("K2CO3 2 eq", Role.BASE, Amount(2, "eq")),
        ("dioxane", Role.SOLVENT, Amount(4, "share")),
        ("water", Role.SOLVENT, Amount(1, "share")),
        ("90 C", None, None),
        ("16 h", None, None),
    ]
    assert [part.formula for part in conditions.components[1:]] == ["CK2O3", "C4H8O2", "H2O"]
    assert (conditions.temperature_c, conditions.time_h, conditions.warnings) == (90, 16, ())
    assert msgspec.json.decode(msgspec.json.encode(conditions), type=Conditions) == conditions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("K2CO3,1,4-dioxane,N,N-dimethylformamide", "K2CO3 | dioxane | DMF"),
        ("2,6-lutidine 1,5 eq, 0,5 h", "2,6-lutidine (1.5 eq) | 0,5 h"),
        ("H2 (50 psi), 10% Pd/C, THF/H2O", "H2 (50 psi) | Pd/C (10%) | THF | water"),
        ("H2/Pd/C", "H2 | Pd/C"),
        ("4 M HCl in dioxane", "HCl (4 M) | dioxane"),
        ("HCl 4 M dioxane", "HCl (4 M) | dioxane"),
        ("cat. DMAP; sat. aq. NaHCO3\nNaOH(aq)", "DMAP (cat.) | NaHCO3 (sat., aq.) | NaOH (aq)"),
        ("5 mol% CuI 2 eq KOH DMSO 80C 2h", "CuI (5 mol%) | KOH (2 eq) | DMSO | 80 °C | 2h"),
        ("CuI 5 mol% KOH 2 eq DMSO", "CuI (5 mol%) | KOH (2 eq) | DMSO"),
        ("Pd(PPh3)4 2 M Na2CO3 DME", "Pd(PPh3)4 | Na2CO3 (2 M) | DME"),
        ("CuCl 2 eq", "CuCl (2 eq)"),
        ("K2CO3, 2 eq, DMF, 0.1 M", "K2CO3 (2 eq) | DMF | 0.1 M"),
        ("Cs₂CO₃ (6.65 g, 20.0 mmol)", "Cs2CO3 (6.65 g, 20 mmol)"),
        ("n-BuLi (2.5 M in hexanes, 1.1 equiv.)", "n-BuLi (2.5 M, 1.1 eq) | hexane"),
        ("1) NaH, THF 2) MeI", "1) | NaH | THF | 2) | MeI"),
        ("LDA then MeI", "LDA | then | MeI"),
        ("THF -78 - -30 2) DMF", "THF | -78 °C to -30 °C | 2) | DMF"),
        ("4:1 MeOH/H2O", "MeOH (4 parts) | water (1 part)"),
        ("THF-water (4:1, 5 mL)", "THF (4 parts) | water (1 part) | 5 mL"),
        ("dioxane - H2O, tAmOMe + Et2O", "dioxane | water | tAmOMe | Et2O"),
        ("K3PO4.3H2O, morpholine·HCl", "K3PO4·3H2O | morpholine·HCl"),
        ("base: K2CO3\n- toluene\nT = 80 C", "K2CO3 | toluene | 80 °C"),
        (f"584-08-7, {ETHANOL_INCHI}, rt", "K2CO3 | EtOH | rt"),
    ],
)
def test_lines_as_chemists_type_them(text, expected):
    assert chips(text) == expected
    assert parse_conditions(text).warnings == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FooPhos (5 mol%), THF", "?FooPhos (5 mol%) | THF"),
        ("Pd(OAc)2 FooPhos K2CO3", "Pd(OAc)2 | ?FooPhos | K2CO3"),
        ("sodium dodecyl sulfate", "?sodium dodecyl sulfate"),
        ("2-chloro pyridine", "?2-chloro pyridine"),
        ("pyridine-2-thiol, pyridine N-oxide", "?pyridine-2-thiol | ?pyridine N-oxide"),
        ("2,3-dimethylfoo, (R,R)-FooPhos", "?2,3-dimethylfoo | ?(R,R)-FooPhos"),
        ("Pd(foo)2, Ir/C, ligand B, DMPAO-iPr", "?Pd(foo)2 | ?Ir/C | ?ligand B | ?DMPAO-iPr"),
        ("MeI (2), 90, -300 C", "MeI | ?2 | ?90 | ?-300 C"),
        ("InChI=1S/broken,1/x", "?InChI=1S/broken,1/x"),
    ],
)
def test_unknown_words_are_named_and_lend_no_part_of_themselves(text, expected):
    conditions = parse_conditions(text)
    assert chips(text) == expected
    for name, warning in zip(conditions.unknown, conditions.warnings, strict=True):
        assert f'"{name}"' in warning


def test_an_unknown_name_gets_a_suggestion_and_can_be_defined():
    assert "Did you mean Xantphos" in parse_conditions("Xantfos").warnings[0]
    ReagentBook.load().define("L 12, batch 2", "CP(C)CC", Role.LIGAND)
    assert chips("L 12, batch 2 (5 mol%), THF") == "L 12, batch 2 (5 mol%) | THF"


def test_a_ratio_that_fits_no_mixture_is_reported():
    assert parse_conditions("THF/H2O 1:1:1").warnings == (
        'The ratio "1:1:1" fits no mixture here.',
    )


def test_every_name_in_the_dictionary_survives_in_a_line():
    book = ReagentBook.load()
    for reagent in book.reagents:
        for name in filter(None, (*reagent.names, reagent.cas)):
            items = parse_conditions(f"rt, {name} 2 eq, 1 h", book).items
            assert [item.label for item in items] == ["rt", f"{reagent.name} (2 eq)", "1 h"], name


def test_names_come_before_smiles():
    conditions = parse_conditions("NBS, NCS, NIS, BOP, CO")
    formulas = ["C4H4BrNO2", "C4H4ClNO2", "C4H4INO2", "C12H22F6N6OP2", "CO"]
    assert [component.formula for component in conditions.components] == formulas
    assert conditions.warnings == ()


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("NCO", "CH5NO"), ("CO/C=C/C", "C4H8O"), ("CC(=O)O[Pd]OC(C)=O", "Pd(OAc)2")],
)
def test_a_word_read_as_smiles_is_reported(text, meaning):
    conditions = parse_conditions(f"{text} (2 eq), THF")
    assert len(conditions.components) == 2
    [warning] = conditions.warnings
    assert f'"{text}"' in warning
    assert f"SMILES of {meaning}." in warning


@pytest.mark.parametrize(
    "text",
    [
        "MW",
        "N2",
        "under Ar",
        "blue LED",
        "450 nm",
        "None",
        "4 Å MS",
        "no CuI",
        "without sodium hydride",
    ],
)
def test_notes_add_no_structure(text):
    conditions = parse_conditions(text)
    assert [item.kind for item in conditions.items] == [Kind.NOTE]
    assert conditions.components == ()


def test_aqueous_adds_water_once_and_a_hydrate_keeps_its_count():
    assert smiles("aq. HCl") == smiles("aq. HCl, water") == ["Cl", "O"]
    [hydrate] = parse_conditions("CuSO4·5H2O").components
    assert hydrate.weight_g_mol == pytest.approx(249.69, abs=0.01)


@pytest.mark.parametrize(
    ("text", "temperature_c", "time_h"),
    [
        ("120°C, 20min", 120, 1 / 3),
        ("rt, 2 d", 25, 48),
        ("−78 ºC, 1 h 30 min", -78, 1.5),
        ("THF, - 78 C", -78, None),
        ("-78 - -30", -30, None),
        ("80-120°C, 6-12h", 120, 12),
        ("0 °C to rt, >12h", 25, 12),
        ("80 C - 16 h", 80, 16),
        ("0 C 1 h then 60 C 2 h", 60, 3),
        ("373.15 K", 100, None),
        ("reflux, overnight", None, None),
        ("0 C, 1 h, then reflux overnight", None, None),
    ],
)
def test_temperature_and_time(text, temperature_c, time_h):
    conditions = parse_conditions(text)
    assert (conditions.temperature_c, conditions.time_h) == pytest.approx((temperature_c, time_h))
    assert conditions.unknown == ()


@pytest.mark.parametrize(
    ("text", "index", "expected"),
    [
        (SUZUKI, 0, "K2CO3 2 eq, dioxane/water 4:1, 90 C, 16 h"),
        (SUZUKI, 2, "Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq, water, 90 C, 16 h"),
        (SUZUKI, 3, "Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq, dioxane, 90 C, 16 h"),
        (SUZUKI, 5, "Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq, dioxane/water 4:1, 90 C"),
        ("THF", 0, ""),
        ("THF/MeOH/H2O (3:2:1), rt", 1, "THF/H2O (3:1), rt"),
        ("THF/H2O (4:1), rt", 0, "H2O, rt"),
        ("NaOH, 4:1 MeOH/H2O, rt", 1, "NaOH, H2O, rt"),
        ("NaOH THF/H2O", 1, "NaOH H2O"),
        ("4 M HCl in dioxane, rt", 1, "4 M HCl, rt"),
        ("4 M HCl in dioxane", 0, "dioxane"),
        ("BuLi (2.5 M in hexane, 1 eq), THF", 1, "BuLi (2.5 M, 1 eq), THF"),
        ("LDA, THF, -78 C", 1, "LDA, -78 C"),
        ("1) NaH, THF; 2) MeI", 1, "1) THF; 2) MeI"),
        ("1) NaH, THF; 2) MeI", 2, "1) NaH; 2) MeI"),
        ("NaH (2 eq), THF, rt", 1, "NaH (2 eq), rt"),
        ("NaH, THF\nMeI", 1, "NaH\nMeI"),
        ("base: K2CO3\nsolvent: THF", 0, "solvent: THF"),
        ("THF, T = 80 C", 1, "THF"),
    ],
)
def test_removing_an_item_leaves_a_clean_line(text, index, expected):
    assert remove_item(parse_conditions(text), index) == expected


def test_replacing_an_item_changes_only_its_words():
    conditions = parse_conditions(SUZUKI)
    assert replace_item(conditions, 1, " CsF 3 eq ") == SUZUKI.replace("K2CO3 2 eq", "CsF 3 eq")
    assert replace_item(conditions, 2, "THF") == SUZUKI.replace("dioxane", "THF")
    assert replace_item(conditions, 1, " ") == SUZUKI.replace("K2CO3 2 eq, ", "")


PIECES = ["THF", "Pd/C", "2 eq", "4:1", "rt", "aq.", "Foo", "CCO", "1", "no ", *" ,;/()-.:\n\0é"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_word_is_lost_and_every_item_can_be_removed(text):
    conditions = parse_conditions(text)
    spans = [span for item in conditions.items for span in (item.span, item.ratio_span) if span]
    covered = {position for span in spans for position in range(*span)}
    assert [mark for at, mark in enumerate(text) if mark.isalnum() and at not in covered] == []
    for index in range(len(conditions.items)):
        assert len(remove_item(conditions, index)) < len(text)


def test_overlong_text_is_refused():
    with pytest.raises(InputError, match="limit 2,000"):
        parse_conditions("x" * (MAX_LENGTH + 1))


@pytest.mark.parametrize("unit", ["1", "1,", "(", "x ", "C/", "1:", "-", "a.", "aq ", "THF/", " "])
def test_repetitive_text_at_the_limit_stays_quick(unit):
    started = time.process_time()
    parse_conditions((unit * MAX_LENGTH)[:MAX_LENGTH])
    assert time.process_time() - started < 3
