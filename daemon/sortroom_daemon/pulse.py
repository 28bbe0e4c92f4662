"""How the daemon is doing, for the desk beside it and for commands outside it."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

from sortroom import posix
from sortroom.config import Config

STALLED_SECONDS = 120  # without a turn of the loop, which takes two when idle


@dataclass
class Pulse:
    beat: float = field(default_factory=time.monotonic)
    waiting: int = 0
    pauses: list[str] = field(default_factory=list)

    @property
    def stalled(self) -> bool:
        return bool(self.pauses) or time.monotonic() - self.beat > STALLED_SECONDS


@contextmanager
def daemon_lock(config: Config, seconds: float, *, shared: bool = False) -> Iterator[None]:
    """On a file, which any share can lock, and on the workspace itself, which outlasts a deleted file."""
    with ExitStack() as locks:
        for path in (config.root, config.private / "daemon.lock"):
            try:
                locks.enter_context(posix.locked(path, seconds=seconds, shared=shared))
            except OSError as error:
                if isinstance(error, TimeoutError) or not (shared or path == config.root):
                    raise
        yield


def is_running(config: Config) -> bool:
    try:
        with daemon_lock(config, 0, shared=True):
            return False
    except TimeoutError:
        return True


def publish_pauses(config: Config, pauses: list[str]) -> None:
    """Written in place at a fixed size, since a full disk is one of the things to report."""
    path = config.private / "pauses.json"
    with suppress(OSError), path.open("r+" if path.exists() else "w") as file:
        file.write(json.dumps([reason[:300] for reason in pauses[:10]]).ljust(4096))
        file.truncate()


def published_pauses(config: Config) -> list[str]:
    with suppress(OSError, ValueError):
        return list(json.loads((config.private / "pauses.json").read_bytes()))
    return []
