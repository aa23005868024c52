"""What the results show just now. It knows no Qt; the widgets mirror it."""

from dataclasses import dataclass

from rxndesk.chem.difference import Change
from rxndesk.chem.pictures.illustration import Illustration
from rxndesk.chem.pictures.scheme import scheme_svg
from rxndesk.chem.pictures.svg import Palette
from rxndesk.chem.reaction import Reaction
from rxndesk.service.messages import Option, Shown

DEFAULT_RADIUS = 1


@dataclass(frozen=True)
class Selection:
    shown: Shown
    chosen: int | None
    """The place of the chosen product among the options."""
    radius: int = DEFAULT_RADIUS

    @classmethod
    def of(cls, shown: Shown, radius: int) -> "Selection":
        """With no confident product, none is chosen: a picture would lend it weight."""
        return cls(shown, 0 if shown.prediction.answer else None, radius)

    @property
    def option(self) -> Option | None:
        return None if self.chosen is None else self.shown.options[self.chosen]

    @property
    def picture(self) -> Illustration:
        return self.option.picture if self.option else self.shown.bare

    @property
    def reaction(self) -> Reaction:
        return self.option.scheme if self.option else self.shown.prediction.scheme(None)

    def within_radius(self, changes: tuple[Change, ...]) -> list[Change]:
        """Smallest first, and rings last."""
        near = (change for change in changes if change.radius <= self.radius)
        return sorted(near, key=lambda c: (not c.radius, c.radius, len(c.occurrences[0].atoms)))

    def svg(self, palette: Palette, focus: Change | None = None) -> str:
        return scheme_svg(self.picture, palette, self.radius, focus)
