"""A document's lines, and the values that stand in them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sortroom import Box, Line, Scan, fold
from sortroom.imaging import lines_make_slip
from sortroom.neighbours import above, row_of

FIRST_PAGES, LAST_PAGES = 3, 3  # a total stands at the start or the end, perhaps before the terms
_LETTERS = re.compile(r"[^\W\d_]{3}|[^\W\d_\0-\u2e7f]{2}")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A page, upright."""

    number: int
    lines: list[Line]
    is_slip: bool = False

    @classmethod
    def of(cls, number: int, lines: list[Line], width: float) -> Self:
        level = [line for line in lines if not line.turns and line.box.height and line.text.strip()]
        return cls(number, level, bool(level) and lines_make_slip(level, width))

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def sheets_of(scan: Scan) -> list[Sheet]:
    """Those with print. A born-digital page costs no OCR."""
    pages = dict.fromkeys([*scan.pages[:FIRST_PAGES], *scan.pages[-LAST_PAGES:]])
    read = ((p, p.text.layer() if p.is_typeset else p.text.lines(upright=True)) for p in pages)
    every = (Sheet.of(page.number, lines, page.upright.inches[0]) for page, lines in read)
    return [sheet for sheet in every if sheet.lines]


@dataclass(frozen=True, eq=False)
class Value:
    """A stretch of a line, and what it says in its field's own form."""

    text: str
    sheet: Sheet
    line: Line
    start: int
    end: int

    @cached_property
    def box(self) -> Box:
        return self.line.box_of(self.start, self.end)

    @cached_property
    def label(self) -> str:
        """The words before it in its row, folded."""
        before = (
            line.text
            for line in reversed(row_of(self.line, self.sheet.lines))
            if line.box.x < self.line.box.x
        )
        return fold(next(filter(has_words, (self.line.text[: self.start], *before)), "")).strip()

    @cached_property
    def heading(self) -> str:
        """The words above it, past any figures, folded."""
        over: Value | Line | None = self
        while over and (over := above(over, self.sheet.lines)):
            if has_words(over.text):
                return "" if re.search(r"\d[.,]\d\d", over.text) else fold(over.text)
        return ""


def has_words(text: str) -> bool:
    return bool(_LETTERS.search(re.sub(r"\b(?:EUR|USD|GBP|CHF|MYR|SEK|NOK|DKK|PLN|CZK)\b", "", text)))
