"""From a scan to its findings."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from sortroom import Finding, Page, Scan
from sortroom_logo.letterhead import has_stranger, head_zones
from sortroom_logo.methods import DefaultMethod
from sortroom_logo.page.inked import InkedPage
from sortroom_logo.page.zones import apart
from sortroom_logo.signatures import sign
from sortroom_logo.spotting import Match
from sortroom_logo.verdict import Verdict, decide, one_each, other_letterhead

# Pages after the deciding one that are searched for a suggestion. It bounds the cost of a long scan.
ENCLOSURES = 2
# Suggestions, runners-up and logo zones that are reported.
MOST_REPORTED = 3
# Weight below which a zone is too much like text to be stored.
LEAST_STORED = 0.014
# Confidence at these likenesses. It orders findings, and is not a probability.
LIKENESSES, SENDER_CONFIDENCES, SUGGESTION_CONFIDENCES = (0.4, 0.9), (0.8, 1.0), (0.3, 0.7)
# Share of the first letterhead's confidence that a later page's gets at the most.
LATER_PAGE = 0.9


def judge(inked: InkedPage, method: DefaultMethod) -> tuple[Verdict, list[Match]]:
    matches = method.matches(inked)
    return decide(matches, stranger=has_stranger(inked, matches)), matches


def findings(scan: Scan, method: DefaultMethod, logos: Path) -> Iterator[Finding]:
    page = scan.first_page
    inked = InkedPage.of(page)
    verdict, matches = judge(inked, method)
    if winner := verdict.winner:
        others = [match for match in one_each(matches) if match.sender != winner.sender][:MOST_REPORTED]
        runners_up = [_evidence(match, logos) for match in others]
        details = _evidence(winner, logos) | {"witness": "its logo", "runners_up": runners_up}
        details["exact"] = winner.fit.exact
        confidence = _confidence(winner, SENDER_CONFIDENCES)
        first = Finding("sender", winner.sender, confidence, page.number, inked.box(winner.rect), details)
        yield first
        yield from _second_sender(scan.pages[scan.pages.index(page) + 1 :], first, method, logos)
    for suggestion in verdict.suggestions[:MOST_REPORTED]:
        yield _suggestion(suggestion.match, suggestion.reason, inked, page.number, logos)
    if not winner and not verdict.suggestions and method.gallery.entries:
        yield from _enclosed(scan, page.number, method, logos)
    yield from islice(_marks(inked, page.number, matches, logos), MOST_REPORTED)


def _second_sender(
    later: Sequence[Page], first: Finding, method: DefaultMethod, logos: Path
) -> Iterator[Finding]:
    """The first later page with another taught letterhead: the file may hold two senders' mail."""
    if not later or all(e.sample.own or e.sample.sender == first.value for e in method.gallery.entries):
        return
    for page in later:
        inked = InkedPage.of(page)
        if match := other_letterhead(method.matches(inked), first.value):
            confidence = round(LATER_PAGE * min(first.confidence, _confidence(match, SENDER_CONFIDENCES)), 3)
            box, details = inked.box(match.rect), _evidence(match, logos)
            yield Finding("sender", match.sender, confidence, page.number, box, details)
            return


def _enclosed(scan: Scan, after: int, method: DefaultMethod, logos: Path) -> Iterator[Finding]:
    later = (
        page for page in scan.pages[after : after + 2 * ENCLOSURES] if page.is_scanned and not page.is_blank
    )
    for page in islice(later, ENCLOSURES):
        inked = InkedPage.of(page)
        for match in method.matches(inked):
            if match.fit.verified and not match.entry.sample.own:
                reason = (
                    f"The logo of {match.sender} is only on page {page.number}, which may be an enclosure."
                )
                yield _suggestion(match, reason, inked, page.number, logos)
                return


def _suggestion(match: Match, reason: str, inked: InkedPage, page: int, logos: Path) -> Finding:
    details = _evidence(match, logos) | {"reason": reason}
    confidence = _confidence(match, SUGGESTION_CONFIDENCES)
    return Finding("sender_suggestion", match.sender, confidence, page, inked.box(match.rect), details)


def _marks(inked: InkedPage, page: int, matches: Sequence[Match], logos: Path) -> Iterator[Finding]:
    """The recognised logos, then the likeliest others. The user's own logo comes last."""
    known = one_each([match for match in matches if match.fit.verified])
    yield from (_known_mark(inked, page, match, logos) for match in known if not match.entry.sample.own)
    heads = head_zones(inked, MOST_REPORTED, tuple(match.rect for match in known))
    taken = (*(match.rect for match in known), *(zone.rect for zone in heads))
    rest = apart([r for r in inked.zones if r.weight >= LEAST_STORED], MOST_REPORTED, taken)
    for zone in (*heads, *rest):
        confidence = round(zone.score / (zone.score + 1), 3)
        details, signature = {"letterhead": zone in heads}, sign(zone.rect.cut(inked.ink))
        yield Finding("logo", "unknown", confidence, page, inked.box(zone.rect), details, signature)
    yield from (_known_mark(inked, page, match, logos) for match in known if match.entry.sample.own)


def _known_mark(inked: InkedPage, page: int, match: Match, logos: Path) -> Finding:
    own = match.entry.sample.own
    confidence = 0.0 if own else _confidence(match, SENDER_CONFIDENCES)
    details = {"own": own, "sample": _sample_name(match, logos), "letterhead": match.in_head}
    signature = sign(match.rect.cut(inked.ink))
    return Finding("logo", match.sender, confidence, page, inked.box(match.rect), details, signature)


def _evidence(match: Match, logos: Path) -> dict[str, Any]:
    sample = match.entry.sample
    return {
        "sender": sample.sender,
        "department": sample.department,
        "sample": _sample_name(match, logos),
        "likeness": round(match.likeness, 3),
    }


def _sample_name(match: Match, logos: Path) -> str:
    path = match.entry.sample.path
    return (path.relative_to(logos) if path.is_relative_to(logos) else path).as_posix()


def _confidence(match: Match, confidences: tuple[float, float]) -> float:
    return round(float(np.interp(match.likeness, LIKENESSES, confidences)), 3)
