"""The JSON API. The desk's own pages make their changes through it."""

import os
import shutil
import tempfile
import time
import uuid
from datetime import date
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Query, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from sortroom import posix, senders
from sortroom.errors import NotFound, SortroomError
from sortroom.findings import parse_box
from sortroom.index import Document
from sortroom.index.documents import as_json
from sortroom.index.schema import documents
from sortroom.mailroom import Mailroom, corrections, revisiting, teaching
from sortroom.names import free_path, safe_name
from sortroom_daemon.desk.context import Room, Search, find_sample
from sortroom_daemon.inbox.listing import is_mail

router = APIRouter(prefix="/api")
Record = dict[str, Any]
Name = Annotated[str, Field(min_length=1, max_length=200)]
RECHECK_SECONDS = 20  # that a request waits for the review pile; the daemon checks the rest


class Move(BaseModel):
    department: Name
    sender: str = ""


class Teach(BaseModel):
    sender: Name
    department: Name
    box: str = Field(default="", description="X,Y,W,H in fractions of the page. Empty: find the logo.")


class Taught(BaseModel):
    sender: str
    department: str
    filed: list[int] = Field(description="The scans that waited in review and are now filed.")
    still_checking: int
    rival: str | None = Field(description="Another sender that this logo matches too.")


@router.post("/scans", status_code=202)
def upload(room: Room, file: UploadFile, inbox: Annotated[str, Form()] = "") -> Record:
    """Put a scan into an inbox, by default the first. It is then taken like any other."""
    folder = next((each.path for each in room.config.inbox if inbox in ("", each.name)), None)
    if folder is None:
        raise NotFound(f"No inbox is called {inbox!r}.")
    name = safe_name((file.filename or "scan").replace("\\", "/").rpartition("/")[2])
    draft = folder / f".upload-{uuid.uuid4().hex}"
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
    return [as_json(document) for document in filters.search(room, limit)]


@router.get("/documents/{id}")
def fetch(room: Room, id: int) -> Record:
    """A document with its findings, history and text."""
    return room.index.describe(id)


@router.get("/documents/{id}/file", response_class=FileResponse)
def download(room: Room, id: int) -> FileResponse:
    """The scan itself."""
    path = present(room.index.document(id))
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")


def present(document: Document) -> Path:
    """Anyone who can write to a department's folder could leave a link to another file in a scan's place."""
    if document.path.is_symlink() or not document.path.is_file():
        raise NotFound(f"Document {document.id} has been taken out of its folder.")
    return document.path


@router.post("/documents/{id}/move")
def move(room: Room, id: int, wanted: Move) -> Record:
    """File it in a department."""
    return as_json(corrections.move(room, id, wanted.department, wanted.sender.strip()))


@router.post("/documents/{id}/date")
def set_date(room: Room, id: int, day: Annotated[date, Body(embed=True, alias="date")]) -> Record:
    """Set its date."""
    return as_json(corrections.set_date(room, id, day))


@router.post("/documents/{id}/undo")
def undo(room: Room, id: int) -> Record:
    """Take back its last move or new date."""
    return as_json(corrections.undo(room, id))


@router.post("/documents/{id}/retry")
def retry(room: Room, id: int) -> Record:
    """Take a failed or review scan again from the start."""
    return as_json(revisiting.retry(room, room.index.document(id)))


@router.post("/documents/{id}/teach")
def teach(room: Room, id: int, wanted: Teach) -> Taught:
    """Teach a sender from this document's logo, and file it and the other scans that wait for it."""
    return _teach(room, present(room.index.document(id)), wanted, id)


@router.post("/senders")
def add_sender(
    room: Room, file: UploadFile, sender: Annotated[Name, Form()], department: Annotated[Name, Form()]
) -> Taught:
    """Teach a sender from a logo picture or a page."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, safe_name(file.filename or "logo"))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            return _teach(room, path, Teach(sender=sender, department=department), None)
        except SortroomError as error:
            raise type(error)(str(error).replace(f"{scratch}/", "")) from None


def _teach(room: Mailroom, path: Path, wanted: Teach, source: int | None) -> Taught:
    waited = room.index.ids(documents.c.status == "review")
    lesson = teaching.learn(
        room, path, wanted.sender, wanted.department, parse_box(wanted.box) if wanted.box else None
    )
    if source and lesson.department != senders.OWN:
        corrections.move(room, source, lesson.department, lesson.sender)
    (pile, checked), deadline = revisiting.recheck_all(room), time.monotonic() + RECHECK_SECONDS
    done = sum(1 for _ in takewhile(lambda _: time.monotonic() < deadline, checked))
    filed = waited & room.index.ids(documents.c.sender == lesson.sender, documents.c.status == "filed")
    return Taught(
        sender=lesson.sender,
        department=lesson.department,
        filed=sorted(filed),
        still_checking=len(pile) - done,
        rival=lesson.rival,
    )


@router.post("/senders/move", status_code=204)
def move_sender(room: Room, sender: Annotated[Name, Body()], department: Annotated[Name, Body()]) -> None:
    """Send a sender's future mail to another department."""
    senders.relocate(room.config.logos, sender, department=department)


@router.post("/senders/forget", status_code=204)
def forget_sender(room: Room, sender: Annotated[Name, Body(embed=True)]) -> None:
    """Delete all of a sender's samples."""
    senders.forget(room.config.logos, sender)


@router.post("/samples/{id}/forget", status_code=204)
def forget_sample(room: Room, id: str) -> None:
    """Delete one sample."""
    sample = find_sample(room, id)
    senders.forget(room.config.logos, sample.sender, sample.path.name)
