"""Matching reagent names however they were typed."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
DOTS = "\u00b7\u2022\u2219\u22c5\u30fb"

_PLAIN = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys(DOTS, ".")
    | dict.fromkeys("\u2032\u2019\u2018\u00b4", "'")
    | dict.fromkeys("\u2122\u00ae\u00ad\u200b", "")
)
_BRANCHING = re.compile(r"\b(t)ert-|\b(s)ec-|\b(i)so-", re.IGNORECASE)
# Spreadsheets take 584-08-7 for a date, and pad it to 0584-08-07.
_CAS_NUMBER = re.compile(r"(?:CAS[ :#]{0,2})?0?(\d{2,7})-(\d\d)-0?(\d)")
_PUNCTUATION = re.compile(r"[\s.-]+")
_BRACKETS = re.compile(r"[][(){}]")


def spelling(name: str) -> str:
    """The name without what typing varies: spaces, dashes, dots, subscripts and accents."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name.translate(_PLAIN))
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if cas := _CAS_NUMBER.fullmatch(name.strip()):
        return "-".join(cas.groups())
    if "-" in name:
        # The sign of rotation tells enantiomers apart, so it must outlive the hyphens.
        name = name.replace("(-)", "(minus)")
        name = _BRANCHING.sub(lambda match: match[0][0].lower(), name)
    return _PUNCTUATION.sub("", name)


def match_keys(name: str) -> tuple[str, str, str, str]:
    """Keys from strict to loose: as spelt, in any case, with any brackets, and with both.

    A key is empty where so short a name would turn into another: Hf is not HF, N(C)S is not NCS.
    """
    exact = spelling(name)
    if len(exact) <= 2 and exact.isalpha():
        return exact, "", "", ""
    bare = _BRACKETS.sub("", exact)
    if len(bare) <= 3 and bare != exact:
        bare = ""
    return exact, exact.casefold(), bare, bare.casefold()


def is_balanced(text: str) -> bool:
    """Whether the text closes as many brackets as it opens."""
    return text.count("(") == text.count(")") and text.count("[") == text.count("]")


class NameIndex(Generic[T]):
    """Values by name. A loose key that fits two values (COCl2 and CoCl2) finds neither."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._levels: tuple[dict[str, T | None], ...] = ({}, {}, {}, {})
        for name, value in named:
            for level, key in zip(self._levels, match_keys(name), strict=True):
                if key and level.setdefault(key, value) is not value:
                    level[key] = None

    def get(self, level: int, key: str) -> T | None:
        """The value for the key at that position of `match_keys`."""
        return self._levels[level].get(key)
