"""Splitting, merging, turning and dropping pages.

No file is changed. New ones are made and routed, and those that they were made from go to the originals.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from sortroom.errors import SortroomError
from sortroom.filing.journal import Changed
from sortroom.findings import MAIL_KEYS, PERSON, PROPOSED_CUT, Finding, standing
from sortroom.index import Document, recording
from sortroom.index.changes import Kind
from sortroom.index.documents import REARRANGED, LinkKind
from sortroom.index.recording import Outcome, Parent
from sortroom.jobs import Analysis, Leaf, Part
from sortroom.mailroom import Mailroom, parts, placing, revisiting
from sortroom.names import split_suffix
from sortroom.operations.acting import Change, User, chosen, recorded, report
from sortroom.operations.rights import for_clerks
from sortroom.status import By, Status
from sortroom.words import ranges
from sortroom.work import tasks

READABLE = (Status.FILED, Status.REVIEW, Status.DUPLICATE)


@for_clerks
def split(room: Mailroom, user: User, id: int, before: Iterable[int] = ()) -> Change:
    """Cut a document before each of these pages. With none, where cuts have been proposed."""
    [document] = chosen(room, id, READABLE)
    proposed = (f.value for f in standing(room.index.findings(id)) if f.key == PROPOSED_CUT)
    starts = _pages(document, [*before] or map(int, filter(str.isdecimal, proposed))) - {1}
    if not starts:
        raise SortroomError(f"Name the pages of document {id} on which another document begins.")
    runs = [range(*run) for run in pairwise([1, *sorted(starts), len(_leaves(document)) + 1])]
    results = [[Leaf(0, page) for page in run] for run in runs]
    how = f"split into pages {' | '.join(map(ranges, runs))}"
    return _by_hand(room, user, [document], results, how, settles_cuts=True)


@for_clerks
def merge(room: Mailroom, user: User, ids: Sequence[int], *, collate: bool = False) -> Change:
    """Join documents in this order. With `collate` they are a feeder's fronts, and its backs in reverse."""
    documents = chosen(room, ids, READABLE)
    if len(documents) < 2 or (collate and len(documents) > 2):
        raise SortroomError(f"Name two documents{'' if collate else ' or more'}.")
    if collate:
        return _by_hand(room, user, documents, *collation(*documents))
    leaves = [leaf for source, document in enumerate(documents) for leaf in _leaves(document, source)]
    how = f"documents {', '.join(str(document.id) for document in documents)} merged"
    return _by_hand(room, user, documents, [leaves], how, settles_cuts=True)


def collation(fronts: Document, backs: Document) -> tuple[list[list[Leaf]], str]:
    if fronts.pages != backs.pages:
        raise SortroomError(
            f"The passes differ: document {fronts.id} has {fronts.pages} fronts,"
            f" and document {backs.id} has {backs.pages} backs."
        )
    sheets = zip(_leaves(fronts), reversed(_leaves(backs, 1)), strict=True)
    return [[side for sheet in sheets for side in sheet]], f"documents {fronts.id} and {backs.id} collated"


