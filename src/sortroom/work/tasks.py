"""Everything that a worker can be asked to do. Each task takes the worker's toolkit first."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sortroom.errors import Headless, IncompleteScan, NotFound, UnreadableScan
from sortroom.findings import Box, Finding, Line
from sortroom.hashing import sha256
from sortroom.jobs import READING, Analysis, Group, Job, Leaf, Part, PluginReport, Study
from sortroom.status import Status

if TYPE_CHECKING:  # the daemon names these tasks, but only a worker may load their image libraries
    from sqlalchemy import ColumnElement

    from sortroom.pages import Scan
    from sortroom.plugin import Mark
    from sortroom.work.toolkit import Toolkit


def _open(toolkit: Toolkit, path: str | Path) -> Scan:
    from sortroom.pages import open_scan

    return open_scan(toolkit.config.root / path, toolkit.config)


def report(toolkit: Toolkit) -> list[PluginReport]:
    toolkit.check_config()
    return toolkit.reports


def examine(toolkit: Toolkit, job: Job) -> Analysis:
    """The analysis function: from a file to findings."""
    from sortroom.pages import limits
    from sortroom.work.analysing import analyse

    digest = ""
    try:
        limits.check_size(toolkit.config.root / job.path, toolkit.config.limits)
        digest = sha256(toolkit.config.root / job.path)
        with _open(toolkit, job.path) as scan:
            scan.on_page = lambda number: toolkit.step(READING)
            scan.recall(job.readings)
            return replace(analyse(toolkit, scan, job), sha256=digest)
    except UnreadableScan as error:
        incomplete, headless = isinstance(error, IncompleteScan), isinstance(error, Headless)
        return Analysis(digest, unreadable=str(error), incomplete=incomplete, headless=headless)


def starts_with(toolkit: Toolkit, later: Path, earlier: Path) -> bool:
    """Whether a file begins with all the pages of another, pixel for pixel."""
    import numpy as np

    with _open(toolkit, later) as whole, _open(toolkit, earlier) as start:
        if whole.is_cover or start.is_cover:
            return False
        start.on_page = lambda number: toolkit.step(READING)
        pairs = zip(start.pages, whole.pages, strict=False)
        return len(start.pages) <= len(whole.pages) and all(
            np.array_equal(a.grey(), b.grey()) for a, b in pairs
        )


def count_pages(toolkit: Toolkit, path: Path) -> int:
    with _open(toolkit, path) as scan:
        return len(scan.pages)


def cut_part(toolkit: Toolkit, stack: Path, pages: list[int]) -> Part:
    from sortroom.work.writing import writing_parts

    with _open(toolkit, stack) as scan, writing_parts(toolkit.config) as write:
        return write(scan.extract(pages), stack.name)


def rearrange(toolkit: Toolkit, sources: list[Path], results: dict[str, list[Leaf]]) -> list[Part]:
    """A file for each name, whose suffix follows what it becomes."""
    from sortroom.work import assembling

    with ExitStack() as files:
        scans = [files.enter_context(_open(toolkit, path)) for path in sources]
        for scan in scans:
            scan.on_page = lambda number: toolkit.step(READING)
        return assembling.assemble(scans, results, toolkit.config)


def make_searchable(toolkit: Toolkit, job: Job) -> tuple[Path, dict[int, bytes]]:
    """The copy, in a folder of its own that ends with the worker, and whatever had still to be read."""
    from sortroom import searchable

    copy = Path(tempfile.mkdtemp(), "copy.pdf")
    try:
        with _open(toolkit, job.path) as scan:
            scan.on_page = lambda number: toolkit.step(READING)
            scan.recall(job.readings)
            searchable.write(scan, toolkit.config, copy)
            return copy, scan.remembered()
    except BaseException:
        shutil.rmtree(copy.parent)
        raise


def act(toolkit: Toolkit, action: str, document: Mapping[str, Any]) -> None:
    toolkit.actions[action].act(document)


def study(
    toolkit: Toolkit, job: Job, sender: str, department: str, box: Box | None, page: int | None, is_mail: bool
) -> Study:
    """`is_mail` rules out that the file is a logo picture."""
    from sortroom.work import studying

    with _open(toolkit, job.path) as scan:
        scan.recall(job.readings)
        if page and not 1 <= page <= len(scan.pages):
            raise NotFound(f"It has no page {page}.")
        view = scan.only(scan.pages[page - 1]) if page and page != scan.first_page.number else scan
        return studying.study(toolkit, view, job, sender, department, box, is_mail)


def study_corrections(toolkit: Toolkit, job: Job) -> Study:
    from sortroom.work import studying

    with _open(toolkit, job.path) as scan:
        scan.recall(job.readings)
        return studying.study_corrections(toolkit, scan, job)


def _marks(toolkit: Toolkit, keys: list[str], condition: ColumnElement[bool]) -> Iterator[Mark]:
    """Read here, since there can be too many to send."""
    from sortroom.index import Index
    from sortroom.plugin import Mark

    toolkit.step("loading marks")
    with Index(toolkit.config) as index:
        for document, path, finding in index.marks(keys, condition):
            yield Mark(document, path, finding)


def group_marks(toolkit: Toolkit, marks: Iterable[Mark]) -> list[Group]:
    from sortroom.work import grouping

    return grouping.group(toolkit, marks)


def group_review(toolkit: Toolkit) -> list[Group]:
    """Without the scans that staff have taken out, which can be neither shown nor learnt from."""
    from sortroom.index.schema import documents
    from sortroom.work import grouping

    marks = _marks(toolkit, grouping.keys(toolkit), documents.c.status == Status.REVIEW)
    return grouping.group(toolkit, (mark for mark in marks if mark.path.is_file()))


def find_logo(toolkit: Toolkit, path: Path, box: Box | None, ids: range) -> list[int]:
    """Which of these documents carry the logo, best match first."""
    from sortroom.index.schema import documents

    marks = _marks(toolkit, ["logo"], documents.c.id.between(ids.start, ids.stop - 1))
    with _open(toolkit, path) as scan:
        return [int(document) for document, _ in toolkit.logo().find(scan, box, marks)]


def render(
    toolkit: Toolkit, path: Path, page: int, longest: int, box: Box | None = None, turns: int | None = 0
) -> bytes:
    """A page, or a box on it, as a JPEG after so many quarter turns. With None it is set upright."""
    from sortroom.work import pictures

    with _open(toolkit, path) as scan:
        shown = scan.pages[page - 1]
        return pictures.jpeg(shown, longest, box, pictures.turns_of(shown) if turns is None else turns)


def look_at(toolkit: Toolkit, job: Job, page: int, reads: bool) -> tuple[int, list[Line]]:
    """The quarter turns that set a page upright and, if it `reads`, its lines as displayed."""
    from sortroom.work import pictures

    with _open(toolkit, job.path) as scan:
        scan.recall(job.readings)
        shown = scan.pages[page - 1]
        return pictures.turns_of(shown), shown.text.lines() if reads else []


def draw(toolkit: Toolkit, path: Path, findings: tuple[Finding, ...]) -> dict[str, bytes]:
    """PNG pictures by name: the pages with their evidence marked, and each analyzer's working."""
    from sortroom.work import pictures

    with _open(toolkit, path) as scan:
        scan.findings[:] = findings
        numbers = sorted({f.page or 1 for f in findings if f.box} | {1})
        drawn = {f"page{n}": pictures.png(pictures.marked(scan.pages[n - 1], findings)) for n in numbers}
        for analyzer in toolkit.analyzers.values():
            drawn |= {f"{analyzer.name}-{name}": pictures.png(p) for name, p in analyzer.draw(scan).items()}
    return drawn
