"""Changing the senders' folders, during a turn. Each change takes effect in one step on the disk."""

import hashlib
import os
import tempfile
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sortroom import posix
from sortroom.errors import SortroomError
from sortroom.names import free_path, require_folder_name
from sortroom.senders.directory import RECORD, Directory, Folder, Record, Sender
from sortroom.senders.lessons import Content, content_of, source_of
from sortroom.words import name_key, storable

MOST_LESSONS = 40  # of one sender; the oldest give way


def _write(path: Path, content: bytes, rights: tuple[int, str | None] | None = None) -> None:
    draft = path.with_name(f".{path.name}")
    if rights:
        draft.touch(0o600)
        if os.geteuid() == 0:  # or the daemon's user could not read it
            os.chown(draft, path.parents[2].stat().st_uid, -1)
        posix.grant(draft, *rights)
    draft.write_bytes(content)
    posix.sync(draft)
    draft.replace(path)


def _save(sender: Sender, **changes: object) -> None:
    record = sender.record.model_copy(update=changes)
    name = storable(sender.name)
    record = record.model_copy(update={"names": (*dict.fromkeys(n for n in record.names if n != name), name)})
    _write(sender.home / RECORD, record.model_dump_json(indent=2).encode())


def _announce(sender: Sender) -> None:
    """Change the root's time, which needs no more rights than making a file in it."""
    with tempfile.NamedTemporaryFile(dir=sender.home.parent.parent, prefix="."):
        pass


def _gather(sender: Sender) -> None:
    """Leave the sender one folder, with its record."""
    _save(sender)
    for folder in sender.folders[1:]:
        for file in [file for file in folder.path.iterdir() if file.name != RECORD]:
            file.rename(free_path(sender.home / file.name))
        (folder.path / RECORD).unlink(missing_ok=True)
        folder.path.rmdir()


def tidy(directory: Directory) -> None:
    """Finish merges, and note each sender's id and name, so that it is known again after any rename."""
    for sender in directory.senders:
        with suppress(OSError):  # logos that cannot be written still work
            if any(f.record and f.record.id in sender.record.merged for f in sender.folders):
                _gather(sender)
                _announce(sender)
            elif sender.record.names[-1:] != (storable(sender.name),):
                _save(sender)


def department_folder(logos: Path, directory: Directory, department: str) -> Path:
    same = (s.department for s in directory.senders if name_key(s.department) == name_key(department))
    return logos / next(same, require_folder_name(department))


def place_for(logos: Path, directory: Directory, name: str, department: str) -> Path:
    """A sender's folder. A name that differs from a known one only in case or accents means that one."""
    known = directory.named(name)
    if not known or name_key(known.name) != name_key(name):
        return department_folder(logos, directory, department) / require_folder_name(name)
    if name_key(known.department) != name_key(department):
        raise SortroomError(f"{known.name} belongs to {known.department}. Teach it there, or move it first.")
    return known.home


def create(logos: Path, directory: Directory, name: str, department: str) -> Sender:
    """The sender of this name, made if there is none."""
    home = place_for(logos, directory, name, department)
    if (known := directory.named(name)) and known.home == home:
        return known
    record = Record(id=uuid.uuid4().hex[:12], names=(home.name,))
    home.mkdir(parents=True, exist_ok=True)
    _write(home / RECORD, record.model_dump_json().encode())
    _announce(sender := Sender(record, (Folder(home, record, ()),)))
    return sender


def sample_name(png: bytes) -> str:
    return f"{hashlib.sha256(png).hexdigest()[:10]}.png"


def add_sample(sender: Sender, png: bytes, source: str) -> None:
    """`source` is the hash of the file that the picture was cut from."""
    sources = dict(sender.record.sources)
    if (name := sample_name(png)) in sources or not (sender.home / name).exists():
        sources[name] = (*dict.fromkeys((*sources.get(name, ()), source)),)
    _save(sender, sources=sources)
    _write(sender.home / name, png)
    _announce(sender)


def add_lesson(sender: Sender, name: str, content: Content, rights: tuple[int, str | None]) -> None:
    """Past the bound the oldest goes, with the sample that it cut. Those with a person's box go last."""
    _write(sender.home / name, content.model_dump_json().encode(), rights)
    if len(sender.lessons) >= MOST_LESSONS:
        oldest = min(sender.lessons, key=lambda path: content_of(path).is_boxed)
        if (old := content_of(oldest)).sample not in (None, content.sample) and not old.is_boxed:
            (sender.home / str(old.sample)).unlink(missing_ok=True)
        remove_lessons([oldest])
    _announce(sender)


def remove_lessons(paths: Collection[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)


def remove_samples(sender: Sender, names: Collection[str]) -> None:
    for sample in sender.samples:
        if sample.path.name in names:
            sample.path.unlink(missing_ok=True)
    _save(sender, sources={name: each for name, each in sender.record.sources.items() if name not in names})
    _announce(sender)


def lessons_from(sender: Sender, files: Collection[str]) -> list[Path]:
    return [path for path in sender.lessons if any(file.startswith(source_of(path)) for file in files)]


def has_learnt_from(sender: Sender, files: Collection[str]) -> bool:
    sources = (source for each in sender.record.sources.values() for source in each)
    return any(source in files for source in sources) or bool(lessons_from(sender, files))


def unlearn(sender: Sender, files: Collection[str]) -> list[str]:
    """Remove and return the lessons of the files with these hashes, and the samples cut from them alone."""
    remove_lessons(taught := lessons_from(sender, files))
    sources = {name: tuple(s for s in each if s not in files) for name, each in sender.record.sources.items()}
    alone = [name for name, each in sources.items() if not each]
    remove_samples(Sender(sender.record.model_copy(update={"sources": sources}), sender.folders), alone)
    return [*alone, *(path.name for path in taught)]


def remove(sender: Sender) -> None:
    for folder in sender.folders:
        for path in (*(path for path, _ in folder.pictures), *folder.lessons, folder.path / RECORD):
            path.unlink(missing_ok=True)
        with suppress(OSError):  # other files remain
            folder.path.rmdir()
    _announce(sender)


def relocate(sender: Sender, target: Path) -> None:
    """Give the sender another name or department."""
    _gather(sender)
    target.parent.mkdir(exist_ok=True)
    sender.home.rename(target)
    posix.sync(target.parent)
    _announce(sender)


def merge(sender: Sender, heir: Sender) -> None:
    """Make one sender a part of another. `tidy` then moves its pictures."""
    _gather(sender)
    ours, theirs = sender.record, heir.record
    sources = {name: (*theirs.sources.get(name, ()), *each) for name, each in ours.sources.items()}
    _save(
        heir,
        names=(*ours.names, storable(sender.name), *theirs.names),
        merged=(*theirs.merged, ours.id, *ours.merged),
        sources=theirs.sources | sources,
    )
    _announce(heir)
