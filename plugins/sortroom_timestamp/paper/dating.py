"""The dates of one page of a document, from its text layer or else from its pixels."""

from __future__ import annotations

from dataclasses import dataclass, replace

from sortroom import ocr
from sortroom.findings import Line
from sortroom.pages import Page
from sortroom_timestamp.certainty import LEGIBLE, certainty
from sortroom_timestamp.grammar.dates import Grammar
from sortroom_timestamp.grammar.order import Context
from sortroom_timestamp.paper.layer import is_from_ocr, upright_layer
from sortroom_timestamp.paper.layout import COLUMN_INCHES, SLIP_INCHES, SLIP_LINES
from sortroom_timestamp.paper.ranking import Candidate, rank, winner
from sortroom_timestamp.paper.search import Search
from sortroom_timestamp.paper.sheet import Sheet
from sortroom_timestamp.turning import turned

_PROOFS = 2  # places at which a date of the layer is read again
_MARGIN = 0.15  # line heights above and below a line of the layer


@dataclass(frozen=True)
class Dating:
    """A page's dates, best first, and their context. Boxes are on the page after `turns` quarter turns."""

    page: int
    candidates: list[Candidate]
    context: Context
    turns: int

    @property
    def winner(self) -> Candidate | None:
        return winner(self.candidates)

    @property
    def points(self) -> float:
        """The winner's, or 0."""
        return self.winner.points if self.winner else 0


def date_from_layer(page: Page, grammar: Grammar) -> Dating:
    lines, turns = upright_layer(page)
    width = page.inches[turns % 2] * (
        max(line.box.right for line in lines) - min(line.box.x for line in lines)
    )
    is_slip = page.inches[turns % 2] <= SLIP_INCHES or (width <= COLUMN_INCHES and len(lines) >= SLIP_LINES)
    candidates = rank(lines, grammar, is_slip=is_slip)
    if (is_slip or is_from_ocr(lines)) and (best := winner(candidates)):
        same = [other.line for other in candidates if other.written.days == best.written.days]
        corrected = _proofread(same[:_PROOFS], turned(page.grey(), turns), grammar)
        lines = [corrected.get(line, line) for line in lines]
        candidates = rank(lines, grammar, is_slip=is_slip)
    return Dating(page.number, candidates, _context(candidates, lines, is_slip), turns)


def date_from_pixels(page: Page, sheet: Sheet, grammar: Grammar) -> Dating:
    search = Search(sheet, grammar)
    candidates = search.run()
    return Dating(
        page.number, candidates, _context(candidates, search.lines, sheet.layout.is_slip), sheet.turns
    )


def _proofread(lines: list[Line], grey: ocr.Pixels, grammar: Grammar) -> dict[Line, Line]:
    """A scanner's OCR misreads digits. The pixels overrule it if they agree wherever the date is printed."""
    readings = {line: _read_again(line, grey) for line in lines}
    if any(certainty(reading, grammar) < LEGIBLE for reading in readings.values()):
        return {}
    if len({grammar.dates(reading.text)[0].days for reading in readings.values()}) > 1:
        return {}
    return {line: replace(line, text=reading.text) for line, reading in readings.items()}


def _read_again(line: Line, grey: ocr.Pixels) -> ocr.Reading:
    x, y, width, height = (share * side for share, side in zip(line.box, grey.shape[::-1] * 2, strict=True))
    region = ocr.Region(x + width / 2, y + height / 2, width, height).grown(height / 2, _MARGIN * height)
    return ocr.recognise(ocr.cut(grey, region))


def _context(candidates: list[Candidate], lines: list[Line], is_slip: bool) -> Context:
    text = "\n".join(line.text for line in lines)
    return Context([candidate.written for candidate in candidates], text, is_slip)
