"""Making new documents from the pages of others."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from sortroom import operations
from sortroom_daemon.desk.context import Acting, Room

router = APIRouter(prefix="/documents/{id}")
Records = list[dict[str, Any]]
Pages = Annotated[list[int], Body(embed=True)]


@router.post("/split")
def split(room: Room, user: Acting, id: int, pages: Pages) -> Records:
    """Cut it before each of these pages. With none, where cuts have been proposed."""
    return operations.split(room, user, id, pages).as_json()


@router.post("/merge")
def merge(
    room: Room,
    user: Acting,
    id: int,
    others: Annotated[list[int], Body()],
    collate: Annotated[bool, Body()] = False,
) -> Records:
    """Add the pages of other documents after its own or, with `collate`, as its backs."""
    return operations.merge(room, user, [id, *others], collate=collate).as_json()


@router.post("/turn")
def turn(room: Room, user: Acting, id: int, pages: Pages, degrees: Annotated[int, Body()] = 90) -> Records:
    """Turn these pages clockwise. With none, all of them."""
    return operations.turn_pages(room, user, id, pages, degrees).as_json()


@router.post("/drop-pages")
def drop_pages(room: Room, user: Acting, id: int, pages: Pages) -> Records:
    """Leave these pages out."""
    return operations.drop_pages(room, user, id, pages).as_json()
