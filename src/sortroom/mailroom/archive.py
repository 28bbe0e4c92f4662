"""What the folders of a sorted archive say about its senders, and which of its files say otherwise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sortroom.findings import OBJECTION
from sortroom.mailroom.room import Mailroom
from sortroom.names import safe_name
from sortroom.routing.evidence import Evidence
from sortroom.senders import Directory, editing
from sortroom.stockwords import is_stock_word
from sortroom.words import fold, name_key

EXAMPLES = 2  # of each design, the newest
CLEAR = 3  # times as many files in one department as in all others make it a sender's


class Label(NamedTuple):
    department: str
    sender: str
    """Empty for a file in no sender's folder."""

    def __str__(self) -> str:
        return "/".join(filter(None, self))


class Entry(NamedTuple):
    path: Path
    label: Label
    digest: str
    day: str
    recognised: str
    """As a sender that was taught before."""


class Cluster(NamedTuple):
    """Files that look alike."""

    entries: list[Entry]
    name: str = ""
    """As they print it."""
    taught: Label | None = None


@dataclass
class Reading:
    examples: list[Entry] = field(default_factory=list)
    """To learn from, each labelled with its sender."""
    misplaced: dict[Entry, str] = field(default_factory=dict)
    unlearnt: dict[str, str] = field(default_factory=dict)


def label_of(room: Mailroom, top: Path, path: Path) -> Label:
    """Folders such as `2023`, `March` or `Invoices` name no sender."""
    department, *below = path.relative_to(top).parts[:-1]
    names = (
        n for n in below if not all(map(is_stock_word, re.findall(r"[^\W\d_]{2,}", fold(n)))) or _is_code(n)
    )
    sender = safe_name(name) if (name := next(names, "")) else ""
    return Label(room.department(department) or safe_name(department), room.directory.spelled(sender))


def _is_code(name: str) -> bool:
    """Such as `3M` or `C&A`, but not `Q1`."""
    return bool(re.fullmatch(r"(?!q\d)[\w&+]*[^\W\d][\w&+]*", name := fold(name))) and not is_stock_word(name)


def entry(path: Path, label: Label, evidence: Evidence, digest: str) -> Entry:
    senders = evidence.senders()
    is_sure = len(senders) == 1 and not evidence.best(OBJECTION)
    return Entry(path, label, digest, evidence.date()[0], senders[0].value if is_sure else "")


def interpret(directory: Directory, entries: list[Entry], alike: list[Cluster]) -> Reading:
    reading = Reading()
    designs: dict[str, list[list[Entry]]] = defaultdict(list)
    folders = {name_key(e.label.sender) for e in entries}
    for cluster in _every(directory, entries, alike):
        for design in _designs(cluster, reading):
            name = design[0].label.sender
            if not name and cluster.name and len(design) > 1 and name_key(cluster.name) not in folders:
                name = directory.spelled(safe_name(cluster.name))
            if name:
                designs[name_key(name)].append(
                    [e._replace(label=e.label._replace(sender=name)) for e in design]
                )
    for each in designs.values():
        _choose(directory, each, reading)
    return reading


def _every(directory: Directory, entries: list[Entry], alike: list[Cluster]) -> Iterator[Cluster]:
    """Each file in one cluster."""
    recognised: dict[Label, list[Entry]] = defaultdict(list)
    for each in entries:
        if sender := directory.named(each.recognised):
            recognised[Label(sender.department, sender.name)].append(each)
    yield from (Cluster(members, taught=label) for label, members in recognised.items())
    taken = {each for members in recognised.values() for each in members}
    for cluster in (*alike, *(Cluster([each]) for each in entries)):
        if members := [each for each in cluster.entries if each not in taken]:
            taken.update(members)
            yield cluster._replace(entries=members)


def _designs(cluster: Cluster, reading: Reading) -> Iterator[list[Entry]]:
    """The cluster's files by folder. One that lies alone, while several lie elsewhere, is misplaced."""
    by_label: dict[Label, list[Entry]] = defaultdict(list)
    for each in cluster.entries:
        by_label[each.label].append(each)
    usual = cluster.taught or max(by_label, key=lambda label: (len(by_label[label]), bool(label.sender)))
    is_settled = cluster.taught or len(by_label[usual]) > max(1, len(cluster.entries) / 2)
    for label, members in by_label.items():
        agrees = label.department == usual.department and label.sender in ("", usual.sender)
        is_stray = not agrees and is_settled and (not label.sender or len(members) == 1)
        if is_stray and (usual.sender or label.department != usual.department):
            reading.misplaced |= dict.fromkeys(members, f"it looks like the mail in {usual}")
            continue
        is_clear = label.sender or len(members) >= CLEAR * (len(cluster.entries) - len(members)) or is_settled
        if is_clear and not (agrees and (cluster.taught or label != usual)):
            yield members


def _choose(directory: Directory, designs: list[list[Entry]], reading: Reading) -> None:
    """The examples of one sender, if it has one department."""
    name = designs[0][0].label.sender
    counts = Counter(each.label.department for design in designs for each in design)
    home, most = counts.most_common(1)[0]
    known = directory.named(name)
    if known and name_key(known.department) != name_key(home):
        reading.unlearnt[name] = f"it lies in {home}, but has been taught under {known.department}"
    elif most < CLEAR * (counts.total() - most):
        reading.unlearnt[name] = f"its mail lies in {' and '.join(sorted(counts))}"
    else:
        own = sorted((d for d in designs if d[0].label.department == home), key=len, reverse=True)
        newest = (e for d in own for e in sorted(d, key=lambda e: (e.day, e.path), reverse=True)[:EXAMPLES])
        reading.examples += [e._replace(label=Label(home, name)) for e in newest][: editing.MOST_LESSONS]
