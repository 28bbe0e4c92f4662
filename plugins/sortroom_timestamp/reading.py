"""What the two analyzers do with a scan: decide what each page is, and read it accordingly."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from sortroom import WHOLE, Box, Finding, Page, Scan
from sortroom.dates import Grammar
from sortroom_timestamp.bayes import method
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.overlays import Overlays
from sortroom_timestamp.paper.dating import Dating, date_from_layer, date_from_pixels
from sortroom_timestamp.paper.fax import fax_stamp
from sortroom_timestamp.paper.ranking import DECISIVE
from sortroom_timestamp.paper.rubber import rubber_stamp
from sortroom_timestamp.paper.skim import Skim
from sortroom_timestamp.photo import reader
from sortroom_timestamp.photo.picture import has_tones, lines_on_paper, looks_like_paper, print_on
from sortroom_timestamp.reporting import date_findings, overlay_findings, stamp_findings

_PAGES = 2  # searched for a date: a cover sheet or a scanned envelope may come first
_BLANK_PAGES = 2  # passed over at the front
_SECOND_STAMP = 0.9  # of the first stamp's confidence
_FEW_LINES, _MANY_LINES = 3, 10  # of print that make a document: on a pale page; on any


@dataclass(frozen=True)
class Reader:
    """Reads scans with one set of settings."""

    grammar: Grammar
    prior: Prior
    bayesian: bool = False

    def own_dates(self, scan: Scan) -> Iterator[Finding]:
        """Yield the overlays of a photograph, and the date of a document."""
        if scan.einvoice and scan.einvoice.date:
            yield Finding("document_date", scan.einvoice.date, details={"witness": "its e-invoice data"})
            return
        dating, is_photo = None, False
        for page in islice(_written_pages(scan), _PAGES):
            overlays, found = self._read(page)
            if overlays:
                is_photo = True
                yield from overlay_findings(overlays, page.number, self.grammar.order)
            # A later page has to be plain about its date, since most of its dates are not the document's.
            if found and (dating is None or found.points >= DECISIVE):
                dating = found
            if (dating and dating.winner) or (overlays and overlays.stamp):
                break
        if not is_photo or (dating and dating.candidates):
            yield from date_findings(dating, self.grammar.order)

    def paper_stamps(self, scan: Scan) -> Iterator[Finding]:
        """Yield the fax header and the rubber stamp of the first page."""
        page = next(_written_pages(scan), None)
        if page is None or page.is_typeset or not looks_like_paper(page):
            return
        layout = page.upright.layout
        if not layout.phrases:
            return
        fax = None if layout.is_slip else fax_stamp(Skim(page), self.grammar)
        rubber = rubber_stamp(page, self.grammar)
        if fax and rubber:  # the most confident date and the most confident time must be of one stamp
            rubber = replace(rubber, confidence=_SECOND_STAMP * min(rubber.confidence, fax.confidence))
        for stamp in filter(None, (fax, rubber)):
            lying = replace(stamp, box=page.upright.to_displayed(stamp.box))
            yield from stamp_findings(lying, page.number, self.grammar.order)

    def _read(self, page: Page) -> tuple[Overlays | None, Dating | None]:
        from_layer = date_from_layer(page, self.grammar) if page.layer else None
        if from_layer and (from_layer.points >= DECISIVE or (page.is_typeset and page.text.is_all_in_layer)):
            return None, from_layer
        # A page may be both: a receipt on a dark table, or a snowy scene over a bar of text.
        is_pale = looks_like_paper(page)
        is_document = lines_on_paper(page) >= (_FEW_LINES if is_pale else _MANY_LINES)
        place = print_on(page) if is_pale else WHOLE
        place = place or (WHOLE if not is_document and has_tones(page) else None)
        overlays = self._overlays(page, place, is_document) if place else None
        if overlays and not (is_document or overlays.shows_a_page or (is_pale and not overlays.stamp)):
            return overlays, from_layer
        from_pixels = _apart_from(overlays, date_from_pixels(page, self.grammar))
        return overlays, from_layer if from_layer and from_layer.points >= from_pixels.points else from_pixels

    def _overlays(self, page: Page, part: Box, is_document: bool) -> Overlays:
        if part != WHOLE:  # grey paper on a white lid, or a photograph among text
            is_document = lines_on_paper(page, part) >= _MANY_LINES
        image = page.colour(longest=round(reader.SIDE / max(part.width, part.height)))
        read = method.read_photo if self.bayesian else partial(reader.read_photo, is_document=is_document)
        return read(image[part.slices(image.shape)], self.grammar, self.prior).moved(part.place)


def _written_pages(scan: Scan) -> Iterator[Page]:
    """A lone page is not tested for blankness, which costs as much as finding that it has no print."""
    pages = scan.pages[: _PAGES + _BLANK_PAGES]
    return (page for page in pages if len(pages) == 1 or page.layer or not page.is_blank)


def _apart_from(overlays: Overlays | None, dating: Dating) -> Dating:
    """Drop the camera's stamp from the dates of the document in the picture."""
    if overlays is None or overlays.stamp is None:
        return dating
    stamp = dating.upright.from_displayed(overlays.stamp.box)
    apart = [c for c in dating.candidates if c.box.y >= stamp.bottom or c.box.bottom <= stamp.y]
    return replace(dating, candidates=apart)
