"""The desk's pages."""

from fastapi import APIRouter

from sortroom_daemon.desk.pages import accounts, overview, scan, search, senders

router = APIRouter(include_in_schema=False)
for _module in (overview, scan, search, senders, accounts):
    router.include_router(_module.router)
