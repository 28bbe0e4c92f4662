"""What the routes ask for."""

import hashlib
import os
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from sortroom import senders
from sortroom.errors import NotFound
from sortroom.index import Document, filters
from sortroom.mailroom import Mailroom
from sortroom.operations import User
from sortroom_daemon.pulse import Pulse


async def _room(request: Request) -> Any:
    return request.app.state.room


async def _pulse(request: Request) -> Any:
    return request.app.state.pulse


async def _user() -> User:
    """Whoever has the secret."""
    return User("owner")


Room = Annotated[Mailroom, Depends(_room)]
Acting = Annotated[User, Depends(_user)]
Health = Annotated[Pulse, Depends(_pulse)]


@dataclass
class Filters:
    q: str = ""
    sender: str = ""
    department: str = ""
    status: str = ""
    since: str = ""
    until: str = ""
    date_source: str = ""
    finding: Annotated[list[str] | None, Query(description="KEY, !KEY, KEY=VALUE or such as total>100")] = (
        None
    )
    column: Annotated[list[str] | None, Query(description="A finding to add to each result")] = None
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0

    def _filters(self) -> dict[str, Any]:
        plain = {
            key: value for key, value in vars(self).items() if key not in ("q", "finding", "column", "offset")
        }
        return {**plain, "findings": self.finding or ()}

    @property
    def keys(self) -> list[str]:
        return [*filters.keys(self.finding or ()), *(self.column or ())]

    def search(self, room: Mailroom, limit: int | None) -> list[Document]:
        return room.index.search(self.q, limit=limit, offset=self.offset, **self._filters())

    def suggest(self, room: Mailroom) -> list[str]:
        return room.index.suggest(self.q, **self._filters())


Search = Annotated[Filters, Depends()]


def sample_id(sample: senders.Sample) -> str:
    """Files are served by id only, so that no request names a path."""
    return hashlib.sha256(os.fsencode(sample.path) + sample.stamp.encode()).hexdigest()[:16]


def find_sample(room: Mailroom, id: str) -> senders.Sample:
    for sample in room.directory.samples:
        if sample_id(sample) == id:
            return sample
    raise NotFound("That sample is no longer there.")
