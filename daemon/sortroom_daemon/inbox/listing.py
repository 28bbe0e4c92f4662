"""The files in an inbox. The listing is the truth; events only make the next look come sooner."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sortroom.filing import CLAIM_PREFIX

UPLOAD_PREFIX = ".upload-"
"""Starts the hidden name of a file that the desk is receiving."""
NOT_MAIL = re.compile(
    r"""[.~].* | .*~                                # hidden files, and editors' and sync tools' drafts
    | thumbs\.db | ehthumbs\.db | desktop\.ini | icon\r | lost\+found
    | @eadir | @recycle | @recently-snapshot | @tmp | \#recycle | \#snapshot | \$recycle\.bin | __macosx
    | system\ volume\ information
    | .*\.(tmp|temp|part|partial|filepart|crdownload|download|!sync|!qb|swp|lock)
    | .*:zone\.identifier""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


class Identity(NamedTuple):
    """Differs once a file has been written to or replaced."""

    inode: int
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, status: os.stat_result) -> Identity:
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass
class Listing:
    files: dict[str, Identity] = field(default_factory=dict)
    claims: list[Path] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)


def is_mail(name: str) -> bool:
    return not NOT_MAIL.fullmatch(name)


def look(inbox: Path) -> Listing:
    """Regular files only: links, pipes and devices are left alone."""
    listing, folders = Listing(), [str(inbox)]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    _enter(entry, listing, folders)
        except OSError as error:
            if folder == str(inbox) or not isinstance(error, FileNotFoundError):
                listing.troubles.append(f"the inbox {folder} cannot be read: {error.strerror}")
    return listing


def _enter(entry: os.DirEntry[str], listing: Listing, folders: list[str]) -> None:
    try:
        if entry.name.startswith(CLAIM_PREFIX):
            listing.claims.append(Path(entry.path))
        elif is_mail(entry.name) and entry.is_dir(follow_symlinks=False):
            folders.append(entry.path)
        elif is_mail(entry.name) and entry.is_file(follow_symlinks=False):
            listing.files[entry.path] = Identity.of(entry.stat(follow_symlinks=False))
    except FileNotFoundError:
        return
