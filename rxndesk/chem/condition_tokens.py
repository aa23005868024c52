"""Cutting a line of conditions into names, quantities, notes and punctuation.

A comma or a slash may lie inside a name, so the line cannot be split first. At each position the
longest reading wins instead, and a known name wins a tie.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice

from rxndesk.chem.names import DASHES, DOTS, is_balanced
from rxndesk.chem.quantities import Amount, read_amount, read_ratio, read_temperature, read_time
from rxndesk.chem.reagents import (
    MAX_NAME_LENGTH,
    Reagent,
    ReagentBook,
    Role,
    element_counts,
    parse_structure,
)
from rxndesk.errors import InputError


class Part(Enum):
    NAME = auto()
    STRUCTURE = auto()
    UNKNOWN = auto()
    AMOUNT = auto()
    QUALIFIER = auto()
    RATIO = auto()
    TEMPERATURE = auto()
    TIME = auto()
    NOTE = auto()
    COMMA = auto()
    SLASH = auto()
    LINK = auto()
    OPEN = auto()
    CLOSE = auto()


@dataclass(frozen=True)
class Token:
    part: Part
    start: int
    end: int
    reagent: Reagent | None = None
    amount: Amount | None = None
    shares: tuple[float, ...] = ()
    label: str = ""
    value: float | None = None


# One character for one, so that positions hold for the text as typed.
_PLAIN = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys(DOTS, "·")
    | dict.fromkeys("\u00ba\u02da\u1d52", "°")
    | dict.fromkeys("\t\u00a0\u2002\u2003\u2009\u200a\u200b\u202f\u3000\ufeff", " ")
    | dict.fromkeys("\r\v\f\u2028\u2029", "\n")
    | dict(zip("\uff0c\u3001\uff1b\uff08\uff09\uff1a\uff05", ",,;():%", strict=True))
)


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?:(?<=\.)|(?![\w-]))", re.IGNORECASE)


_QUALIFIER = _words(
    r"aqueous|catalytic|saturated|concentrated|dilute|anhydrous|dry|wet|degassed|excess|glacial"
    r"|fuming|solid|powder(?:ed)?|dust|turnings|activated|fresh(?:ly)?|distilled|balloon|gas"
    r"|solution|dispersion|(?:in )?(?:mineral )?oil|dropwise|portionwise|(?<=\()[gsl](?=\))"
    r"|(?:aq|cat|sat'?d|sat|conc|dil|anhyd|anh|abs|soln|xs)\.?"
)
_NOTE = _words(
    r"(?:N[2₂]|nitrogen|argon|(?-i:Ar)|air|inert)(?: atmosphere| atm\.?| gas)?|glove ?box"
    r"|[MµμU]W|microwaves?(?: irradiation| heating)?|sonication|ultrasound|ball mill|flow"
    r"|(?:(?:blue|green|white|purple|violet|red|UV|visible|Kessil) )?(?:LEDs?|light|lamp)"
    r"|UV|CFL|h[v\u03bd]|dark|Δ|∆|heat(?:ed|ing)?|stir(?:red|ring)?|Dean-Stark|autoclave"
    r"|sealed(?: tube| vial)?|neat|solvent-free|none|work-?up|quench(?:ed)?|Celite"
    r"|(?:[345] ?[AÅ\u212b] ?)?(?:(?-i:MS)|mol(?:ecular|\.)? sieves?)(?: ?[345] ?[AÅ\u212b])?"
    r"|\d{1,4}(?:[.,]\d{1,2})? ?(?:nm|W|rpm|mA|V)|pH ?=? ?\d{1,2}(?:[.,]\d{1,2})?"
    r"|then|followed by|step \d"
)
_STEP = re.compile(r"\(?(?:\d|[a-f]|i{1,3}|iv|v)\)(?!-)|(?:\d|i{1,3}|iv|v)\.(?= |(?-i:[A-Z]))")
_WITHOUT = re.compile(r"(?:[Nn]o|[Ww]ithout|w/o) ")
LINK_WORDS = "in|and|with|at|for|under|using"
CAPTIONS = "catalyst|ligand|base|solvent|additive|reagents?|temp(?:erature)?|time|t"
_LINK = _words(rf"{LINK_WORDS}|(?:{CAPTIONS}) ?(?=[:=])")
_FILLER = re.compile(r"(?:[^\S\n]|of\b)+")
_MARKS = {
    mark: part
    for marks, part in [
        (",;\n.", Part.COMMA),
        ("/:+", Part.SLASH),
        ("&=@", Part.LINK),
        (")", Part.CLOSE),
    ]
    for mark in marks
}

_NAME_END = re.compile(r"(?<=\S)(?:[\s,;:+()]|/(?!C\b)|\.(?!\S)|$)")
_MAX_NAME_ENDS = 20
_ADDUCT = re.compile(r"(.+?) ?[.·*] ?([2-9]|1\d)? ?([^\W\d][^.·*]*)")
_INCHI = re.compile(r"InChI=\S*[^\s,;.]")
_SMILES = re.compile(r"(?=[A-Za-z[])[^\s,;]{0,500}[^\s,;.]")
_LOCANT_COMMA = re.compile(r"(?<=[\dNORS'\u2032]),(?=(?:\d{1,2}|[NO]|\d?[RS])['\u2032]{0,2}[-,)])")
_SALT_OR_DERIVATIVE = re.compile(r"(?:\S*(?:ate|ide|ite)|salt|complex|adduct|dimer|resin)\b")
_SUBSTITUENT = re.compile(r"(?:yl|oxy|oro|omo|odo|ino|itro|ium|-)$")


def plain(text: str) -> str:
    """The text with typographic dashes, dots and spaces made plain, at the same length."""
    return text.translate(_PLAIN)


def tokenize(text: str, book: ReagentBook) -> list[Token]:
    """Tokens that cover all of a `plain` text but its spaces."""
    scanner = _Scanner(text, book)
    tokens: list[Token] = []
    position = 0
    while True:
        if filler := _FILLER.match(text, position):
            position = filler.end()
        if position == len(text):
            return tokens
        token = scanner.token_at(position, tokens[-1] if tokens else None)
        while tokens and _one_unknown_name(text, tokens[-1], token):
            token = Token(Part.UNKNOWN, tokens.pop().start, token.end)
        tokens.append(token)
        position = token.end


def _one_unknown_name(text: str, first: Token, second: Token) -> bool:
    """Whether two neighbours are one name: `sodium dodecyl sulfate` must not add sodium metal."""
    if Part.UNKNOWN not in (first.part, second.part) or text[first.end : second.start].strip():
        return False
    other = second if first.part is Part.UNKNOWN else first
    if other.reagent is None:
        return other.part is Part.UNKNOWN
    if other.part is Part.STRUCTURE:
        return text[other.start : other.end].isalpha()
    if element_counts(other.reagent.formula).total() == 1:
        return True
    if other is first:
        return _SALT_OR_DERIVATIVE.match(text, second.start, second.end) is not None
    return _SUBSTITUENT.search(text, max(first.start, first.end - 4), first.end) is not None


class _Scanner:
    def __init__(self, text: str, book: ReagentBook) -> None:
        self.text = text
        self.book = book

    def token_at(self, start: int, previous: Token | None) -> Token:
        mark = self.text[start]
        after_comma = previous is None or self.text[previous.start] == ","
        # A dash is a sign in `THF, - 78 C`, but not in `dioxane - H2O`, `THF-H2O` or a list.
        if mark == "-" and not after_comma and not self.text[start + 1 : start + 2].isdigit():
            return Token(Part.SLASH, start, start + 1)
        if mark in ",;\n/:)":
            return Token(_MARKS[mark], start, start + 1)
        if inchi := _INCHI.match(self.text, start):
            return self._structure(start, inchi.end()) or Token(Part.UNKNOWN, start, inchi.end())
        readings = [self._name(start), *self._phrases(start, previous)]
        best = max(filter(None, readings), key=lambda token: token.end, default=None)
        if best is None or (best.part is Part.NAME and self._starts_smiles(best)):
            best = self._smiles(start) or best
        return best or self._mark(start) or Token(Part.UNKNOWN, start, self._word_end(start))

    def _phrases(self, start: int, previous: Token | None) -> Iterator[Token]:
        text = self.text
        if amount := read_amount(text, start):
            yield Token(Part.AMOUNT, start, amount[1], amount=amount[0])
        if ratio := read_ratio(text, start):
            yield Token(Part.RATIO, start, ratio[1], shares=ratio[0])
        for part, read in ((Part.TEMPERATURE, read_temperature), (Part.TIME, read_time)):
            if reading := read(text, start):
                yield Token(part, start, reading.end, label=reading.label, value=reading.value)
        for part, pattern in ((Part.QUALIFIER, _QUALIFIER), (Part.NOTE, _NOTE), (Part.LINK, _LINK)):
            if match := pattern.match(text, start):
                yield Token(part, start, match.end())
        if step := _STEP.match(text, start):
            # `MeI (2)` at the end of a clause is an amount without its unit, not a step.
            leads = text[step.end() : step.end() + 3].strip()[:1] not in ",;"
            if leads and (previous is None or previous.part is not Part.OPEN):
                yield Token(Part.NOTE, start, step.end())
        if without := _WITHOUT.match(text, start):
            absent = self._name(without.end())
            yield Token(Part.NOTE, start, absent.end if absent else self._word_end(without.end()))

    def _name(self, start: int) -> Token | None:
        for end in reversed(list(self._name_ends(start))):
            typed = self.text[start:end]
            if is_balanced(typed) and (reagent := self.book.find(typed) or self._adduct(typed)):
                return Token(Part.NAME, start, end, reagent)
        return self._hyphenated(start)

    def _name_ends(self, start: int) -> Iterator[int]:
        text = self.text
        if not (text[start : start + 1].isalnum() or text.startswith(("(", "[", "{"), start)):
            return
        stop = start + MAX_NAME_LENGTH + 1
        for match in islice(_NAME_END.finditer(text, start + 1, stop), _MAX_NAME_ENDS):
            end = match.start()
            if end == stop or "\n" in text[start:end]:
                return
            # Spaces mean nothing in a name, but `CuCl 2 eq` is not CuCl2, nor `THF -78` THF.
            last_word = max(start, text.rfind(" ", start, end) + 1)
            if last_word > start and (read_amount(text, last_word) or text[last_word] == "-"):
                continue
            if match[0] != "(" or self._opens_details(end):
                yield end

    def _opens_details(self, bracket: int) -> bool:
        """Whether this is the bracket of `NaOH(aq)` or `KF(2 eq)`, not that of `Pd(OAc)2`."""
        readers = (read_amount, read_ratio, _QUALIFIER.match)
        return any(read(self.text, bracket + 1) for read in readers)

    def _adduct(self, typed: str) -> Reagent | None:
        """A hydrate, salt or solvate of known parts, such as `K3PO4·3H2O`."""
        match = _ADDUCT.fullmatch(typed) if ". " not in typed else None
        if match and (main := self.book.find(match[1])) and (rest := self.book.find(match[3])):
            if " " in rest.smiles:
                return None
            # A racemate's CXSMILES tail numbers the first atoms, so it holds at the end.
            body, gap, tail = main.smiles.partition(" ")
            smiles = ".".join([body, *[rest.smiles] * int(match[2] or 1)]) + gap + tail
            name = f"{main.name}·{match[2] or ''}{match[3]}"
            return replace(main, name=name, smiles=smiles, formula="", synonyms=(), cas="")
        return None

    def _hyphenated(self, start: int) -> Token | None:
        """The first name in `THF-water`; but `pyridine-2-thiol` holds no pyridine."""
        word = self.text[start : self._word_end(start, MAX_NAME_LENGTH)]
        for hyphen in islice(re.finditer("-", word), 4):
            first, rest = self.book.find(word[: hyphen.start()]), word[hyphen.end() :]
            second = self.book.find(rest) or self.book.find(rest.partition("-")[0])
            if first and second and second.role in (Role.SOLVENT, Role.ACID):
                return Token(Part.NAME, start, start + hyphen.start(), first)
        return None

    def _starts_smiles(self, name: Token) -> bool:
        """Whether a name may be only the start of a SMILES, as CO is of `CO/C=C/C`."""
        return re.match(r"/[^\s,;]{0,9}=", self.text[name.end : name.end + 12]) is not None

    def _smiles(self, start: int) -> Token | None:
        match = _SMILES.match(self.text, start)
        if match is None:
            return None
        # A SMILES runs to the next space, unless it is one solvent of several or ends a bracket.
        word_end = self._word_end(start)
        whole = self._structure(start, match.end())
        return whole or (self._structure(start, word_end) if word_end != match.end() else None)

    def _structure(self, start: int, end: int) -> Token | None:
        typed = self.text[start:end]
        try:
            component = parse_structure(typed)
        except InputError:
            return None
        known = self.book.find(self.book.name_of(component) or "")
        drawn = Reagent(typed, (), Role.REAGENT, component.smiles, component.formula)
        reagent = replace(known, smiles=component.smiles) if known else drawn
        return Token(Part.STRUCTURE, start, end, reagent)

    def _mark(self, start: int) -> Token | None:
        mark = self.text[start]
        if mark == "(":
            # In `(R)-FooPhos` the bracket is part of a word; in `(2 eq)` it holds words.
            word = self.text[start : self._word_end(start, MAX_NAME_LENGTH)]
            in_word = re.search(r"\)[\w-]", word) is not None
            return None if in_word else Token(Part.OPEN, start, start + 1)
        if mark in "-·*" and not self.text[start + 1 : start + 2].strip():
            return Token(Part.LINK, start, start + 1)
        return Token(_MARKS[mark], start, start + 1) if mark in _MARKS else None

    def _word_end(self, start: int, limit: int | None = None) -> int:
        """Where an unknown word ends. It keeps its own brackets, and the comma of `2,3-`."""
        text, depth = self.text, 0
        stop = min(len(text), start + limit) if limit else len(text)
        for position in range(start, stop):
            mark = text[position]
            depth += (mark in "([") - (mark in ")]")
            if position == start:
                continue
            if mark.isspace() or mark == ";" or (depth < 0 and mark == ")"):
                return position
            if mark == "," and not _LOCANT_COMMA.match(text, position):
                return position
            if mark == "(" and depth == 1 and self._opens_details(position):
                return position
            if mark in "/:+." and depth == 0 and _NAME_END.match(text, position):
                return position
        return stop
