"""Other ways to choose a screen's next wells, given a SMILES for each role."""

import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator
from scipy import linalg, optimize

from rxndesk.chem.parser import parse_component

ROLES = ("catalyst", "ligand", "base", "reagent", "additive", "solvent")

Wells = Sequence[Mapping[str, str]]
Floats = NDArray[np.float64]

_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=1024)


def plain_process(wells: Wells, measured: Mapping[int, float], count: int) -> list[int]:
    """Greedy picks by a Matérn kernel on per-role Tanimoto distances, with fitted weights."""
    known = list(measured)
    results = np.array(list(measured.values()))
    results = (results - results.mean()) / (results.std() or 1)
    distances = np.stack(
        [_distances([well[role] for well in wells], known) for role in _roles(wells)]
    )

    def covariance(logs: Floats, rows: Sequence[int] | slice) -> Floats:
        r = np.sqrt(5 * np.tensordot(np.exp(logs[2:]), distances[:, rows], 1))
        return np.asarray(np.exp(logs[0]) * (1 + r + r * r / 3) * np.exp(-r))

    def factor(logs: Floats) -> tuple[Floats, bool]:
        noisy = covariance(logs, known) + np.exp(logs[1]) * np.eye(len(known))
        return linalg.cholesky(noisy, lower=True), True

    def loss(logs: Floats) -> float:
        own = factor(logs)
        return float(results @ linalg.cho_solve(own, results) / 2 + np.log(own[0].diagonal()).sum())

    start = np.array([0.0, -2.0, *[-1.0] * len(distances)])
    logs = optimize.minimize(loss, start, bounds=[(-6, 4)] * len(start)).x
    means = covariance(logs, slice(None)) @ linalg.cho_solve(factor(logs), results)
    return [int(well) for well in np.argsort(-means, kind="stable") if well not in measured][:count]


def baybe(wells: Wells, measured: Mapping[int, float], count: int) -> list[int]:
    """BayBE's default recommender, on Morgan bits: its chemistry extra needs an older RDKit."""
    import pandas as pd
    from baybe.parameters import CustomDiscreteParameter
    from baybe.recommenders import BotorchRecommender
    from baybe.searchspace import SearchSpace
    from baybe.targets import NumericalTarget

    roles = _roles(wells)
    table = pd.DataFrame([{role: well[role] or "none" for role in roles} for well in wells])
    parameters = []
    for role in roles:
        levels = sorted({well[role] for well in wells})
        # The identity matrix keeps apart levels whose fingerprints are equal, as BayBE demands.
        bits = np.hstack([np.stack([_bits(level) for level in levels]), np.eye(len(levels))])
        frame = pd.DataFrame(bits, [level or "none" for level in levels]).rename(columns=str)
        parameters.append(CustomDiscreteParameter(role, frame.loc[:, frame.nunique() > 1]))
    results = table.loc[list(measured)].assign(result=list(measured.values()))
    untried = table.drop(index=list(measured))
    distinct = untried.drop_duplicates()
    space = SearchSpace.from_dataframe(distinct.reset_index(drop=True), parameters)
    with warnings.catch_warnings(action="ignore"):
        picks = BotorchRecommender().recommend(
            count, space, NumericalTarget("result").to_objective(), results
        )
    return [int(distinct.index[place]) for place in picks.index]


def _roles(wells: Wells) -> list[str]:
    return [role for role in ROLES if len({well.get(role) for well in wells}) > 1]


def _distances(levels: Sequence[str], known: Sequence[int]) -> Floats:
    bits = np.stack([_bits(level) for level in levels])
    shared, sizes = bits @ bits[known].T, bits.sum(1)
    either = sizes[:, None] + sizes[known] - shared
    return np.asarray((either - shared) / np.maximum(either, 1))


@lru_cache(maxsize=4096)
def _bits(smiles: str) -> Floats:
    mol = parse_component(smiles).mol if smiles else Chem.Mol()
    return np.asarray(_MORGAN.GetFingerprintAsNumPy(mol), np.float64)
