"""Signing in and out, and managing users and their tokens."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from sortroom.errors import Forbidden
from sortroom.index.accounts import LIFETIMES, TokenKind
from sortroom.operations import User, accounts
from sortroom_daemon.desk.api.shapes import Name, Record
from sortroom_daemon.desk.context import Acting, SharedRoom
from sortroom_daemon.desk.guard import cookie_name

router, open_router = APIRouter(), APIRouter()
Text = Annotated[str, Body(embed=True, max_length=1000)]
Named = Annotated[Name, Body(embed=True)]
Departments = Annotated[list[Name], Body(default_factory=list)]
Flag = Annotated[bool, Body()]


def sign_in(request: Request, user: User, response: Response) -> Response:
    room, secret = request.app.state.room, request.app.state.secret
    response.set_cookie(
        cookie_name(secret),
        accounts.start_session(room, user, secret),
        int(LIFETIMES[TokenKind.SESSION].total_seconds()),
        secure=(room.config.desk.url or "").startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


@open_router.post("/sign-in", status_code=204)
def with_password(request: Request, room: SharedRoom, name: Named, password: Text) -> Response:
    """Sets a browser's cookie."""
    return sign_in(request, request.app.state.throttle.check(room, name, password), Response(status_code=204))


@open_router.post("/invitation", status_code=204)
def accept(request: Request, room: SharedRoom, invitation: Text, password: Text) -> Response:
    """Choose a password, and be signed in."""
    if not (user := accounts.holder(room, invitation, TokenKind.INVITATION)):
        raise Forbidden("This invitation has been used, or has run out. Ask for a new one.")
    accounts.set_password(room, user, password)
    return sign_in(request, user, Response(status_code=204))


@router.post("/sign-out", status_code=204)
def sign_out(request: Request, response: Response, room: SharedRoom) -> None:
    """Ends this browser's session."""
    secret = request.app.state.secret
    accounts.end_session(room, request.cookies.get(cookie_name(secret), ""), secret)
    response.delete_cookie(cookie_name(secret))


@router.post("/password", status_code=204)
def change_password(request: Request, room: SharedRoom, user: Acting, old: Text, password: Text) -> Response:
    """Also ends the user's other sessions."""
    request.app.state.throttle.check(room, user.name, old)
    accounts.set_password(room, user, password)
    return sign_in(request, user, Response(status_code=204))


@router.post("/users")
def add_user(
    room: SharedRoom, user: Acting, name: Named, departments: Departments, clerk: Flag = False
) -> Record:
    """For the owner. Gives the `invitation` with which the new user sets a password."""
    accounts.add_user(room, user, name, departments, clerk=clerk)
    return invite(room, user, name)


@router.post("/users/invite")
def invite(room: SharedRoom, user: Acting, name: Named) -> Record:
    """For the owner. A new `invitation`, for a forgotten password."""
    return {"invitation": accounts.invite(room, user, name)}


@router.post("/users/rights", status_code=204)
def set_rights(
    room: SharedRoom, user: Acting, name: Named, departments: Departments, clerk: Flag = False
) -> None:
    """For the owner."""
    accounts.set_rights(room, user, name, departments, clerk=clerk)


@router.post("/users/remove", status_code=204)
def remove_user(room: SharedRoom, user: Acting, name: Named) -> None:
    """For the owner."""
    accounts.remove_user(room, user, name)


@router.post("/users/token")
def add_token(room: SharedRoom, user: Acting, name: Named, label: Text = "") -> Record:
    """For the owner, or for that user. The `token` is not shown again."""
    return {"token": accounts.add_token(room, user, name, label)}


@router.post("/users/revoke", status_code=204)
def revoke(room: SharedRoom, user: Acting, name: Named, token: Annotated[Name | None, Body()] = None) -> None:
    """For the owner, or for that user. One token by its id, or else every token and session."""
    accounts.revoke_tokens(room, user, name, token)
