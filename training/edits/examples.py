"""The edit model's training examples."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from rxndesk.chem.edits import TWICE, Edit
from rxndesk.models.graphs import join_graphs, species_graph
from training.products.lessons import Lesson
from training.products.mending import atoms_in
from training.ragged import Record

_TWICE_WEIGHT = 2.0
"""Atom mappers mostly fail where a reactant is used twice, so the few such rows count double."""


def examples_of(lesson: Lesson, _copy: int, _chance: random.Random) -> Iterator[Record]:
    """A partner that is there twice gives two: the request for its copy, and then the reaction."""
    partners, weight = lesson.partners, lesson.weight
    twin = next((place for place, name in enumerate(partners) if partners.count(name) > 1), None)
    if twin is not None:
        weight *= _TWICE_WEIGHT
        name, start = partners[twin], atoms_in(partners[:twin])
        edited = (atom - start for edit in lesson.edits for atom in edit[:2])
        site = next(atom for atom in edited if 0 <= atom < atoms_in([name]))
        others = [smiles for smiles in partners + lesson.spectators if smiles != name]
        yield example([name, *others], [Edit(site, site, TWICE)], (), weight)
    yield example(partners + lesson.spectators, lesson.edits, lesson.flips, weight)


def example(
    species: Sequence[str],
    edits: Sequence[Edit],
    flips: Sequence[tuple[int, int, bool]] = (),
    weight: float = 1.0,
) -> Record:
    graph = join_graphs([species_graph(smiles) for smiles in species])
    return {
        "atoms": graph.atoms.astype(np.int8),
        "bonds": graph.bonds.astype(np.int16),
        "owners": graph.owners,
        "edits": np.array(edits, np.int16).reshape(-1, 3),
        "flips": np.array(flips, np.int16).reshape(-1, 3),
        "weight": np.array([weight], np.float32),
    }
