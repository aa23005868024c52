"""Conditions as chemists type them: `Pd(dppf)Cl2 (5 mol%), K2CO3 2 eq, dioxane/water 4:1, 90 C`."""

from dataclasses import dataclass
from enum import StrEnum

from rxndesk.chem.condition_edits import cut
from rxndesk.chem.condition_groups import SUBSTANCES, Group, group_tokens
from rxndesk.chem.condition_tokens import Part, Token, plain, tokenize
from rxndesk.chem.quantities import SHARE, Amount
from rxndesk.chem.reaction import Component
from rxndesk.chem.reagents import ReagentBook, Role, component_of
from rxndesk.errors import InputError

MAX_LENGTH = 2000
# A suggestion searches every name, and a line with more unknown words than this is prose.
_MAX_SUGGESTED = 8

Span = tuple[int, int]


class Kind(StrEnum):
    REAGENT = "reagent"
    TEMPERATURE = "temperature"
    TIME = "time"
    NOTE = "note"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Item:
    """One chip. `span` covers its words in the typed text, with their amounts.

    A mixture's ratio belongs to all its members, so it lies in their common `ratio_span`. Spans
    overlap in one case only: in `BuLi (2.5 M in hexane)`, the solvent's lies within BuLi's.
    """

    kind: Kind
    span: Span
    label: str
    name: str = ""
    role: Role | None = None
    smiles: str = ""
    amounts: tuple[Amount, ...] = ()
    qualifiers: tuple[str, ...] = ()
    ratio_span: Span | None = None
    temperature_c: float | None = None
    time_h: float | None = None
    warning: str = ""

    @property
    def amount(self) -> Amount | None:
        """The first amount typed."""
        return self.amounts[0] if self.amounts else None

    @property
    def component(self) -> Component | None:
        return component_of(self.smiles) if self.smiles else None


@dataclass(frozen=True)
class Conditions:
    """A typed line and what it was read as."""

    text: str = ""
    items: tuple[Item, ...] = ()

    @classmethod
    def of(cls, reagents: tuple[Component, ...]) -> "Conditions":
        return cls("", tuple(Item(Kind.REAGENT, (0, 0), "", smiles=r.smiles) for r in reagents))

    @property
    def components(self) -> tuple[Component, ...]:
        """The distinct structures in typed order, with water wherever something is `aq.`."""
        smiles = []
        for item in self.items:
            aqueous = any(word.lower().startswith("aq") for word in item.qualifiers)
            smiles += [item.smiles, "O" if aqueous else ""]
        return tuple(component_of(each) for each in dict.fromkeys(smiles) if each)

    @property
    def temperature_c(self) -> float | None:
        """The highest temperature, or None if there is none or one has no number (`reflux`)."""
        values = _all_known([item.temperature_c for item in self._of(Kind.TEMPERATURE)])
        return max(values) if values else None

    @property
    def time_h(self) -> float | None:
        """The total time, or None if there is none or one has no number (`overnight`)."""
        values = _all_known([item.time_h for item in self._of(Kind.TIME)])
        return sum(values) if values else None

    @property
    def unknown(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item.name for item in self._of(Kind.UNKNOWN)))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item.warning for item in self.items if item.warning))

    def _of(self, kind: Kind) -> list[Item]:
        return [item for item in self.items if item.kind is kind]


def _all_known(values: list[float | None]) -> list[float]:
    return [] if None in values else [value for value in values if value is not None]


def parse_conditions(text: str, book: ReagentBook | None = None) -> Conditions:
    """Read a line of conditions. What is not understood becomes an unknown item, not an error."""
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"The conditions are too long: {len(text):,} characters (limit {MAX_LENGTH:,})."
        )
    book = book or ReagentBook.load()
    groups = group_tokens(tokenize(plain(text), book))
    unknown = dict.fromkeys(each.words(text) for each in groups if each.head.part is Part.UNKNOWN)
    suggestions = {name: book.suggest(name) for name in list(unknown)[:_MAX_SUGGESTED]}
    return Conditions(text, tuple(_item(each, text, suggestions) for each in groups))


def replace_item(conditions: Conditions, index: int, words: str) -> str:
    """The text with other words in place of one item's. Blank words remove the item."""
    if not words.strip():
        return remove_item(conditions, index)
    start, end = conditions.items[index].span
    return conditions.text[:start] + words.strip() + conditions.text[end:]


def remove_item(conditions: Conditions, index: int) -> str:
    """The text without one item, its separator and its share of a ratio."""
    item, text = conditions.items[index], conditions.text
    if item.ratio_span is None:
        return cut(text, *item.span)
    members = [other for other in conditions.items if other.ratio_span == item.ratio_span]
    shares = [f"{other.amounts[-1].value:g}" for other in members if other is not item]
    # The later edit goes first, so that the other's span still holds.
    if item.ratio_span < item.span:
        return _with_ratio(cut(text, *item.span), item.ratio_span, shares)
    return cut(_with_ratio(text, item.ratio_span, shares), *item.span)


def _with_ratio(text: str, span: Span, shares: list[str]) -> str:
    start, end = span
    return text[:start] + ":".join(shares) + text[end:] if len(shares) > 1 else cut(text, *span)


def _item(group: Group, text: str, suggestions: dict[str, tuple[str, ...]]) -> Item:
    head, words = group.head, group.words(text)
    if head.part is Part.TEMPERATURE:
        return Item(Kind.TEMPERATURE, group.span, head.label, temperature_c=head.value)
    if head.part is Part.TIME:
        return Item(Kind.TIME, group.span, head.label, time_h=head.value)
    qualifiers = tuple(
        text[token.start : token.end] for token in group.tokens if token.part is Part.QUALIFIER
    )
    if head.part not in SUBSTANCES:
        warning = f'The ratio "{words}" fits no mixture here.' if head.part is Part.RATIO else ""
        return Item(Kind.NOTE, group.span, words, qualifiers=qualifiers, warning=warning)
    reagent = head.reagent
    name = reagent.name if reagent else words
    return Item(
        Kind.REAGENT if reagent else Kind.UNKNOWN,
        group.span,
        _label(name, qualifiers, group.amounts),
        name=name,
        role=reagent.role if reagent else None,
        smiles=reagent.component.smiles if reagent else "",
        amounts=group.amounts,
        qualifiers=qualifiers,
        ratio_span=group.ratio_span,
        warning=_warning(head, words, suggestions.get(words, ())),
    )


def _label(name: str, qualifiers: tuple[str, ...], amounts: tuple[Amount, ...]) -> str:
    shown = [
        f"{each.value:g} part{'s' * (each.value != 1)}" if each.unit == SHARE else str(each)
        for each in amounts
    ]
    details = ", ".join([*qualifiers, *shown])
    short = name if len(name) <= 40 else name[:39] + "…"
    return f"{short} ({details})" if details else short


def _warning(head: Token, words: str, suggestions: tuple[str, ...]) -> str:
    if head.reagent is None:
        hint = f"Did you mean {' or '.join(suggestions)}?" if suggestions else "You can define it."
        return f'"{words}" is not a known reagent or condition, so predictions leave it out. {hint}'
    if head.part is Part.STRUCTURE and not words.startswith("InChI="):
        meaning = head.reagent.formula if head.reagent.name == words else head.reagent.name
        return f'"{words}" is not a known name, so it was read as the SMILES of {meaning}.'
    return ""
