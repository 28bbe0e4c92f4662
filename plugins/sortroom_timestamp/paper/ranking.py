"""Rank the dates on a page as a clerk would: by their labels, then by where and how they stand."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from sortroom import Box, Line
from sortroom.dates import Grammar, Label, WrittenDate, label_in, time_beside
from sortroom.neighbours import above, below, left_of, row_of
from sortroom_timestamp.paper.stamp_text import is_band_date, is_fax_header

# Points. They are ordered as a clerk's preferences are, and their sizes mean nothing more.
_LABEL_POINTS = {Label.ISSUE: 6.0, Label.DATE: 4.0, Label.TITLE: 2.0, Label.ORDER: 1.0}
_DATELINE = 3.0  # alone on its line, or after a place
_TIMED = 3.0  # with a time of day, as tills print it
_IN_A_SHORT_LINE = 1.5
_TOP_OF_PAGE = 1.0  # falling to nothing at the foot
_REPEATED = 0.4
_DOUBTFUL = -1.5  # in the style of a rubber stamp, or over fifty years old by a two-digit year
ACCEPTED = 1.5
DECISIVE = 3.0  # the search of a page may stop here

_PROSE_WORDS = 5  # lower-case words in a line of running text
_LABEL_LETTERS = 40  # the most that a label beside or above a date can have
_POSTDATING = timedelta(days=31)  # letters are dated ahead by days, not months
_OLDEST = 1910  # year: 1980 and 1990 in worn type are read as 1900
_OLD_YEARS = 50
_LETTER_HEAD = 0.6  # of a letter's height: a bare date below this is a signature's or a stamp's

_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_PLACE = re.compile(
    r"[^\W\d_][\w .'/-]{1,30}(,\s*((den|le|il|li|lì|a|am|el|em|de|op|dnia|dne)\s*)?| (den|le|lì) ?)"
)
_UNEVEN = re.compile(r"\b\d \d\b")  # a stamp has a band for each digit of the day, which leaves a gap
_RANGE = re.compile(r"\s*(-|–|to|au|al|a|t/m|tot|bis|até)\s*", re.IGNORECASE)
_RUNS_ON = re.compile(r"\b(of|on|by|in|from|the|and|to|for|dated|am|zum|ab|du|au|op|van|dal)\s*$")


@dataclass(frozen=True)
class Candidate:
    """A date on a page, with its points, or with the reason that it cannot be the document's own."""

    written: WrittenDate
    line: Line
    points: float
    label: Label | None = None
    objection: str | None = None

    @property
    def box(self) -> Box:
        return self.line.box_of(self.written.start, self.written.end)


def rank(lines: Sequence[Line], grammar: Grammar, *, is_slip: bool) -> list[Candidate]:
    """Return the dates in the lines of an upright page, best first. A slip is a receipt or ticket."""
    page = _Page(lines, {line: grammar.dates(line.text) for line in lines}, grammar, is_slip)
    found = list(page.candidates())
    repeated = [
        replace(one, points=one.points + _REPEATED)
        if any(other is not one and other.written.days & one.written.days for other in found)
        else one
        for one in found
    ]
    return sorted(repeated, key=lambda candidate: (candidate.objection is not None, -candidate.points))


def winner(candidates: Sequence[Candidate]) -> Candidate | None:
    """Return the first of the ranked candidates, if it is good enough."""
    return next((c for c in candidates[:1] if c.objection is None and c.points >= ACCEPTED), None)


