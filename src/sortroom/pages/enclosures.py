"""Reading the text of the files that a scan encloses, all within the limits of one scan."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sortroom.config import Config
from sortroom.errors import UnreadableScan
from sortroom.findings import PROBLEM, Finding

if TYPE_CHECKING:
    from sortroom.pages.scan import Scan

DEEPEST = 3  # portfolios within each other: a file can be made to contain itself
MOST_FAILURES = 100  # files: they use up no limit, yet each can take a second to unpack


class Enclosure(NamedTuple):
    name: str
    unpack: Callable[[int], bytes]
    """Takes the most bytes that are wanted. Raises UnreadableScan."""


class Portfolio:
    """Reads one portfolio, and counts what is left of the limits."""

    def __init__(self, config: Config, open_scan: Callable[[Path, Config], Scan], outer: Scan) -> None:
        self._config, self._open_scan, self._outer = config, open_scan, outer
        self._pages = config.limits.pages - len(outer.pages)
        self._bytes = round(config.limits.megabytes * 1e6)
        self._failures = 0

    def findings(self, scan: Scan, within: tuple[str, ...] = ()) -> Iterator[Finding]:
        for enclosure in scan.enclosures:
            names = (*within, enclosure.name)
            self._outer.on_page(1)
            try:
                with self._open(enclosure, depth=len(names)) as inner:
                    yield from self._texts(inner, names)
                    yield from self.findings(inner, names)
            except UnreadableScan as error:
                yield _problem(names, error)
                self._failures += 1
                if min(self._pages, self._bytes) < 0 or self._failures >= MOST_FAILURES:
                    return

    def _open(self, enclosure: Enclosure, depth: int) -> Scan:
        if depth > DEEPEST:
            raise UnreadableScan(f"it lies more than {DEEPEST} portfolios deep")
        content = enclosure.unpack(self._bytes)
        self._bytes -= len(content)
        if self._bytes < 0:
            raise UnreadableScan(f"the files are over limits.megabytes ({self._config.limits.megabytes:g})")
        with tempfile.NamedTemporaryFile(prefix="sortroom-") as file:  # the scan holds it open without a name
            file.write(content)
            file.flush()
            return self._open_scan(Path(file.name), self._config)

    def _texts(self, inner: Scan, names: tuple[str, ...]) -> Iterator[Finding]:
        self._pages -= len(inner.pages)
        if self._pages < 0:
            raise UnreadableScan(f"the files are over limits.pages ({self._config.limits.pages})")
        if obstacle := inner.obstacle:
            raise UnreadableScan(obstacle)
        for page in inner.pages:
            self._outer.on_page(1)
            try:
                yield Finding("text", str(page.text), details={"file": "/".join(names)})
            except UnreadableScan as error:
                yield _problem(names, error)


def _problem(names: tuple[str, ...], error: UnreadableScan) -> Finding:
    reason = f"the text of {'/'.join(names)} in the portfolio is missing: {error}"
    return Finding(PROBLEM, reason, details={"keys": ["text"]})
