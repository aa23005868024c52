"""Positions on a page, with y pointing up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from rdkit import Chem

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    """An upright rectangle."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def corners(self) -> list[Point]:
        return [(x, y) for x in (self.left, self.right) for y in (self.bottom, self.top)]

    def gap_to(self, other: "Box") -> float:
        """The shortest distance between the two; zero where they overlap."""
        across = max(self.left - other.right, other.left - self.right, 0)
        up = max(self.bottom - other.top, other.bottom - self.top, 0)
        return math.hypot(across, up)


@dataclass(frozen=True)
class Arrow:
    """A straight reaction arrow, in any direction."""

    tail: Point
    head: Point

    def progress(self, point: Point) -> float:
        """How far along the arrow a point lies: 0 level with the tail, 1 with the head."""
        across, up = self.head[0] - self.tail[0], self.head[1] - self.tail[1]
        along = (point[0] - self.tail[0]) * across + (point[1] - self.tail[1]) * up
        return along / max(across**2 + up**2, 1e-9)

    def runs_beside(self, box: Box) -> bool:
        """Whether box and arrow overlap, along the arrow, by a third of the shorter one."""
        reach = [self.progress(corner) for corner in box.corners]
        overlap = min(max(reach), 1) - max(min(reach), 0)
        return overlap >= min(max(reach) - min(reach), 1) / 3


def atom_positions(mol: Chem.Mol) -> list[Point]:
    return [(float(x), float(y)) for x, y, _ in mol.GetConformer().GetPositions()]


def box_of(mol: Chem.Mol) -> Box:
    return Box.around(atom_positions(mol))
