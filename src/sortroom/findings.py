"""What analyzers report about a scan."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sortroom.errors import SortroomError

PROBLEM = "problem"
"""The key of the finding that stands in for those of a failed analyzer. Its details list their keys."""
DATE_KEYS = ("document_date", "stamp_date")
FIELDS = ("document_type", "document_number", "total", "currency", "due_date", "addressee", "payee_iban")
OBJECTION = "sender_objection"
"""The key of a reason, in `details`, why a scan may not be from the sender in its value."""
PERSON = "person"
"""The analyzer named in a correction."""
ARRIVAL = "arrival"
"""The analyzer named in a finding that comes from how a scan arrived, and that no analysis replaces."""
ORIGIN_KEYS = ("name", "inbox", "subfolder")
MAIL_KEYS = ("email_from", "email_to", "email_subject")
PROPOSED_CUT = "proposed_cut"
"""The key of the number of a page on which another document may begin."""
CUT_DOUBT = "cut_doubt"
"""The key of the reason why a stack may have been cut wrongly at this part."""


class Box(NamedTuple):
    """A rectangle in fractions of the page as it is displayed, from the top left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @classmethod
    def around(cls, points: Iterable[Iterable[float]]) -> Box:
        """The smallest box on the page that holds these (x, y) points."""
        xs, ys = ([min(max(float(v), 0.0), 1.0) for v in axis] for axis in zip(*points, strict=True))
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def union(self, other: Box) -> Box:
        return Box.around([self[:2], other[:2], (self.right, self.bottom), (other.right, other.bottom)])

    def touches(self, other: Box) -> bool:
        return (
            self.x <= other.right
            and other.x <= self.right
            and self.y <= other.bottom
            and other.y <= self.bottom
        )

    def holds_middle_of(self, other: Box) -> bool:
        x, y = other.x + other.width / 2, other.y + other.height / 2
        return self.x <= x <= self.right and self.y <= y <= self.bottom

    def place(self, inner: Box) -> Box:
        """Where a box in fractions of this one lies on the page."""
        x, y = self.x + inner.x * self.width, self.y + inner.y * self.height
        return Box(x, y, inner.width * self.width, inner.height * self.height)

    def slices(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """The rows and columns that the box covers in an array: `image[box.slices(image.shape)]`."""
        top, left = max(round(self.y * shape[0]), 0), max(round(self.x * shape[1]), 0)
        bottom, right = round(self.bottom * shape[0]), round(self.right * shape[1])
        return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


WHOLE = Box(0.0, 0.0, 1.0, 1.0)


def parse_box(text: str) -> Box:
    try:
        box = Box(*map(float, text.split(",")))
    except TypeError, ValueError:
        box = None
    if not (box and min(box) >= 0 and min(box[2:]) > 0 and box.right <= 1.01 and box.bottom <= 1.01):
        raise SortroomError(
            f"{text!r} is not a box. Give X,Y,W,H as fractions of the page: 0.1,0.05,0.3,0.1."
        )
    return box


class Word(NamedTuple):
    """Characters with no space between them."""

    text: str
    box: Box
    confidence: float = 1.0


@dataclass(frozen=True)
class Line:
    """A run of text on a page."""

    text: str
    box: Box
    confidence: float = 1.0
    words: tuple[Word, ...] = field(default=(), hash=False, repr=False)
    turns: int = 0
    """Clockwise quarter turns after which it would read from left to right."""

    @classmethod
    def of(cls, words: Sequence[Word], turns: int = 0) -> Line:
        """The line that some words make up."""
        texts, boxes, confidences = zip(*words, strict=True)
        x, y = min(box.x for box in boxes), min(box.y for box in boxes)
        around = Box(x, y, max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)
        return cls(" ".join(texts), around, sum(confidences) / len(words), tuple(words), turns)

    def box_of(self, start: int, end: int) -> Box:
        """Where `text[start:end]` lies, by its share of the characters."""
        step = self.box.width / len(self.text)
        return Box(self.box.x + step * start, self.box.y, step * (end - start), self.box.height)

    def moved(self, move: Callable[[Box], Box], turns: int = 0) -> Line:
        """The same with every box mapped to another picture, which lies so many quarter turns further."""
        words = tuple(Word(word.text, move(word.box), word.confidence) for word in self.words)
        return Line(self.text, move(self.box), self.confidence, words, (self.turns - turns) % 4)


@dataclass(frozen=True)
class Finding:
    """One fact about a scan. Sortroom fills in `analyzer` and `version`."""

    key: str
    value: str
    confidence: float = 1.0
    page: int | None = None
    box: Box | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold."""
    data: bytes = field(default=b"", repr=False)
    """Features that only the analyzer itself reads back. Stored, but never shown."""
    analyzer: str = ""
    version: str = ""
    overruled: bool = False
    """In the index: whether a correction has taken its place."""


def why(details: Mapping[str, Any]) -> str:
    """What a finding's details say for a person."""
    if witness := details.get("witness"):
        return f"by {witness}" + (f": “{line}”" if (line := details.get("line")) else "")
    return str(details.get("reason", ""))


@dataclass(frozen=True)
class Cutout:
    """A logo taken from a scan, ready to be saved as a sample."""

    png: bytes
    box: Box
    matches: str | None = None
    """A taught sender whose sample it already matches."""


def is_overruled(finding: Finding, corrections: Iterable[Finding]) -> bool:
    """An empty correction says that there is no value, so it does not stand either."""
    return any(c.key == finding.key and (c.value != finding.value or not c.value) for c in corrections)


def standing(findings: Iterable[Finding]) -> list[Finding]:
    """The corrections, and then the findings that none has overruled."""
    every = sorted(findings, key=lambda finding: finding.analyzer != PERSON)
    corrections = [finding for finding in every if finding.analyzer == PERSON]
    return [finding for finding in every if not is_overruled(finding, corrections)]


def best(findings: Iterable[Finding], key: str) -> Finding | None:
    """The correction of this key, or else its most confident finding; the first one among equals."""
    stand = standing(finding for finding in findings if finding.key == key)
    return max(stand, key=lambda f: (f.analyzer == PERSON, f.confidence), default=None)


def is_corrected(findings: Iterable[Finding], key: str) -> bool:
    return any(finding.key == key and finding.analyzer == PERSON for finding in findings)


def full_text(findings: Iterable[Finding]) -> str:
    """The text of all pages, with a form feed between them."""
    return "\f".join(f.value for f in findings if f.key == "text")
