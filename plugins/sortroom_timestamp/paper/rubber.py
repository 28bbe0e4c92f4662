"""Rubber "received" stamps, level or tilted, anywhere on the page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import cv2
import numpy as np

from sortroom import Page, fold, imaging
from sortroom.dates import Grammar, WrittenDate
from sortroom.imaging import Layout, Phrase, Pixels, Reading, Region, channel_spread, find_glyphs, find_ink
from sortroom_timestamp.certainty import SURE, certainty, surer
from sortroom_timestamp.paper.alignment import aligned
from sortroom_timestamp.paper.stamp_text import is_band_date
from sortroom_timestamp.stamp import Stamp, stamp_in
from sortroom_timestamp.windows import lines_in, view_of

_HEADINGS = (
    *("received", "recd", "filed", "eingegangen", "eingang", "recu", "arrivee", "recibido", "entrada"),
    *("ontvangen", "ingekomen", "ricevuto", "pervenuto", "recebido"),
)
_LIKENESS = 0.75  # difflib's ratio: a worn stamp loses two letters in eight

# What a level line of a stamp looks like. Lengths are in capital heights.
_GLYPHS = (5, 13)
_LENGTHS = (3.5, 13.0)
_TALL_SHARE = 0.75
_SMALLEST = 0.85  # of the page's usual print
_A_LITTLE_ODD = 0.4  # see `_oddness`
_LEVEL_LINES, _TILTED_LINES = 4, 3  # read on one page

# What sets a stamp apart from typing.
_TILT = 2.0  # degrees from the page's own lines
_LARGER = 1.25  # times the page's usual print
_LINE_HEIGHT = 1.5  # capital heights in the region round a line
_COLOUR_GAIN = 2.5  # makes pale ink, with 40 levels between its channels, as dark as faded print

_WINDOW = (4.0, 3.0)  # line heights to the sides of a heading, and above and below it, in which its date is
_WINDOW_SIDE = 256  # pixels that the detector sees
_WINDOW_LINES = 4
_SQUEEZE = 0.7
_STRETCH = 1.3  # for a second reading: the bands of a stamp are narrow type

_MAY_BE_A_DATE = re.compile(r"\d\W+\w{1,4}\W+\d|[A-Za-z]{3}\W{0,3}\d|\d[A-Za-z]{3}|(19|20)\d\d$")
_PART_OF_A_DATE = re.compile(r"[A-Z]{3}\W{0,3}\d|\d\W{0,2}[A-Z]{3}\W*\d|^\W*[A-Z\d ]+(19|20)\d\d$")


@dataclass(frozen=True)
class _Suspect:
    """A line that may be a stamp's, the picture to read it from, and whether it is unlike typing."""

    region: Region
    image: Pixels
    stands_apart: bool
    is_level: bool = False


def rubber_stamp(page: Page, grammar: Grammar) -> Stamp | None:
    """Return the first stamp found. Its box is on the upright page."""
    return next(filter(None, (_stamp_at(suspect, grammar) for suspect in _suspects(page))), None)


def _suspects(page: Page) -> Iterator[_Suspect]:
    layout = page.upright.layout
    grey = page.upright.grey(dpi=layout.dpi)
    if page.is_colour:
        inked = _coloured_ink(page.upright.colour(dpi=layout.dpi))
        yield from (
            _Suspect(line, inked, True)
            for line in aligned(find_glyphs(find_ink(inked)), layout.width, _LEVEL_LINES)
        )
    level = sorted(
        (p for p in layout.phrases if _is_band_shaped(p, layout)), key=lambda p: -_oddness(p, layout)
    )
    for phrase in level[:_LEVEL_LINES]:
        if _says_something_else(page, phrase):
            continue
        yield _Suspect(phrase.region, grey, _oddness(phrase, layout) >= 1, is_level=True)
    for line in aligned(layout.strays(also=level), layout.width, _TILTED_LINES):
        is_tilted = abs(line.angle - layout.skew) >= 2 * _TILT
        if is_tilted or line.height >= _LINE_HEIGHT * _LARGER * layout.usual_size:
            yield _Suspect(line, grey, is_tilted)


def _says_something_else(page: Page, phrase: Phrase) -> bool:
    """Going by the page's text, which the index needs anyway."""
    words = page.text.words(phrase.box, upright=True)
    text = " ".join(word.text for word in words)
    is_read = len(text) >= len(phrase.glyphs) and all(word.confidence >= SURE for word in words)
    return is_read and not (_is_heading(Reading(text.upper())) or _MAY_BE_A_DATE.search(text))


