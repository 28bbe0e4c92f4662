"""Whether a file that arrived as one scan holds somebody else's mail too."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from sortroom import Finding, Page, Scan
from sortroom.cutting import Sheet, chance

from .memory import Memory
from .reading import View
from .verdict import LIKELY, fits

CERTAIN = 0.9  # the chance of a first page from which a file is held back
OWN_NAME = 0.5  # the weight from which a word is taken for a letterhead's name


def findings(scan: Scan) -> Iterator[Finding]:
    if scan.is_cover or scan.is_corrected("proposed_cut"):
        return
    sheet, sender = cache(Sheet.of), scan.best("sender")
    pairs = pairwise(page for page in scan.pages if page.layer or not page.is_blank)
    cuts = {
        page: odds
        for before, page in pairs
        if _may_begin(page) and (odds := chance(sheet(before), sheet(page))) >= CERTAIN
    }
    if not any(_is_from_another(page, scan.first_page) for page in cuts):
        return
    yield from (Finding("proposed_cut", str(p.number), round(odds, 3), p.number) for p, odds in cuts.items())
    pages = f"page{'s' * (len(cuts) > 1)} {', '.join(str(page.number) for page in cuts)}"
    reason = f"It seems to hold several senders' mail, and can be split before {pages}."
    yield Finding("sender_objection", sender.value if sender else "one sender", details={"reason": reason})


def _may_begin(page: Page) -> bool:
    """Running text from the very top is no first page, and that shows without reading it."""
    return bool(page.layer) or page.upright.layout.kind != "continuation"


def _is_from_another(page: Page, first: Page) -> bool:
    """A sender's own enclosures, and those with no letterhead, stay with its letter."""
    ours, theirs = (
        View.of(p, p.text.layer() if p.layer else p.text.lines(upright=True)).head for p in (first, page)
    )
    if not theirs.name or theirs.name.weight < OWN_NAME:
        return False
    memory = Memory()
    memory.remember("first", [ours])
    return not any(fit.chance >= LIKELY for fit in fits(theirs, memory, ["first"]))
