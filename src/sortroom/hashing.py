"""A scan's identity is the hash of its bytes."""

import hashlib
import stat
from pathlib import Path


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def holds(path: Path, digest: str) -> bool:
    """Whether these very bytes lie there. A link does not count: it could lead to any file."""
    try:
        return stat.S_ISREG(path.lstat().st_mode) and sha256(path) == digest
    except (FileNotFoundError, NotADirectoryError):
        return False
