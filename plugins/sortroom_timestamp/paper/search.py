"""Read as little of a page as it takes to find its date."""

import re
from collections.abc import Iterable, Iterator

from sortroom import Line
from sortroom.dates import Grammar, Label, label_in
from sortroom.imaging import Phrase, Reading, Region
from sortroom.neighbours import above, below, left_of, right_of
from sortroom_timestamp.certainty import SURE, certainty, surer
from sortroom_timestamp.paper.promise import promising
from sortroom_timestamp.paper.ranking import DECISIVE, Candidate, rank, winner
from sortroom_timestamp.paper.skim import Skim
from sortroom_timestamp.paper.stamp_text import FAX_MARGIN

# Pixels of strip that a page may cost. A short line is about 220, and the end of one 80.
_BUDGETS = {"continuation": 700, "form": 1500, "letter": 3000, "slip": 8000}
_EVIDENCE_BUDGET = 900  # more, for a date that shows the order of an ambiguous one

_FIRST_LENGTH = 22  # characters: the likeliest phrase is read whole, if it is no longer
_SHORT = 7  # characters: no dearer to read whole than an ending
_LABEL_LENGTH = 32  # capital heights: a longer neighbour is not a label
_CLIPPED_MARGIN = 0.7  # line heights: room for a first digit too faint to be a glyph
_BROKEN_MARGIN = 6.0  # line heights: room for the rest of a date that was cut in two

_DATE_ENDING = re.compile(r"(19|20) ?\d\d\W*$|\d[/.-]\d\d\W*$|[A-Za-z][ '-]+\d\d$")
_OTHER_NUMBER = re.compile(r"(\d{5}|-\d{4})\W*$")  # a postcode or a telephone number
_NEARLY_A_DATE = re.compile(r"(?<!\d)(19[4-9]|20[0-3])\d(?!\d)|\d[./-]\w\w?[./-]\d|[a-z] ?\d\d?,")
_SECOND_HALF = re.compile(r"^\W*(\w{0,3} ?\d\d?[,.] ?)?(19|20)\d\d\W*$")
_FIRST_HALF = re.compile(r"[a-z] ?\d\d?,\W*$")
_ONE_DIGIT = re.compile(r"\d\D")


class Search:
    """One page's search. `lines` is what has been read so far."""

    def __init__(self, skim: Skim, grammar: Grammar) -> None:
        self._skim, self._layout, self._grammar = skim, skim.layout, grammar
        self._read: dict[Phrase, Line] = {}

    @property
    def lines(self) -> list[Line]:
        return list(self._read.values())

    def run(self) -> list[Candidate]:
        """Return the dates found, best first."""
        self._read_phrases()
        return self._ranked()

    def _read_phrases(self) -> None:
        """Read the likeliest phrases until one is decisive and unambiguous, or the budget is spent."""
        limit = _BUDGETS[self._layout.kind]
        for phrase in self._in_turn():
            if self._skim.spent >= limit:
                return
            if phrase and (dated := self._dated(phrase)):
                for neighbour in self._context(dated):
                    self._line(neighbour)
                best = self._decisive()
                if best and len(best.written.days) == 1:
                    return
                if best and best.line == self._read[dated] and not self._layout.is_slip:
                    limit = self._skim.spent + _EVIDENCE_BUDGET

    def _in_turn(self) -> Iterator[Phrase | None]:
        """Yield the phrases whose endings are a date's, and None for each put off, then those put off."""
        later: list[tuple[bool, Phrase]] = []
        for index, phrase in enumerate(promising(self._layout)):
            if self._layout.is_slip or phrase.characters <= (_SHORT if index else _FIRST_LENGTH):
                yield phrase
                continue
            ending = self._skim.ending(phrase)
            yield phrase if _DATE_ENDING.search(ending) else None
            has_digits = any(map(str.isdigit, ending))
            if not _OTHER_NUMBER.search(ending) and (has_digits or self._layout.kind == "letter"):
                later.append((has_digits, phrase))
        yield from (phrase for _, phrase in sorted(later, key=lambda entry: not entry[0]))

    def _dated(self, phrase: Phrase) -> Phrase | None:
        """Return the phrase if it holds a date, or the next one if this is that date's label."""
        text = self._line(phrase).text
        if self._grammar.dates(text):
            return phrase
        is_label = label_in(text) in (Label.DATE, Label.ISSUE)
        value = right_of(phrase, self._layout.phrases) if is_label else None
        return value if value and self._grammar.dates(self._line(value).text) else None

    def _ranked(self) -> list[Candidate]:
        return rank(self.lines, self._grammar, is_slip=self._layout.is_slip)

    def _decisive(self) -> Candidate | None:
        best = winner(self._ranked())
        return best if best and best.points >= DECISIVE else None

    def _context(self, phrase: Phrase) -> Iterable[Phrase]:
        """The phrases that could label a date, or show that it is a fax's or a table's."""
        phrases, text = self._layout.phrases, self._read[phrase].text
        written = self._grammar.dates(text)[0]
        near = []
        if not re.search(r"[^\W\d_]{3}", text[: written.start]):
            near += [left_of(phrase, phrases), above(phrase, phrases)]
        if not self._layout.is_slip:
            if not written.month_is_word:
                near += [below(phrase, phrases)]
            if phrase.box.y < FAX_MARGIN:
                near += [right_of(phrase, phrases)]
        return (other for other in near if other and other.length <= _LABEL_LENGTH)

    def _line(self, phrase: Phrase) -> Line:
        if phrase not in self._read:
            reading = self._checked(self._skim.glance(phrase), phrase.region)
            self._read[phrase] = Line(reading.text, phrase.box, reading.confidence)
        return self._read[phrase]

    def _checked(self, reading: Reading, region: Region) -> Reading:
        """Read again, at full width and with its surroundings, what is an uncertain date or part of one."""
        text, dates = reading.text, self._grammar.dates(reading.text)
        if dates:
            may_be_clipped = dates[0].start == 0 and _ONE_DIGIT.match(text)
            is_settled = certainty(reading, self._grammar) >= SURE and not may_be_clipped
            is_settled &= not self._layout.is_slip  # thermal print breaks up at the layout's resolution
        elif _SECOND_HALF.search(text) or _FIRST_HALF.search(text):
            wide = region.grown(_BROKEN_MARGIN * region.height, 0)
            share = (1 + (region.length + region.height) / wide.length) / 2
            whole = wide.part(1 - share, 1) if _FIRST_HALF.search(text) else wide.part(0, share)
            return surer(reading, self._skim.study(whole), self._grammar)
        else:
            is_settled = not _NEARLY_A_DATE.search(text) or min(reading.probabilities) >= SURE
        if is_settled:
            return reading
        second = self._skim.study(region.grown(_CLIPPED_MARGIN * region.height, 0))
        return surer(reading, second, self._grammar)