def _coloured_ink(colour: Pixels) -> Pixels:
    """The page with only its coloured marks, which frees a stamp from the print under it."""
    return cv2.bitwise_not(cv2.convertScaleAbs(channel_spread(colour), alpha=_COLOUR_GAIN))


def _is_band_shaped(phrase: Phrase, layout: Layout) -> bool:
    return bool(
        _GLYPHS[0] <= len(phrase.glyphs) <= _GLYPHS[1]
        and _LENGTHS[0] <= phrase.length <= _LENGTHS[1]
        and phrase.tall_share >= _TALL_SHARE
        and phrase.size >= _SMALLEST * layout.usual_size
        and abs(phrase.region.angle) < 5 * _TILT
        and (
            _oddness(phrase, layout) >= _A_LITTLE_ODD
            or (phrase.tall_share == 1 and min(layout.clearance(phrase)) >= 1)
        )
    )


def _oddness(phrase: Phrase, layout: Layout) -> float:
    """How unlike the typing a phrase is. At 1, its tilt or its size alone rules typing out."""
    larger = min(phrase.size / layout.usual_size - 1, 2 * (_LARGER - 1)) / (_LARGER - 1)
    return max(min(abs(phrase.region.angle - layout.skew) / _TILT, 2), larger)


def _stamp_at(suspect: _Suspect, grammar: Grammar) -> Stamp | None:
    line, image = suspect.region, suspect.image
    if not suspect.is_level and imaging.is_upside_down(image, [line]):
        line = line.turned(2)
    reading = _read(image, line, grammar)
    written = _whole_date(reading, grammar)
    if written and is_band_date(written) and suspect.stands_apart:
        return stamp_in("rubber", reading, written, line, image)
    if written or _is_heading(reading) or _PART_OF_A_DATE.search(reading.text):
        return _stamp_around(suspect, line, grammar, headed=_is_heading(reading))
    return None


def _stamp_around(suspect: _Suspect, line: Region, grammar: Grammar, *, headed: bool) -> Stamp | None:
    """Look closely round a line, for a date with a heading or for the whole of a broken date."""
    image = suspect.image
    window = line.grown(_WINDOW[0] * line.height, _WINDOW[1] * line.height)
    found = (r for r in lines_in(view_of(image, window, _WINDOW_SIDE), window) if r.length > 2 * r.height)
    nearest = sorted(found, key=lambda region: np.hypot(region.x - line.x, region.y - line.y))[:_WINDOW_LINES]
    readings = {region: _read(image, region, grammar) for region in nearest}
    headed = headed or any(map(_is_heading, readings.values()))
    for region, reading in readings.items():
        written = _whole_date(reading, grammar)
        is_centred = abs(line.axes[0] @ (region.x - line.x, region.y - line.y)) <= line.length / 3
        if written and ((headed and is_centred) or (is_band_date(written) and suspect.stands_apart)):
            return stamp_in("rubber", reading, written, region, image)
    return None


def _read(image: Pixels, line: Region, grammar: Grammar) -> Reading:
    reading = imaging.recognise(imaging.cut(image, line, _SQUEEZE))
    if (grammar.dates(reading.text) or _PART_OF_A_DATE.search(reading.text)) and certainty(
        reading, grammar
    ) < SURE:
        second = imaging.recognise(imaging.cut(image, line, _STRETCH))
        return surer(reading, second, grammar) if grammar.dates(reading.text) else second
    return reading


def _whole_date(reading: Reading, grammar: Grammar) -> WrittenDate | None:
    """The date that makes up a line, as on a stamp, which has no comma and is never in the future."""
    for written in grammar.dates(reading.text):
        rest = reading.text[: written.start] + reading.text[written.end :]
        if (
            sum(map(str.isalpha, rest)) <= 2
            and ", " not in written.text
            and min(written.days) <= grammar.today
        ):
            return written
    return None


def _is_heading(reading: Reading) -> bool:
    """A stamp's heading stands alone, in capitals. "Received:" on a form labels a typed date."""
    letters = "".join(filter(str.isalpha, reading.text))
    return (
        letters.isupper()
        and ":" not in reading.text
        and bool(get_close_matches(fold(letters), _HEADINGS, 1, _LIKENESS))
    )
