from xml.etree import ElementTree

from rxndesk import parse_reaction
from rxndesk.chem.pictures.illustration import illustrate
from rxndesk.chem.pictures.scheme import scheme_svg
from rxndesk.chem.pictures.svg import ON_DARK

AMIDE = parse_reaction("CC(=O)Cl.NCc1ccccc1>CCN(CC)CC.CCCCCCCCCCC#N>CC(=O)NCc1ccccc1")


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def test_a_known_agent_is_named_and_another_is_drawn():
    picture = illustrate(AMIDE)
    assert (picture.agent_names, len(picture.agents)) == (("Et3N",), 1)


def test_a_focus_lights_its_own_atoms_alone():
    picture = illustrate(AMIDE)
    [focus] = [change for change in picture.difference.lost if change.smiles == "[C][Cl]"]
    discs = elements(scheme_svg(picture, focus=focus), "circle")
    points = picture.reactants[0].points
    assert [(float(d.get("cx")), float(d.get("cy"))) for d in discs] == [points[1], points[3]]


def test_names_stay_text():
    name = "<script>&x</script>"
    svg = scheme_svg(illustrate(AMIDE, {AMIDE.agents[0]: name}))
    assert name in [text.text for text in elements(svg, "text")]


def test_nothing_is_black_on_a_dark_ground():
    assert "#000000" not in scheme_svg(illustrate(AMIDE), ON_DARK)
