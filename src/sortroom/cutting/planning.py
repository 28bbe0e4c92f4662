"""From what is known about each page of a stack to its parts."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sortroom.config import Split
from sortroom.words import ranges

# Chances that a page is a first page. Between these two, a person is asked.
UNLIKELY, SURE = 0.2, 0.8


@dataclass(frozen=True)
class Cues:
    """What splitting knows about a page."""

    number: int
    barcodes: tuple[str, ...] = ()
    blank: bool = False
    first: float = 0
    """The chance that a document begins on it."""


@dataclass(frozen=True)
class Plan:
    """Every page stands in exactly one of the first three."""

    parts: list[list[int]] = field(default_factory=list)
    separators: list[int] = field(default_factory=list)
    blanks: list[int] = field(default_factory=list)
    doubts: list[tuple[int, int]] = field(default_factory=list)
    """The pages on each side of a place at which it may be wrong to cut, or not to."""

    def __str__(self) -> str:
        lists = {"separator sheets": self.separators, "blank pages": self.blanks}
        left_out = "".join(f"; {name} left out: {ranges(pages)}" for name, pages in lists.items() if pages)
        parts = " | ".join(map(ranges, self.parts))
        return (f"split into pages {parts}" if parts else "no page is left after splitting") + left_out

    def proposed_in(self, part: list[int]) -> list[int]:
        """By the part's own page numbers."""
        return [part.index(after) + 1 for before, after in self.doubts if before in part and after in part]

    def doubt_about(self, part: list[int]) -> str:
        sides = {(before in part, after in part) for before, after in self.doubts}
        reasons = {
            (False, True): "it may belong to the part before it",
            (True, True): f"another document may begin on page {ranges(self.proposed_in(part))}",
            (True, False): "the next part may belong to it",
        }
        return ", and ".join(reason for side, reason in reasons.items() if side in sides)


def plan(pages: Iterable[Cues], split: Split) -> Plan:
    result = Plan()
    runs: list[list[Cues]] = [[]]
    for page in pages:
        if split.separator and any(map(split.separator.fullmatch, page.barcodes)):
            result.separators.append(page.number)
            runs.append([])
        elif split.blank and page.blank:
            result.blanks.append(page.number)
            runs.append([])
        elif (split.first_page and any(map(split.first_page.fullmatch, page.barcodes))) or len(
            runs[-1]
        ) == split.every:
            runs.append([page])
        else:
            if UNLIKELY < page.first < SURE:
                result.doubts.extend([(p.number, page.number) for p in runs[-1] if not p.blank][-1:])
            runs += [[]] * (page.first >= 0.5)
            runs[-1].append(page)
    for run in runs:
        drop = split.drop_blank or all(page.blank for page in run)
        result.blanks.extend(page.number for page in run if drop and page.blank)
        if kept := [page.number for page in run if not (drop and page.blank)]:
            result.parts.append(kept)
    return result
