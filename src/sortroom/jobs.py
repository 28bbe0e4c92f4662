"""What goes to a worker and what comes back."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from pydantic import ConfigDict, TypeAdapter, with_config

from sortroom.findings import Cutout, Finding
from sortroom.routing.evidence import Origin
from sortroom.senders.lessons import Content

FAILED = "failed"
"""In place of a version, for an analyzer that gave nothing."""
READING = "reading"
"""The step of a worker that is in no plugin."""

_message = with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


@_message
@dataclass(frozen=True)
class Job:
    path: str
    """As `Config.relative` gives it."""
    origin: Origin
    decide: bool = True
    """Run what the decision needs."""
    complete: bool = False
    """Run every analyzer that has not yet run."""
    wanted: tuple[str, ...] = ()
    """Keys to find, whatever the decision needs."""
    split: bool = False
    """Unpack an e-mail or a zip, and split a scan if its inbox says so."""
    may_share: bool = False
    """Stop where every page of a long scan is needed, and answer with the `unread` ones."""
    only_reads: tuple[int, ...] = ()
    """Do nothing but read these pages."""
    collate: bool = False
    """If its inbox collates, the file is one of two passes."""
    known: tuple[Finding, ...] = ()
    done: dict[str, str] = field(default_factory=dict)
    """The analyzers that gave `known`, with their versions. Any other version runs again."""
    readings: dict[int, bytes] = field(default_factory=dict)
    """What is stored of each page's reading, by its number."""
    recheck: bool = False
    """Look for the sender again, although that is done."""
    skip: dict[str, str] = field(default_factory=dict)
    """Plugins that killed a worker on this scan, and how."""


@dataclass(frozen=True)
class Part:
    """A new file, made from a stack, a message or other documents."""

    path: str
    name: str
    sha256: str
    pages: tuple[int, ...] = ()
    """Of its stack."""
    findings: tuple[Finding, ...] = ()
    """What is known of it before any analysis."""


class Leaf(NamedTuple):
    """A page of a file that is to be made."""

    source: int
    """Its file's place among the sources."""
    page: int
    turns: int = 0
    """Quarters, clockwise."""


@_message
@dataclass(frozen=True)
class Analysis:
    sha256: str = ""
    """Empty for a file over `limits.megabytes`, which a worker does not read."""
    pages: int | None = None
    findings: tuple[Finding, ...] = ()
    """The job's known findings that still stand, and the new ones."""
    ran: dict[str, str] = field(default_factory=dict)
    """The analyzers that ran in this job, with their versions."""
    senders: str = ""
    """The fingerprint of the samples, if the sender was looked for."""
    unreadable: str | None = None
    incomplete: bool = False
    obstacle: str | None = None
    """Why a person must open the file, whatever its findings are."""
    split: str | None = None
    """What became of each page of a stack or file of a message or, with no parts, why it needs a person."""
    is_pass: bool = False
    """It holds only one side of each sheet, and waits for the other."""
    parts: tuple[Part, ...] = ()
    headless: bool = False
    """The file begins like no known kind of file, so it may be the tail of another."""
    readings: dict[int, bytes] = field(default_factory=dict)
    """Of the pages on which something new was read."""
    unread: tuple[int, ...] = ()
    """The pages of a long scan that are to be read before the job is given again."""
    first_page: str = ""
    """A checksum of its pixels, by which a later save of the same scan is suspected."""


@dataclass(frozen=True)
class PluginReport:
    name: str
    source: str
    problem: str | None = None
    analyzers: tuple[str, ...] = ()
    routers: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    """Those that the settings switch on."""
    commands: tuple[str, ...] = ()


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json[Message: (Job, Analysis)](message: Message) -> str:
    """In ASCII, which also carries a file name that is not UTF-8."""
    return json.dumps(_adapter(type(message)).dump_python(message, mode="json"))


def from_json[Message: (Job, Analysis)](kind: type[Message], text: str) -> Message:
    message: Message = _adapter(kind).validate_python(json.loads(text))
    return message


@dataclass(frozen=True)
class Group:
    """Documents that seem to have one sender. The findings are on the first of them."""

    documents: list[int]
    name: str
    """As most of them print it."""
    logo: Finding | None
    printed_name: Finding | None

    @property
    def mark(self) -> Finding | None:
        """What a person knows them by."""
        return self.logo or self.printed_name


@dataclass(frozen=True)
class Study:
    """What a file teaches. A logo picture gives no lesson, and a page may give no sample."""

    cutout: Cutout | None
    content: Content | None = None
    is_known: bool = False
    """Whether the scan is already recognised beyond doubt."""
    rival: str | None = None
    """Another sender whose sample its logo matches."""
    page: int = 1
    """That the cutout is from."""
