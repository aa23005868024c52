"""Shingle differences beside the drfp package, on the same rows in one run."""

import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from rxndesk.chem.difference import shingle_difference
from rxndesk.chem.notation import MAP_NUMBER
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Reaction
from training.corpus import patent_rows, yield_rows

_ROWS_A_TURN = 100


def compare(data: Path, rows: int) -> dict[str, dict[str, float]]:
    """Reactions a second from text. Each set has a new process, so every cache starts empty."""
    sets = {
        "buchwald_hartwig": yield_rows(data, "buchwald_hartwig")[:rows],
        "patents": list(islice(patent_rows(data, "mit_valid"), rows)),
    }
    results = {}
    for name, table in sets.items():
        texts = [MAP_NUMBER.sub("]", row["reaction"]) for row in table]
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            ours, theirs = pool.submit(_rates, texts).result()
        figures = {"rxndesk_per_s": ours, "drfp_per_s": theirs, "ratio": ours / theirs}
        results[name] = {"rows": len(texts)} | {k: round(v, 1) for k, v in figures.items()}
    return results


def _rates(texts: Sequence[str]) -> list[float]:
    """The two take turns, so that a change in the machine's load falls on both."""
    from drfp import DrfpEncoder

    encoders = (_difference, DrfpEncoder.internal_encode)  # shingles, not folded into bits
    seconds = [0.0, 0.0]
    for start in range(0, len(texts), _ROWS_A_TURN):
        for place, encode in enumerate(encoders):
            began = time.process_time()
            for text in texts[start : start + _ROWS_A_TURN]:
                encode(text)
            seconds[place] += time.process_time() - began
    return [len(texts) / own for own in seconds]


def _difference(text: str) -> object:
    read = parse_reaction(text)
    return shingle_difference(Reaction(read.inputs, (), read.products))  # drfp counts agents
