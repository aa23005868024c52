"""Deciding which reagent each amount, qualifier and ratio belongs to."""

from dataclasses import dataclass, field

from rxndesk.chem.condition_tokens import Part, Token
from rxndesk.chem.quantities import SHARE, Amount
from rxndesk.chem.reagents import Role

SUBSTANCES = (Part.NAME, Part.STRUCTURE, Part.UNKNOWN)
_DETAILS = (Part.AMOUNT, Part.QUALIFIER)
_PUNCTUATION = (Part.COMMA, Part.SLASH, Part.LINK, Part.OPEN, Part.CLOSE)
_STRENGTHS = ("M", "mM", "N", "%", "wt%")
_STOICHIOMETRIES = ("eq", "mol%", "mmol", "µmol", "mol")


@dataclass
class Group:
    """A token that becomes an item, with the tokens that describe it."""

    head: Token
    details: list[Token] = field(default_factory=list)
    share: float | None = None
    ratio_span: tuple[int, int] | None = None

    @property
    def tokens(self) -> list[Token]:
        return sorted([self.head, *self.details], key=lambda token: token.start)

    @property
    def span(self) -> tuple[int, int]:
        tokens = self.tokens
        return tokens[0].start, tokens[-1].end

    @property
    def amounts(self) -> tuple[Amount, ...]:
        """As typed, and last the share in a mixture."""
        typed = tuple(token.amount for token in self.tokens if token.amount)
        return typed if self.share is None else (*typed, Amount(self.share, SHARE))

    def words(self, text: str) -> str:
        return text[self.head.start : self.head.end]


def group_tokens(tokens: list[Token]) -> list[Group]:
    """A group for every token but punctuation. A detail with no owner stands alone."""
    line = _Line(tokens)
    line.share_ratios()
    line.attach_brackets()
    line.attach_loose_details()
    return list(line.groups.values())


class _Line:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.groups = {
            index: Group(token)
            for index, token in enumerate(tokens)
            if token.part not in _PUNCTUATION
        }
        self.owners = {index: index for index in self.groups if self.part(index) in SUBSTANCES}

    def part(self, index: int) -> Part | None:
        return self.tokens[index].part if 0 <= index < len(self.tokens) else None

    def skip(self, index: int, step: int, parts: tuple[Part, ...]) -> int:
        while self.part(index) in parts:
            index += step
        return index

    def attach(self, index: int, owner: int) -> None:
        self.groups.pop(index, None)
        self.groups[owner].details.append(self.tokens[index])
        self.owners[index] = owner

    def mixture(self, index: int, step: int) -> list[int]:
        """The substances joined by slashes, going one way from this token, in typed order."""
        members = []
        while self.part(index) in SUBSTANCES:
            members.append(index)
            index = self.skip(index + step, step, _DETAILS)
            if self.part(index) is not Part.SLASH:
                break
            index = self.skip(index + step, step, _DETAILS)
        return sorted(members)

    def share_ratios(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.part is not Part.RATIO:
                continue
            between = (*_PUNCTUATION, Part.AMOUNT)
            before = self.mixture(self.skip(index - 1, -1, between), -1)
            after = self.mixture(self.skip(index + 1, 1, (Part.CLOSE, *_DETAILS)), 1)
            for members in (
                (after, before) if self.part(index - 1) is Part.COMMA else (before, after)
            ):
                groups = [self.groups[member] for member in members]
                if len(groups) == len(token.shares) and groups[0].share is None:
                    for group, share in zip(groups, token.shares, strict=True):
                        group.share, group.ratio_span = share, (token.start, token.end)
                    del self.groups[index]
                    break

    def attach_brackets(self) -> None:
        """Give `(2.5 M in hexane, 1.1 eq)` to the substance before it."""
        for opening in range(len(self.tokens)):
            owner = self.owners.get(opening - 1)
            if self.part(opening) is not Part.OPEN or owner is None or self.ends_mixture(owner):
                continue
            inside = (*_DETAILS, *SUBSTANCES, Part.COMMA, Part.LINK, Part.SLASH)
            closing = self.skip(opening + 1, 1, (*inside, Part.TIME, Part.TEMPERATURE, Part.NOTE))
            details = [index for index in range(opening, closing) if self.part(index) in _DETAILS]
            if details and self.part(closing) is Part.CLOSE:
                for index in (opening, *details, closing):
                    self.attach(index, owner)

    def ends_mixture(self, index: int) -> bool:
        """The volume in `THF/water (5 mL)` is not the water's."""
        members = self.mixture(index, -1)
        unmeasured = len(members) > 1 and self.part(members[0] + 1) is Part.SLASH
        return unmeasured and all(self.role(member) is Role.SOLVENT for member in members)

    def role(self, index: int) -> Role | None:
        reagent = self.tokens[index].reagent
        return reagent.role if reagent else None

    def attach_loose_details(self) -> None:
        for index in range(len(self.tokens)):
            if self.part(index) in _DETAILS and index not in self.owners:
                owner = self.owner_of(index)
                if owner is not None:
                    self.attach(index, owner)

    def owner_of(self, index: int) -> int | None:
        before = self.owners.get(index - 1)
        if before is not None and before < index and self.ends_mixture(before):
            before = None
        after = self.skip(index + 1, 1, _DETAILS)
        if self.part(after) in SUBSTANCES:
            return after if before is None or self.leans_forward(index, before, after) else before
        amount = self.tokens[index].amount
        if before is None and amount and amount.unit in _STOICHIOMETRIES:
            # `K2CO3, 2 eq` and `K2CO3: 2 eq`. A lone `0.1 M` describes the whole reaction.
            return self.owners.get(index - 2) if self.part(index - 1) in _PUNCTUATION else None
        return before

    def leans_forward(self, index: int, before: int, after: int) -> bool:
        """Whether a detail between two substances, with no comma to help, is the second's."""
        amount = self.tokens[index].amount
        if amount is None:
            return self.role(after) is not Role.SOLVENT or bool(self.groups[before].details)
        if amount.unit in _STRENGTHS:
            return self.role(after) is not Role.SOLVENT
        if amount.unit in _STOICHIOMETRIES and self.role(after) is Role.SOLVENT:
            return any(each.unit == amount.unit for each in self.groups[before].amounts)
        measured = any(each.unit not in _STRENGTHS for each in self.groups[before].amounts)
        return measured or (amount.unit in _STOICHIOMETRIES and self.role(before) is Role.SOLVENT)
