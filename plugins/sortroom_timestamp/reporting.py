"""Turning what was read into findings."""

from collections.abc import Iterator
from datetime import date
from math import sqrt
from typing import Any

from sortroom import Finding
from sortroom.dates import Settled, doubt, settle
from sortroom_timestamp.overlays import Overlays
from sortroom_timestamp.paper.dating import Dating
from sortroom_timestamp.paper.ranking import Candidate
from sortroom_timestamp.stamp import Stamp

_RUNNERS_UP = 8  # a statement has hundreds of dates
_FULL_POINTS = 7.0  # a date of issue at the head of the page
_STAMP_DOUBT = 0.9  # confidence: where both are in doubt, the document's own date is the one to explain
_NO_DATE = "no date was found where documents have theirs"


def date_findings(dating: Dating | None, order: str | None) -> Iterator[Finding]:
    """Yield the document's date or the reason that it has none, and then the runners-up."""
    if dating is None or not dating.candidates:
        yield Finding("date_doubt", _NO_DATE)
        return
    seen: set[date] = set()
    for candidate in dating.candidates[: _RUNNERS_UP + 1]:
        settled = settle(candidate.written, order, dating.context)
        box = dating.upright.to_displayed(candidate.box)
        if candidate is dating.candidates[0] and not (settled and dating.winner):
            yield Finding("date_doubt", _why_not(candidate, dating, order), 1.0, dating.page, box)
        key = "document_date" if settled and candidate is dating.winner else "date_candidate"
        days = [settled.day] if settled else sorted(candidate.written.days)
        for day in (day for day in days if day not in seen):
            confidence = _confidence(candidate) / len(days)
            yield Finding(key, day.isoformat(), confidence, dating.page, box, _details(candidate, settled))
        seen.update(days)


def stamp_findings(stamp: Stamp, page: int, order: str | None) -> Iterator[Finding]:
    """Yield a stamp's date and time. One that could be two days gives both, as candidates."""
    details = {"text": stamp.text, "kind": stamp.kind}
    if settled := settle(stamp.written, order):
        yield Finding("stamp_date", settled.day.isoformat(), stamp.confidence, page, stamp.box, details)
    else:
        for day in sorted(stamp.written.days):
            yield Finding("date_candidate", day.isoformat(), stamp.confidence / 2, page, stamp.box, details)
        yield Finding("date_doubt", f"the stamp {doubt(stamp.written, order)}", _STAMP_DOUBT, page, stamp.box)
    if stamp.time is not None:
        yield Finding("stamp_time", stamp.time.isoformat(), stamp.confidence, page, stamp.box, details)


def overlay_findings(overlays: Overlays, page: int, order: str | None) -> Iterator[Finding]:
    if overlays.stamp:
        yield from stamp_findings(overlays.stamp, page, order)
    for kind, line in overlays.credits:
        yield Finding("overlay_text", line.text, line.confidence, page, line.box, {"kind": kind})


def _why_not(best: Candidate, dating: Dating, order: str | None) -> str:
    if dating.winner:
        return doubt(best.written, order)
    return (
        f'the likeliest date, "{best.written.text}", is {best.objection or "not where documents have theirs"}'
    )


def _confidence(candidate: Candidate) -> float:
    standing = 0.0 if candidate.objection else min(max(candidate.points / _FULL_POINTS, 0), 1)
    return candidate.line.confidence * (0.1 + 0.9 * sqrt(standing))


def _details(candidate: Candidate, settled: Settled | None) -> dict[str, Any]:
    details = {"text": candidate.written.text}
    if remark := candidate.objection or (candidate.label and candidate.label.value):
        details["remark"] = remark
    if settled and len(candidate.written.days) > 1:
        details["order_from"] = settled.reason
    return details