@for_clerks
def turn_pages(room: Mailroom, user: User, id: int, pages: Iterable[int] = (), degrees: int = 90) -> Change:
    """Turn these pages clockwise. With none, all of them."""
    [document] = chosen(room, id, READABLE)
    if degrees % 90 or not degrees % 360:
        raise SortroomError("Pages turn by 90, 180 or 270 degrees.")
    turned = _pages(document, pages) or {leaf.page for leaf in _leaves(document)}
    leaves = [leaf._replace(turns=degrees // 90 * (leaf.page in turned)) for leaf in _leaves(document)]
    return _by_hand(
        room, user, [document], [leaves], f"pages turned by {degrees % 360} degrees: {ranges(turned)}"
    )


@for_clerks
def drop_pages(room: Mailroom, user: User, id: int, pages: Iterable[int]) -> Change:
    """Leave these pages out. They stay in the original."""
    [document] = chosen(room, id, READABLE)
    dropped = _pages(document, pages)
    kept = [leaf for leaf in _leaves(document) if leaf.page not in dropped]
    if not (dropped and kept):
        raise SortroomError(f"Name some pages of document {id}, but not all. It can be deleted as a whole.")
    return _by_hand(room, user, [document], [kept], f"pages left out: {ranges(dropped)}")


def _leaves(document: Document, source: int = 0) -> list[Leaf]:
    if not document.pages:
        raise SortroomError(f"The pages of document {document.id} have not been read.")
    return [Leaf(source, page) for page in range(1, document.pages + 1)]


def _pages(document: Document, pages: Iterable[int]) -> set[int]:
    wanted = set(pages)
    for page in wanted - {leaf.page for leaf in _leaves(document)}:
        raise SortroomError(f"Document {document.id} has no page {page}. Its last is {document.pages}.")
    return wanted


def _by_hand(
    room: Mailroom,
    user: User,
    sources: list[Document],
    results: list[list[Leaf]],
    how: str,
    *,
    settles_cuts: bool = False,
) -> Change:
    settled = [recording.as_finding(PROPOSED_CUT, recording.entered("", user.name))] * settles_cuts
    change, waiting = rearrange(room, user, By.PERSON, sources, results, how, settled)

    def route(part: Document) -> Document:
        try:
            return revisiting.retry(room, part)
        except Changed:  # the daemon was quicker
            return room.index.document(part.id)

    return report(room, change, [*room.each(route, waiting)])


def rearrange(
    room: Mailroom,
    user: User,
    by: By,
    sources: list[Document],
    results: list[list[Leaf]],
    how: str,
    entered: Sequence[Finding] = (),
) -> tuple[int, list[Document]]:
    """The change, and its results, which wait to be routed."""
    first, (stem, suffix) = sources[0], split_suffix(sources[0].original_name)
    names = (
        [f"{stem}-part{n}{suffix}" for n in range(1, len(results) + 1)] if results[1:] else [stem + suffix]
    )
    made = room.workers.call(
        tasks.rearrange, [*map(room.file_of, sources)], dict(zip(names, results, strict=True))
    )
    with room.turn():
        now = [room.index.document(source.id) for source in sources]
        if [(d.path, d.status) for d in now] != [(d.path, d.status) for d in sources]:
            parts.discard(room.config, Analysis(parts=tuple(made)))
            raise Changed(f"Document {first.id}, or one that goes with it, has just been moved. Try again.")
        for source in sources:
            room.file_of(source)
        evidence = placing.evidence_of(room, first)
        known = (*_inherited(evidence.findings, entered, is_whole=len(results) == 1), *entered)
        rows = [
            recording.new_part(evidence.origin, replace(part, findings=known), _parents(sources, leaves))
            for part, leaves in zip(made, results, strict=True)
        ]
        with recorded(room, user, Kind.REARRANGEMENT) as change:
            columns = {"reason": how, "decided_by": by}
            parts.retire(room, first, Outcome(REARRANGED, user.name, columns, change=change, parts=rows))
            waiting = [document for part in made for document in _record_of(room, part)]
            parts.retire_sources(room, waiting[0])
    return change, waiting


def _inherited(findings: Iterable[Finding], entered: Sequence[Finding], *, is_whole: bool) -> list[Finding]:
    """Corrections go on only to a result that is still the same document. Page numbers may have shifted."""
    kept = [f for f in findings if f.key in MAIL_KEYS or (is_whole and f.analyzer == PERSON)]
    return [f for f in kept if f.key != PROPOSED_CUT or not (f.value or entered)]


def _parents(sources: list[Document], leaves: list[Leaf]) -> list[Parent]:
    return [
        (LinkKind.SOURCE, source.id, sorted(leaf.page for leaf in leaves if leaf.source == place))
        for place, source in enumerate(sources)
    ]


def _record_of(room: Mailroom, part: Part) -> list[Document]:
    return room.index.at_path(room.config.root / part.path)
