"""How the mailroom is doing, and where to go on with the review pile."""

from functools import lru_cache

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from sortroom.index import overview
from sortroom.jobs import Group
from sortroom.mailroom import Mailroom, discovery
from sortroom.status import Status
from sortroom_daemon.desk import guard
from sortroom_daemon.desk.api.accounts import sign_in
from sortroom_daemon.desk.context import Acting, Health, Room, SharedRoom
from sortroom_daemon.desk.rendering import render

router = APIRouter()
MOST_GROUPS, MOST_FAILURES = 60, 8


@router.get("/")
def home(request: Request, room: SharedRoom, user: Acting, pulse: Health, token: str = "") -> Response:
    if guard.same(token, request.app.state.secret):
        return sign_in(request, user, RedirectResponse("/", 303))
    if not user.is_clerk:
        return RedirectResponse("/search", 303)
    period = overview.recent(room.index)
    values = {
        "period": period,
        "tallest": max(1, *(sum(day.values()) for day in period.per_day.values())),
        "backlog": {"inbox": pulse.waiting, **overview.backlog(room.index)},
        "is_stuck": pulse.stalled and not pulse.pauses,
        "failed": room.index.count(Status.FAILED),
        "failures": room.index.search(status=Status.FAILED, sort="arrival", limit=MOST_FAILURES),
        "inboxes": [inbox.name for inbox in room.config.inbox],
        "megabytes": room.config.limits.megabytes,
    }
    return render(request, "overview.html", values)


@router.get("/review")
def next_in_review(request: Request, room: Room, after: int = 0, before: int | None = None) -> Response:
    if id := overview.next_in_review(
        room.index, after if before is None else before, backwards=before is not None
    ):
        return RedirectResponse(f"/review/{id}", 303)
    return render(request, "cleared.html", {})


@lru_cache(maxsize=1)
def _groups(room: Mailroom, pile: frozenset[int], unindexed: int) -> list[Group]:
    """Kept until the pile changes, or more of it has been read."""
    return discovery.discover(room)[:MOST_GROUPS] if pile else []


@router.get("/groups")
def groups(request: Request, room: Room) -> Response:
    found = _groups(room, frozenset(room.index.ids(Status.REVIEW)), overview.backlog(room.index)["unindexed"])
    members = [room.index.search(ids=group.documents, limit=None) for group in found]
    seen = room.index.last_events([each[0].id for each in members if each])
    return render(request, "groups.html", {"groups": [*zip(members, found, strict=True)], "seen": seen})
