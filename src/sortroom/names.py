"""File names that are safe on Linux and on a Windows share."""

import itertools
import os
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from sortroom.errors import BadName
from sortroom.words import printable

NAME_BYTES = 240  # 255 on common file systems, less room for a counter


def split_suffix(name: str) -> tuple[str, str]:
    stem, suffix = os.path.splitext(name)
    return (stem, suffix) if suffix[1:].isalnum() and len(suffix) <= 6 else (name, "")


def pdf_name(name: str) -> str:
    return f"{split_suffix(name)[0]}.pdf"


def safe_name(name: str) -> str:
    """One visible path component that keeps as much of the name, and its extension, as it can."""
    from pathvalidate import sanitize_filename

    stem, suffix = split_suffix(
        unicodedata.normalize("NFC", printable(name)).replace("\ufffd", "_").strip(" .")
    )
    stem = stem.encode()[: NAME_BYTES - len(suffix.encode())].decode(errors="ignore")
    return sanitize_filename(stem + suffix, "_", platform="universal", fs_encoding="utf-8").strip(" .") or "_"


def require_folder_name(name: str) -> str:
    """A sender's or department's name, which must be usable as it is."""
    name = unicodedata.normalize("NFC", name).strip()
    if name.removesuffix(".") != safe_name(name) or name[0] == "@":  # "Acme Ltd." is a common name
        raise BadName(f"{name!r} cannot be a folder's name. Try {safe_name(name).lstrip('@')!r}.")
    return name


def free_path(wanted: Path, is_held: Callable[[Path], bool] = lambda path: False) -> Path:
    """The path itself or, if it is taken or held, a free one of `name-2.ext`, `name-3.ext` and so on."""
    stem, suffix = split_suffix(wanted.name)
    stem = os.fsdecode(os.fsencode(stem)[:NAME_BYTES])

    def numbered(number: int) -> Path:
        return wanted.with_name(f"{stem}-{number}{suffix}") if number > 1 else wanted

    def is_taken(number: int) -> bool:
        return os.path.lexists(numbered(number)) or is_held(numbered(number))

    # A scanner that calls every job scan.pdf makes long runs, so gallop to the end of the run.
    free = next(2**power for power in itertools.count() if not is_taken(2**power))
    taken = free // 2
    while free - taken > 1:
        middle = (free + taken) // 2
        taken, free = (middle, free) if is_taken(middle) else (taken, middle)
    return numbered(free)


def is_named(path: Path, wanted: Path) -> bool:
    """Whether a file lies at the wanted path, perhaps with a counter."""
    stem, _, counter = path.stem.rpartition("-")
    return path == wanted or (counter.isdigit() and path.parent / (stem + path.suffix) == wanted)


def visible_files(top: Path) -> Iterator[Path]:
    """Every file below a folder, without hidden ones and a NAS's own folders."""
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name[0] not in ".@"]
        yield from (path for name in names if name[0] != "." and (path := Path(folder, name)).is_file())
