"""Whether a file that arrived as one scan holds somebody else's mail too."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sortroom import Finding, Line, Page, Scan, cutting

from .memory import Memory
from .reading import View
from .verdict import SURE, fits


class _Read(NamedTuple):
    page: Page
    lines: list[Line]
    sheet: cutting.Sheet


def findings(scan: Scan) -> Iterator[Finding]:
    if scan.is_cover or scan.is_corrected("proposed_cut"):
        return
    first, cuts, is_mixed = None, {}, False
    for before, read in pairwise(
        map(_read, (page for page in scan.pages if page.layer or not page.is_blank))
    ):
        first = first or before
        if (odds := cutting.chance(before.sheet, read.sheet)) >= cutting.SURE:
            cuts[read.page.number] = round(odds, 3)
            is_mixed = is_mixed or not _has_same_letterhead(first, read)
    if is_mixed:
        yield from (Finding("proposed_cut", str(page), odds, page) for page, odds in cuts.items())
        pages = f"page{'s' * (len(cuts) > 1)} {', '.join(map(str, cuts))}"
        reason = f"It seems to hold several senders' mail, and can be split before {pages}."
        sender = scan.best("sender")
        yield Finding(
            "sender_objection", sender.value if sender else "one sender", details={"reason": reason}
        )


def _read(page: Page) -> _Read:
    shown = cutting.Print.of(page)
    return _Read(page, shown.lines, cutting.Sheet.of(shown))


def _has_same_letterhead(*pair: _Read) -> bool:
    ours, theirs = (View.of(read.page, read.lines).head for read in pair)
    memory = Memory()
    memory.remember("first", [ours] if ours.terms else [])
    return any(fit.chance >= SURE for fit in fits(theirs, memory, ["first"]))
