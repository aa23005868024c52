"""Real screens replayed: measure some wells at random, choose as many more, and score those."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from rxndesk.models.files import find_model, load_model
from rxndesk.models.loading import build
from rxndesk.models.yields import YieldKind
from rxndesk.plates.picking import pick_next
from training.benchmarks import peers
from training.corpus import yield_rows
from training.yields.data import experiment_of

TABLES = ("buchwald_hartwig", "suzuki_miyaura", "hitea_buchwald", "doyle_amidation")
WELLS = 24

_FEWEST_WELLS = 96

Chooser = Callable[[peers.Wells, Mapping[int, float], int], list[int]]


def replay(data: Path, draws: int, screens: int | None, with_baybe: bool) -> dict[str, object]:
    """Enrichment is the picks' share in a screen's best tenth, over the untried wells' share."""
    choosers: dict[str, Chooser] = {"rxndesk": _ours(), "plain_process": peers.plain_process}
    choosers |= {"baybe": peers.baybe} if with_baybe else {}
    results: dict[str, object] = {}
    for table in TABLES:
        chosen = _screens(data, table)[:screens]
        found = {
            name: np.mean([_scores(s, choose, draws) for s in chosen], 0)
            for name, choose in choosers.items()
        }
        titles = ("enrichment", "best_found", "best_possible", "seconds")
        results[table] = {"screens": len(chosen)} | {
            name: dict(zip(titles, scores.round(2).tolist(), strict=True))
            for name, scores in found.items()
        }
    return results


def _ours() -> Chooser:
    """From the base that never saw the tables, and told nothing of roles."""
    base = build(load_model(find_model("patents")))

    def choose(wells: peers.Wells, measured: Mapping[int, float], count: int) -> list[int]:
        experiments = [experiment_of(dict(well)) for well in wells]
        untried = [place for place in range(len(wells)) if place not in measured]
        known = [(experiments[place], percent) for place, percent in measured.items()]
        picked = pick_next(
            base, YieldKind.ISOLATED, known, [experiments[p] for p in untried], count
        )
        return [untried[pick.place] for pick in picked.picks]

    return choose


def _screens(data: Path, table: str) -> list[list[dict[str, str]]]:
    """Each pair of substrates with enough wells, unless even its best tenth holds zeros."""
    pairs = defaultdict(list)
    for row in yield_rows(data, table):
        pairs[row["substrate_1"], row["substrate_2"]].append(row)
    large = (wells for wells in pairs.values() if len(wells) >= _FEWEST_WELLS)
    return [wells for wells in large if np.quantile([float(w["target"]) for w in wells], 0.9) > 0]


def _scores(wells: list[dict[str, str]], choose: Chooser, draws: int) -> peers.Floats:
    percents = np.array([float(well["target"]) for well in wells])
    is_best = percents >= np.quantile(percents, 0.9)
    hidden = [{name: cell for name, cell in well.items() if name != "target"} for well in wells]
    scores = []
    for seed in range(draws):
        first = np.random.default_rng(seed).choice(len(wells), WELLS, replace=False)
        start = time.process_time()
        picks = choose(hidden, {int(place): float(percents[place]) for place in first}, WELLS)
        seconds = time.process_time() - start
        enrichment = is_best[picks].mean() / np.delete(is_best, first).mean()
        scores.append((enrichment, percents[[*first, *picks]].max(), percents.max(), seconds))
    return np.asarray(np.mean(scores, 0))
