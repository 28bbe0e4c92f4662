"""The dates of one page of a document, from its text layer or else from its pixels."""

import re
from dataclasses import dataclass, replace

from sortroom import Box, Line, Page, imaging
from sortroom.dates import Context, Grammar
from sortroom.imaging import Upright, lines_make_slip
from sortroom_timestamp.certainty import LEGIBLE, certainty
from sortroom_timestamp.paper.ranking import Candidate, rank, winner
from sortroom_timestamp.paper.search import Search
from sortroom_timestamp.paper.skim import Skim

_HEAD = 0.45  # of a letter's height
_CLEAR = 0.98  # mean probability of a word's characters, from which a date is not read again
_HALF_PADDED = re.compile(r"^(0\d\D\d|\d\D0\d)\D")  # as in 06/2/2016, which may have lost a digit
_PROOFS = 2  # places at which a date of the layer is read again
_TYPE_SIZES = 8  # more than a typeset page has
_MARGIN = 0.15  # line heights above and below a line of the layer


@dataclass(frozen=True)
class Dating:
    """A page's dates, best first, and their context. Boxes are on `upright`."""

    page: int
    candidates: list[Candidate]
    context: Context
    upright: Upright

    @property
    def winner(self) -> Candidate | None:
        return winner(self.candidates)

    @property
    def points(self) -> float:
        """The winner's, or 0."""
        return self.winner.points if self.winner else 0

    @property
    def legibility(self) -> float:
        """The confidence in the winner's least certain word, or 0."""
        if not (best := self.winner):
            return 0
        return min((word.confidence for word in best.line.words if best.box.touches(word.box)), default=1)


def date_from_layer(page: Page, grammar: Grammar) -> Dating:
    lines = page.text.layer()
    is_slip = lines_make_slip(lines, page.upright.inches[0])
    candidates = rank(lines, grammar, is_slip=is_slip)
    if (is_slip or _is_from_ocr(lines)) and (best := winner(candidates)):
        same = [other.line for other in candidates if other.written.days == best.written.days]
        corrected = _proofread(same[:_PROOFS], page.upright.grey(), grammar)
        lines = [corrected.get(line, line) for line in lines]
        candidates = rank(lines, grammar, is_slip=is_slip)
    return Dating(page.number, candidates, _context(candidates, lines, is_slip), page.upright)


def date_from_pixels(page: Page, grammar: Grammar) -> Dating:
    """Likely phrases first. If they have no date, the page's text, which the index needs anyway."""
    layout = page.upright.layout
    if layout.is_slip and not page.layer:  # its date may be anywhere, so a search would save little
        read = _in_text(page, grammar, 1)
        if read.legibility >= _CLEAR and not _HALF_PADDED.search(read.candidates[0].written.text):
            return read
    search = Search(Skim(page), grammar)
    candidates = search.run()
    if not winner(candidates) and layout.phrases and (layout.kind != "continuation" or layout.is_cluttered):
        fuller = _in_text(page, grammar, _HEAD if layout.kind == "letter" else 1)
        if fuller.legibility >= LEGIBLE:
            return fuller
    return Dating(page.number, candidates, _context(candidates, search.lines, layout.is_slip), page.upright)


def _in_text(page: Page, grammar: Grammar, depth: float) -> Dating:
    view, lines = page.upright, page.text.lines(Box(0, 0, 1, depth), upright=True)
    is_slip = view.layout.is_slip or (bool(lines) and lines_make_slip(lines, view.inches[0]))
    candidates = rank(lines, grammar, is_slip=is_slip)
    return Dating(page.number, candidates, _context(candidates, lines, is_slip), view)


def _is_from_ocr(lines: list[Line]) -> bool:
    """Tell whether a layer was made by reading a scan: its lines are then of all sorts of heights."""
    heights = {round(line.box.height, 4) for line in lines}
    return len(heights) > max(_TYPE_SIZES, len(lines) / 3)


def _proofread(lines: list[Line], grey: imaging.Pixels, grammar: Grammar) -> dict[Line, Line]:
    """A scanner's OCR misreads digits. The pixels overrule it if they agree wherever the date is printed."""
    readings = {line: _read_again(line, grey) for line in lines}
    if any(certainty(reading, grammar) < LEGIBLE for reading in readings.values()):
        return {}
    if len({grammar.dates(reading.text)[0].days for reading in readings.values()}) > 1:
        return {}
    return {line: replace(line, text=reading.text) for line, reading in readings.items()}


def _read_again(line: Line, grey: imaging.Pixels) -> imaging.Reading:
    x, y, width, height = (share * side for share, side in zip(line.box, grey.shape[::-1] * 2, strict=True))
    region = imaging.Region(x + width / 2, y + height / 2, width, height).grown(height / 2, _MARGIN * height)
    return imaging.recognise(imaging.cut(grey, region))


def _context(candidates: list[Candidate], lines: list[Line], is_slip: bool) -> Context:
    text = "\n".join(line.text for line in lines)
    return Context([candidate.written for candidate in candidates], text, is_slip)
