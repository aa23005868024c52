"""Swapping an example's reagents for equivalents that came into use after most of the patents."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from rxndesk.chem.normal_form import main_species, species
from rxndesk.chem.reagents import Reagent, ReagentBook, Role
from rxndesk.models.graphs import Graph, species_graph

_PHOSPHORUS, _PALLADIUM = 15, 46
_PALLADIUM_SOURCES = ("Pd(OAc)2", "Pd2(dba)3", "[Pd(allyl)Cl]2", "[Pd(cinnamyl)Cl]2")

# How often a member is swapped, and names in the dictionary that do the same job.
_EQUIVALENTS = (
    (
        0.35,
        "HATU HBTU TBTU HCTU TSTU COMU TCFH TFFH BOP PyBOP PyAOP PyBroP BOP-Cl EDC DCC DIC T3P "
        "DMTMM CMPI",
    ),
    (0.15, "THF 2-MeTHF dioxane Et2O MTBE CPME DME diglyme"),
    (0.1, "toluene benzene o-xylene PhCF3 PhCl anisole"),
    (0.1, "DCM DCE CHCl3 PhCF3"),
    (0.1, "DMA NMP DMPU DMI sulfolane"),
    (0.1, "EtOAc iPrOAc"),
    (0.15, "Et3N DIPEA NMM Cy2NMe 2,6-lutidine"),
    (0.1, "K2CO3 Cs2CO3 K3PO4"),
)


@dataclass(frozen=True)
class Family:
    share: float
    members_in: Callable[[Sequence[Graph]], list[Graph]]
    replacements: list[list[Graph]]


def families(book: ReagentBook) -> list[Family]:
    return [_palladium(book), *(_named(book, share, names) for share, names in _EQUIVALENTS)]


def modernise(
    spectators: Sequence[Graph], choices: Iterable[Family], chance: random.Random
) -> list[Graph]:
    kept = list(spectators)
    for family in choices:
        if chance.random() < family.share and (old := family.members_in(kept)):
            gone = set(map(id, old))
            kept = [g for g in kept if id(g) not in gone] + chance.choice(family.replacements)
    return kept


def identity(graph: Graph) -> bytes:
    """Equal for equal species, since their atoms are in the order of their canonical SMILES."""
    return graph.atoms.tobytes() + graph.bonds.tobytes()


def _named(book: ReagentBook, share: float, names: str) -> Family:
    members = {
        identity(species_graph(main_species([_find(book, name).component])))
        for name in names.split()
    }
    return Family(
        share,
        lambda graphs: [graph for graph in graphs if identity(graph) in members],
        [_graphs(_find(book, name)) for name in names.split()],
    )


def _palladium(book: ReagentBook) -> Family:
    """Palladium with a phosphine becomes any precatalyst, or any source with any phosphine."""

    def with_phosphine(role: Role) -> list[list[Graph]]:
        shelf = (_graphs(reagent) for reagent in book.reagents if reagent.role is role)
        return [graphs for graphs in shelf if any(map(_is_phosphine, graphs))]

    def members_in(graphs: Sequence[Graph]) -> list[Graph]:
        metal, ligands = list(filter(_has_palladium, graphs)), list(filter(_is_phosphine, graphs))
        return metal + ligands if metal and ligands else []

    complexes = [one for one in with_phosphine(Role.CATALYST) if any(map(_has_palladium, one))]
    sources = [_graphs(_find(book, name)) for name in _PALLADIUM_SOURCES]
    made_in_the_flask = [
        ligand + sources[number % len(sources)]
        for number, ligand in enumerate(with_phosphine(Role.LIGAND))
    ]
    return Family(0.5, members_in, 2 * complexes + made_in_the_flask)


def _find(book: ReagentBook, name: str) -> Reagent:
    if (reagent := book.find(name)) is None:
        raise KeyError(name)
    return reagent


def _graphs(reagent: Reagent) -> list[Graph]:
    return [species_graph(smiles) for smiles in species([reagent.component])]


def _has_palladium(graph: Graph) -> bool:
    return bool((graph.atoms[:, 0] == _PALLADIUM).any())


def _is_phosphine(graph: Graph) -> bool:
    return bool(((graph.atoms[:, 0] == _PHOSPHORUS) & (graph.atoms[:, 1] == 3)).any())
