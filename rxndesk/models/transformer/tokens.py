"""SMILES as tokens: one for each atom, bond, bracket and ring number."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

PADDING, START, END = range(3)
MAX_TOKENS = 600
"""Of a mixture or a product. That is about 300 atoms, and twice the longest in training."""

_SPECIAL = ("<padding>", "<start>", "<end>")
_TOKEN = re.compile(r"\[[^\]]+\]|Br|Cl|%\d\d|.")
_ATOM = re.compile(r"\[[^\]]+\]|Br|Cl|[A-Za-z*]")
_ELEMENT = re.compile(r"(?:\[\d*)?([A-Za-z][a-z]?|\*)")


def tokenise(smiles: str) -> list[str]:
    return _TOKEN.findall(smiles)


def count_atoms(smiles: str) -> int:
    """Of a species in normal form. It is many times quicker than having RDKit read it."""
    return len(_ATOM.findall(smiles.partition(" ")[0]))


@lru_cache(maxsize=4096)
def element_of(token: str) -> str:
    """Its symbol, or nothing for a token that is no atom."""
    found = _ELEMENT.match(token)
    return found[1].capitalize() if found else ""


class Vocabulary:
    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = list(dict.fromkeys([*_SPECIAL, *tokens]))
        self._numbers = {token: number for number, token in enumerate(self.tokens)}

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, smiles: str) -> list[int]:
        """Raises KeyError with the first token that is unknown."""
        return list(map(self._numbers.__getitem__, tokenise(smiles)))

    def spell(self, numbers: Sequence[int]) -> list[str]:
        return [self.tokens[number] for number in numbers if number > END]

    def decode(self, numbers: Sequence[int]) -> str:
        return "".join(self.spell(numbers))
