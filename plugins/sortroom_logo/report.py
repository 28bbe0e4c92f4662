"""From a scan to its findings."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from sortroom.findings import Finding
from sortroom.pages import Page, Scan

from .letterhead import has_stranger, head_regions
from .methods import DefaultMethod
from .regions import apart
from .sheet import Sheet
from .signatures import sign
from .spotting import Match
from .teaching import deciding_page
from .verdict import Verdict, decide, one_each, other_letterhead

# Pages after the deciding one that are searched for a suggestion. It bounds the cost of a long scan.
ENCLOSURES = 2
# Suggestions, runners-up and logo regions that are reported.
MOST_REPORTED = 3
# Weight below which a region is too much like text to be stored.
LEAST_STORED = 0.25
# Confidence at these likenesses. It orders findings, and is not a probability.
LIKENESSES, SENDER_CONFIDENCES, SUGGESTION_CONFIDENCES = (0.4, 0.9), (0.8, 1.0), (0.3, 0.7)
# Share of the first letterhead's confidence that a later page's gets at the most.
LATER_PAGE = 0.9
# Weight at which an untaught region gets a confidence of one half.
HALF_CONFIDENT = 3.0


def judge(sheet: Sheet, method: DefaultMethod) -> tuple[Verdict, list[Match]]:
    matches = method.matches(sheet)
    return decide(matches, stranger=has_stranger(sheet, matches)), matches


def findings(scan: Scan, method: DefaultMethod, logos: Path) -> Iterator[Finding]:
    page = deciding_page(scan)
    sheet = Sheet.of(page)
    verdict, matches = judge(sheet, method)
    if winner := verdict.winner:
        others = [match for match in one_each(matches) if match.sender != winner.sender][:MOST_REPORTED]
        details = _evidence(winner, logos) | {"runners_up": [_evidence(match, logos) for match in others]}
        confidence = _confidence(winner, SENDER_CONFIDENCES)
        first = Finding("sender", winner.sender, confidence, page.number, sheet.box(winner.rect), details)
        yield first
        yield from _second_sender(scan.pages[scan.pages.index(page) + 1 :], first, method, logos)
    for doubt in verdict.doubts[:MOST_REPORTED]:
        yield _suggestion(doubt.match, doubt.reason, sheet, page.number, logos)
    if not winner and not verdict.doubts and method.gallery.entries:
        yield from _enclosed(scan, page.number, method, logos)
    yield from islice(_marks(sheet, page.number, matches), MOST_REPORTED)


def _second_sender(
    later: Sequence[Page], first: Finding, method: DefaultMethod, logos: Path
) -> Iterator[Finding]:
    """The first later page with another taught letterhead: the file may hold two senders' mail."""
    if not later or all(e.sample.own or e.sample.sender == first.value for e in method.gallery.entries):
        return
    for page in later:
        sheet = Sheet.of(page)
        if match := other_letterhead(method.matches(sheet), first.value):
            confidence = round(LATER_PAGE * min(first.confidence, _confidence(match, SENDER_CONFIDENCES)), 3)
            box, details = sheet.box(match.rect), _evidence(match, logos)
            yield Finding("sender", match.sender, confidence, page.number, box, details)
            return


def _enclosed(scan: Scan, after: int, method: DefaultMethod, logos: Path) -> Iterator[Finding]:
    later = (page for page in scan.pages[after : after + 2 * ENCLOSURES] if not page.is_blank)
    for page in islice(later, ENCLOSURES):
        sheet = Sheet.of(page)
        for match in method.matches(sheet):
            if match.fit.verified and not match.entry.sample.own:
                reason = (
                    f"The logo of {match.sender} is only on page {page.number}, which may be an enclosure."
                )
                yield _suggestion(match, reason, sheet, page.number, logos)
                return


def _suggestion(match: Match, reason: str, sheet: Sheet, page: int, logos: Path) -> Finding:
    details = _evidence(match, logos) | {"reason": reason}
    confidence = _confidence(match, SUGGESTION_CONFIDENCES)
    return Finding("sender_suggestion", match.sender, confidence, page, sheet.box(match.rect), details)


def _marks(sheet: Sheet, page: int, matches: Sequence[Match]) -> Iterator[Finding]:
    """The recognised logos, then the likeliest others. The user's own logo comes last."""
    known = one_each([match for match in matches if match.fit.verified])
    yield from (_known_mark(sheet, page, match) for match in known if not match.entry.sample.own)
    heads = head_regions(sheet, MOST_REPORTED, tuple(match.rect for match in known))
    taken = (*(match.rect for match in known), *(region.rect for region in heads))
    rest = apart([r for r in sheet.regions if r.weight >= LEAST_STORED], MOST_REPORTED, taken)
    for region in (*heads, *rest):
        confidence = round(region.score / (region.score + HALF_CONFIDENT), 3)
        details, signature = {"letterhead": region in heads}, sign(region.rect.cut(sheet.ink))
        yield Finding("logo", "unknown", confidence, page, sheet.box(region.rect), details, signature)
    yield from (_known_mark(sheet, page, match) for match in known if match.entry.sample.own)


def _known_mark(sheet: Sheet, page: int, match: Match) -> Finding:
    own = match.entry.sample.own
    confidence = 0.0 if own else _confidence(match, SENDER_CONFIDENCES)
    details, signature = {"own": own}, sign(match.rect.cut(sheet.ink))
    return Finding("logo", match.sender, confidence, page, sheet.box(match.rect), details, signature)


def _evidence(match: Match, logos: Path) -> dict[str, Any]:
    sample = match.entry.sample
    path = sample.path.relative_to(logos) if sample.path.is_relative_to(logos) else sample.path
    return {
        "sender": sample.sender,
        "department": sample.department,
        "sample": path.as_posix(),
        "likeness": round(match.likeness, 3),
    }


def _confidence(match: Match, confidences: tuple[float, float]) -> float:
    return round(float(np.interp(match.likeness, LIKENESSES, confidences)), 3)
