"""Putting lines from several origins into one text: the layer, OCR, and what people have typed."""

from collections.abc import Sequence
from difflib import get_close_matches

from sortroom.findings import Box, Line
from sortroom.words import fold

REACH = 0.02  # of the page, or about a line: how far a layer may lie from its print
ALIKE = 0.75  # difflib's ratio between two readings of one word: one letter in four may differ


def among(printed: Sequence[Line], typed: Sequence[Line]) -> tuple[Line, ...]:
    """Each typed line after the label to its left, so that a pattern finds both; else at the end."""
    lines = list(printed)
    for line in typed:
        x, y, _, height = line.box
        labels = [
            (other.box.x, index + 1)
            for index, other in enumerate(lines)
            if other.box.x <= x and y <= other.box.y + other.box.height / 2 <= y + height
        ]
        lines.insert(max(labels, default=(0, len(lines)))[1], line)
    return tuple(lines)


def unrepeated(read: Sequence[Line], known: Sequence[Line], *, loosely: bool = False) -> list[Line]:
    """The lines that OCR has read, without the words that a known line has in about the same place.

    With `loosely`, a word may lie in the place of any known line: a field does not say where its rows are.
    """
    lines = []
    for line in read:
        words = [word for word in line.words if not _is_among(word.text, word.box, known, loosely)]
        if len(words) == len(line.words):
            lines.append(line)
        elif words:
            lines.append(Line.of(words, line.turns))
    return lines


def _is_among(text: str, box: Box, known: Sequence[Line], loosely: bool) -> bool:
    if loosely:
        near = known if any(line.box.holds_middle_of(box) for line in known) else []
    else:
        around = grown(box, REACH, REACH)
        near = [line for line in known if line.box.touches(around)]
    words = [fold(word) for line in near for word in line.text.split()]
    if not loosely and any(c.isdigit() for c in text):  # the amount in the next row is alike, yet another
        return fold(text) in words
    return bool(get_close_matches(fold(text), words, 1, ALIKE))


def grown(box: Box, across: float, down: float) -> Box:
    return Box.around([(box.x - across, box.y - down), (box.right + across, box.bottom + down)])
