"""What the routes ask for. One that asks for the `Room` is for clerks alone."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, HTTPException, Query, Request

from sortroom import senders
from sortroom.errors import NotFound
from sortroom.index import Document, filters
from sortroom.mailroom import Mailroom
from sortroom.operations import User
from sortroom.operations.rights import Sight, require_clerk
from sortroom.operations.values import typed_day
from sortroom_daemon.pulse import Pulse


async def _any_room(request: Request) -> Any:
    return request.app.state.room


async def _room(request: Request) -> Any:
    require_clerk(request.state.user)
    return request.app.state.room


async def _pulse(request: Request) -> Any:
    return request.app.state.pulse


async def _user(request: Request) -> Any:
    return request.state.user


async def _sight(request: Request) -> Sight:
    return Sight(request.app.state.room.index, request.state.user)


Room = Annotated[Mailroom, Depends(_room)]
SharedRoom = Annotated[Mailroom, Depends(_any_room)]
"""For an operation, which checks the rights itself, or for the file of a `Visible` document."""
Acting = Annotated[User, Depends(_user)]
Seeing = Annotated[Sight, Depends(_sight)]
Health = Annotated[Pulse, Depends(_pulse)]


def _visible(sight: Seeing, id: int) -> Document:
    return sight.document(id)


Visible = Annotated[Document, Depends(_visible)]
_changing: dict[int, str] = {}
"""By document, who is changing it."""
_changing_lock = threading.Lock()


def as_seen(
    sight: Seeing,
    x_seen: Annotated[str, Header(description="DOCUMENT:EVENT,… Refuses if one has a later event.")] = "",
) -> Iterator[None]:
    """Refuse a change that rests on a page from before somebody else's."""
    seen = {int(id): int(event) for id, event in re.findall(r"(\d{1,18}):(\d{1,18})", x_seen)}
    documents = {id: sight.document(id) for id in seen}
    with _changing_lock:
        for key in documents.keys() & _changing.keys():
            raise HTTPException(409, f"{_changing[key]} is changing {documents[key].original_name} just now.")
        _changing.update(dict.fromkeys(documents, sight.user.name))
    try:
        for id, event in sight.index.last_events([*seen]).items() if seen else ():
            if event != seen[id]:
                document, last = sight.document(id), sight.index.history(id)[-1]
                who, place = (
                    last.actor if last.by_person else "Sortroom",
                    document.department or document.status,
                )
                changed = f"{who} has changed {document.original_name} meanwhile, and it is now in {place}"
                raise HTTPException(409, f"Nothing was saved: {changed}.")
        yield
    finally:
        for key in documents:
            del _changing[key]


@dataclass
class Filters:
    q: str = ""
    sender: str = ""
    department: str = ""
    status: str = ""
    since: str = ""
    until: str = ""
    date_source: str = ""
    document_type: str = ""
    total_from: str = ""
    total_to: str = ""
    finding: Annotated[list[str] | None, Query(description="KEY, !KEY, KEY=VALUE or such as total>100")] = (
        None
    )
    column: Annotated[list[str] | None, Query(description="A finding to add to each result")] = None
    sort: Annotated[str, Query(description="newest, oldest, arrival, sender or total")] = ""
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0

    @property
    def _findings(self) -> list[str]:
        fields = {"document_type=": self.document_type, "total>=": self.total_from, "total<=": self.total_to}
        return [*(self.finding or ()), *(test + value for test, value in fields.items() if value.strip())]

    def _filters(self, sight: Sight) -> dict[str, Any]:
        def day(text: str) -> str:
            is_period = re.fullmatch(r"(\d{4}(-\d\d?)?)?", text := text.strip())
            return text if is_period else typed_day(text, sight.index.config.date_order)

        sight.require_keys(self.keys)
        names = {key: getattr(self, key) for key in ("sender", "department", "status", "date_source")}
        return names | {"since": day(self.since), "until": day(self.until), "findings": self._findings}

    @property
    def keys(self) -> list[str]:
        return [*filters.keys(self._findings), *(self.column or ())]

    def search(self, sight: Sight, limit: int | None) -> list[Document]:
        return sight.search(self.q, limit=limit, offset=self.offset, sort=self.sort, **self._filters(sight))

    def total(self, sight: Sight) -> int:
        return sight.total(self.q, **self._filters(sight))

    def suggest(self, sight: Sight) -> list[str]:
        return sight.suggest(self.q, **self._filters(sight))


Search = Annotated[Filters, Depends()]


def sample_id(sample: senders.Sample) -> str:
    """Files are served by id only, so that no request names a path."""
    return hashlib.sha256(os.fsencode(sample.path) + sample.stamp.encode()).hexdigest()[:16]


def find_sample(room: Mailroom, id: str) -> senders.Sample:
    for sample in room.directory.samples:
        if sample_id(sample) == id:
            return sample
    raise NotFound("That sample is no longer there.")
