"""Putting the desk together."""

import asyncio
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from sortroom.errors import Forbidden, NotFound, SortroomError, Unavailable
from sortroom.filing.journal import Changed
from sortroom.mailroom import Mailroom
from sortroom_daemon.desk import api, monitoring, pages, pictures, rendering, wording
from sortroom_daemon.desk.guard import Guard
from sortroom_daemon.desk.throttle import Throttle
from sortroom_daemon.pulse import Pulse

DRAWING_AT_ONCE = 2  # workers
STATUSES: dict[type[Exception], int] = {
    Forbidden: 403,
    NotFound: 404,
    Changed: 409,
    Unavailable: 503,
    OSError: 503,
}


def _refusal(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, detail = 422, " ".join(dict.fromkeys(map(wording.invalid, error.errors())))
    else:
        known = (status for kind, status in STATUSES.items() if isinstance(error, kind))
        status, detail = next(known, 400), wording.plain(error, request.app.state.room.config)
    if request.url.path.startswith("/api/") or status == 503:
        return JSONResponse({"detail": detail}, status, headers)
    return rendering.render(request, "error.html", {"detail": detail}, status)


def routes(room: Mailroom, pulse: Pulse, secret: str) -> FastAPI:
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(
        title="Sortroom",
        version=version("sortroom"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.room, app.state.pulse, app.state.secret = room, pulse, secret
    app.state.throttle = Throttle()
    app.state.drawing = asyncio.Semaphore(DRAWING_AT_ONCE)
    for module in (api, pictures, monitoring, pages):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (SortroomError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    return app


def create(room: Mailroom, pulse: Pulse, secret: str) -> ASGIApp:
    return Guard(routes(room, pulse, secret), room, secret)
