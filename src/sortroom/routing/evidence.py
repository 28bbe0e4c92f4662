"""What is known about a scan when its place is decided."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sortroom.findings import ORIGIN_KEYS, PERSON, PROBLEM, Finding, best, full_text, is_corrected, standing
from sortroom.senders import Directory
from sortroom.words import name_key

PATTERN_SECONDS = 1.0  # for one search; a sane pattern gets through 2,000 pages in a tenth of it


class Doubt(Exception):
    """The evidence cannot answer, for the reason given."""


@dataclass(frozen=True)
class Origin:
    """How a scan arrived."""

    name: str
    inbox: str = ""
    subfolder: str = ""
    day: str = ""
    """Local date of arrival, as YYYY-MM-DD."""


@dataclass(frozen=True)
class Evidence:
    origin: Origin
    findings: Sequence[Finding]
    directory: Directory = field(default_factory=Directory)
    provide: Callable[[str], None] = lambda key: None
    """Adds a key's findings to `findings`. With this, a worker runs only what the decision asks for."""
    pattern_seconds: float = PATTERN_SECONDS

    def best(self, key: str) -> Finding | None:
        self.provide(key)
        return best(self.findings, key)

    def values(self, key: str) -> list[str]:
        """Every value of a key. Raises Doubt if an analyzer that should have given some has failed."""
        if key in ORIGIN_KEYS:
            return [getattr(self.origin, key)]
        self.provide(key)
        if not is_corrected(self.findings, key):
            for finding in self.findings:
                if finding.key == PROBLEM and key in finding.details.get("keys", ()):
                    raise Doubt(finding.value)
        if key == "text":
            return [full_text(self.findings)]
        values = [finding.value for finding in standing(f for f in self.findings if f.key == key)]
        return (
            [name for value in values for name in self.directory.names_of(value)]
            if key == "sender"
            else values
        )

    def senders(self) -> list[Finding]:
        """The surest finding for each sender that any analyzer names, in the order of the pages."""
        self.provide("sender")
        named: dict[str, list[Finding]] = {}
        for finding in standing(f for f in self.findings if f.key == "sender"):
            named.setdefault(name_key(self.directory.spelled(finding.value)), []).append(finding)
        surest = (best(each, "sender") or each[0] for each in named.values())
        return sorted(surest, key=lambda finding: finding.page or 1)

    def date(self) -> tuple[str, str]:
        """The date for the file's name, and its source."""
        self.provide("document_date")
        for source in ("document", "stamp"):
            if finding := best(self.findings, f"{source}_date"):
                by_person = source == "document" and finding.analyzer == PERSON
                return finding.value, PERSON if by_person else source
        return self.origin.day, "arrival"
