"""SMILES as tokens: one for each atom, bond, bracket and ring number."""

import re
from collections.abc import Iterable, Sequence

PADDING, START, END = range(3)
MAX_TOKENS = 600
"""Of a mixture or a product. That is about 300 atoms, and twice the longest in training."""

_SPECIAL = ("<padding>", "<start>", "<end>")
_TOKEN = re.compile(r"\[[^\]]+\]|Br|Cl|%\d\d|.")


def tokenise(smiles: str) -> list[str]:
    return _TOKEN.findall(smiles)


class Vocabulary:
    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = list(dict.fromkeys([*_SPECIAL, *tokens]))
        self._numbers = {token: number for number, token in enumerate(self.tokens)}

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, smiles: str) -> list[int]:
        """Raises KeyError with the first token that is unknown."""
        return list(map(self._numbers.__getitem__, tokenise(smiles)))

    def decode(self, numbers: Sequence[int]) -> str:
        return "".join(self.tokens[number] for number in numbers if number > END)
