import lzma

import pytest
from rdkit import Chem

from rxndesk import InputError
from rxndesk.chem.edit_reading import UnusableRow
from rxndesk.chem.edits import apply_edits
from rxndesk.chem.notation import MAP_NUMBER
from rxndesk.chem.reaction import mixture_of, molecule
from rxndesk.models.combined import Blend
from rxndesk.models.products import Proposal, Proposals
from rxndesk.models.transformer.model import Opinion
from tests.mapped import MAPPED, PRODUCTS
from training.products.calibrate import fit_blend, fit_calibration, recalibrated
from training.products.evaluate import Attempt, Question, score
from training.products.hydroxyls import mend_hydroxyls
from training.products.labels import label_reaction
from training.products.sources import read_reactions

AMIDE = MAPPED[0]


@pytest.mark.parametrize("with_map", [True, False])
@pytest.mark.parametrize(("text", "product"), list(zip(MAPPED, PRODUCTS, strict=True)))
def test_replaying_a_lesson_rebuilds_its_product_and_its_atom_map(text, product, with_map):
    lesson = label_reaction(text if with_map else MAP_NUMBER.sub("]", text))
    mixture = mixture_of(lesson.partners)
    made = apply_edits(mixture, lesson.edits, {flip[:2]: flip[2] for flip in lesson.flips})
    assert made.smiles == lesson.product == product
    elements = [mixture.GetAtomWithIdx(index).GetSymbol() for index in made.atoms]
    assert elements == [atom.GetSymbol() for atom in molecule(product).GetAtoms()]
    assert sorted(made.atoms) == sorted(lesson.origin)


PHENOL = "[cH:6]1[cH:7][cH:8][cH:9][cH:10][c:11]1"
ACID = "[CH3:6][C:7](=[O:8])"
DEAD = "CCOC(=O)N=NC(=O)OCC"


@pytest.mark.parametrize("mapped_to_the_alcohol", [True, False])
@pytest.mark.parametrize(
    ("partner", "reagent", "recorded", "inverts"),
    [
        (PHENOL, DEAD, "@@", True),
        (PHENOL, DEAD, "", True),
        (PHENOL, "", "@@", True),
        (ACID, DEAD, "", True),
        (ACID, "", "@@", True),
        (ACID, "Cl", "@", False),
        (ACID, "Cl", "", False),
    ],
)
def test_the_right_hydroxyl_leaves_whichever_the_map_kept(
    partner, reagent, recorded, inverts, mapped_to_the_alcohol
):
    own, other = ("[OH:5]", "O") if mapped_to_the_alcohol else ("O", "[OH:5]")
    alcohol = f"[CH3:1][CH2:2][C{recorded and '@'}H:3]([CH3:4]){own}"
    product = f"{partner}[O:5][C{recorded}H:3]([CH2:2][CH3:1])[CH3:4]"
    lesson = mend_hydroxyls(label_reaction(f"{alcohol}.{partner}{other}>{reagent}>{product}"))
    mixture = mixture_of(lesson.partners)
    carbon, oxygen = mixture.GetSubstructMatch(Chem.MolFromSmarts("[CX4][OH]"))
    assert (oxygen not in lesson.origin) == inverts
    assert lesson.flips == (((carbon, carbon, True),) if inverts else ())
    made = apply_edits(mixture, lesson.edits, {flip[:2]: flip[2] for flip in lesson.flips})
    assert made.smiles == lesson.product


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[CH3:1]I.O>>[CH3:1]O", "incomplete"),
        ("[CH3:1][NH2:2].Cl>>[CH3:1][NH2:2].Cl", "nothing"),
        ("CCO>>CCS", "no likely atom map"),
    ],
)
def test_unusable_rows_say_why(text, reason):
    with pytest.raises(UnusableRow, match=reason):
        label_reaction(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("train.txt", f"{AMIDE} 2-4;2-6\n\n"),
        ("grants.rsmi", f"ReactionSmiles\tPatentNumber\tYear\r\n{AMIDE}\tUS01\t1976\r\n"),
        ("bare.rsmi", f"\ufeff{AMIDE}\tUS01\t\t1976\n"),
        ("train.tsv.xz", f"reaction\tsource\n{AMIDE}\tours\n"),
        ("eln.csv", "Experiment;Reaction\nE-1;CC(=O)Cl.CN>ClCCl>CNC(C)=O\n"),
    ],
)
def test_every_format_gives_the_same_lesson(tmp_path, name, content):
    data = content.encode()
    (tmp_path / name).write_bytes(lzma.compress(data) if name.endswith(".xz") else data)
    [row] = read_reactions(tmp_path / name)
    lesson = label_reaction(row.reaction)
    assert (sorted(lesson.partners), lesson.spectators) == (["CC(=O)Cl", "CN"], ("ClCCl",))
    assert lesson.kind == label_reaction(AMIDE).kind


def test_a_file_without_reactions_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear colleagues\n")
    with pytest.raises(InputError, match="no reactions"):
        list(read_reactions(tmp_path / "notes.txt"))


def test_scores_by_hand():
    sure, unsure = ([Attempt(c, 0), Attempt(c, 1000)] for c in (0.95, 0.25))
    scores = score([sure[0]] * 3 + [sure[1], unsure[0]] + [unsure[1]] * 3)
    assert (scores["top_1"], scores["confidence_auc"]) == (0.5, 0.75)
    assert scores["calibration_error"] == pytest.approx(0.1)


def test_calibration_brings_confidence_to_the_observed_rate():
    raw = [Proposals((Proposal("C", share),), 0.0) for share in [0.99] * 10 + [0.7] * 10]
    questions = [Question(("O",), product) for product in "C" * 8 + "N" * 2 + "C" * 4 + "N" * 6]
    calibration = fit_calibration(questions, raw)
    tops = [recalibrated(one, calibration).products[0].confidence for one in (raw[0], raw[-1])]
    assert tops == pytest.approx([0.8, 0.4], abs=0.01)


def test_the_blend_learns_which_model_to_trust():
    first = Proposals((Proposal("C", 0.6), Proposal("N", 0.3)), 0.0)
    second = Opinion(of_given=(0.3, 0.6))
    cases = [(Question(("O",), product), first, second) for product in "NNNNNNNCCS"]
    assert Blend(edits=1, transformer=0).apply(first, second).products[0].smiles == "C"
    best = fit_blend(0.9, cases).apply(first, second).products[0]
    assert (best.smiles, best.confidence) == ("N", pytest.approx(0.7, abs=0.01))
