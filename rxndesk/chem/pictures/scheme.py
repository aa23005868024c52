"""Drawing a scheme, a molecule or a shingle. This only joins text, so it can follow the mouse."""

from collections.abc import Collection, Iterable, Sequence

from rxndesk.chem.difference import Change
from rxndesk.chem.pictures.depiction import Depiction
from rxndesk.chem.pictures.illustration import Illustration
from rxndesk.chem.pictures.svg import ON_WHITE, Figure, Palette, blend, column, label, line_art, row
from rxndesk.chem.shingles import MAX_RADIUS, RING

_STRENGTHS = {3: 0.16, 2: 0.3, RING: 0.3, 1: 0.55}
"""By radius, palest first: the nearer the change, the stronger the colour."""
_FOCUS_STRENGTH = 0.7
_HALO_PIXELS = 11
_LINE_LETTERS = 24
_PLUS = line_art(14, 14, "M0 7H14M7 0V14")


def scheme_svg(
    picture: Illustration,
    palette: Palette = ON_WHITE,
    radius: int = MAX_RADIUS,
    focus: Change | None = None,
) -> str:
    """Shingles up to `radius` are lit or, given a `focus`, that one alone."""

    def side(depictions: Sequence[Depiction], changes: Sequence[Change], colour: str) -> Figure:
        layers = [
            (strength, [c for c in changes if c.radius == own and own <= radius])
            for own, strength in _STRENGTHS.items()
        ]
        if focus:
            layers = [(_FOCUS_STRENGTH, [change for change in changes if change == focus])]
        figures = []
        for place, depiction in enumerate(depictions):
            halos = [
                _halo(depiction, _atom_sets(lit, place), blend(colour, palette.paper, strength))
                for strength, lit in layers
            ]
            figures += [_PLUS, _molecule(depiction, "".join(halos))]
        return row(figures[1:], gap=16)

    reactants = side(picture.reactants, picture.difference.lost, palette.lost)
    products = side(picture.products, picture.difference.gained, palette.gained)
    unknown = label("?").scaled(2)
    whole = row([reactants, _arrow(picture), products if picture.products else unknown], gap=20)
    return whole.svg(palette, margin=_HALO_PIXELS + 2)


def molecule_svg(depiction: Depiction, palette: Palette = ON_WHITE) -> str:
    return _molecule(depiction).svg(palette, margin=2)


def shingle_svg(depiction: Depiction, atoms: Collection[int], palette: Palette) -> str:
    """A shingle cut out of its molecule as drawn, with the bonds that leave it faint."""
    members = set(atoms or range(len(depiction.points)))
    inside = [path for own, path in depiction.strokes if own and members.issuperset(own)]
    leaving = [
        path
        for own, path in depiction.strokes
        if len(members.intersection(own)) == 1 < len(set(own))
    ]
    xs, ys = zip(*(depiction.points[atom] for atom in members), strict=True)
    whole = Figure(0, 0, f'<g opacity="0.25">{"".join(leaving)}</g>{"".join(inside)}')
    cut = Figure(max(xs) - min(xs), max(ys) - min(ys), whole.at(-min(xs), -min(ys)))
    return cut.svg(palette, margin=27)


def _molecule(depiction: Depiction, beneath: str = "") -> Figure:
    strokes = "".join(path for _, path in depiction.strokes)
    return Figure(depiction.width, depiction.height, beneath + strokes)


def _atom_sets(changes: Iterable[Change], place: int) -> list[set[int]]:
    return [set(o.atoms) for change in changes for o in change.occurrences if o.component == place]


def _halo(depiction: Depiction, shingles: list[set[int]], colour: str) -> str:
    atoms = set().union(*shingles)
    near = (bond for bond in depiction.bonds if atoms.issuperset(bond))
    bonds = [bond for bond in near if any(shingle.issuperset(bond) for shingle in shingles)]
    points = depiction.points
    discs = "".join(
        f'<circle cx="{points[atom][0]}" cy="{points[atom][1]}" r="{_HALO_PIXELS}"/>'
        for atom in sorted(atoms)
    )
    bars = "".join("M{} {}L{} {}".format(*points[begin], *points[end]) for begin, end in bonds)
    path = f'<path d="{bars}" stroke="{colour}" stroke-width="{2 * _HALO_PIXELS}"/>' if bars else ""
    return f'<g fill="{colour}">{discs}{path}</g>' if atoms else ""


def _arrow(picture: Illustration) -> Figure:
    drawn = row([_molecule(agent).scaled(0.6) for agent in picture.agents], gap=10)
    above = column([drawn, *map(label, _lines(picture.agent_names))])
    below = label(picture.caption)
    length = max(above.width, below.width, 60) + 12
    shaft = line_art(length, 14, f"M0 7H{length:.1f}m-9 -5l9 5l-9 5")
    spare = above.height - below.height  # keeps the shaft at mid-height
    return column(
        [Figure(0, max(-spare, 0), ""), above, shaft, below, Figure(0, max(spare, 0), "")]
    )


def _lines(names: Sequence[str]) -> list[str]:
    lines: list[str] = []
    for name in names:
        if lines and len(lines[-1]) + len(name) < _LINE_LETTERS:
            lines[-1] += f", {name}"
        else:
            lines.append(name)
    return lines
