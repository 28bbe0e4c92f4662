"""A user's own account, the owner's list of users, and an invitation."""

from fastapi import APIRouter, Request, Response

from sortroom.index.accounts import TokenKind
from sortroom.operations import accounts
from sortroom_daemon.desk.context import Acting, SharedRoom
from sortroom_daemon.desk.rendering import bare, render

router = APIRouter()


@router.get("/account")
def account(request: Request, room: SharedRoom, user: Acting) -> Response:
    if user.is_owner:
        return render(request, "users.html", {"users": accounts.list_users(room, user)})
    [(_, tokens)] = accounts.list_users(room, user, user.name)
    return render(request, "account.html", {"tokens": tokens})


@router.get("/welcome")
def welcome(room: SharedRoom, invitation: str = "") -> Response:
    invited = accounts.holder(room, invitation, TokenKind.INVITATION)
    return bare("welcome.html", {"invited": invited, "invitation": invitation}, 200 if invited else 404)
