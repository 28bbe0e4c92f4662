"""Changing the senders' folders, during a turn. Each change takes effect in one step on the disk."""

import hashlib
import tempfile
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sortroom import posix
from sortroom.errors import SortroomError
from sortroom.names import free_path, require_folder_name
from sortroom.senders.directory import RECORD, Directory, Record, Sender, read
from sortroom.words import name_key, storable


def _write(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}")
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


def create(logos: Path, name: str, department: str) -> Sender:
    """The sender of this name, made if there is none."""
    home = place_for(logos, directory := read(logos), name, department)
    if not any(sender.home == home for sender in directory.senders):
        home.mkdir(parents=True, exist_ok=True)
        _write(home / RECORD, Record(id=uuid.uuid4().hex[:12], names=(home.name,)).model_dump_json().encode())
    sender = read(logos).require(name)
    _announce(sender)
    return sender


def sample_name(png: bytes) -> str:
    return f"{hashlib.sha256(png).hexdigest()[:10]}.png"


def add_samples(sender: Sender, cut: Collection[tuple[bytes, str]]) -> None:
    """Save pictures, each with the hash of the file that it was cut from."""
    sources = dict(sender.record.sources)
    for png, source in cut:
        if (name := sample_name(png)) in sources or not (sender.home / name).exists():
            sources[name] = (*dict.fromkeys((*sources.get(name, ()), source)),)
    _save(sender, sources=sources)
    for png, _ in cut:
        _write(sender.home / sample_name(png), png)
    _announce(sender)


def remove_samples(sender: Sender, names: Collection[str]) -> None:
    for sample in sender.samples:
        if sample.path.name in names:
            sample.path.unlink(missing_ok=True)
    _save(sender, sources={name: each for name, each in sender.record.sources.items() if name not in names})
    _announce(sender)


def unlearn(sender: Sender, files: Collection[str]) -> list[str]:
    """Forget files, by their hashes. Removes and returns the samples that were cut from them alone."""
    sources = {name: tuple(s for s in each if s not in files) for name, each in sender.record.sources.items()}
    alone = [name for name, each in sources.items() if not each]
    remove_samples(Sender(sender.record.model_copy(update={"sources": sources}), sender.folders), alone)
    return alone


def remove(sender: Sender) -> None:
    for folder in sender.folders:
        for path in (*(path for path, _ in folder.pictures), folder.path / RECORD):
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
