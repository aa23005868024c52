"""Choosing test rows that stand for the user's next experiments. Repeats stay on one side."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date

from rxndesk.chem.reaction import without_stereo
from rxndesk.errors import InputError
from rxndesk.models.tuning import HoldOut
from training.finetune.data import Row

FEWEST_TEST_REACTIONS = 5

_FOLDS = 5
_LARGEST_SHARE = 0.6
_FEWEST_PRODUCTS = 4
_NAMED_PROJECTS = 3


@dataclass(frozen=True)
class Split:
    hold_out: HoldOut
    folds: tuple[frozenset[int], ...]
    """Reaction keys. Each fold is predicted by a model that was trained on all the other rows."""
    words: str
    is_new_to_old: bool = True
    """Whether the old model, too, was trained without these reactions."""

    def parts(self, rows: Sequence[Row]) -> list[tuple[list[Row], list[Row]]]:
        """The training rows and the test rows of each fold."""
        return [
            ([row for row in rows if row.key not in fold], [row for row in rows if row.key in fold])
            for fold in self.folds
        ]


def choose_split(
    rows: Sequence[Row],
    wanted: HoldOut | None,
    enough: int,
    seen_by_base: Set[int] = frozenset(),
    seen_by_old: Set[int] = frozenset(),
) -> Split:
    """Small data is held out a fold at a time, until `enough` rows have been tested.

    What the base was trained on is never held out, and what the old model was, only if need be.
    """
    reason = ""
    for hold_out in [wanted] if wanted else HoldOut:
        for barred in (seen_by_base | seen_by_old, seen_by_base):
            found = try_split(rows, hold_out, enough, barred)
            if isinstance(found, Split):
                return replace(found, is_new_to_old=all(map(seen_by_old.isdisjoint, found.folds)))
            reason = found
    if not seen_by_base.isdisjoint(row.key for row in rows):
        reason = "Too few of these reactions are new to the model that training starts from."
    raise InputError(reason)


def try_split(
    rows: Sequence[Row],
    hold_out: HoldOut,
    enough: int,
    barred: Set[int] = frozenset(),
    folds: int = _FOLDS,
) -> Split | str:
    """A split, or the reason why these rows allow none of this kind."""
    sizes = Counter(row.key for row in rows)
    # Where few rows are new, half of them stay in training, or there would be nothing to gain.
    goal = min(len(rows) / folds, sum(n for key, n in sizes.items() if key not in barred) / 2)
    if hold_out == HoldOut.DATE:
        return _latest(rows, sizes, goal, barred)
    groups = _groups(rows, _GROUP_OF[hold_out])
    if hold_out == HoldOut.PROJECT and len(groups) < 2:
        return "Holding out by project needs at least two projects."
    if hold_out == HoldOut.PRODUCT and len(groups) < _FEWEST_PRODUCTS:
        return f"Holding out by product needs at least {_FEWEST_PRODUCTS} different products."
    weights = {
        name: sum(sizes[key] for key in keys)
        for name, keys in groups.items()
        if barred.isdisjoint(keys)
    }
    taken = _deal(weights, goal, enough, _LARGEST_SHARE * len(rows))
    tested = tuple(frozenset().union(*(groups[name] for name in names)) for names in taken)
    if sum(map(len, tested)) < FEWEST_TEST_REACTIONS:
        return f"Holding out by {hold_out} would leave too few rows to test or to train on."
    words = _words(hold_out, sorted(name for names in taken for name in names))
    return Split(hold_out, tested, words + (f", in {len(taken)} turns" if taken[1:] else ""))


_GROUP_OF: dict[HoldOut, Callable[[Row], str]] = {
    HoldOut.PROJECT: lambda row: row.project,
    HoldOut.PRODUCT: lambda row: without_stereo(row.experiment.products[0]),
    HoldOut.RANDOM: lambda row: str(row.key),
}


def _latest(rows: Sequence[Row], sizes: Counter[int], goal: float, barred: Set[int]) -> Split | str:
    """A reaction counts by its first run, so a late repeat of an early one is not a test."""
    if sum(row.day is not None for row in rows) < len(rows) / 2:
        return "Holding out by date needs a date on most rows."
    first_run: dict[int, date] = {}
    for row in rows:
        first_run[row.key] = min(row.day or date.min, first_run.get(row.key, date.max))
    by_day = defaultdict(list)
    for key, day in first_run.items():
        if day > date.min:
            by_day[day].append(key)
    cuts, count, reactions = [], 0, 0
    for day in sorted(by_day, reverse=True)[:-1]:
        new = [key for key in by_day[day] if key not in barred]
        count, reactions = count + sum(sizes[key] for key in new), reactions + len(new)
        if reactions >= FEWEST_TEST_REACTIONS and count <= _LARGEST_SHARE * len(rows):
            cuts.append((abs(count - goal), -day.toordinal(), day))
    if not cuts:
        return "Holding out by date needs reactions that were run on more different days."
    cut = min(cuts)[2]
    fold = frozenset(key for key, day in first_run.items() if day >= cut and key not in barred)
    return Split(HoldOut.DATE, (fold,), f"reactions first run on or after {cut.day} {cut:%b %Y}")


def _groups(rows: Sequence[Row], group_of: Callable[[Row], str]) -> dict[str, set[int]]:
    """A reaction that was run in two groups, or in none, is never held out."""
    homes = defaultdict(set)
    for row in rows:
        homes[row.key].add(group_of(row))
    groups = defaultdict(set)
    for key, (home, *others) in homes.items():
        if home and not others:
            groups[home].add(key)
    return groups


def _deal(weights: dict[str, int], goal: float, enough: int, most: float) -> list[list[str]]:
    """Groups dealt into folds of about `goal` rows, and as many folds as make `enough`."""
    if not weights:
        return []
    count = min(len(weights), round(sum(weights.values()) / goal))
    folds: list[list[str]] = [[] for _ in range(max(count, 1))]
    loads = [0] * len(folds)
    for name in sorted(weights, key=lambda name: hashlib.sha256(name.encode()).digest()):
        lightest = loads.index(min(loads))
        folds[lightest].append(name)
        loads[lightest] += weights[name]
    taken, rows = [], 0
    for load, names in sorted(zip(loads, folds, strict=True), key=lambda f: abs(f[0] - goal)):
        if rows < enough and load <= most:
            taken.append(names)
            rows += load
    return taken


def _words(hold_out: HoldOut, names: list[str]) -> str:
    if hold_out == HoldOut.PROJECT and len(names) <= _NAMED_PROJECTS:
        return f"project{'s' if names[1:] else ''} {', '.join(names)}"
    if hold_out == HoldOut.RANDOM:
        return f"{len(names):,} reactions picked at random"
    return f"{len(names):,} whole {hold_out}{'s' if names[1:] else ''}"
