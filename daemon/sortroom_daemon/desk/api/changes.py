"""Changing documents, one or many, and taking that back."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from sortroom import operations
from sortroom.errors import SortroomError
from sortroom.findings import parse_box
from sortroom.operations import Change, Entry, Erasure
from sortroom_daemon.desk.api.shapes import Name, Record, if_small
from sortroom_daemon.desk.context import Acting, Room, SharedRoom

router = APIRouter()
Ids = Annotated[list[int], Body(embed=True, min_length=1, max_length=1000)]
Text = Annotated[str, Body()]


class Form(BaseModel):
    sender: str = Field(default="", description="Empty: it has none.")
    department: str = Field(default="", description="Empty: it stays where it is.")
    values: dict[str, str] = Field(default={}, description="Corrections, by key.")
    learns: bool = True
    box: str = Field(default="", description="The logo, as X,Y,W,H in fractions of the page.")
    page: int | None = None

    def entry(self) -> Entry:
        box = parse_box(self.box) if self.box else None
        return Entry(self.sender.strip(), self.department, self.values, self.learns, box, self.page)


def _one(change: Change, id: int) -> Record:
    for error in change.errors:
        raise SortroomError(error)
    return next(record for record in change.as_json() if record["id"] == id)


def _many(change: Change) -> Record:
    return {"change": change.id, "summary": change.summary, "documents": change.as_json()}


@router.post("/documents/{id}/confirm")
def confirm(room: Room, user: Acting, id: int, form: Form) -> Record:
    """File it, correct its values and learn its sender, as one change."""
    done = operations.confirm(room, user, id, form.entry(), watch=if_small)
    return _many(done.change) | {
        "taught": done.has_taught,
        "filed": done.filed,
        "still_checking": done.still_checking,
    }


@router.post("/documents/{id}/move")
def move(room: Room, user: Acting, id: int, department: Annotated[Name, Body()], sender: Text = "") -> Record:
    """File it in a department."""
    return _one(operations.move(room, user, id, department, sender.strip()), id)


@router.post("/documents/{id}/set")
def set_value(room: SharedRoom, user: Acting, id: int, key: Annotated[Name, Body()], value: Text) -> Record:
    """Correct or add a value. An empty one says that there is none."""
    return _one(operations.set_value(room, user, id, key, value), id)


@router.post("/documents/{id}/date")
def set_date(room: SharedRoom, user: Acting, id: int, date: Annotated[Name, Body(embed=True)]) -> Record:
    """Set its date."""
    return set_value(room, user, id, "document_date", date)


@router.post("/documents/{id}/hand-back")
def hand_back(room: SharedRoom, user: Acting, id: int, why: Annotated[str, Body(embed=True)] = "") -> Record:
    """Send it to review, as not its department's."""
    return _many(operations.hand_back(room, user, id, why))


@router.post("/documents/{id}/delete")
def delete(room: Room, user: Acting, id: int) -> Record:
    """Move it to the trash."""
    return _one(operations.delete(room, user, id), id)


@router.post("/documents/{id}/erase")
def erase(room: Room, user: Acting, id: int) -> Erasure:
    """Remove it for good."""
    return operations.erase(room, user, id)


@router.post("/documents/{id}/retry")
def retry(room: Room, user: Acting, id: int) -> Record:
    """Take a failed or review scan again from the start."""
    return _one(operations.retry(room, user, [id]), id)


@router.post("/documents/{id}/undo")
def undo(
    room: SharedRoom, user: Acting, id: int, change: Annotated[int | None, Body(embed=True)] = None
) -> Record:
    """Take back its last step. If `change` is given, only while that step is a part of it."""
    return _one(operations.undo(room, user, id, change=change), id)


@router.post("/changes/{id}/undo")
def undo_change(room: SharedRoom, user: Acting, id: int) -> Record:
    """Take back a whole change, unless a later one has overtaken it."""
    return _many(operations.undo(room, user, change=id))


@router.post("/documents/move")
def move_many(
    room: Room, user: Acting, ids: Ids, department: Annotated[Name, Body()], sender: Text = ""
) -> Record:
    """File these in a department, as one change."""
    return _many(operations.move(room, user, ids, department, sender.strip()))


@router.post("/documents/set")
def set_many(room: SharedRoom, user: Acting, ids: Ids, values: Annotated[dict[str, str], Body()]) -> Record:
    """Give these the same values, as one change."""
    return _many(operations.set_values(room, user, ids, values))


@router.post("/documents/delete")
def delete_many(room: Room, user: Acting, ids: Ids) -> Record:
    """Move these to the trash, as one change."""
    return _many(operations.delete(room, user, ids))


@router.post("/documents/erase")
def erase_many(room: Room, user: Acting, ids: Ids) -> Erasure:
    """Remove these for good."""
    return operations.erase(room, user, ids)
