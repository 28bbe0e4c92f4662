"""The full text of every page."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sortroom import PROBLEM, Analyzer, Finding, TextSettings, UnreadableScan, hookimpl

if TYPE_CHECKING:
    from sortroom import Page, Scan

LEAST_READ = 0.2  # characters for each glyph of print; a page that is read has about one
SURE = 0.8  # confidence in a word: a script that the engine does not know comes out as unsure letters


class Text(Analyzer):
    name = "text"
    version = "2"
    reads_every_page = True
    Settings = TextSettings

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        for page in scan.pages:
            text = ""
            try:
                text = "\n".join(line.text for line in page.layer)  # it outlasts a damaged picture
                text = str(page.text)
            except UnreadableScan as error:  # the other pages can still be found, but no rule may trust them
                reason = f"the text of page {page.number} is missing: {error}"
                yield Finding(PROBLEM, reason, page=page.number, details={"keys": ["text"]})
            else:
                if _is_mostly_unread(page):
                    reason = f"page {page.number} has print, but next to none of it could be read"
                    yield Finding(PROBLEM, reason, page=page.number, details={"keys": ["text"]})
            yield Finding("text", text, page=page.number)
        yield from scan.portfolio()


def _is_mostly_unread(page: Page) -> bool:
    """As with a script that no engine knows. The marks in a photograph or a drawing are no print."""
    if page.layer or not page.upright.orientation.is_sure:
        return False
    read = sum(len(word.text) for word in page.text.words(upright=True) if word.confidence >= SURE)
    return read < LEAST_READ * page.upright.layout.printed and not page.is_blank


@hookimpl
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    return [Text]
