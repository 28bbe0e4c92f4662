"""Pages and samples as pictures. Workers draw them: the daemon never decodes a scan."""

import asyncio
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response

from sortroom.errors import NotFound
from sortroom.findings import Box, parse_box
from sortroom.work import tasks
from sortroom_daemon.desk.context import Room, find_sample

router = APIRouter(include_in_schema=False)
SIDES = {"thumbnail": 280, "logo": 480, "page": 1800}  # pixels


async def _picture(request: Request, path: Path, page: int, size: str, box: Box | None = None) -> Response:
    """Requests wait their turn here, not in threads, so that a page of thumbnails blocks no other request."""
    state = request.app.state
    async with state.drawing:
        if await request.is_disconnected():
            return Response(status_code=204)
        jpeg = await asyncio.to_thread(state.room.workers.call, tasks.render, path, page, SIDES[size], box)
    return Response(jpeg, media_type="image/jpeg")


@router.get("/documents/{id}/pages/{page}/{size}")
async def page(
    request: Request,
    room: Room,
    id: int,
    page: int,
    size: Literal["thumbnail", "logo", "page"],
    box: str = "",
) -> Response:
    document = await asyncio.to_thread(room.index.document, id)
    if not 1 <= page <= (document.pages or 0):
        raise NotFound(f"Document {id} has no page {page}.")
    path = await asyncio.to_thread(room.file_of, document)
    return await _picture(request, path, page, size, parse_box(box) if box else None)


@router.get("/samples/{id}")
async def sample(request: Request, room: Room, id: str) -> Response:
    return await _picture(request, (await asyncio.to_thread(find_sample, room, id)).path, 1, "logo")
