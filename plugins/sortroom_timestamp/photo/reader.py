"""The default method for photographs: PP-OCR, guided and checked by saliency."""

import re
from functools import cached_property, partial
from itertools import chain

import cv2
import numpy as np

from sortroom import Box, Line, imaging
from sortroom.dates import Grammar, WrittenDate, find_time, label_in
from sortroom.imaging import Pixels, Reading, Region, turned, turned_box
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.certainty import SURE, certainty, surer, weakest_digit
from sortroom_timestamp.imprints import FIRST_STAMPS, imprinted_date
from sortroom_timestamp.overlays import Overlays, overlay_kind
from sortroom_timestamp.photo import looks
from sortroom_timestamp.photo.attention import Attention
from sortroom_timestamp.photo.film import glow, read_imprint
from sortroom_timestamp.photo.rows import LINE_SHAPE, holds, joined, row_with, spanning, stacked_with
from sortroom_timestamp.stamp import Stamp, stamp_in

SIDE = 2048  # pixels of picture kept for reading
_SQUEEZE = 0.8  # of a line's width, for a first reading
_STRETCH = 1.3  # for a second reading: narrow digits need more steps than they get at their own width
_MOST_LINES, _CLOSER_LINES = 8, 3  # read in the first look and in each later one, the most salient first
_MOST_CREDITS = 2  # further lines read for credits
_CREDIT_SHAPE = 4.0  # length over height: the least that a web address has
_PAGE_LINES = 6  # so many lines away from the edges, and the picture may be of a document
_PLAINLY_UPRIGHT = 0.6  # share of characters read beyond doubt
_COLOURED = 50  # levels between the channels of ink that no till or typewriter has
_WORD_STEP = 1.2  # times the usual step between digits
_FEWEST_CHARACTERS = 6  # a shorter reading may be a scrap of an upside-down line
_CLIPPED = 2.5  # line heights: room for a first digit or a weekday
_MARGIN = 7.0  # line heights: room for the part of a stamp that the detector left out

_MANY_DIGITS = re.compile(r"(\D*\d){5}")
_BARE_NUMBERS = re.compile(r"[ '.,]*(?!.*(19|20)\d\d)(\d[ '.,]*){4,7}")
_UNSPACED = re.compile(r"(19|20)\d\d[\d ]{2,5}|[\d ]{2,5}(19|20)\d\d")
_OPEN_START = re.compile(r"\d\D|\d\d [^\W\d]")  # a digit or a weekday may be missing before it
_WORDS = re.compile(r"[^\W\d_]{4}")


def read_photo(image: Pixels, grammar: Grammar, prior: Prior, *, is_document: bool = False) -> Overlays:
    """Read an RGB picture. One that lies on its side or upside down is turned and read again."""
    reader = PhotoReader(image, grammar, prior, is_document)
    stamp, turns = reader.stamp(), reader.turns
    if turns:
        upright = PhotoReader(turned(image, turns), grammar, prior, is_document)
        if better := upright.stamp():
            overlays = Overlays(better, upright.credits(), upright.shows_a_page)
            return overlays.moved(partial(turned_box, turns=-turns))
    return Overlays(stamp, reader.credits(), reader.shows_a_page)