@dataclass(frozen=True)
class _Page:
    lines: Sequence[Line]
    dates: dict[Line, list[WrittenDate]]
    grammar: Grammar
    is_slip: bool

    def candidates(self) -> Iterator[Candidate]:
        for line, dates in self.dates.items():
            starts = [0, *(written.end for written in dates)]
            ends = [*(written.start for written in dates[1:]), None]
            for written, start, end in zip(dates, starts, ends, strict=False):
                before, after = line.text[start : written.start], line.text[written.end : end]
                ranged = (start and _RANGE.fullmatch(before)) or (end and _RANGE.fullmatch(after))
                label = Label.PERIOD if ranged else self._label(line, before)
                objection = self._objection(line, written, before, label)
                yield Candidate(written, line, self._points(line, written, before, label), label, objection)

    def _label(self, line: Line, before: str) -> Label | None:
        """Look before the date in its line, then to the left of that, then above."""
        if _WORD.search(before):
            return label_in(before[-_LABEL_LETTERS:]) or self._unknown(before)
        for neighbour in (left_of(line, self.lines), above(line, self.lines)):
            if neighbour and len(neighbour.text) <= _LABEL_LETTERS and not self.dates[neighbour]:
                label = label_in(neighbour.text)
                if label and self._can_label(neighbour, line):
                    return label
        return None

    def _unknown(self, before: str) -> Label | None:
        """Beside other dates, one after words that we cannot read may be anything."""
        is_label = not (self.is_slip or _PLACE.fullmatch(before) or re.search(r"\d", before))
        return Label.UNKNOWN if is_label and (before.rstrip().endswith(":") or len(self.days) > 1) else None

    @cached_property
    def days(self) -> set[frozenset[date]]:
        return {written.days for dates in self.dates.values() for written in dates}

    def _can_label(self, neighbour: Line, line: Line) -> bool:
        """A line above labels nothing if it has a value of its own ("Check-in: 14:00")."""
        is_above = neighbour.box.bottom < line.box.y + line.box.height / 2
        return not is_above or not re.search(r"\d|: *\w", neighbour.text)

    def _objection(self, line: Line, written: WrittenDate, before: str, label: Label | None) -> str | None:
        if label and label not in _LABEL_POINTS and not (self.is_slip and label is Label.UNKNOWN):
            return label.value
        if min(written.days) > self.grammar.today + _POSTDATING:
            return "in the future"
        if max(written.days).year < _OLDEST:
            return "too long ago, and probably misread"
        if label in (Label.ISSUE, Label.TITLE):
            return None
        if not self.is_slip and is_fax_header(row_of(line, self.lines), self.grammar):
            return "in a fax header"
        if not self.is_slip and label is None and is_band_date(written) and _UNEVEN.search(written.text):
            return "from a rubber stamp"
        if self._in_running_text(line, before, label):
            return "in the body of the text"
        if not self.is_slip and self._in_a_column(line):
            return "in a column of dates"
        return None

    def _in_running_text(self, line: Line, before: str, label: Label | None) -> bool:
        if _PLACE.fullmatch(before) and len(_WORD.findall(line.text)) <= _PROSE_WORDS + 2:
            return False
        if _is_prose(line.text) or (_RUNS_ON.search(before) and not self.is_slip):
            return True
        over = above(line, self.lines, reach=1.0)
        follows_on = over and _is_prose(over.text) and abs(over.box.x - line.box.x) < line.box.height
        return bool(follows_on and label is None and not self.is_slip)

    def _in_a_column(self, line: Line) -> bool:
        """Whether bare dates are stacked here, as in a statement, and not each with its own label."""
        neighbours = (above(line, self.lines), below(line, self.lines))
        bare = [n for n in neighbours if n and self.dates[n] and self._own_label(n) is None]
        return bool(bare) and self._own_label(line) is None

    def _own_label(self, line: Line) -> Label | None:
        beside = left_of(line, self.lines)
        return label_in(f"{beside.text if beside else ''} {line.text[: self.dates[line][0].start]}")

    def _points(self, line: Line, written: WrittenDate, before: str, label: Label | None) -> float:
        points = _LABEL_POINTS[label] if label in _LABEL_POINTS else self._bare(line, written, before)
        too_old = self.grammar.today.year - max(written.days).year > _OLD_YEARS
        if is_band_date(written) and not self.is_slip and label is None:
            points += _DOUBTFUL
        if too_old and not written.year_is_full and self.is_slip:
            points += _DOUBTFUL
        return points + _TOP_OF_PAGE * (1 - line.box.y)

    def _bare(self, line: Line, written: WrittenDate, before: str) -> float:
        """The points of a date that has no label."""
        words = _WORD.findall(before + " " + line.text[written.end :])
        if self.is_slip:
            timed = time_beside(line.text, written)
            return _TIMED if timed else _DATELINE if not words else _IN_A_SHORT_LINE
        if _PLACE.fullmatch(before):
            return _DATELINE
        if line.box.y > _LETTER_HEAD:
            return _IN_A_SHORT_LINE if time_beside(line.text, written) else 0.0
        return _IN_A_SHORT_LINE if words else _DATELINE


def _is_prose(text: str) -> bool:
    return sum(word.islower() for word in _WORD.findall(text)) >= _PROSE_WORDS
