"""The line that a fax machine prints along the edge of each page."""

import re
from collections.abc import Iterator

from sortroom import Line, imaging
from sortroom.dates import Grammar, find_time
from sortroom.imaging import Phrase, Reading, Region
from sortroom_timestamp.certainty import SURE, surer, weakest_digit
from sortroom_timestamp.paper.skim import Skim
from sortroom_timestamp.paper.stamp_text import FAX_MARGIN, has_fax_signs, is_fax_header
from sortroom_timestamp.stamp import Stamp, stamp_in

_ROWS = 2  # a page faxed twice has two headers
_SPAN = 0.45  # of the page's width: a header has the time at one end and the page number at the other
_TALL_SHARE = 0.65  # of its glyphs: it is mostly digits and capitals
_LARGEST = 0.02  # of the page's height; larger type is a letterhead
_SHORTEST = 2.5  # capital heights: 10:21
_SLOPE = 0.02  # about a degree
_OPENING = 22  # capital heights of a long phrase that must show a number before the rest is read
_BUDGET = 900  # pixels of strip spent on a row that has shown no date
_SQUEEZE = 0.7


def fax_stamp(skim: Skim, grammar: Grammar) -> Stamp | None:
    """Return the time of sending. Its box is on the upright page."""
    stamps = (_stamp_in_row(skim, grammar, row, turns) for row, turns in _edge_rows(skim))
    return next(filter(None, stamps), None)


def _edge_rows(skim: Skim) -> Iterator[tuple[list[Phrase], int]]:
    """Yield the rows that could be headers. A page fed in foot first has one upside down at its foot."""
    phrases = [
        p for p in skim.layout.phrases if p.length >= _SHORTEST and p.size <= _LARGEST * len(skim.grey)
    ]
    head = [phrase for phrase in phrases if phrase.box.y <= FAX_MARGIN]
    for _ in range(_ROWS):
        first = next((phrase for phrase in head if phrase in skim.layout.print), None)
        row = _row(first, head) if first else []
        head = [phrase for phrase in head if phrase not in row]
        if _looks_like_a_header(row):
            yield row, 0
    foot = [phrase for phrase in phrases if phrase.box.y >= 1 - FAX_MARGIN / 2]
    row = _row(max(foot, key=lambda phrase: len(phrase.glyphs)), foot) if foot else []
    if _looks_like_a_header(row) and imaging.is_upside_down(skim.grey, [phrase.region for phrase in row]):
        yield row[::-1], 2


def _row(member: Phrase, phrases: list[Phrase]) -> list[Phrase]:
    """The phrases level with one, from the left. A header need not be square with the page under it."""
    level = (
        other
        for other in phrases
        if abs(other.region.y - member.region.y)
        <= member.size + _SLOPE * abs(other.region.x - member.region.x)
    )
    return sorted(level, key=lambda phrase: phrase.left)


def _looks_like_a_header(row: list[Phrase]) -> bool:
    if not row or row[-1].box.right - row[0].box.x < _SPAN:
        return False
    return bool(sum(p.tall.sum() for p in row) >= _TALL_SHARE * sum(len(p.glyphs) for p in row))


def _stamp_in_row(skim: Skim, grammar: Grammar, row: list[Phrase], turns: int) -> Stamp | None:
    limit = skim.spent + _BUDGET
    read: list[tuple[Region, Reading]] = []
    stamp = None
    for phrase in row:
        if stamp is None and skim.spent >= limit:
            return None
        region = phrase.region.turned(turns)
        if phrase.length > 2 * _OPENING and not _opens_like_a_header(skim, region, _OPENING / phrase.length):
            continue
        read.append((region, _read(skim, grammar, region)))
        stamp = _stamp_so_far(skim, grammar, read)
        lines = [Line(reading.text, region.box(skim.grey)) for region, reading in read]
        if stamp and stamp.time and is_fax_header(lines, grammar) and has_fax_signs(lines, grammar):
            return stamp
    return None


def _opens_like_a_header(skim: Skim, region: Region, share: float) -> bool:
    return bool(re.search(r"\d\d|fax|from", skim.study(region.part(0, share), _SQUEEZE).text, re.IGNORECASE))


def _read(skim: Skim, grammar: Grammar, region: Region) -> Reading:
    reading = skim.study(region, _SQUEEZE)
    if (grammar.dates(reading.text) or find_time(reading.text)) and weakest_digit(reading) < SURE:
        second = skim.study(region)
        return surer(reading, second, grammar) if grammar.dates(reading.text) else second
    return reading


def _stamp_so_far(skim: Skim, grammar: Grammar, read: list[tuple[Region, Reading]]) -> Stamp | None:
    dated = (
        (region, reading, written) for region, reading in read for written in grammar.dates(reading.text)
    )
    if (first := next(dated, None)) is None:
        return None
    region, reading, written = first
    stamp = stamp_in("fax", reading, written, region, skim.grey)
    for region, reading in [] if stamp.time else read:
        if time := find_time(reading.text):
            box = reading.place(region, time.start, time.end).box(skim.grey)
            return stamp.with_time(time.value, reading.text[time.start : time.end], box)
    return stamp
