"""Taking the documents out of an e-mail or a zip, and accounting for every other file in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sortroom import memory
from sortroom.config import Config
from sortroom.errors import IncompleteScan, OverLimit, UnreadableScan
from sortroom.findings import ARRIVAL, Finding
from sortroom.jobs import READING, Analysis, Part
from sortroom.names import safe_name, split_suffix
from sortroom.pages import Scan, limits, open_scan, signatures
from sortroom.pages.container import Container, Member
from sortroom.words import printable
from sortroom.work.toolkit import Toolkit
from sortroom.work.writing import Write, writing_parts

DEEPEST = 5  # messages and zips within the one that arrived
MOST_NAMED = 10  # files in a reason; the findings list all
ATTACHMENT = "attachment"
SUFFIXES = {"JPEG": ".jpg .jpeg .jfif", "TIFF": ".tif .tiff", "HEIF": ".heic .heif"}
# An ornament is tiny; or it is small or a banner, and has no more lines of print than a signature.
TINY_SIDE, SMALL_PIXELS, SMALL_EMBEDDED_PIXELS, BANNER, SIGNATURE_LINES = 100, 200_000, 700_000, 2.5, 8
Headers = tuple[tuple[Finding, ...], ...]


def unpack(scan: Scan, toolkit: Toolkit) -> Analysis:
    """With an obstacle if a person must look at it. Its readable documents are passed on all the same."""
    assert scan.container
    container = scan.container
    try:
        with writing_parts(toolkit.config) as write:
            found = _Unpacking(toolkit.config, write, lambda: toolkit.step(READING))
            found.take(container, (), ())
            if container.is_cut_off and (len(found.troubles) > 1 or not found.parts):
                raise IncompleteScan(container.flaw)
    except OverLimit as error:
        return Analysis(
            "", len(scan.pages), container.headers, {ARRIVAL: ""}, obstacle=str(error), split=str(error)
        )
    taken = (
        f"unpacked {_listed([part.name for part in found.parts])}"
        if found.parts
        else "it holds nothing to file"
    )
    account = "; ".join([*found.troubles[:MOST_NAMED], taken])
    account += f"; left out {_listed(found.left_out)}" if found.left_out else ""
    return Analysis(
        "",
        len(scan.pages),
        (*container.headers, *found.fates),
        {ARRIVAL: ""},
        obstacle=account if found.troubles or not found.parts else None,
        split=account,
        parts=tuple(found.parts),
    )


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)


@dataclass
class _Unpacking:
    config: Config
    write: Write
    on_file: Callable[[], None]
    parts: list[Part] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    fates: list[Finding] = field(default_factory=list)
    files: int = 0
    size: int = 0

    def take(self, container: Container, within: tuple[str, ...], headers: Headers) -> None:
        self._count(container, len(within))
        self.troubles += [container.flaw] if container.flaw else []
        for member in container.members:
            self.on_file()
            names = (*within, printable(member.name)[-200:])
            label, carried = "/".join(names), (*headers, container.headers, *member.forwards)
            try:
                fate = member.left_out_as or self._open(member, names, carried)
                self.left_out += [f"{label} ({fate})"] if fate else []
                fate = f"left out as {fate}" if fate else "unpacked"
            except OverLimit:
                raise
            except UnreadableScan as error:
                fate = f"cannot be read: {str(error).replace(signatures.NOT_A_SCAN, 'not a scan')}"
                self.troubles.append(f"{label} {fate}")
            self.fates.append(Finding(ATTACHMENT, label, details={"reason": fate}, analyzer=ARRIVAL))

    def _count(self, container: Container, depth: int) -> None:
        allowed, members = self.config.limits, container.members
        self.files, self.size = self.files + len(members), self.size + sum(member.size for member in members)
        limits.check_files(self.files, allowed)
        if self.size > allowed.megabytes * 1e6:
            raise OverLimit(f"unpacked, it is over limits.megabytes ({allowed.megabytes:g})")
        if depth + max((len(member.forwards) for member in members), default=0) > DEEPEST:
            raise OverLimit(f"it has messages or zips more than {DEEPEST} deep within each other")

    def _open(self, member: Member, names: tuple[str, ...], headers: Headers) -> str:
        """Returns what it is, if it is left out."""
        memory.expect(limits.COPIES_OF_PART * member.size)
        part = self.write(member.unpack(), re.split(r"[/\\]", member.name)[-1])
        path = self.config.root / part.path
        try:
            with open_scan(path, self.config) as scan:
                if scan.container:
                    self.take(scan.container, names, headers)
                elif _is_ornament(scan, member):
                    return "a small picture"
                else:
                    self.parts.append(
                        replace(part, name=_named(part.name, scan.kind), findings=_ranked(headers))
                    )
                return ""
        finally:
            if not (self.parts and self.parts[-1].path == part.path):
                path.unlink()


def _is_ornament(scan: Scan, member: Member) -> bool:
    if scan.kind in ("PDF", "TIFF", "XML"):
        return False
    page = scan.pages[0]
    width, height = (side * page.dpi for side in page.inches)
    is_small = width * height < (SMALL_EMBEDDED_PIXELS if member.is_embedded else SMALL_PIXELS)
    if min(width, height) < TINY_SIDE:
        return True
    is_banner = member.is_embedded and width > BANNER * height
    return (is_small or is_banner) and _lines(scan) <= SIGNATURE_LINES


def _lines(scan: Scan) -> int:
    """Counted by the detector, which finds print of any size."""
    from sortroom.imaging import detect

    return len(detect(grey := scan.pages[0].grey(), min(max(grey.shape), 960)))


def _named(name: str, kind: str) -> str:
    """With a suffix that fits its content, so that no scan lies in a department as a program."""
    suffixes, name = SUFFIXES.get(kind, f".{kind.lower()}").split(), safe_name(name)
    return name if split_suffix(name)[1].lower() in suffixes else safe_name(name + suffixes[0])


def _ranked(headers: Headers) -> tuple[Finding, ...]:
    """A rule sees those of every message. A path takes the innermost, with which the file was first sent."""
    inmost_first = [each for each in reversed(headers) if each]
    return tuple(replace(f, confidence=1 / rank) for rank, each in enumerate(inmost_first, 1) for f in each)
