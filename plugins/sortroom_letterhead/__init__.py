"""Recognises the sender by its letterhead's words and identifiers. docs/letterhead-method.md explains how.

The command line imports this module as it starts, so the other modules load only inside the methods.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sortroom import Analyzer, Box, Finding, Learner, hookimpl
from sortroom.plugin import Mark

if TYPE_CHECKING:
    from sortroom import Lesson, Scan

    from .knowledge import Knowledge


class Letterheads(Learner):
    name = "letterhead"
    provides = ("sender", "sender_suggestion", "sender_objection")
    needs = ("logo",)
    before_filing = True
    groups_by = "printed_name"

    @cached_property
    def _knowledge(self) -> Knowledge:
        from .knowledge import Knowledge

        return Knowledge()

    def study(self, scan: Scan, box: Box | None) -> Any:
        from .knowledge import study

        return study(scan, box)

    def describe(self, knowledge: Any) -> list[str]:
        from .knowledge import describe

        return describe(knowledge)

    def recall(self, lessons: Sequence[Lesson]) -> None:
        self._knowledge.recall(lessons)

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        from .report import findings

        return findings(scan, self._knowledge)

    def group(self, marks: Iterable[Mark], alike: list[list[int]]) -> list[list[int]]:
        from .grouping import group
        from .letterhead import Letterhead

        return group(
            {m.document: Letterhead.unpacked(m.finding.data) for m in marks if m.finding.data}, alike
        )


class Imprint(Analyzer):
    """What a scan says about its sender, taught or not."""

    name = "imprint"
    provides = ("printed_name", "identifier")

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        from .imprint import findings

        return findings(scan)


class Mixed(Analyzer):
    """Holds back a file in which another sender's mail begins, taught or not."""

    name = "mixed"
    provides = ("proposed_cut", "sender_objection")
    needs = ("sender",)
    reads_every_page = True

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        if len(scan.pages) == 1:  # spares the imports
            return ()
        from .mixing import findings

        return findings(scan)


@hookimpl
def sortroom_analyzers() -> list[type[Analyzer]]:
    return [Letterheads, Imprint, Mixed]
