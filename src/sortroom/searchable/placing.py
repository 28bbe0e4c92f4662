"""Where each word's invisible text lies. A point is a complex number: x, and y downwards."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import StatisticsError, fmean, linear_regression, median
from typing import NamedTuple

import regex

from sortroom.findings import Box, Line, Word
from sortroom.imaging.orientation import turned_box
from sortroom.pages import Page

TALLEST = 1.5  # times the line's usual word: with ascender and descender, and not a logo or a speck beside it
SPACE = 0.2  # line heights between two words, at least: Poppler takes a narrower gap for no space
UNSPACED_GAP = 1.0  # line heights, up to which the pieces of a Chinese or Japanese line are one run
UNSPACED = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\uff01-\uff60]{2}")


class Invisible(NamedTuple):
    """A word with three corners of its print, as it reads, in fractions of the page as displayed."""

    text: str
    top_left: complex
    bottom_left: complex
    bottom_right: complex


def beyond_layer(page: Page) -> list[Line]:
    """The lines of the upright page, without the words that its own text layer holds."""
    lines = page.text.lines(upright=True)
    if not page.layer:
        return lines
    layer = set(page.text.layer())

    def new_words(line: Line) -> list[Word]:
        known = [word.box for other in layer if other.box.touches(line.box) for word in other.words]
        return [word for word in line.words if not any(box.holds_middle_of(word.box) for box in known)]

    return [Line.of(new, line.turns) for line in lines if line not in layer and (new := new_words(line))]


def placed(line: Line, page: Page) -> Iterator[Invisible]:
    """The words of a line of the upright page."""
    view = page.upright

    def displayed(x: float, y: float) -> complex:
        return complex(*view.to_displayed(turned_box(Box(x, y, 0, 0), -line.turns))[:2])

    width, height = view.inches[::-1] if line.turns % 2 else view.inches
    level = (Word(_printable(word.text), turned_box(word.box, line.turns)) for word in line.words)
    words = sorted((word for word in level if word.text), key=lambda word: word.box.x)
    shape = height / width
    for text, box, _ in _parted([*_aligned(_joined(words, shape))], shape) if words else ():
        corners = (box.x, box.y), (box.x, box.bottom), (box.right, box.bottom)
        yield Invisible(_as_drawn(text), *(displayed(*corner) for corner in corners))


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _joined(words: list[Word], shape: float) -> list[Word]:
    """OCR cuts scripts that have no spaces into pieces, and a search for a word must not trip over those."""
    runs = words[:1]
    for word in words[1:]:
        text, box, _ = runs[-1]
        is_near = word.box.x - box.right <= UNSPACED_GAP * shape * max(box.height, word.box.height)
        if is_near and UNSPACED.fullmatch(text[-1] + word.text[0]):
            runs[-1] = Word(text + word.text, box.union(word.box))
        else:
            runs.append(word)
    return runs


def _aligned(words: list[Word]) -> Iterator[Word]:
    """With one height and along one line, since viewers take a change of either for a new line."""
    heights = [word.box.height for word in words]
    height = min(max(heights), TALLEST * median(heights))
    middle_at = _middle_line([word.box for word in words])
    for word in words:
        box, middle = word.box, middle_at(word.box.x + word.box.width / 2)
        is_on_line = box.y <= middle <= box.bottom and box.height <= TALLEST * height
        yield Word(word.text, Box(box.x, middle - height / 2, box.width, height)) if is_on_line else word


def _parted(words: list[Word], shape: float) -> Iterator[Word]:
    """OCR's boxes often touch or overlap. A word gives up at most half its length to the space after it."""
    for (text, box, _), following in pairwise(words):
        room = following.box.x - box.x - SPACE * shape * box.height
        yield Word(text, box._replace(width=max(min(box.width, room), box.width / 2)))
    yield words[-1]


def _middle_line(boxes: list[Box]) -> Callable[[float], float]:
    xs, ys = [box.x + box.width / 2 for box in boxes], [box.y + box.height / 2 for box in boxes]
    try:
        slope, start = linear_regression(xs, ys)
    except StatisticsError:  # a lone word
        slope, start = 0, fmean(ys)
    return lambda x: start + slope * x


def _as_drawn(text: str) -> str:
    """From left to right. Viewers turn Arabic and Hebrew round again, but not the numbers in them."""
    if {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return "".join(reversed(re.findall(r"\d+(?:[.,:/]\d+)*|[A-Za-z]+|.", text)))
