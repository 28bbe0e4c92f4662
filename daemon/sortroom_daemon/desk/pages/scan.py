"""One scan, with its evidence and the form in which all about it is said."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from sortroom.findings import FIELDS, OBJECTION, PERSON, PROPOSED_CUT, Finding, best, standing, why
from sortroom.index import Document, overview
from sortroom.index.documents import PARENTS, LinkKind
from sortroom.mailroom import Mailroom
from sortroom.operations.correcting import MOVABLE
from sortroom.operations.rearranging import READABLE
from sortroom.operations.rights import Sight
from sortroom.status import Status
from sortroom_daemon.desk import advice
from sortroom_daemon.desk.context import Room, Seeing, SharedRoom, Visible
from sortroom_daemon.desk.rendering import render

router = APIRouter()
GUESSES = ("sender", "sender_suggestion", OBJECTION)
MARKED = {
    **dict.fromkeys((*GUESSES, "printed_name"), "sender"),
    "document_date": "date",
    "stamp_date": "stamp",
}
MARKED |= dict.fromkeys(FIELDS, "field")
TYPES = ("invoice", "credit_note", "reminder", "receipt", "contract", "order", "statement", "letter")
MOST_GUESSES, MOST_DATES = 3, 4


@router.get("/review/{id}")
def review(request: Request, room: Room, sight: Seeing, document: Visible) -> Response:
    if document.status != Status.REVIEW:
        return RedirectResponse(f"/documents/{document.id}", 303)
    return render(request, "scan.html", _about(room, sight, document, "") | {"is_in_turn": True})


@router.get("/documents/{id}")
def scan(request: Request, room: SharedRoom, sight: Seeing, document: Visible, q: str = "") -> Response:
    return render(request, "scan.html", _about(room, sight, document, q) | {"is_in_turn": False})


def _about(room: Mailroom, sight: Sight, document: Document, words: str) -> dict[str, Any]:
    seen = room.index.last_events([document.id])[
        document.id
    ]  # first, so that no later change is hidden by it
    document = sight.document(document.id)
    findings, text = standing(sight.findings(document)), room.index.text(document.id) or ""
    entered = [f.key for f in findings if f.analyzer == PERSON and f.key not in ("sender", PROPOSED_CUT)]
    keys = dict.fromkeys(["document_type", "document_date", *FIELDS, "note", *entered])
    hits = [n for n, found in enumerate(room.index.hits(words, text.split("\f")), 1) if found]
    marks = [f for f in findings if f.box and f.key in MARKED]
    about = {
        "document": document,
        "seen": seen,
        "present": room.has_file(document),
        "can_change": document.status in MOVABLE,
        "values": {key: found.value if (found := best(findings, key)) else "" for key in keys},
        "findings": [(f, why(f.details)) for f in findings if f.key not in (*keys, "logo", "date_candidate")],
        "types": TYPES,
        "dates": [*dict.fromkeys(f.value for f in findings if f.key == "date_candidate")][:MOST_DATES],
        "date_doubt": None if document.document_date else best(findings, "date_doubt"),
        "history": sight.history(document),
        "text": text,
        "related": _related(sight, document),
        "hit_pages": hits,
        "view": {
            "page": next(
                iter(
                    [*hits, *(f.page or 1 for f in findings if f.key in (*GUESSES, "printed_name", "logo"))]
                ),
                1,
            ),
            "words": words,
            "marks": [
                {"page": f.page or 1, "box": f.box, "kind": MARKED[f.key], "key": f.key} for f in marks
            ],
        },
    }
    return about | (_for_clerks(room, document, findings) if sight.user.is_clerk else {})


def _related(sight: Sight, document: Document) -> list[tuple[str, Document]]:
    """Each with what it is to this one."""
    own = {LinkKind.FIRST_SCAN: "first", LinkKind.FIRST_COPY: "first", **dict.fromkeys(PARENTS, "parent")}
    theirs = {LinkKind.FIRST_SCAN: "repeat", LinkKind.FIRST_COPY: "repeat", **dict.fromkeys(PARENTS, "part")}
    return [
        (own[LinkKind(k.kind)], sight.document(k.target_id))
        if k.document_id == document.id
        else (theirs[LinkKind(k.kind)], sight.document(k.document_id))
        for k in sight.links(document)
    ]


def _for_clerks(room: Mailroom, document: Document, findings: list[Finding]) -> dict[str, Any]:
    named = sorted(
        (f for f in findings if f.key in GUESSES), key=lambda f: (f.key != "sender", -f.confidence)
    )
    guesses = {s.id: s for f in named if (s := room.directory.named(f.value)) and s.departments}
    sender, department, printed = (
        document.sender or "",
        document.department or "",
        best(findings, "printed_name"),
    )
    doubted = {f.value for f in named if f.key != "sender"}
    if document.status == Status.REVIEW and not sender:
        # A sender that the evidence speaks against is offered, but never filled in.
        sure = next((s for s in guesses.values() if s.name not in doubted), None)
        sender, department = (sure.name, sure.department) if sure else (printed.value if printed else "", "")
    near = [
        document.id + 1,
        document.id - 1,
        *(overview.next_in_review(room.index, document.id, backwards=b) for b in (False, True)),
    ]
    return {
        "sender": sender,
        "department": department,
        "guesses": [*guesses.values()][:MOST_GUESSES] if document.status == Status.REVIEW else [],
        "senders": [each for each in room.directory.senders if each.departments],
        "advice": advice.about(room, document),
        "can_rearrange": document.status in READABLE,
        "cuts": {int(f.value) for f in findings if f.key == PROPOSED_CUT and f.value.isdecimal()},
        "neighbours": [
            d
            for id in dict.fromkeys(near)
            if id != document.id
            for d in room.index.find(id or 0)
            if d.status in READABLE
        ],
    }