class PhotoReader:
    """Reads one RGB picture. Boxes are in fractions of it."""

    def __init__(self, image: Pixels, grammar: Grammar, prior: Prior, is_document: bool) -> None:
        self._image, self._grammar, self._is_document = image, grammar, is_document
        self.attention = Attention(image, prior)
        self._readings: dict[Region, Reading] = {}
        self.turns = 0
        """Quarter turns that would set upright the digits seen so far.

        A camera prints along one side of its sensor however it is held, so this is not the page's way up.
        """

    @cached_property
    def regions(self) -> list[Region]:
        return looks.whole(self._image)

    @cached_property
    def shows_a_page(self) -> bool:
        """Whether there is so much text away from the edges that the picture may be of a document."""
        lines = (region for region in self.regions if region.length >= LINE_SHAPE * region.height)
        return self._is_document or sum(not self.attention.is_placed(line) for line in lines) >= _PAGE_LINES

    def stamp(self) -> Stamp | None:
        """Look ever closer until a line holds a stamp."""
        for look, regions in enumerate(chain([self.regions], looks.closer(self._image, self.attention))):
            unread = [line for line in self._overlays(regions) if not self._was_read(line)]
            for line in unread[: _CLOSER_LINES if look else _MOST_LINES]:
                if stamp := self._stamp_at(self._facing_forward(line), regions):
                    return stamp
        return None

    def credits(self) -> list[tuple[str, Line]]:
        """Return the overlaid web addresses and credits, each after its kind."""
        unread = (r for r in self.regions if r.length >= _CREDIT_SHAPE * r.height and not self._was_read(r))
        for region in list(filter(self._may_be_overlay, unread))[:_MOST_CREDITS]:
            self._read(region)
        found: list[tuple[str, Line]] = []
        for region, reading in self._readings.items():
            box, kind = region.box(self._image), overlay_kind(reading.text)
            if kind and not any(_overlap(box, line.box) for _, line in found):
                found.append((kind, Line(reading.text.strip(), box, reading.confidence)))
        return found

    def _overlays(self, regions: list[Region]) -> list[Region]:
        """The lines that lie where overlays do, the most salient first."""
        lines = [r for r in joined(regions) if r.length >= LINE_SHAPE * r.height and self._may_be_overlay(r)]
        return sorted(lines, key=self.attention.score, reverse=True) if len(lines) > 1 else lines

    def _may_be_overlay(self, line: Region) -> bool:
        return self.attention.is_placed(line) and not self._is_print_on_paper(line)

    def _was_read(self, line: Region) -> bool:
        return any(
            holds(other, line) and reading.confidence >= SURE for other, reading in self._readings.items()
        )

    def _facing_forward(self, line: Region) -> Region:
        """Point a line the way it reads better. Digits upside down can pass for another date."""
        reading = self._read(line)
        characters = max(len(reading.text.replace(" ", "")), _FEWEST_CHARACTERS)
        if not _turns(line) and reading.legibility >= _PLAINLY_UPRIGHT * characters:
            return line
        if _turns(line) or imaging.is_upside_down(self._image, [line]) or self._date_in(reading.text):
            line = max(line, line.turned(2), key=lambda way: self._read(way).legibility)
        if _MANY_DIGITS.match(self._read(line).text):
            self.turns = -_turns(line) % 4
        return line

    def _stamp_at(self, line: Region, regions: list[Region]) -> Stamp | None:
        text, row = self._read(line).text, spanning(row_with(line, regions))
        if _BARE_NUMBERS.fullmatch(text) and glow(imaging.cut(self._image, row)) is not None:
            return read_imprint(self._image, row, self._grammar)
        if stamp := self._printed(line, regions):
            may_be_clipped = text.startswith(stamp.text[:2]) and _OPEN_START.match(text)
            return (may_be_clipped and self._printed(line.grown(_CLIPPED * line.height, 0), regions)) or stamp
        wider = row if row.length > line.length + line.height else line.grown(_MARGIN * line.height, 0)
        if _MANY_DIGITS.match(text) and (stamp := self._printed(wider, regions)):
            return stamp
        return None if _WORDS.search(text) else read_imprint(self._image, row, self._grammar)

    def _printed(self, line: Region, regions: list[Region]) -> Stamp | None:
        """The stamp in a line of ordinary type. A date alone must also stand out as an overlay does."""
        reading = self._read(line)
        written = self._date_in(reading.text)
        if (
            written is None
            or min(written.days).year < FIRST_STAMPS
            or label_in(reading.text[: written.start])
            or self._is_print_on_paper(line)
        ):
            return None
        stamp = stamp_in("camera", reading, written, line, self._image)
        for other in [] if stamp.time else [*row_with(line, regions), *stacked_with(line, regions)]:
            beside = self._read(other)
            if time := find_time(beside.text):
                box = beside.place(other, time.start, time.end).box(self._image)
                return stamp.with_time(time.value, beside.text[time.start : time.end], box)
        return stamp if stamp.time or self.attention.stands_out(line) else None

    def _is_print_on_paper(self, line: Region) -> bool:
        """In a picture of a document, dark print on a light ground belongs to the document."""
        if not self.shows_a_page:
            return False
        strip = imaging.cut(self._image, line)
        is_light = cv2.threshold(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), 0, 1, cv2.THRESH_OTSU)[1] > 0
        return bool(is_light.mean() > 0.5 and imaging.channel_spread(strip)[~is_light].mean() < _COLOURED)

    def _date_in(self, text: str) -> WrittenDate | None:
        dates = self._grammar.dates(text)
        if dates and not dates[0].year_is_full and "." in dates[0].text and not find_time(text):
            return None  # 12.05.19 is as likely a price or a telephone number; an imprint is read by its glow
        return dates[0] if dates else imprinted_date(text, self._grammar, glows=False)

    def _read(self, line: Region) -> Reading:
        if line not in self._readings:
            reading = imaging.recognise(imaging.cut(self._image, line, _SQUEEZE))
            if _MANY_DIGITS.match(reading.text) and weakest_digit(reading) < SURE:
                reading = self._read_again(line, reading)
            if _UNSPACED.fullmatch(reading.text) and not self._date_in(reading.text):
                reading = _respaced(imaging.recognise(imaging.cut(self._image, line, _STRETCH), "0123456789"))
            self._readings[line] = reading
        return self._readings[line]

    def _read_again(self, line: Region, first: Reading) -> Reading:
        strip = imaging.cut(self._image, line, _STRETCH)
        for view in (strip, glow(strip)):
            if view is not None and certainty(second := imaging.recognise(view), self._grammar):
                return surer(first, second, self._grammar)
        return first


def _respaced(digits: Reading) -> Reading:
    """The recogniser drops the spaces between numbers, but they show as the two widest steps."""
    steps = np.diff(digits.offsets)
    widest = np.argsort(steps)[-2:]
    if len(steps) < 5 or steps[widest].min() < _WORD_STEP * np.delete(steps, widest).mean():
        return digits
    text, probabilities, offsets = list(digits.text), list(digits.probabilities), list(digits.offsets)
    for place in sorted(widest + 1, reverse=True):
        text.insert(place, " ")
        probabilities.insert(place, 1.0)
        offsets.insert(place, offsets[place])
    return Reading("".join(text), tuple(probabilities), tuple(offsets))


def _turns(line: Region) -> int:
    return round(line.angle / 90) % 4


def _overlap(one: Box, other: Box) -> bool:
    return one.x < other.x + other.width / 2 < one.right and one.y < other.y + other.height / 2 < one.bottom
