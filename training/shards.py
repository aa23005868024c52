"""Preparing a long list in pieces, on several cores, so that a stopped job loses little."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    job: Callable[..., Result], *columns: Iterable[object], workers: int
) -> list[Result]:
    if workers == 1:
        return list(map(job, *columns))
    # A forked process cannot use a GPU that its parent has looked at.
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        return list(pool.map(job, *columns))


def write_shards(
    write: Callable[[Sequence[Item], Path], Result],
    items: Sequence[Item],
    pattern: Path,
    size: int,
    workers: int,
) -> list[Result]:
    """Call `write` for each shard whose file is not there yet. `pattern` has a `*` in its name."""
    pattern.parent.mkdir(parents=True, exist_ok=True)
    shards = {
        pattern.with_name(pattern.name.replace("*", f"{start // size:04}")): start
        for start in range(0, len(items), size)
    }
    owed = {path: items[at : at + size] for path, at in shards.items() if not path.exists()}
    return in_parallel(write, owed.values(), owed, workers=workers)
