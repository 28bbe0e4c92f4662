"""The JSON API. The desk's own pages make their changes through it."""

import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import quote

from fastapi import APIRouter, Body, Form, Query, UploadFile
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, Field

from sortroom import operations, posix
from sortroom.errors import NotFound, SortroomError
from sortroom.findings import parse_box
from sortroom.names import free_path, safe_name
from sortroom.operations import Change, Erasure, Teaching
from sortroom_daemon.desk.context import Acting, Room, Search, find_sample
from sortroom_daemon.inbox.listing import UPLOAD_PREFIX, is_mail

router = APIRouter(prefix="/api")
Record = dict[str, Any]
Name = Annotated[str, Field(min_length=1, max_length=200)]
BLOCK_BYTES = 1 << 20  # of a download, sent at a time
RECHECK_SECONDS = 20  # that a request waits for the review pile; the daemon checks the rest


class Move(BaseModel):
    department: Name
    sender: str = ""


class Teach(BaseModel):
    sender: Name
    department: Name
    box: str = Field(
        default="", description="X,Y,W,H in fractions of the page. Empty: find the logo, if there is one."
    )


class Taught(BaseModel):
    sender: str
    department: str
    filed: list[int] = Field(description="The scans that waited in review and are now filed.")
    still_checking: int
    rival: str | None = Field(description="Another sender that this logo matches too.")
    change: int | None = Field(description="The number by which the lesson is undone.")
    new_department: str | None

    @classmethod
    def of(cls, lesson: Teaching) -> Self:
        [taken], change = lesson.samples, lesson.change
        return cls(
            sender=taken.sender,
            department=taken.department,
            filed=lesson.filed,
            still_checking=lesson.still_checking,
            rival=taken.rival,
            change=change.id,
            new_department=change.new_department,
        )


@router.post("/scans", status_code=202)
def upload(room: Room, file: UploadFile, inbox: Annotated[str, Form()] = "") -> Record:
    """Put a scan into an inbox, by default the first. It is then taken like any other."""
    folder = next((each.path for each in room.config.inbox if inbox in ("", each.name)), None)
    if folder is None:
        raise NotFound(f"No inbox is called {inbox!r}.")
    name = safe_name((file.filename or "scan").replace("\\", "/").rpartition("/")[2])
    draft = folder / f"{UPLOAD_PREFIX}{uuid.uuid4().hex}"
    try:
        with draft.open("xb") as copy:
            shutil.copyfileobj(file.file, copy)
        posix.sync(draft)
        with posix.locked(room.config.private / "upload.lock"):
            target = free_path(folder / (name if is_mail(name) else f"_{name}_"))
            target.touch(exist_ok=False)  # reserve the name, then arrive by rename and be taken at once
            os.replace(draft, target)
        posix.sync(folder)
    finally:
        draft.unlink(missing_ok=True)
    return {"name": target.name}


