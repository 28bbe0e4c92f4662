"""Putting scans into an inbox, and saying what became of each."""

import os
import shutil
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, UploadFile
from pydantic import AwareDatetime, BaseModel, Field

from sortroom import posix
from sortroom.config import Config
from sortroom.errors import NotFound, Unavailable
from sortroom.index import overview
from sortroom.names import free_path, safe_name
from sortroom_daemon.desk import wording
from sortroom_daemon.desk.api.shapes import Record
from sortroom_daemon.desk.context import Room
from sortroom_daemon.inbox.listing import UPLOAD_PREFIX, is_mail

router = APIRouter()


class Upload(BaseModel):
    name: str = Field(description="In the inbox.")
    result: str = Field(description="The address that says what has become of it.")


class Uploads(Upload):
    """The first file, and all of them."""

    files: list[Upload]


@router.post("/scans", status_code=202)
def upload(room: Room, file: list[UploadFile], inbox: Annotated[str, Form()] = "") -> Uploads:
    """Put one or more scans into an inbox, by default the first. They are then taken like any other."""
    if not (target := next((each for each in room.config.inbox if inbox in ("", each.name)), None)):
        raise NotFound(f"No inbox is called {inbox!r}.")
    taken: list[Upload] = []
    for each in file:
        try:
            name, since = _deliver(each, target.path, room.config)
        except OSError as error:
            left = ", ".join(str(rest.filename) for rest in file[len(taken) :])
            raise Unavailable(f"Not taken: {left}. {error.strerror}.") from error
        query = urlencode({"inbox": target.name, "name": name, "since": since.isoformat()})
        taken.append(Upload(name=name, result=f"/api/scans/result?{query}"))
    return Uploads(**vars(taken[0]), files=taken)


def _deliver(file: UploadFile, folder: Path, config: Config) -> tuple[str, datetime]:
    name = safe_name((file.filename or "scan").replace("\\", "/").rpartition("/")[2])
    draft = folder / f"{UPLOAD_PREFIX}{uuid.uuid4().hex}"
    try:
        with draft.open("xb") as copy:
            shutil.copyfileobj(file.file, copy)
        posix.sync(draft)
        with posix.locked(config.private / "upload.lock"):
            target = free_path(folder / next(filter(is_mail, (name, f"_{name}", f"_{name}_"))))
            target.touch(exist_ok=False)  # reserve the name, then arrive by rename and be taken at once
            since = datetime.now(UTC)
            os.replace(draft, target)
        posix.sync(folder)
    finally:
        draft.unlink(missing_ok=True)
    return target.name, since


@router.get("/scans/result")
def result(room: Room, inbox: str, name: str, since: AwareDatetime) -> Record:
    """The `id`, `status`, `department` and `reason` of an upload, or else the status `inbox`."""
    for document in room.index.find(overview.arrived(room.index, inbox, name, since) or 0):
        about = {key: getattr(document, key) for key in ("id", "status", "department", "original_id")}
        return about | {"reason": wording.sentence(wording.plain(document.reason, room.config))}
    return {"status": "inbox"}
