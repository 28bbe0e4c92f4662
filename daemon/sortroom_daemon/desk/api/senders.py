"""Teaching senders, and keeping them in order."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Self

from fastapi import APIRouter, Body, Form, Response, UploadFile
from pydantic import BaseModel, Field

from sortroom import operations
from sortroom.errors import SortroomError
from sortroom.findings import parse_box
from sortroom.names import safe_name
from sortroom.operations import Change, Teaching
from sortroom_daemon.desk.api.shapes import Name, briefly
from sortroom_daemon.desk.context import Acting, Room, find_sample

router = APIRouter()
Named = Annotated[Name, Body(embed=True)]


class Teach(BaseModel):
    sender: Name
    department: Name
    box: str = Field(
        default="", description="X,Y,W,H in fractions of the page. Empty: find the logo, if there is one."
    )
    page: int | None = Field(default=None, description="By default the first that is not blank.")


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


def _undoable(change: Change) -> Response:
    return Response(status_code=204, headers={"X-Change": str(change.id)} if change.id else {})


@router.post("/documents/{id}/teach")
def teach(room: Room, user: Acting, id: int, wanted: Teach) -> Taught:
    """Teach a sender from this document, and file it and the other scans that wait for it."""
    box = parse_box(wanted.box) if wanted.box else None
    return Taught.of(
        operations.teach(
            room, user, id, wanted.sender, wanted.department, box=box, page=wanted.page, watch=briefly
        )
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
            return Taught.of(operations.teach(room, user, [path], sender, department, watch=briefly))
        except SortroomError as error:
            raise type(error)(str(error).replace(f"{scratch}/", "")) from None


@router.post("/senders/move", status_code=204)
def move_sender(room: Room, user: Acting, sender: Named, department: Named) -> Response:
    """Send a sender's future mail to another department. The header X-Change has the change's number."""
    return _undoable(operations.move_sender(room, user, sender, department))


@router.post("/senders/rename", status_code=204)
def rename_sender(room: Room, user: Acting, sender: Named, name: Named) -> Response:
    """Give a sender a name that no other has."""
    other, own = room.directory.named(name), room.directory.require(sender)
    if other and other is not own:
        raise SortroomError(f"{other.name} is another sender. Merge the two if they are the same.")
    return _undoable(operations.rename_sender(room, user, sender, name))


@router.post("/senders/merge", status_code=204)
def merge_senders(room: Room, user: Acting, sender: Named, into: Named) -> None:
    """Make a sender a part of another, for good."""
    operations.merge_senders(room, user, sender, into)


@router.post("/senders/forget", status_code=204)
def forget_sender(
    room: Room, user: Acting, sender: Named, item: Annotated[Name | None, Body()] = None
) -> None:
    """Delete a sender, or only the sample or lesson with this file name."""
    operations.forget_sender(room, user, sender, item)


@router.post("/samples/{id}/forget", status_code=204)
def forget_sample(room: Room, user: Acting, id: str) -> None:
    """Delete one sample."""
    sample = find_sample(room, id)
    operations.forget_sender(room, user, sample.sender, sample.path.name)
