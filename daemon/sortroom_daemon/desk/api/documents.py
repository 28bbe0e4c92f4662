"""Finding and fetching documents."""

import difflib
import os
from collections.abc import Iterator
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, StreamingResponse

from sortroom import operations
from sortroom.words import name_key
from sortroom_daemon.desk.api.shapes import Record
from sortroom_daemon.desk.context import Acting, Room, Search, Seeing, SharedRoom, Visible

router = APIRouter()
BLOCK_BYTES = 1 << 20  # of a download, sent at a time


@router.get("/documents")
def search(sight: Seeing, filters: Search, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> list[Record]:
    """Search, as `sortroom search --json` does."""
    return sight.index.records(filters.search(sight, limit), filters.keys)


@router.get("/count")
def count(sight: Seeing, filters: Search) -> int:
    """How many documents a search finds, up to 10,000."""
    return filters.total(sight)


@router.get("/suggestions")
def suggest(sight: Seeing, filters: Search) -> list[str]:
    """For a search that found nothing: its words as the nearest ones in the index."""
    return filters.suggest(sight)


@router.get("/departments")
def departments(room: Room, like: str = "") -> Record:
    """All of them; the one that `like` means; and the nearest to it."""
    names = {name_key(name): name for name in room.departments()}
    near = difflib.get_close_matches(name_key(like), names, 1)
    return {
        "all": [*names.values()],
        "known": names.get(name_key(like)),
        "nearest": (near and names[near[0]]) or None,
    }


@router.get("/documents/{id}")
def fetch(sight: Seeing, id: int) -> Record:
    """A document with its findings, history and text."""
    return sight.describe(id)


@router.get("/documents/{id}/file", response_class=FileResponse)
def download(room: SharedRoom, document: Visible) -> FileResponse:
    """The scan itself."""
    path = room.file_of(document)
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")


@router.get("/documents/{id}/searchable", response_class=StreamingResponse)
def download_searchable(room: SharedRoom, user: Acting, id: int) -> StreamingResponse:
    """A PDF copy with a text layer."""
    name, copy = operations.open_searchable(room, user, id)

    def blocks() -> Iterator[bytes]:
        with copy:
            yield from iter(lambda: copy.read(BLOCK_BYTES), b"")

    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}",
        "Content-Length": str(os.fstat(copy.fileno()).st_size),
    }
    return StreamingResponse(blocks(), headers=headers, media_type="application/pdf")
