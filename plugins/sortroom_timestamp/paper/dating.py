"""The dates of one page of a document, from its text layer or else from its pixels."""

from __future__ import annotations

from dataclasses import dataclass

from sortroom.findings import Line
from sortroom.pages import Page
from sortroom_timestamp.grammar.dates import Grammar
from sortroom_timestamp.grammar.order import Context
from sortroom_timestamp.paper.layer import upright_layer
from sortroom_timestamp.paper.layout import COLUMN_INCHES, SLIP_INCHES, SLIP_LINES
from sortroom_timestamp.paper.ranking import Candidate, rank, winner
from sortroom_timestamp.paper.search import Search
from sortroom_timestamp.paper.sheet import Sheet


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


def date_from_layer(page: Page, grammar: Grammar) -> Dating:
    lines, turns = upright_layer(page)
    width = page.inches[turns % 2] * (
        max(line.box.right for line in lines) - min(line.box.x for line in lines)
    )
    is_slip = page.inches[turns % 2] <= SLIP_INCHES or (width <= COLUMN_INCHES and len(lines) >= SLIP_LINES)
    candidates = rank(lines, grammar, is_slip=is_slip)
    return Dating(page.number, candidates, _context(candidates, lines, is_slip), turns)


def date_from_pixels(page: Page, sheet: Sheet, grammar: Grammar) -> Dating:
    search = Search(sheet, grammar)
    candidates = search.run()
    return Dating(
        page.number, candidates, _context(candidates, search.lines, sheet.layout.is_slip), sheet.turns
    )


def _context(candidates: list[Candidate], lines: list[Line], is_slip: bool) -> Context:
    text = "\n".join(line.text for line in lines)
    return Context([candidate.written for candidate in candidates], text, is_slip)
