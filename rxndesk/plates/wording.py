"""Counts and lists in the sentences about plates."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def plates_text(size: int, plates: int) -> str:
    return f"one {size:,}-well plate" if plates == 1 else f"{plates:,} plates of {size:,} wells"


def listed(names: Sequence[str], most: int = 6) -> str:
    """`A01, A02 and 5 more`"""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def some_of(sentences: Sequence[str], most: int = 5) -> str:
    more = f" And {len(sentences) - most:,} more." if len(sentences) > most else ""
    return " ".join(sentences[:most]) + more
