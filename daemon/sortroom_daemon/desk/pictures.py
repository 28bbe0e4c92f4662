"""Pages and samples as pictures, and what lies on them. Workers look: the daemon never decodes a scan."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from sortroom import operations
from sortroom.errors import NotFound, SortroomError
from sortroom.findings import parse_box
from sortroom.mailroom import revisiting
from sortroom.work import tasks
from sortroom_daemon.desk import wording
from sortroom_daemon.desk.context import Acting, Room, SharedRoom, Visible, find_sample

router = APIRouter(include_in_schema=False)
SIDES = {"thumbnail": 280, "logo": 480, "page": 1800, "large": 3400}  # pixels


async def _in_turn[Result](request: Request, work: Callable[[], Result]) -> Result:
    """Requests wait their turn here, not in threads, so that a page of thumbnails blocks no other request."""
    async with request.app.state.drawing:
        if await request.is_disconnected():
            raise HTTPException(408)
        return await asyncio.to_thread(work)


def _page(document: Visible, page: int) -> int:
    if not 1 <= page <= (document.pages or 0):
        raise NotFound(f"Document {document.id} has no page {page}.")
    return page


Number = Annotated[int, Depends(_page)]


@router.get("/documents/{id}/pages/{page}")
async def look(
    request: Request, room: SharedRoom, document: Visible, number: Number, q: str = ""
) -> dict[str, Any]:
    """The turns that set a page upright, and where it has the words of a search."""

    def work() -> dict[str, Any]:
        room.file_of(document)
        turns, lines = room.workers.call(tasks.look_at, revisiting.job_for(room, document), number, bool(q))
        spans = zip(lines, room.index.hits(q, [line.text for line in lines]), strict=True)
        return {
            "turns": turns,
            "hits": [line.box if line.turns else line.box_of(*s) for line, own in spans for s in own],
        }

    return await _in_turn(request, work)


@router.get("/documents/{id}/pages/{page}/{size}")
async def picture(
    request: Request,
    room: SharedRoom,
    document: Visible,
    number: Number,
    size: Literal["thumbnail", "logo", "page", "large"],
    box: str = "",
    turns: Annotated[int | None, Query(ge=0, le=3)] = None,
) -> Response:
    def draw() -> bytes:
        part = parse_box(box) if box else None
        return room.workers.call(tasks.render, room.file_of(document), number, SIDES[size], part, turns)

    return Response(await _in_turn(request, draw), media_type="image/jpeg")


@router.get("/documents/{id}/lesson")
async def lesson(
    request: Request, room: Room, user: Acting, id: int, box: str = "", page: int | None = None
) -> dict[str, Any]:
    """What naming its sender would teach."""

    def work() -> dict[str, Any]:
        try:
            study = operations.foresee(
                room, user, id, operations.Entry(box=parse_box(box) if box else None, page=page)
            )
        except SortroomError as error:
            return {"refusal": wording.plain(error, room.config)}
        phrases = (
            [phrase for each in study.content.summary.values() for phrase in each] if study.content else []
        )
        name = room.index.values([id], ["printed_name"])[id]["printed_name"]
        logo = study.cutout and study.cutout.box
        return {"page": study.page, "logo": logo, "phrases": phrases, "rival": study.rival, "name": name}

    return await _in_turn(request, work)


@router.get("/samples/{id}")
async def sample(request: Request, room: Room, id: str) -> Response:
    def draw() -> bytes:
        return room.workers.call(tasks.render, find_sample(room, id).path, 1, SIDES["logo"])

    return Response(await _in_turn(request, draw), media_type="image/jpeg")
