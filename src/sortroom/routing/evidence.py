"""What is known about a scan when its place is decided."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sortroom.findings import PERSON, PROBLEM, Finding, best, full_text

ORIGIN_KEYS = ("name", "inbox", "subfolder")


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


def settled(findings: Sequence[Finding], key: str) -> Finding | None:
    """What a person entered or else the most confident finding."""
    return best((f for f in findings if f.analyzer == PERSON), key) or best(findings, key)


@dataclass(frozen=True)
class Evidence:
    origin: Origin
    findings: Sequence[Finding]
    provide: Callable[[str], None] = lambda key: None
    """Adds a key's findings to `findings`. With this, a worker runs only what the decision asks for."""

    def best(self, key: str) -> Finding | None:
        self.provide(key)
        return settled(self.findings, key)

    def values(self, key: str) -> list[str]:
        """Every value of a key. Raises Doubt if an analyzer that should have given some has failed."""
        if key in ORIGIN_KEYS:
            return [getattr(self.origin, key)]
        self.provide(key)
        for finding in self.findings:
            if finding.key == PROBLEM and key in finding.details.get("keys", ()):
                raise Doubt(finding.value)
        return (
            [full_text(self.findings)] if key == "text" else [f.value for f in self.findings if f.key == key]
        )

    def date(self) -> tuple[str, str]:
        """The date for the file's name, and its source."""
        for source in ("document", "stamp"):
            if finding := settled(self.findings, f"{source}_date"):
                return finding.value, PERSON if finding.analyzer == PERSON else source
        return self.origin.day, "arrival"
