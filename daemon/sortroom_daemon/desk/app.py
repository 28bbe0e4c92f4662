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

from sortroom.errors import NotFound, SortroomError, Unavailable
from sortroom.mailroom import Mailroom
from sortroom.words import storable
from sortroom_daemon.desk import api, monitoring, pages, pictures, rearranging
from sortroom_daemon.desk.guard import Guard, derived
from sortroom_daemon.pulse import Pulse

DRAWING_AT_ONCE = 2  # workers
STATUSES: dict[type[Exception], int] = {NotFound: 404, Unavailable: 503}


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    else:
        status, detail = (
            503 if isinstance(error, OSError) else STATUSES.get(type(error), 400),
            storable(str(error)),
        )
    if request.url.path.startswith("/api/") or status == 503:
        return JSONResponse({"detail": detail}, status)
    return pages.render(request, "error.html", {"detail": detail}, status)


def routes(room: Mailroom, pulse: Pulse, secret: str) -> FastAPI:
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(
        title="Sortroom",
        version=version("sortroom"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.room, app.state.pulse, app.state.csrf = room, pulse, derived(secret, "csrf")
    app.state.drawing = asyncio.Semaphore(DRAWING_AT_ONCE)
    for module in (api, rearranging, pictures, monitoring, pages):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (SortroomError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    return app


def create(room: Mailroom, pulse: Pulse, secret: str) -> ASGIApp:
    return Guard(routes(room, pulse, secret), room.config, secret)
