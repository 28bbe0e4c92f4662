"""The full text of every page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sortroom import PROBLEM, Analyzer, Finding, TextSettings, UnreadableScan, hookimpl

if TYPE_CHECKING:
    from sortroom import Scan


class Text(Analyzer):
    name = "text"
    Settings = TextSettings

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        for page in scan.pages:
            try:
                text = str(page.text)
            except UnreadableScan as error:  # the other pages can still be found, but no rule may trust them
                text, reason = "", f"the text of page {page.number} is missing: {error}"
                yield Finding(PROBLEM, reason, page=page.number, details={"keys": ["text"]})
            yield Finding("text", text, page=page.number)
        yield from scan.portfolio()


@hookimpl
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    return [Text]
