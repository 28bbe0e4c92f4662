"""The desk's secret, its address, and the link that signs the owner in."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sortroom.config import Config
from sortroom.errors import SortroomError
from sortroom_daemon import pulse

SHORTEST_SECRET = 32  # characters


def secret(config: Config) -> str:
    """Made at first use, and readable by its owner alone."""
    path = config.private / "desk.secret"
    path.parent.mkdir(exist_ok=True)
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+", errors="replace") as file:
        os.chmod(path, 0o600)
        if len(value := file.read().strip()) < SHORTEST_SECRET:
            file.seek(0)
            file.write(value := secrets.token_urlsafe(SHORTEST_SECRET))
            file.truncate()
    return value


def address(config: Config, port: int | None = None) -> str:
    """In the browser. With `port: 0` in the config and none given, that of the running daemon."""
    if config.desk.url:
        return config.desk.url.rstrip("/")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(config.desk.host, config.desk.host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port or config.desk.port or _live_port(config)}"


def link(config: Config, port: int | None = None) -> str:
    return f"{address(config, port)}/?token={secret(config)}"


@contextmanager
def announced(config: Config, port: int) -> Iterator[None]:
    """Let commands find a port that the system has chosen."""
    path = config.private / "desk.port"
    with suppress(OSError):  # a full disk must not cost the desk that would report it
        path.write_text(str(port))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def _live_port(config: Config) -> int:
    with suppress(OSError, ValueError):
        if pulse.is_running(config):
            return int((config.private / "desk.port").read_text())
    raise SortroomError("With `port: 0`, the desk has an address only while `sortroom run` is running.")
