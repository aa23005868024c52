"""Cells that hold a result: `85%`, `>95`, `trace`, `92 (LCAP), 61 (isolated)`."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum

from rxndesk.chem.condition_tokens import plain
from rxndesk.errors import InputError
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.records import Measured

MAX_PERCENT = 150.0
"""Wet solids and poor calibrations do exceed 100. Far beyond it, a slip is the likelier cause."""

_MAX_LENGTH = 200
_STRAY_SHARE = 0.02


class Scale(StrEnum):
    PERCENT = "percent"
    FRACTION = "fraction"


class NotDetected(StrEnum):
    """What `n.d.` means: not detected, or not determined."""

    ZERO = "zero"
    MISSING = "missing"


# In the order in which they decide: “isolated yield (NMR purity)” is isolated, “UV area” is area.
_KIND_WORDS = {
    YieldKind.EE: r"e\.?e\.?|enantiomeric excess",
    YieldKind.CONVERSION: r"conversion|conv\.?|umsatz",
    YieldKind.ISOLATED: r"isolated|isol\.?|iy|isoliert",
    YieldKind.AREA: r"area ?%?|lcap|a%|uv|lc[ -]?ms|uplc",
    YieldKind.ASSAY: r"assay|analytical|ay|(?:1h |19f |q)?nmr|gc(?:[ -]?(?:ms|fid))?|hplc|cad"
    "|solution",
}
_KINDS = {
    kind: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for kind, words in _KIND_WORDS.items()
}
_MISSING = re.compile(
    r"|[-?.]+|n[./ ]?a\.?|nan|null|#[a-z/0 ]+[!?]?|tbd|pending|in progress|ongoing|unknown|no data"
    r"|not (?:determined|measured|run|available|recorded|isolated)|missing"
    r"|(?:injection )?(?:failed|error)|(?:failed|no) injection"
)
_NOT_DETECTED = re.compile(r"n[./ ]? ?d\.?")
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d{1,2}([./])\d{1,2}\1\d{2,4}"
    r"|(?:\d{1,2}[-. ]+)?(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[-.\d ]*"
)
_NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]?\d{1,2})?"
_LABEL = rf"(?:by )?(?:{'|'.join(_KIND_WORDS.values())})(?![a-z])(?: yield)?"
_RESULT = re.compile(
    r"(?:(?P<all>quant(?:itative)?)|(?P<trace>traces?)"
    r"|(?P<none>n[./]? ?r|no (?:reaction|rxn|product|conversion)|not detected)"
    r"|(?:[~≈]|ca\.?|approx\.?|about)? ?(?P<bound>[<>]=?|[≤≥])? ?"
    rf"(?P<first>[-+]?{_NUMBER}) ?(?P<early_sign>%)?"
    rf"(?: ?(?P<link>-|to|±|\+/?-) ?(?P<second>{_NUMBER}))? ?(?P<sign>%|per ?cent|pct)?)\.?"
    rf"(?: ?yield)? ?(?:[(\[](?P<aside>{_LABEL})[)\]]|(?P<label>{_LABEL}))?"
)
_BETWEEN = re.compile(r" ?(?:[;/(]|, |(?<!\d),|and ) ?")


def tidy(text: str) -> str:
    """A cell without what typing and exporting vary, such as full-width digits and odd spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", plain(text))
    return unescaped(" ".join(text.replace("\0", "").split()))


def unescaped(text: str) -> str:
    """A spreadsheet, like `write_table`, puts an apostrophe before what starts like a formula."""
    return text[1:] if text.startswith(("'-", "'=", "'+", "'@")) else text


def bare_number(text: str) -> float | None:
    """The value of a cell that holds a number and nothing else, as a spreadsheet may write it."""
    words = tidy(text[:_MAX_LENGTH]).casefold()
    return _number(words) if re.fullmatch(rf"[-+]?{_NUMBER}", words) else None


def with_unit(text: str, unit: str) -> str:
    """A temperature or time as conditions are typed. Twenty minutes may be 0.333333333333 h."""
    if (number := bare_number(text)) is not None:
        text = f"{number:f}".rstrip("0").rstrip(".")
    text = re.sub(r"(?<=[.,]\d{6})\d+", "", text)
    return f"{text} {unit}" if text[-1:].isdigit() else text


def is_missing(text: str) -> bool:
    return _MISSING.fullmatch(tidy(text).casefold()) is not None


def is_not_detected(text: str) -> bool:
    return _NOT_DETECTED.fullmatch(tidy(text).casefold()) is not None


