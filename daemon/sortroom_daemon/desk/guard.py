"""What every request must pass: a known Host, a user, a CSRF token and a size limit."""

import asyncio
import hashlib
import hmac
import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sortroom.errors import Unavailable
from sortroom.index.accounts import TokenKind
from sortroom.mailroom import Mailroom
from sortroom.operations import User, accounts
from sortroom.operations.acting import OWNER
from sortroom_daemon.desk import rendering

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
SIGN_IN = "You are not signed in. Sign in again, or send an API token as a bearer token."
FORM_BYTES = 1 << 16  # for any body but a scan, and for the envelope around one
UPLOADS = ("/api/scans", "/api/senders")
OPEN = ("/welcome", "/api/sign-in", "/api/invitation")
"""For strangers, besides /healthz and the static files."""


def derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(errors="replace"), hashlib.sha256).hexdigest()


def cookie_name(secret: str) -> str:
    """Cookies ignore ports, and desks may share a host."""
    return f"sortroom-{derived(secret, 'name')[:8]}"


def same(given: str | None, wanted: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), wanted.encode())


class Guard:
    """Leaves the `user` and their `csrf` token in the request's state."""

    def __init__(self, app: ASGIApp, room: Mailroom, secret: str) -> None:
        self._app, self._room, self._secret, desk = app, room, secret, room.config.desk
        self._hosts = {"localhost", desk.host.lower(), urlsplit(desk.url or "").hostname}
        self._hosts |= {socket.gethostname().lower()} if desk.host in ("0.0.0.0", "::") else set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["state"] = {"user": None, "csrf": ""}
        request, received = Request(scope), 0
        try:
            answer = await self._answer(request)
        except Unavailable:
            answer = JSONResponse({"detail": "The index cannot be used just now."}, 503)
        user, megabytes = request.state.user, self._room.config.limits.megabytes
        is_upload = scope["path"] in UPLOADS and bool(user and user.is_clerk)
        limit = FORM_BYTES + is_upload * round(megabytes * 1e6)
        excess = (
            f"Nothing was taken: one upload may have {megabytes:g} MB." if is_upload else "That is too long."
        )

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(received, int(request.headers.get("content-length", 0))) > limit:
                raise HTTPException(413, excess)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (answer or self._app)(scope, counted, with_headers)

    async def _answer(self, request: Request) -> Response | None:
        """A response in place of the desk's own, or None to let the request through."""
        path, reading = request.scope["path"], request.method in ("GET", "HEAD")
        if path == "/healthz":
            return None
        if not self._knows(request.headers.get("host", "")):
            return PlainTextResponse("Unknown host name. Set desk.url in config.yaml to this address.", 421)
        if path in OPEN or path.startswith("/static/"):
            # No page of another site can send JSON without asking first.
            is_own = reading or request.headers.get("content-type", "").startswith("application/json")
            return None if is_own else JSONResponse({"detail": "Send this as JSON."}, 403)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            request.state.user = (
                OWNER if same(token, self._secret) else await self._holder(token, TokenKind.API)
            )
        elif reading and path == "/" and same(request.query_params.get("token"), self._secret):
            request.state.user = OWNER
        elif session := request.cookies.get(cookie_name(self._secret)):
            request.state.user = await self._holder(session, TokenKind.SESSION, self._secret)
            request.state.csrf = derived(self._secret, f"csrf {session}")
            if (
                request.state.user
                and not reading
                and not same(request.headers.get("x-csrf-token"), request.state.csrf)
            ):
                return JSONResponse(
                    {"detail": "This request did not come from the desk. Reload the page."}, 403
                )
        if request.state.user:
            return None
        refusal = (
            JSONResponse({"detail": SIGN_IN}, 401)
            if path.startswith("/api/")
            else rendering.bare("sign-in.html", {}, 401)
        )
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal

    async def _holder(self, token: str, kind: TokenKind, secret: str = "") -> User | None:
        return await asyncio.to_thread(accounts.holder, self._room, token, kind, secret)

    def _knows(self, header: str) -> bool:
        """A foreign name that resolves to this machine is how a web page would reach the desk."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
            return host in self._hosts or bool(ipaddress.ip_address(host))
        except ValueError:
            return False
