"""Cutting a stack of several documents into parts."""

import errno
import hashlib
import os
import shutil
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sortroom import posix
from sortroom.config import Config, Split
from sortroom.jobs import Part
from sortroom.names import split_suffix
from sortroom.pages import Scan
from sortroom.routing.evidence import Evidence

SPARE_BYTES = 1_000_000  # left free by parts, so that the index can still record other scans
HEAD = 0.25  # of a page's height, in which a letterhead starts


@dataclass(frozen=True)
class Cues:
    """What splitting knows about a page."""

    number: int
    barcodes: tuple[str, ...] = ()
    blank: bool = False
    letterhead: bool = False


@dataclass(frozen=True)
class Plan:
    """Every page stands in exactly one of these."""

    parts: list[list[int]] = field(default_factory=list)
    separators: list[int] = field(default_factory=list)
    blanks: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        lists = {"separator sheets": self.separators, "blank pages": self.blanks}
        left_out = "".join(f"; {name} left out: {ranges(pages)}" for name, pages in lists.items() if pages)
        parts = " | ".join(map(ranges, self.parts))
        return (f"split into pages {parts}" if parts else "no page is left after splitting") + left_out


def ranges(numbers: Iterable[int]) -> str:
    """1, 2, 3, 5 as "1-3, 5"."""
    pages = set(numbers)
    firsts, lasts = (sorted(n for n in pages if n + step not in pages) for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


def plan(pages: Iterable[Cues], split: Split) -> Plan:
    result = Plan()
    runs: list[list[Cues]] = [[]]
    for page in pages:
        if split.separator and any(map(split.separator.fullmatch, page.barcodes)):
            result.separators.append(page.number)
            runs.append([])
        elif split.blank and page.blank:
            result.blanks.append(page.number)
            runs.append([])
        elif (
            page.letterhead
            or (split.first_page and any(map(split.first_page.fullmatch, page.barcodes)))
            or len(runs[-1]) == split.every
        ):
            runs.append([page])
        else:
            runs[-1].append(page)
    for run in runs:
        drop = split.drop_blank or all(page.blank for page in run)
        result.blanks.extend(page.number for page in run if drop and page.blank)
        if kept := [page.number for page in run if not (drop and page.blank)]:
            result.parts.append(kept)
    return result


def read_pages(scan: Scan, split: Split, examine: Callable[[Scan], Evidence]) -> Iterable[Cues]:
    sender = None
    for page in scan.pages:
        if page.is_blank:
            yield Cues(page.number, blank=True)
            continue
        evidence = examine(scan.only(page))
        barcodes = evidence.values("barcode") if split.separator or split.first_page else []
        is_first = split.letterhead and _has_letterhead(evidence, sender)
        if is_first:
            sender = found.value if (found := evidence.best("sender")) else None
        yield Cues(page.number, tuple(barcodes), letterhead=is_first)


def _has_letterhead(evidence: Evidence, before: str | None) -> bool:
    """A doubtful logo counts too: better a part in review than one filed inside another sender's letter.

    Words count only for another sender than the one `before`, since a second page often repeats them.
    """
    evidence.values("sender")
    return any(
        (f.key == "sender" and ("line" not in f.details or f.value != before))
        or (f.key == "sender_suggestion" and "line" not in f.details and f.box and f.box.y < HEAD)
        for f in evidence.findings
    )


def write_parts(scan: Scan, name: str, parts: list[list[int]], config: Config) -> tuple[Part, ...]:
    """All of them or none, and never so that they take the disk's last space from other scans."""
    folder = config.parts / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        posix.grant(folder, config.file_mode, config.file_group)
        stem, suffix = split_suffix(name)
        written = tuple(
            _write(scan.extract(pages), folder / str(number), f"{stem}-part{number}{suffix}", pages, config)
            for number, pages in enumerate(parts, 1)
        )
        for made in (folder, folder.parent):
            posix.sync(made)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return written


def _write(content: bytes, path: Path, name: str, pages: list[int], config: Config) -> Part:
    if shutil.disk_usage(path.parent).free < len(content) + SPARE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(config.parts))
    path.write_bytes(content)
    posix.sync(path)
    return Part(config.relative(path), name, hashlib.sha256(content).hexdigest(), tuple(pages))
