"""What confirmed scans have taught: one file for each, in its sender's folder, which never changes."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from sortroom.senders.directory import LESSON, OWN, Directory, Sample

log = logging.getLogger("sortroom")
SOURCE = 16  # characters of a scan's hash in the name of its lesson


class Content(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    knowledge: dict[str, Any] = {}
    """By the learner's name."""
    summary: dict[str, list[str]] = {}
    """The same for people."""
    sample: str | None = None
    """The file name of the sample that was cut from the scan."""
    is_boxed: bool = False
    shares: tuple[tuple[str, str], ...] = ()
    """Other senders' samples in its letterhead: the sender's id and the file name."""


@dataclass(frozen=True)
class Lesson:
    """What one learner took from one scan."""

    id: str
    sender: str
    own: bool
    knowledge: Any
    sample: str | None
    """The file name of the logo sample that was cut from the same scan."""


def new_name(digest: str) -> str:
    """Names sort by age."""
    return f"{time.time_ns():016x}-{digest[:SOURCE]}{LESSON}"


def taught_at(lesson: Path) -> datetime:
    return datetime.fromtimestamp(int(lesson.name[:16], 16) / 1e9, UTC)


def source_of(lesson: Path | str) -> str:
    return Path(lesson).stem[-SOURCE:]


def content_of(path: Path) -> Content:
    try:
        return Content.model_validate_json(path.read_bytes())
    except FileNotFoundError:  # taken back just now
        return Content()
    except ValidationError:
        log.warning("%s is damaged, and teaches nothing. Remove it.", path)
        return Content()


class Syllabus:
    """The lessons in force. Of several from one scan, the last corrects the others."""

    def __init__(self, directory: Directory, before: Syllabus | None = None) -> None:
        self.directory = directory
        oldest_first = sorted(((p, s) for s in directory.senders for p in s.lessons), key=lambda e: e[0].name)
        self._lessons = [*{source_of(path.name): (path, sender) for path, sender in oldest_first}.values()]
        read = before._contents if before else {}
        self._contents: Mapping[str, Content] = {
            path.name: read.get(path.name) or content_of(path) for path, _ in self._lessons
        }

    def lessons(self, learner: str) -> list[Lesson]:
        return [
            Lesson(
                path.name, sender.name, sender.department == OWN, content.knowledge[learner], content.sample
            )
            for path, sender in self._lessons
            if learner in (content := self._contents[path.name]).knowledge
        ]

    @cached_property
    def samples(self) -> list[Sample]:
        """A mark that has headed another sender's scan names nobody."""
        shared = {
            (holder.name, name)
            for path, sender in self._lessons
            for id, name in self._contents[path.name].shares
            if (holder := self.directory.by_id(id)) and holder is not sender
        }
        return [s.as_shared() if (s.sender, s.path.name) in shared else s for s in self.directory.samples]
