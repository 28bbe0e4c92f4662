"""Indexing an archive that is already sorted into folders, and learning its senders. It stays as it is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from random import Random

from sortroom.config import OUTPUTS
from sortroom.errors import SortroomError
from sortroom.findings import PERSON
from sortroom.index import recording
from sortroom.jobs import Analysis, Job
from sortroom.mailroom import Mailroom, archive, duplicates, learning, watermark
from sortroom.mailroom.archive import Entry, Label
from sortroom.names import visible_files
from sortroom.operations.acting import User, Watch, unwatched
from sortroom.operations.rights import for_clerks
from sortroom.plugin import Mark
from sortroom.routing.evidence import Evidence, Origin
from sortroom.status import By, Status
from sortroom.words import storable
from sortroom.work import tasks

WINDOW = 5_000  # files that are compared with each other: their marks take about 30 MB
BATCH = 200  # lessons that are kept at once, since the workers then load the senders anew


@dataclass
class Imported:
    indexed: int = 0
    known: int = 0
    """Files whose bytes the index had already."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why, by path."""
    misplaced: dict[str, str] = field(default_factory=dict)
    """What each looks like, by path. These are indexed where they lie, and teach nothing."""
    senders: dict[str, str] = field(default_factory=dict)
    """Those that it taught, with their departments."""
    unlearnt: dict[str, str] = field(default_factory=dict)
    """Why, by sender."""


@for_clerks
def import_archive(
    room: Mailroom,
    user: User,
    top: Path,
    *,
    dry_run: bool = False,
    reading: Watch = unwatched,
    studying: Watch = unwatched,
) -> Imported:
    """`top` holds `<department>/[<sender>/]`. A second run takes up what the first has left."""
    top, result = top.resolve(), Imported()
    _check(room, top)
    files = sorted(visible_files(top))
    Random(0).shuffle(files)  # so that each window holds some of every folder
    entries: list[Entry] = []
    clusters: list[archive.Cluster] = []
    marks: list[Mark] = []
    digests: set[str] = set()
    for path, found in reading(room.each(lambda path: (path, _read(room, top, path)), files), len(files)):
        if isinstance(found, str):
            result.skipped[storable(str(path))] = found
            continue
        label, (analysis, is_indexed) = archive.label_of(room, top, path), found
        evidence = Evidence(_origin(path), analysis.findings, room.directory)
        is_new = not (is_indexed or analysis.sha256 in digests)
        is_new = is_new and _index(room, user, path, label, evidence, analysis, dry_run)
        result.indexed, result.known = result.indexed + is_new, result.known + (not is_new)
        if analysis.sha256 not in digests:
            digests.add(analysis.sha256)
            marks += [Mark(len(entries), path, f) for f in analysis.findings if f.data]
            entries.append(archive.entry(path, label, evidence, analysis.sha256))
            if len(entries) % WINDOW == 0:
                clusters, marks = [*clusters, *_clusters(room, entries, marks)], []
    clusters += _clusters(room, entries, marks)
    reading_of = archive.interpret(room.directory, entries, clusters)
    result.misplaced = {storable(str(e.path)): why for e, why in sorted(reading_of.misplaced.items())}
    result.unlearnt = reading_of.unlearnt
    result.senders = _learn(room, reading_of.examples, studying, dry_run)
    return result


def _check(room: Mailroom, top: Path) -> None:
    working = [*(getattr(room.config, key) for key in OUTPUTS), room.config.logos]
    for folder in map(Path.resolve, (*working, *(inbox.path for inbox in room.config.inbox))):
        is_departments = top == folder == room.config.departments.resolve()
        if not is_departments and (top.is_relative_to(folder) or folder.is_relative_to(top)):
            raise SortroomError(f"{top} overlaps {folder}, which Sortroom works in. Import another folder.")


def _origin(path: Path) -> Origin:
    return Origin(path.name, day=date.fromtimestamp(path.stat().st_mtime).isoformat())


def _read(room: Mailroom, top: Path, path: Path) -> tuple[Analysis, bool] | str:
    """A file's analysis and whether that came from the index, or why the file is skipped."""
    if path.parent == top:
        return "it lies in no department's folder"
    if storable(str(path)) != str(path):
        return "its name is not valid text. Rename it"
    try:
        for document in room.index.at_path(path):
            if not room.has_file(document):
                return f"it has changed since it was indexed as document {document.id}"
            found = (f for f in room.index.findings(document.id) if f.analyzer != PERSON)
            return Analysis(document.sha256, findings=tuple(found)), True
        analysis = room.workers.examine(Job(str(path), _origin(path), decide=False, complete=True))
    except OSError as error:
        return error.strerror or str(error)
    return analysis.unreadable or (analysis, False)


def _index(
    room: Mailroom,
    user: User,
    path: Path,
    label: Label,
    evidence: Evidence,
    analysis: Analysis,
    dry_run: bool,
) -> bool:
    """False for a copy of a known document. No action runs for old mail."""
    if dry_run:
        return not duplicates.known(room, analysis.sha256)[0]
    day, source = evidence.date()
    columns = {
        "department": label.department,
        "sender": label.sender or None,
        "date": day,
        "date_source": source,
    }
    columns |= {"reason": "imported from its folder", "decided_by": By.IMPORT, "status": Status.FILED}
    entered = {"sender": recording.entered(label.sender, user.name)} if label.sender else {}
    outcome = recording.Outcome(
        "imported", user.name, {**columns, "size": path.stat().st_size}, corrections={**entered}
    )
    stored = room.config.relative(path)
    with room.turn():
        if room.index.at_path(path) or duplicates.known(room, analysis.sha256)[0]:
            return False
        with room.index.database.write() as connection:
            row = recording.new_document(evidence.origin, stored, analysis.sha256, Status.FILING)
            recording.store_analysis(connection, id := recording.add_document(connection, row), analysis)
            recording.conclude(connection, id, stored, outcome, queues=False)
        watermark.note(room, id)
    return True


def _clusters(room: Mailroom, entries: list[Entry], marks: list[Mark]) -> Iterator[archive.Cluster]:
    for group in room.workers.call(tasks.group_marks, marks) if marks else ():
        yield archive.Cluster([entries[number] for number in group.documents], group.name)


def _learn(room: Mailroom, examples: list[Entry], watch: Watch, dry_run: bool) -> dict[str, str]:
    def study(entry: Entry) -> learning.Answer | None:
        documents = room.index.at_path(entry.path)
        return (
            learning.answer(room, documents[0], entry.label.sender, entry.label.department)
            if documents
            else None
        )

    taught = learning.taught_from(room.directory)
    new = [entry for entry in examples if not taught(entry.digest)]
    if dry_run:
        return dict(sorted((entry.label.sender, entry.label.department) for entry in new))
    senders: dict[str, str] = {}
    answers: list[learning.Answer] = []
    for number, answer in enumerate(watch(room.each(study, new), len(new)), 1):
        answers += [answer] if answer else []
        if number % BATCH == 0 or number == len(new):
            with room.turn():
                learning.Plan.of(room, answers).carry_out(room)
            senders |= {each.sender: each.department for each in answers}
            answers = []
    return dict(sorted(senders.items()))
