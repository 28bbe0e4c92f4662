"""Searching stored marks for one logo, and grouping them by recurring logo."""

from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

import numpy as np

from sortroom import Sample, Scan, SortroomError
from sortroom.plugin import Mark
from sortroom_logo import poses, spotting
from sortroom_logo.features import Outlines
from sortroom_logo.ink import Array, Rect
from sortroom_logo.page.inked import InkedPage
from sortroom_logo.samples import artwork
from sortroom_logo.samples.gallery import Entry, Gallery
from sortroom_logo.signatures import Signatures
from sortroom_logo.template import Template
from sortroom_logo.verify import fit

# Correlation of outlines below which two marks are not compared.
LEAST_OUTLINE = 0.5
# Marks are compared in the order of their outlines, until so many in a row have failed.
SEARCH_PATIENCE, GROUP_PATIENCE = 150, 5
# Documents whose signature was near but did not settle it, and that a search opens to look again.
MOST_OPENED = 20


def find(rgb: Array, marks: Iterable[Mark], opener: Callable[[Path], Scan]) -> list[tuple[int, float]]:
    """The documents that carry the logo in `rgb`, with their likeness, best first."""
    signatures, renditions = Signatures.of(marks), artwork.renditions(rgb)
    found: dict[int, float] = {}
    near: dict[int, Path] = {}
    for rendition in renditions:
        wanted = rendition.template
        for index, likeness in _compare(wanted, artwork.parts_of(wanted), signatures, found, SEARCH_PATIENCE):
            mark = signatures.marks[index]
            if likeness:
                found[mark.document] = likeness
            else:
                near[mark.document] = mark.path
    gallery = Gallery([Entry(Sample(Path(), "", "", ""), rendition) for rendition in renditions])
    for document in [document for document in near if document not in found][:MOST_OPENED]:
        if likeness := _look_again(near[document], gallery, opener):
            found[document] = likeness
    return sorted(found.items(), key=lambda item: (-item[1], item[0]))


def group(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Grow a group from each document's best mark, the clearest first, through verified matches."""
    untaught = (mark for mark in marks if "sample" not in mark.finding.details)
    signatures = Signatures.of(mark for mark in untaught if mark.finding.details.get("letterhead"))
    order = sorted(range(len(signatures.marks)), key=lambda i: -signatures.marks[i].finding.confidence)
    grouped: set[int] = set()
    tried: set[int] = set()
    groups = []
    for leader in order:
        document = signatures.marks[leader].document
        if document not in grouped and document not in tried:
            tried.add(document)
            members = _grow(leader, signatures, grouped)
            if len(members) > 1:
                groups.append([signatures.marks[index] for index in members])
            else:
                grouped.remove(document)  # it may yet join a group by another of its marks
    return sorted(groups, key=len, reverse=True)


def _grow(leader: int, signatures: Signatures, grouped: set[int]) -> list[int]:
    members = [leader]
    grouped.add(signatures.marks[leader].document)
    for member in members:  # the list grows as it is read
        wanted = signatures.template(member)
        for index, likeness in _compare(wanted, [wanted.rect], signatures, grouped, GROUP_PATIENCE):
            if likeness:
                grouped.add(signatures.marks[index].document)
                members.append(index)
    return members


def _compare(
    wanted: Template, parts: list[Rect], signatures: Signatures, settled: Container[int], patience: int
) -> Iterator[tuple[int, float]]:
    """The marks most like `wanted` in documents that are not `settled`, with their likeness or else 0."""
    alike, rows = signatures.outlines.closest(Outlines.turned(wanted.ink, parts))
    shortlist = np.flatnonzero(alike >= LEAST_OUTLINE)
    failures = 0
    for index in shortlist[np.argsort(-alike[shortlist], kind="stable")].tolist():
        if signatures.marks[index].document not in settled:
            part, turns = divmod(int(rows[index]), 4)
            likeness = _likeness(wanted, parts[part], turns, signatures.template(index))
            yield index, likeness
            failures = 0 if likeness else failures + 1
            if failures == patience:
                return


def _likeness(wanted: Template, part: Rect, turns: int, stored: Template) -> float:
    found = fit(stored, wanted.ink, poses.onto(stored.rect, part, turns))
    return found.likeness if found and found.verified else 0.0


def _look_again(path: Path, gallery: Gallery, opener: Callable[[Path], Scan]) -> float:
    try:
        with opener(path) as scan:
            inked = InkedPage.of(scan.first_page)
    except OSError, SortroomError:  # the file has been taken away or changed
        return 0.0
    matches = spotting.spot(inked, gallery, spotting.guesses(inked, gallery))
    return max((match.likeness for match in matches if match.fit.verified), default=0.0)
