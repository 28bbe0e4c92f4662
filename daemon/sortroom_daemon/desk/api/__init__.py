"""The JSON API. The desk's own pages make their changes through it."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from sortroom_daemon.desk.api import accounts, changes, documents, rearranging, senders, uploads
from sortroom_daemon.desk.context import as_seen


class Problem(BaseModel):
    detail: str


_bearer = HTTPBearer(
    auto_error=False, description="An API token, or the desk's secret."
)  # the guard checks it
router = APIRouter(
    prefix="/api",
    responses={
        "4XX": {"model": Problem, "description": "The request is refused, and nothing has changed."},
        503: {"model": Problem, "description": "A disk or the index is out of order."},
    },
)
router.include_router(accounts.open_router)
for _module in (documents, uploads, accounts):
    router.include_router(_module.router, dependencies=[Depends(_bearer)])
for _module in (changes, rearranging, senders):
    router.include_router(_module.router, dependencies=[Depends(_bearer), Depends(as_seen, scope="function")])
