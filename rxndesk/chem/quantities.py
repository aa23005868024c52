"""Reading amounts, ratios, temperatures and times at a position in a line of text.

Every repeat in these patterns is bounded, so that no text can make them slow.
"""

import re
from dataclasses import dataclass

ROOM_TEMPERATURE_C = 25.0
ABSOLUTE_ZERO_C = -273.15
SHARE = "share"


@dataclass(frozen=True)
class Amount:
    """How much of a reagent. The unit `share` is its part in a mixture's ratio."""

    value: float
    unit: str

    def __str__(self) -> str:
        gap = "" if self.unit == "%" else " "
        return f"{self.value:g}{gap}{self.unit}"


@dataclass(frozen=True)
class Reading:
    """A temperature in °C or a time in hours. `value` is None where the words give no number."""

    end: int
    label: str
    value: float | None


_NUMBER = r"(?:\d{1,6}(?:[.,]\d{1,6})?|\.\d{1,6})"
_ABOUT = r"(?:(?:[~<>≈≤≥]|ca\.?|approx\.?|about) ?)?"
_END = r"(?![\w°]|-[^\W\d])"
_TO = r" {0,3}(?:to|->|→|-|~) {0,3}"

_UNITS = {
    "eq": r"equivalents?|equivs?\.?|eqv\.?|eqs?\.?",
    "mol%": r"mol ?-?%|mole? percent|% ?mol",
    "wt%": r"wt\.? ?-?%|% ?wt\.?|% ?w/w",
    "vol%": r"vol\.? ?%|% ?v/v",
    "%": r"%",
    "M": r"(?-i:M)|mol/l|molar",
    "mM": r"(?-i:mM)",
    "N": r"(?-i:N)",
    "µmol": r"[µμu]mol",
    "µL": r"[µμu]l",
    "µg": r"[µμu]g",
    "mg": r"(?-i:mg)",  # not magnesium
    "g": r"(?-i:g)",  # not the generation in `2G XPhos`
    "vol": r"volumes?|vols?\.?",
    "drops": r"drops?",
} | {
    unit: unit
    for unit in [
        "kg",
        "nmol",
        "mmol",
        "mol",
        "nL",
        "mL",
        "L",
        "ppm",
        "atm",
        "bar",
        "mbar",
        "psi",
        "kPa",
        "MPa",
    ]
}
_AMOUNT = re.compile(
    rf"{_ABOUT}({_NUMBER}) {{0,3}}(?:{'|'.join(f'({unit})' for unit in _UNITS.values())}){_END}",
    re.IGNORECASE,
)
_AMOUNT_RANGE = re.compile(rf"{_NUMBER}{_TO}")
_RATIO = re.compile(
    rf"({_NUMBER}(?: ?[:/] ?{_NUMBER}){{1,5}})(?:,? ?(?:v/v(?:/v)?|v:v|w/w))?{_END}"
)

_SCALE = r"(?:°|o|deg(?:rees?|\.)?) ?[CF]|℃|°|deg(?:rees?)?|celsius|C|(?-i:K)"
_ROOM = r"r\. ?t\.?|rt|room temp(?:erature|\.)?|ambient(?: temp(?:erature|\.)?)?"
_POINT = re.compile(
    rf"(?:{_ABOUT}(?P<number>(?:- ?|\+)?{_NUMBER})(?: {{0,3}}(?P<scale>{_SCALE}))?"
    rf"|(?P<room>{_ROOM})|reflux(?:ing|ed)?|ice[ -]bath)(?![\w°]|[.,]\d{{1,6}} ?[°C])",
    re.IGNORECASE,
)
_RAMP = re.compile(_TO, re.IGNORECASE)
_CLAUSE_END = re.compile(r" {0,3}(?:$|[;\n)]|,(?!\d))")

