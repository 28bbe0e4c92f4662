"""Reading as little of a page as will name its sender."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import NamedTuple, Self

from sortroom import Box, Line, Page, Scan, find_ibans
from sortroom.imaging import lines_make_slip

from .blocks import Row, rows_of
from .cues import sightings
from .letterhead import Letterhead, Term, weighed
from .model import shipped

HEAD_LINES = 16  # capital heights below the first print: a name, an address and a telephone
SLIP_HEAD_LINES = 20
REREAD_LINES, LEAST_WORD = 7, 3  # below a layer's first word; characters, since fewer may be an emblem
FOOT = 0.14  # of the page's height
FOOT_GLYPHS = 30  # fewer are a page number or an archive's stamp
MARGIN = 0.005  # of the page's height
FAINT_HOPE, SOME_HOPE, MUCH_HOPE = 0.02, 0.1, 0.5  # for a few lines more; a sheet's head; all of a sheet
FIRST_PAGES, LAST_PAGES = 3, 2  # on which an IBAN is looked for


@dataclass(frozen=True)
class View:
    """One reading of a page."""

    page: Page
    head: Letterhead
    rows: list[Row]
    """For each of the letterhead's lines."""

    @classmethod
    def of(cls, page: Page, lines: list[Line]) -> Self:
        view = page.upright
        may_be_slip = not page.is_typeset or lines_make_slip(lines, view.inches[0])  # spares the layout
        seen = sightings(rows_of(lines, view.inches), may_be_slip and view.layout.is_slip)
        return cls(page, *weighed(seen, shipped().terms))

    def box(self, term: Term) -> Box:
        return self.page.upright.to_displayed(self.rows[term.line].line.box)


def accounts(scan: Scan) -> dict[str, tuple[int, Box]]:
    """Each IBAN, in lower case, with its page and place."""
    pages = dict.fromkeys([*scan.pages[:FIRST_PAGES], *scan.pages[-LAST_PAGES:]])
    lines = ((page.number, line) for page in pages for line in page.text.lines())
    return {
        iban.lower(): (number, line.box) for number, line in lines for iban, _, _ in find_ibans(line.text)
    }


class Reading(NamedTuple):
    least_hope: float
    """That it changes the verdict, below which it is not worth its cost."""
    lines: Callable[[], list[Line]]
    """On the upright page."""


def readings(page: Page) -> list[Reading]:
    """Ever fuller and dearer. There is at least one."""
    text, whole = page.text, partial(page.text.lines, upright=True)
    if page.layer:
        return [
            Reading(0, text.layer),
            Reading(FAINT_HOPE, partial(_reread, page) if page.is_scanned else whole),
        ]
    parts = list(_head_and_foot(page))
    glance = Reading(0, lambda: [line for part in parts for line in text.glance(part)])
    if page.upright.layout.is_slip:
        return [glance, Reading(FAINT_HOPE, whole)]
    careful = Reading(SOME_HOPE, lambda: [line for part in parts for line in whole(part)])
    return [glance, careful, Reading(MUCH_HOPE, whole)]


def _reread(page: Page) -> list[Line]:
    """A scanner's OCR passes over logos, and garbles large or faint print."""
    layer = page.text.layer()
    size = median(line.box.height for line in layer)
    worded = [line for line in layer if len(line.text) >= LEAST_WORD] or layer
    bottom = round(min(min(line.box.y for line in worded) + REREAD_LINES * size, 1), 4)
    return [*page.text.reread(0, bottom), *(line for line in layer if line.box.bottom > bottom)]


def _head_and_foot(page: Page) -> Iterator[Box]:
    layout = page.upright.layout
    if not layout.print:
        return
    depth = (SLIP_HEAD_LINES if layout.is_slip else HEAD_LINES) * layout.usual_size / layout.height
    first = min(phrase.box.y for phrase in layout.print)
    head = [
        p.box
        for p in layout.print
        if p.box.y < first + depth and (layout.is_slip or not layout.is_in_body(p))
    ]
    yield Box(0, 0, 1, bottom := min(max(box.bottom for box in head) + MARGIN, 1))
    foot = [p for p in layout.print if p.box.y > max(1 - FOOT, bottom) and p.size < layout.usual_size]
    if not layout.is_slip and sum(len(phrase.glyphs) for phrase in foot) >= FOOT_GLYPHS:
        top = min(phrase.box.y for phrase in foot) - MARGIN
        yield Box(0, top, 1, 1 - top)
