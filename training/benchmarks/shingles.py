"""Shingle differences beside the drfp package, on the same rows in one run."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from rxndesk.chem.difference import shingle_difference
from rxndesk.chem.notation import MAP_NUMBER
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Reaction
from training.corpus import patent_rows, yield_rows


def compare(data: Path, rows: int) -> dict[str, dict[str, float]]:
    """Reactions a second from text, each in a new process so that every cache starts empty."""
    sets = {
        "buchwald_hartwig": yield_rows(data, "buchwald_hartwig")[:rows],
        "patents": list(islice(patent_rows(data, "mit_valid"), rows)),
    }
    results = {}
    for name, table in sets.items():
        texts = [MAP_NUMBER.sub("]", row["reaction"]) for row in table]
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            ours, theirs = (pool.submit(job, texts).result() for job in (_ours, _drfp))
        figures = {"rxndesk_per_s": ours, "drfp_per_s": theirs, "ratio": ours / theirs}
        results[name] = {"rows": len(texts)} | {k: round(v, 1) for k, v in figures.items()}
    return results


def _ours(texts: Sequence[str]) -> float:
    def encode(text: str) -> object:
        read = parse_reaction(text)
        return shingle_difference(Reaction(read.inputs, (), read.products))  # drfp counts agents

    return _rate(encode, texts)


def _drfp(texts: Sequence[str]) -> float:
    from drfp import DrfpEncoder

    return _rate(DrfpEncoder.internal_encode, texts)  # shingles, without folding them into bits


def _rate(encode: Callable[[str], object], texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        encode(text)
    return len(texts) / (time.process_time() - start)