def guess_kind(header: str) -> YieldKind | None:
    """The kind that a header or a label such as `GC yield` names. A plain `yield` names none."""
    words = tidy(header).casefold().replace("_", " ")
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), None)


def guess_scale(cells: Iterable[str]) -> Scale:
    """Whether a column's numbers without a percent sign are fractions."""
    matches = (_RESULT.match(tidy(cell[:_MAX_LENGTH]).casefold()) for cell in cells)
    bare = [m for m in matches if m and m["first"] and not (m["sign"] or m["early_sign"])]
    values = [value for m in bare if (value := abs(_number(m["second"] or m["first"])))]
    large = sum(value > MAX_PERCENT / 100 for value in values)
    if large <= _STRAY_SHARE * len(values) and not all(value.is_integer() for value in values):
        return Scale.FRACTION
    return Scale.PERCENT


def read_measurements(
    text: str,
    kind: YieldKind,
    scale: Scale = Scale.PERCENT,
    not_detected: NotDetected | None = None,
) -> tuple[Measured, ...]:
    """The results in a cell of a column of this kind: none if it is blank or says as much.

    Raises InputError, with the reason, for a cell that a person has to look at.
    """
    if len(text) > _MAX_LENGTH:
        raise InputError(f"“{text[:40]}…” is too long to be a result.")
    words = tidy(text).casefold()
    if _MISSING.fullmatch(words) or words == "none":
        return ()
    if _NOT_DETECTED.fullmatch(words):
        if not_detected is None:
            raise InputError(f"“{text.strip()}” may mean not detected (0) or not determined.")
        return (Measured(kind, text, 0.0),) if not_detected == NotDetected.ZERO else ()
    try:
        found = tuple(_measured(match, text, kind, scale) for match in _results(words))
        _check_kinds([one.kind for one in found], kind)
    except InputError as error:
        raise InputError(f"“{text.strip()}” {error}.") from None
    return found


def _results(words: str) -> list[re.Match[str]]:
    if _DATE.fullmatch(words):
        raise InputError("is a date, which is what a spreadsheet makes of a range such as 5-10")
    matches: list[re.Match[str]] = []
    start = 0
    while match := _RESULT.match(words, start):
        matches.append(match)
        if words[match.end() :] in ("", ")"):
            return matches
        if not (between := _BETWEEN.match(words, match.end())):
            break
        start = between.end()
    if re.search(r"\bsteps\b|overall", words):
        raise InputError("is a yield over several steps, not that of this reaction")
    if re.search(r"\d ?(?:[mμuk]?g|[mμu]?mol|[mμu]l)\b", words):
        raise InputError("is an amount, not a percentage")
    raise InputError("cannot be read as a percentage")


def _check_kinds(found: list[YieldKind], wanted: YieldKind) -> None:
    if len(set(found)) < len(found):
        raise InputError("has several values, and does not say how each was measured")
    if wanted in YIELDS and not set(found) & set(YIELDS):
        raise InputError(
            f"is {'an ee' if found[0] == YieldKind.EE else 'a conversion'}, not a yield"
        )


def _measured(match: re.Match[str], text: str, kind: YieldKind, scale: Scale) -> Measured:
    kind = guess_kind(match["aside"] or match["label"] or "") or kind
    if match["none"]:
        return Measured(kind, text, 0.0)
    if not match["first"]:
        low, high = (95.0, 100.0) if match["all"] else (0.0, 5.0)
        return Measured(kind, text, (low + high) / 2, low, high, assumed=True)
    factor = 100 if scale == Scale.FRACTION and not (match["sign"] or match["early_sign"]) else 1
    # Rounded, so that 0.57 and 57 are the same number.
    first, second = (round(_number(match[n] or "0") * factor, 9) for n in ("first", "second"))
    if first < (-100 if kind == YieldKind.EE else 0):
        raise InputError("is negative")
    if max(first, second) > MAX_PERCENT:
        raise InputError(f"is far above 100%{' in a column of fractions' * (factor > 1)}")
    if match["bound"]:
        low, high = (0.0, first) if match["bound"][0] in "<≤" else (first, max(first, 100.0))
    elif match["link"] in ("-", "to"):
        low, high = first, second
    elif match["link"]:
        return Measured(kind, text, first, first - second, first + second)
    else:
        return Measured(kind, text, first)
    if low > high:
        raise InputError("is a range that runs backwards")
    return Measured(kind, text, (low + high) / 2, low, high)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
