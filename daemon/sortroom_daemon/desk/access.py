"""The desk's secret, and the link that signs a user in."""

import os
import secrets

from sortroom.config import Config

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


def link(config: Config, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(config.desk.host, config.desk.host)
    address = config.desk.url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    return f"{address.rstrip('/')}/?token={secret(config)}"
