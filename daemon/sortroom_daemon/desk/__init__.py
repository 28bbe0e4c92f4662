"""The review desk: web pages and a JSON API, served by a thread beside the intake loop."""

import logging
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sortroom import posix
from sortroom_daemon.desk import access
from sortroom_daemon.pulse import Pulse

if TYPE_CHECKING:
    from sortroom.mailroom import Mailroom

log = logging.getLogger("sortroom")
STOP_SECONDS = 2


@contextmanager
def serving(room: Mailroom, pulse: Pulse) -> Iterator[None]:
    """Whatever goes wrong with the desk is logged, and intake goes on."""
    stopping = threading.Event()

    def serve() -> None:
        try:
            _serve(room, pulse, stopping)
        except OSError as error:
            desk = room.config.desk
            log.error("no desk on %s:%d (see desk.port in config.yaml): %s", desk.host, desk.port, error)
        except Exception, SystemExit:
            log.exception("the desk has stopped; intake goes on")

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(STOP_SECONDS + 1)


def _serve(room: Mailroom, pulse: Pulse, stopping: threading.Event) -> None:
    import asyncio

    import uvicorn

    from sortroom_daemon.desk.app import create

    class Server(uvicorn.Server):
        async def main_loop(self) -> None:
            """Uvicorn's own wakes ten times a second, which would be most of an idle daemon's work."""
            await asyncio.to_thread(stopping.wait)

    desk, secret = room.config.desk, access.secret(room.config)
    family = socket.AF_INET6 if ":" in desk.host else socket.AF_INET
    with (
        socket.create_server((desk.host, desk.port), family=family) as listener,
        access.announced(room.config, listener.getsockname()[1]),
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer waits 40 ms
        settings = uvicorn.Config(
            create(room, pulse, secret),
            log_config=None,
            access_log=False,  # the sign-in link holds the secret
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=STOP_SECONDS,
        )
        # Printed, not logged: a log is often shipped elsewhere.
        link = access.link(room.config, listener.getsockname()[1])
        if posix.is_journal(sys.stdout.fileno()):
            link = f"{link.partition('?')[0]} (`sortroom desk` prints the link that signs in)"
        print(f"Review desk: {link}", flush=True)
        Server(settings).run([listener])
