"""A worker's side of sharing a long scan's pages, which `mailroom.sharing` hands out."""

from collections.abc import Iterable
from contextlib import suppress

from sortroom.cutting import Print
from sortroom.errors import UnreadableScan
from sortroom.jobs import Job
from sortroom.pages import Page, Scan

SHARED_PAGES = 8  # fewer are read about as soon as another worker has started


def unread(scan: Scan, job: Job) -> tuple[int, ...]:
    """The pages that have yet to be read by OCR, if the job may share them and they are many."""
    if not job.may_share or len(scan.pages) < SHARED_PAGES:
        return ()
    numbers = tuple(p.number for p in scan.pages if p.number not in job.readings and _needs_ocr(p))
    return numbers if len(numbers) >= SHARED_PAGES else ()


def read(scan: Scan, numbers: Iterable[int]) -> dict[int, bytes]:
    """A damaged page is left to whatever needs it, which says so."""
    for page in (scan.pages[number - 1] for number in numbers):
        with suppress(UnreadableScan):
            if not page.is_blank and not Print.is_rough(page):
                page.text.lines(upright=True)
    return scan.remembered()


def _needs_ocr(page: Page) -> bool:
    try:
        return page.is_scanned and not page.layer
    except UnreadableScan:
        return False
