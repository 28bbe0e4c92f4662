"""The same paper scanned twice. Its bytes differ, but it could be paid twice."""

import re

from sqlalchemy import select

from sortroom.findings import best
from sortroom.index import Document, recording
from sortroom.index.documents import LinkKind
from sortroom.index.hints import Unindexed
from sortroom.index.recording import Outcome
from sortroom.index.schema import documents, findings
from sortroom.index.search import as_filter
from sortroom.mailroom import placing
from sortroom.mailroom.revisiting import NOT_BY_FINDINGS
from sortroom.mailroom.room import Mailroom
from sortroom.routing.decision import Decision
from sortroom.status import By, Status

PLACED = (Status.FILED, Status.REVIEW)
MOST_COMPARED = 20  # with the same total and day, the newest
# Shares of the figures on one that the other has too: with the same document number, and with none.
NUMBERED, UNNUMBERED = 0.6, 0.85
FEWEST_FIGURES = 5  # without a number


def check(room: Mailroom, id: int) -> None:
    """Once a document's fields are known: send the later of it and an earlier scan of it to review."""
    for document in room.index.find(id):
        for other in _same_sum(room, document) if document.status in PLACED else ():
            if _is_same(room, document, other):
                _send_back(room, *sorted((document.id, other.id)))


def _same_sum(room: Mailroom, document: Document) -> list[Document]:
    if not (total := best(room.index.findings(document.id), "total")):
        return []
    d, f = documents.c, findings.c
    holders = select(f.document_id).where(f.key == "total", f.folded == as_filter(total.value), ~f.overruled)
    same = holders.join(documents).where(d.id != document.id, Unindexed(d.status).in_(PLACED))
    if document.document_date:  # next month's is another, and one whose date was not read may be the same
        same = same.where((d.document_date == document.document_date) | d.document_date.is_(None))
    if document.sender:
        same = same.where((Unindexed(d.sender) == document.sender) | d.sender.is_(None))
    return room.index.where(d.id.in_(same.order_by(f.document_id.desc()).limit(MOST_COMPARED)))


def _is_same(room: Mailroom, *pair: Document) -> bool:
    found = [room.index.findings(document.id) for document in pair]
    kinds, numbers = (
        {as_filter(f.value) for each in found if (f := best(each, key))}
        for key in ("document_type", "document_number")
    )
    texts = [(room.index.text(document.id) or "").split("\f")[0] for document in pair]
    one, other = (set(re.findall(r"\d[\d.,:/-]+\d", text)) for text in texts)
    times = [set(re.findall(r"\d\d:\d\d", text)) for text in texts]
    if len(kinds) > 1 or len(numbers) > 1 or (all(times) and not set.intersection(*times)):
        return False
    fewest = min(len(one), len(other))
    if all(best(each, "document_number") for each in found):
        return len(one & other) >= NUMBERED * fewest
    is_dated = all(document.document_date for document in pair)
    return is_dated and len(one & other) >= max(UNNUMBERED * fewest, FEWEST_FIGURES)


def _send_back(room: Mailroom, first: int, later: int) -> None:
    with room.turn():
        for document in room.index.find(later):
            was_asked = any(
                k.kind == LinkKind.FIRST_SCAN and k.document_id == later for k in room.index.links(later)
            )
            if was_asked or document.status not in PLACED or document.decided_by in NOT_BY_FINDINGS:
                return
            if not (room.has_file(document) and room.index.find(first)):
                return
            reason = f"it looks like a second scan of document {first}, with the same total and figures"
            decision = Decision(
                Status.REVIEW, reason, By.RESCAN, sender=document.sender, confidence=document.confidence
            )
            place = placing.placement(room, decision, placing.evidence_of(room, document))
            placing.put(room, document, place.target, Outcome(Status.REVIEW, By.RESCAN, place.columns))
            with room.index.database.write() as connection:
                recording.link(connection, later, LinkKind.FIRST_SCAN, first)