_HOURS = {"s": 1 / 3600, "m": 1 / 60, "h": 1.0, "d": 24.0, "w": 168.0}
_TIME_UNIT = r"(?:hours?|hrs?|h|minutes?|mins?|days?|d|seconds?|secs?|s|weeks?)"
_TIME = re.compile(
    rf"{_ABOUT}(?:{_NUMBER}(?: ?{_TIME_UNIT})?{_TO})?(?P<number>{_NUMBER}) {{0,3}}"
    rf"(?P<unit>{_TIME_UNIT}){_END}|(?:over ?night|o/n|o\.n\.?|(?:over (?:the )?)?weekend){_END}",
    re.IGNORECASE,
)


def read_amount(text: str, start: int) -> tuple[Amount, int] | None:
    """An amount and where it ends. Of a range such as `2-3 eq`, the upper end is taken."""
    lower = _AMOUNT_RANGE.match(text, start)
    match = _AMOUNT.match(text, lower.end() if lower else start)
    if match is None:
        return None
    unit = next(unit for unit, typed in zip(_UNITS, match.groups()[1:], strict=True) if typed)
    return Amount(_number(match[1]), unit), match.end()


def read_ratio(text: str, start: int) -> tuple[tuple[float, ...], int] | None:
    """The shares in a ratio such as `4:1`, and where it ends."""
    match = _RATIO.match(text, start)
    if match is None:
        return None
    return tuple(_number(share) for share in re.split("[:/]", match[1])), match.end()


def read_time(text: str, start: int) -> Reading | None:
    """A time. Of a range, the value is the upper end."""
    match = _TIME.match(text, start)
    if match is None:
        return None
    hours = (
        _number(match["number"]) * _HOURS[match["unit"][0].casefold()] if match["unit"] else None
    )
    return Reading(match.end(), match[0], hours)


def read_temperature(text: str, start: int) -> Reading | None:
    """A temperature, or a ramp or range, whose value is its highest point."""
    points = _ramp(text, start)
    # A bare number after a finished temperature starts something else, as in `80 C - 16 h`.
    while points and _is_bare(points[-1]) and not _may_end_bare(points):
        points.pop()
    if not points:
        return None
    scale = next((point["scale"] for point in reversed(points) if point["scale"]), "C")
    values = [_celsius(point, scale) for point in points]
    known = [value for value in values if value is not None]
    if any(value < ABSOLUTE_ZERO_C for value in known):
        return None
    label = " to ".join(
        f"{value:g} °C" if point["number"] else point[0]
        for point, value in zip(points, values, strict=True)
    )
    return Reading(points[-1].end(), label, max(known) if known == values else None)


def _ramp(text: str, start: int) -> list[re.Match[str]]:
    points: list[re.Match[str]] = []
    while len(points) < 4 and (point := _POINT.match(text, start)):
        points.append(point)
        link = _RAMP.match(text, point.end())
        # In `0 C -78 C`, the dash is the second temperature's sign.
        if link is None or (link[0].endswith(" -") and not _is_bare(point)):
            break
        start = link.end()
    return points


def _is_bare(point: re.Match[str]) -> bool:
    return bool(point["number"]) and not point["scale"]


def _may_end_bare(points: list[re.Match[str]]) -> bool:
    """Only a temperature can be negative or follow `rt to`, so those need no unit."""
    first, last = points[0], points[-1]
    if len(points) > 1 and last[0].startswith("-"):
        return True
    evident = first[0].startswith("-") or not _is_bare(first)
    return evident and _CLAUSE_END.match(last.string, last.end()) is not None


def _celsius(point: re.Match[str], shared_scale: str) -> float | None:
    if not point["number"]:
        return ROOM_TEMPERATURE_C if point["room"] else 0.0 if "bath" in point[0].lower() else None
    value = _number(point["number"])
    scale = (point["scale"] or shared_scale)[-1].upper()
    if scale == "K":
        return round(value + ABSOLUTE_ZERO_C, 2)
    return round((value - 32) / 1.8, 2) if scale == "F" else value


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace(" ", ""))
