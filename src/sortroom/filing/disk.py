"""File operations that never overwrite and never show half a file."""

import errno
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from sortroom import posix
from sortroom.config import Config
from sortroom.hashing import sha256
from sortroom.names import free_path

NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.EMLINK)  # FAT, some shares, another user's file


def rename_new(source: Path, target: Path) -> None:
    """Rename within one device. Raises FileExistsError where a plain rename would overwrite."""
    if posix.rename_without_replacing(source, target):
        return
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
        posix.grant(folder, config.file_mode, config.file_group)
        posix.sync(folder.parent)


def begin(draft: Path, config: Config) -> None:
    """Make an empty draft. As a new file, it gets whatever rights its folder passes on."""
    os.close(
        os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if config.file_mode is None else 0o600)
    )
    posix.grant(draft, None, config.file_group)


def abandon(draft: Path) -> None:
    for path in (_spare(draft), draft):
        if os.path.lexists(path):
            os.unlink(path)


def _spare(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}-link")


def publish(claim: Path, draft: Path, target: Path, digest: str, config: Config, *, link: bool) -> None:
    """Make the claimed bytes appear at `target`, whole and on disk. The draft exists until they do."""
    copied = not (link and _linked(claim, draft))
    if copied:
        status = claim.stat()
        with claim.open("rb") as original, draft.open("r+b") as copy:
            shutil.copyfileobj(original, copy, 1 << 20)
        with suppress(OSError):  # some shares keep their own times
            os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
    posix.grant(draft, config.file_mode, None)
    posix.sync(draft)
    if copied and sha256(draft) != digest:
        raise OSError(errno.EIO, "the copy differs from the original", str(target))
    rename_new(draft, target)
    posix.sync(target.parent)


def _linked(claim: Path, draft: Path) -> bool:
    """Spare the copy, where the claim can be given just the rights that the draft has."""
    ours, wanted = claim.stat(), draft.stat()
    if ours.st_nlink > 1 or ours.st_dev != wanted.st_dev or not posix.owns(ours):
        return False
    if posix.has_acl(claim) or posix.has_acl(draft):
        return False
    try:
        os.link(claim, _spare(draft))
        if ours.st_gid != wanted.st_gid:
            os.chown(claim, -1, wanted.st_gid)
        os.chmod(claim, stat.S_IMODE(wanted.st_mode))
    except OSError:
        _spare(draft).unlink(missing_ok=True)
        return False
    os.rename(_spare(draft), draft)
    return True
