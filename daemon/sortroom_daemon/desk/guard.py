"""What every request must pass: a known Host, the secret, a CSRF token and a size limit."""

import hashlib
import hmac
import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sortroom.config import Config

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
SIGN_IN = (
    "Sign in with the link that `sortroom desk` prints, or send its token as `Authorization: Bearer TOKEN`."
)
FORM_BYTES = 1 << 16  # for any body but a scan, and for the envelope around one
SESSION_SECONDS = 30 * 24 * 3600


def derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def _same(given: str | None, wanted: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), wanted.encode())


class Guard:
    def __init__(self, app: ASGIApp, config: Config, secret: str) -> None:
        self._app, self._config, self._secret = app, config, secret
        self._cookie = (
            f"sortroom-{derived(secret, 'name')[:8]}"  # cookies ignore ports, and desks may share a host
        )
        self._hosts = {"localhost", config.desk.host.lower(), urlsplit(config.desk.url or "").hostname}
        self._hosts |= {socket.gethostname().lower()} if config.desk.host in ("0.0.0.0", "::") else set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, received = Request(scope), 0
        upload = scope["path"] in ("/api/scans", "/api/senders")
        limit = FORM_BYTES + upload * round(self._config.limits.megabytes * 1e6)
        too_large = HTTPException(413, f"That is over limits.megabytes ({self._config.limits.megabytes:g}).")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(received, int(request.headers.get("content-length", 0))) > limit:
                raise too_large
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._answer(request) or self._app)(scope, counted, with_headers)

    def _answer(self, request: Request) -> Response | None:
        """A response in place of the desk's own, or None to let the request through."""
        path, reading = request.scope["path"], request.method in ("GET", "HEAD")
        if path == "/healthz":
            return None
        if not self._knows(request.headers.get("host", "")):
            return PlainTextResponse("Unknown host name. Set desk.url in config.yaml to this address.", 421)
        if _same(request.headers.get("authorization"), f"Bearer {self._secret}"):
            return None
        if reading and path == "/" and _same(request.query_params.get("token"), self._secret):
            return self._signed_in()
        if not _same(request.cookies.get(self._cookie), derived(self._secret, "session")):
            challenge = {"WWW-Authenticate": "Bearer"}
            if path.startswith("/api/"):
                return JSONResponse({"detail": SIGN_IN}, 401, challenge)
            return PlainTextResponse(SIGN_IN, 401, challenge)
        if not reading and not _same(request.headers.get("x-csrf-token"), derived(self._secret, "csrf")):
            return JSONResponse({"detail": "This request did not come from the desk. Reload the page."}, 403)
        return None

    def _knows(self, header: str) -> bool:
        """A foreign name that resolves to this machine is how a web page would reach the desk."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
            return host in self._hosts or bool(ipaddress.ip_address(host))
        except ValueError:
            return False

    def _signed_in(self) -> Response:
        response = RedirectResponse("/", 303)
        secure = (self._config.desk.url or "").startswith("https:")
        session = derived(self._secret, "session")
        response.set_cookie(
            self._cookie, session, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
        return response
