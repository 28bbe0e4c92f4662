"""The senders, and what is known of each."""

from fastapi import APIRouter, Request, Response

from sortroom.errors import NotFound
from sortroom.senders import lessons
from sortroom.words import fold
from sortroom_daemon.desk.context import Room
from sortroom_daemon.desk.rendering import render

router = APIRouter()
MOST_SHOWN = 200


@router.get("/senders")
def senders(request: Request, room: Room, q: str = "") -> Response:
    found = [s for s in room.directory.senders if fold(q.strip()) in fold(f"{s.name} {s.department}")]
    values = {
        "senders": found[:MOST_SHOWN],
        "total": len(found),
        "q": q,
        "counts": room.index.counts("sender"),
    }
    return render(request, "senders.html", values)


@router.get("/senders/{id}")
def sender(request: Request, room: Room, id: str) -> Response:
    if not (shown := room.directory.by_id(id)):
        raise NotFound("That sender is no longer there.")
    in_force = {lessons.source_of(path): path for path in shown.lessons}.values()
    values = {
        "sender": shown,
        "lessons": [
            (path.name, lessons.taught_at(path), lessons.content_of(path)) for path in reversed(in_force)
        ],
        "count": room.index.total(sender=shown.name),
        "others": [each for each in room.directory.senders if each is not shown],
    }
    return render(request, "sender.html", values)
