"""File operations that never overwrite and never show half a file."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from sortroom import posix
from sortroom.config import Config
from sortroom.hashing import sha256
from sortroom.names import free_path

NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.EMLINK)  # FAT, some shares, another user's file


def rename_new(source: Path, target: Path) -> None:
    """Rename within one device. Raises FileExistsError where a plain rename would overwrite."""
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in NO_LINKS:
            raise
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from None
        os.rename(source, target)
    else:
        os.unlink(source)


def put_back(claim: Path, source: Path) -> None:
    """Give a claimed file its name again or, if a new file has taken that, one like it."""
    if os.path.lexists(source) and source.samefile(claim):  # an earlier attempt got half-way
        os.unlink(claim)
    else:
        rename_new(claim, free_path(source))


def make_folders(folder: Path, config: Config) -> None:
    if not folder.is_dir():
        make_folders(folder.parent, config)
        if folder.is_symlink():
            raise FileNotFoundError(
                errno.ENOENT, "the link leads nowhere; is its share mounted?", str(folder)
            )
        folder.mkdir()
        if config.file_mode or config.file_group:
            posix.grant(folder, folder.parent, config.file_mode, config.file_group)
        posix.sync(folder.parent)


def publish(claim: Path, draft: Path, target: Path, digest: str, config: Config) -> None:
    """Make the claimed bytes appear at `target`, whole and on disk, by way of the hidden `draft`."""
    status = claim.stat()
    if status.st_nlink == 1 and posix.owns(
        status
    ):  # else changing its rights would fail, or touch another name
        with suppress(OSError):  # another device
            os.link(claim, draft)
    copied = not os.path.lexists(draft)
    if copied:
        with claim.open("rb") as original, open(draft, "xb", opener=_private) as copy:
            shutil.copyfileobj(original, copy, 1 << 20)
        with suppress(OSError):  # some shares keep their own times
            os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
    posix.grant(draft, target.parent, config.file_mode, config.file_group)
    posix.sync(draft)
    if copied and sha256(draft) != digest:
        raise OSError(errno.EIO, "the copy differs from the original", str(target))
    rename_new(draft, target)
    posix.sync(target.parent)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
