"""Cutting a stack of several documents into parts."""

import hashlib
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sortroom import posix
from sortroom.config import Config, Split
from sortroom.jobs import Part
from sortroom.names import split_suffix
from sortroom.pages import Scan
from sortroom.routing.evidence import Evidence

HEAD = 0.25  # of a page's height, in which a letterhead starts


@dataclass(frozen=True)
class Sheet:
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


def plan(sheets: Iterable[Sheet], split: Split) -> Plan:
    result = Plan()
    runs: list[list[Sheet]] = [[]]
    for sheet in sheets:
        if split.separator and any(map(split.separator.fullmatch, sheet.barcodes)):
            result.separators.append(sheet.number)
            runs.append([])
        elif split.blank and sheet.blank:
            result.blanks.append(sheet.number)
            runs.append([])
        elif (
            sheet.letterhead
            or (split.first_page and any(map(split.first_page.fullmatch, sheet.barcodes)))
            or len(runs[-1]) == split.every
        ):
            runs.append([sheet])
        else:
            runs[-1].append(sheet)
    for run in runs:
        drop = split.drop_blank or all(sheet.blank for sheet in run)
        result.blanks.extend(sheet.number for sheet in run if drop and sheet.blank)
        if kept := [sheet.number for sheet in run if not (drop and sheet.blank)]:
            result.parts.append(kept)
    return result


def read_sheets(scan: Scan, split: Split, examine: Callable[[Scan], Evidence]) -> Iterable[Sheet]:
    for page in scan.pages:
        if page.is_blank:
            yield Sheet(page.number, blank=True)
            continue
        evidence = examine(scan.only(page))
        barcodes = evidence.values("barcode") if split.separator or split.first_page else []
        yield Sheet(page.number, tuple(barcodes), letterhead=split.letterhead and _has_letterhead(evidence))


def _has_letterhead(evidence: Evidence) -> bool:
    """A doubtful one counts too: better a part in review than one filed inside another sender's letter."""
    if evidence.values("sender"):
        return True
    return any(f.key == "sender_suggestion" and f.box and f.box.y < HEAD for f in evidence.findings)


def write_parts(scan: Scan, name: str, parts: list[list[int]], config: Config) -> tuple[Part, ...]:
    folder = config.parts / uuid.uuid4().hex
    folder.mkdir(parents=True)
    stem, suffix = split_suffix(name)
    written = []
    for number, pages in enumerate(parts, 1):
        content, path = scan.extract(pages), folder / str(number)
        path.write_bytes(content)
        posix.sync(path)
        digest = hashlib.sha256(content).hexdigest()
        written.append(Part(config.relative(path), f"{stem}-part{number}{suffix}", digest))
    for made in (folder, folder.parent):
        posix.sync(made)
    return tuple(written)
