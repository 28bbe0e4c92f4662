"""A scan's identity is the hash of its bytes."""

import hashlib
import stat
import time
from functools import lru_cache
from pathlib import Path

SETTLED_SECONDS = 5  # after which any further write shows in a file's change time, however coarse that is


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def holds(path: Path, digest: str) -> bool:
    """Whether these very bytes lie there. A link does not count: it could lead to any file."""
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            return False
        if time.time() - status.st_ctime < SETTLED_SECONDS:
            return sha256(path) == digest
        return _remembered(path, status.st_ino, status.st_size, status.st_ctime_ns) == digest
    except FileNotFoundError, NotADirectoryError:
        return False


@lru_cache(maxsize=256)
def _remembered(path: Path, *version: int) -> str:
    """Or the desk would read a long scan whole for the picture of each page."""
    return sha256(path)
