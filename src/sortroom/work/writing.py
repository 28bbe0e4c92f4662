"""Writing the files that are made from a stack, a message or other documents."""

import errno
import hashlib
import itertools
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sortroom import posix
from sortroom.config import Config
from sortroom.jobs import Part

SPARE_BYTES = 1_000_000  # left free by parts, so that the index can still record other scans

Write = Callable[[bytes, str], Part]
"""Takes a file's content and its name."""


@contextmanager
def writing_parts(config: Config) -> Iterator[Write]:
    """All of them or none, and never so that they take the disk's last space from other scans."""
    folder, numbers = config.parts / uuid.uuid4().hex, itertools.count(1)

    def write(content: bytes, name: str) -> Part:
        if shutil.disk_usage(folder).free < len(content) + SPARE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(config.parts))
        (path := folder / str(next(numbers))).write_bytes(content)
        posix.sync(path)
        return Part(config.relative(path), name, hashlib.sha256(content).hexdigest())

    folder.mkdir(parents=True)
    try:
        posix.grant(folder, config.file_mode, config.file_group)
        yield write
        if any(folder.iterdir()):
            posix.sync(folder)
        else:
            folder.rmdir()
        posix.sync(folder.parent)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
