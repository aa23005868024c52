"""Made-up mixtures of common chemistry, on which a tuned model is held to its parent's answers.

They come from a small grammar, so the patents need not be on the user's machine. No products are
listed: whatever the parent predicts is what must not be forgotten.
"""

import random
import re
import tomllib
from functools import cache
from pathlib import Path

from rxndesk.chem.conditions import parse_conditions
from rxndesk.chem.normal_form import species
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Component
from rxndesk.chem.reagents import ReagentBook
from rxndesk.paths import resource

_SYMBOL = re.compile(r"<([a-z_]+)>")
_RING_NUMBER = re.compile(r"(\[[^\]]*\])|(\d)")
_RINGS_PER_LEVEL = 4
_DEEPEST = 3
"""Below this depth a symbol takes its first choice, which nests no further."""


def made_up_mixtures(count: int, seed: int) -> list[tuple[str, ...]]:
    """Species in normal form. Each kind of reaction comes up equally often."""
    chance = random.Random(seed)
    recipes = chance.sample(_grammar()["recipes"]["all"], len(_grammar()["recipes"]["all"]))
    return [made_up_mixture(recipes[number % len(recipes)], chance) for number in range(count)]


def made_up_mixture(recipe: str, chance: random.Random) -> tuple[str, ...]:
    """A recipe is `reactants; conditions`."""
    reactants, conditions = recipe.split("; ")
    drawn = parse_reaction(_structure(reactants, chance)).inputs
    names = _words(conditions, chance).split(", ")
    return species([*drawn, *(component for name in names for component in _reagent(name))])


def _structure(text: str, chance: random.Random, depth: int = 0) -> str:
    """Each level has its own ring numbers, since a group may sit inside a ring that is open."""

    def renumber(match: re.Match[str]) -> str:
        return match[1] or f"%{10 + _RINGS_PER_LEVEL * depth + int(match[2])}"

    def expand(match: re.Match[str]) -> str:
        choices = _grammar()["groups"][match[1]]
        return _structure(
            chance.choice(choices[: None if depth < _DEEPEST else 1]), chance, depth + 1
        )

    return _SYMBOL.sub(expand, _RING_NUMBER.sub(renumber, text)).replace("()", "")


def _words(text: str, chance: random.Random) -> str:
    choices = _grammar()["reagents"]
    return _SYMBOL.sub(lambda match: _words(chance.choice(choices[match[1]]), chance), text)


@cache
def _reagent(name: str) -> tuple[Component, ...]:
    conditions = parse_conditions(name, ReagentBook((), Path()))  # without the user's own meanings
    if conditions.warnings:
        raise LookupError(f"The rehearsal grammar names an unknown reagent: {name}")
    return conditions.components


@cache
def _grammar() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(resource("rehearsal.toml").read_text(encoding="utf-8"))