@router.get("/documents")
def search(room: Room, filters: Search, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> list[Record]:
    """Search, as `sortroom search --json` does."""
    return room.index.records(filters.search(room, limit), filters.keys)


@router.get("/suggestions")
def suggest(room: Room, filters: Search) -> list[str]:
    """For a search that found nothing: its words as the nearest ones in the index."""
    return filters.suggest(room)


@router.get("/documents/{id}")
def fetch(room: Room, id: int) -> Record:
    """A document with its findings, history and text."""
    return room.index.describe(id)


@router.get("/documents/{id}/file", response_class=FileResponse)
def download(room: Room, id: int) -> FileResponse:
    """The scan itself."""
    path = room.file_of(room.index.document(id))
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")


@router.get("/documents/{id}/searchable", response_class=StreamingResponse)
def download_searchable(room: Room, user: Acting, id: int) -> StreamingResponse:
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


def _changed(change: Change, id: int) -> Record:
    for error in change.errors:
        raise SortroomError(error)
    return next(record for record in change.as_json() if record["id"] == id)


@router.post("/documents/{id}/move")
def move(room: Room, user: Acting, id: int, wanted: Move) -> Record:
    """File it in a department."""
    return _changed(operations.move(room, user, id, wanted.department, wanted.sender.strip()), id)


@router.post("/documents/{id}/set")
def set_value(
    room: Room, user: Acting, id: int, key: Annotated[Name, Body()], value: Annotated[str, Body()]
) -> Record:
    """Correct or add a value. An empty one says that there is none."""
    return _changed(operations.set_value(room, user, id, key, value), id)


@router.post("/documents/{id}/date")
def set_date(
    room: Room, user: Acting, id: int, day: Annotated[date, Body(embed=True, alias="date")]
) -> Record:
    """Set its date."""
    return set_value(room, user, id, "document_date", day.isoformat())


@router.post("/documents/{id}/delete")
def delete(room: Room, user: Acting, id: int) -> Record:
    """Move it to the trash."""
    return _changed(operations.delete(room, user, id), id)


@router.post("/documents/{id}/erase")
def erase(room: Room, user: Acting, id: int) -> Erasure:
    """Remove it for good."""
    return operations.erase(room, user, id)


@router.post("/documents/{id}/undo")
def undo(room: Room, user: Acting, id: int, change: Annotated[int | None, Body(embed=True)] = None) -> Record:
    """Take back its last step. If `change` is given, only while that step is a part of it."""
    return _changed(operations.undo(room, user, id, change=change), id)


@router.post("/changes/{id}/undo")
def undo_change(room: Room, user: Acting, id: int) -> Record:
    """Take back a whole change, unless a later one has overtaken it."""
    change = operations.undo(room, user, change=id)
    return {"summary": change.summary, "documents": change.as_json()}


@router.post("/documents/{id}/retry")
def retry(room: Room, user: Acting, id: int) -> Record:
    """Take a failed or review scan again from the start."""
    return _changed(operations.retry(room, user, [id]), id)


@router.post("/documents/{id}/teach")
def teach(room: Room, user: Acting, id: int, wanted: Teach) -> Taught:
    """Teach a sender from this document, and file it and the other scans that wait for it."""
    box = parse_box(wanted.box) if wanted.box else None
    return Taught.of(
        operations.teach(room, user, id, wanted.sender, wanted.department, box=box, watch=_briefly)
    )


@router.post("/senders")
def add_sender(
    room: Room,
    user: Acting,
    file: UploadFile,
    sender: Annotated[Name, Form()],
    department: Annotated[Name, Form()],
) -> Taught:
    """Teach a sender from a logo picture or a page."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, safe_name(file.filename or "logo"))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            return Taught.of(operations.teach(room, user, [path], sender, department, watch=_briefly))
        except SortroomError as error:
            raise type(error)(str(error).replace(f"{scratch}/", "")) from None


def _briefly(checked: Iterable[Any], total: int) -> Iterable[Any]:
    deadline = time.monotonic() + RECHECK_SECONDS
    return takewhile(lambda _: time.monotonic() < deadline, checked)


@router.post("/senders/move", status_code=204)
def move_sender(
    room: Room, user: Acting, sender: Annotated[Name, Body()], department: Annotated[Name, Body()]
) -> None:
    """Send a sender's future mail to another department."""
    operations.move_sender(room, user, sender, department)


@router.post("/senders/forget", status_code=204)
def forget_sender(room: Room, user: Acting, sender: Annotated[Name, Body(embed=True)]) -> None:
    """Delete a sender and its samples."""
    operations.forget_sender(room, user, sender)


@router.post("/samples/{id}/forget", status_code=204)
def forget_sample(room: Room, user: Acting, id: str) -> None:
    """Delete one sample."""
    sample = find_sample(room, id)
    operations.forget_sender(room, user, sample.sender, sample.path.name)
