"""Dates as ELNs and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from enum import StrEnum

from rxndesk.errors import InputError
from rxndesk.tables.cells import is_missing, tidy


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


_MONTHS = "ja|jä f mar|mä|mr ap ma[iy] jun jul au s o n d"
_MONTH_NAMES = [re.compile(start) for start in _MONTHS.split()]
_MONTH_WORD = re.compile(
    r"(?:jan|jän|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])\w*"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+")
_CLOCK = re.compile(r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:\W{1,2}|年)(\d\d?)(?:\W{1,2}|月)(\d\d?)[日.]?|(\d{4})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-./ ]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


def guess_date_order(cells: Iterable[str]) -> DateOrder | None:
    """None where the column does not settle whether 01/02/2024 is in January."""
    found = set()
    for match in filter(None, (_YEAR_LAST.fullmatch(_words(cell)) for cell in set(cells))):
        if int(match[3]) > 12:
            found.add(DateOrder.MONTH_FIRST)
        elif int(match[1]) > 12 or match[2] == ".":
            found.add(DateOrder.DAY_FIRST)
    return found.pop() if len(found) == 1 else None


def is_ambiguous(text: str) -> bool:
    match = _YEAR_LAST.fullmatch(_words(text))
    return bool(match and int(match[1]) != int(match[3]) and max(map(int, match.group(1, 3))) <= 12)


def is_date(text: str) -> bool:
    try:
        return read_date(text, DateOrder.DAY_FIRST if is_ambiguous(text) else None) is not None
    except InputError:
        return False


def read_date(text: str, order: DateOrder | None) -> date | None:
    if is_missing(text):
        return None
    if order is None and is_ambiguous(text):
        raise InputError(f"“{text.strip()}” may have the day first or the month first.")
    try:
        return _date(_words(text), order)
    except (ValueError, OverflowError):
        raise InputError(f"“{text.strip()[:40]}” is not a date.") from None


def _words(text: str) -> str:
    return _WEEKDAY.sub("", _CLOCK.sub("", tidy(text[:60]).casefold()))


def _date(words: str, order: DateOrder | None) -> date:
    if match := _YEAR_FIRST.fullmatch(words):
        return date(*map(int, filter(None, match.groups())))
    if match := _SERIAL.fullmatch(words):  # a spreadsheet's date that lost its format
        return _EXCEL_EPOCH + timedelta(days=int(match[1]))
    if match := _YEAR_LAST.fullmatch(words):
        day, month = int(match[1]), int(match[3])
        if order == DateOrder.MONTH_FIRST or (order is None and month > 12):
            day, month = month, day
        return date(_year(match[4]), month, day)
    [name] = _MONTH_WORD.findall(words)
    month = next(number for number, start in enumerate(_MONTH_NAMES, 1) if start.match(name))
    first, last = re.findall(r"\d+", words)
    day_text, year_text = (last, first) if len(first) == 4 else (first, last)
    return date(_year(year_text), month, int(day_text))


def _year(text: str) -> int:
    if len(text) not in (2, 4):
        raise ValueError(text)
    return int(text) if len(text) == 4 else 1970 + (int(text) - 70) % 100
