"""What stands beside, above and below something on an upright page."""

from collections.abc import Iterable
from typing import Protocol

from sortroom.findings import Box

_REACH = 1.5  # line heights: a label stands no further than this from the value under it


class Placed(Protocol):
    """Anything with a place on the page."""

    @property
    def box(self) -> Box: ...


def row_of[Item: Placed](item: Item, items: Iterable[Item]) -> list[Item]:
    """Return everything level with the item, itself included, from the left."""
    level = (
        other
        for other in items
        if abs(_middle(other.box) - _middle(item.box)) < 0.6 * max(other.box.height, item.box.height)
    )
    return sorted(level, key=lambda other: other.box.x)


def left_of[Item: Placed](item: Item, items: Iterable[Item]) -> Item | None:
    """Return the nearest thing to the left in the same row."""
    return next((other for other in reversed(row_of(item, items)) if other.box.x < item.box.x), None)


def right_of[Item: Placed](item: Item, items: Iterable[Item]) -> Item | None:
    """Return the nearest thing to the right in the same row."""
    return next((other for other in row_of(item, items) if other.box.x > item.box.x), None)


def above[Item: Placed](item: Item, items: Iterable[Item], reach: float = _REACH) -> Item | None:
    """Return the thing straight above, if it is close."""
    return _stacked(item, items, -1, reach)


def below[Item: Placed](item: Item, items: Iterable[Item], reach: float = _REACH) -> Item | None:
    """Return the thing straight below, if it is close."""
    return _stacked(item, items, 1, reach)


def _stacked[Item: Placed](item: Item, items: Iterable[Item], direction: int, reach: float) -> Item | None:
    box = item.box

    def distance(other: Item) -> float:
        return direction * (_middle(other.box) - _middle(box)) / box.height

    in_line = (other for other in items if other.box.x < box.right and other.box.right > box.x)
    return min(
        (other for other in in_line if 0.6 <= distance(other) <= 1 + reach), key=distance, default=None
    )


def _middle(box: Box) -> float:
    return box.y + box.height / 2
