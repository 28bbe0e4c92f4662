"""Opening a file as a scan, judged by its content."""

import copy
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Protocol, Self

from sortroom.config import Config
from sortroom.engines.engine import ocr_engine
from sortroom.findings import Finding, best, full_text, is_corrected
from sortroom.pages import limits, signatures
from sortroom.pages.container import Container
from sortroom.pages.einvoice import EInvoice
from sortroom.pages.enclosures import Enclosure, Portfolio
from sortroom.pages.page import Page, Source

PAGES_IN_MEMORY = 2  # besides the first, which most analyzers come back to


class CheckedSource(Source, Protocol):
    def check(self, index: int) -> None:
        """Raise UnreadableScan if the page is past a limit that opening the file could not check."""

    def enclosures(self) -> list[Enclosure]:
        """The files of a portfolio."""

    def einvoice(self) -> EInvoice | None: ...

    def obstacle(self) -> str | None:
        """Why the pages do not show what the file says, so that a person must open it."""


class Scan:
    """An open file: its pages, and what earlier analyzers found in it."""

    def __init__(
        self, path: Path, source: CheckedSource, config: Config, container: Container | None = None
    ) -> None:
        self.path = path
        self.kind = source.kind
        """PDF, TIFF, JPEG, PNG, WEBP, BMP, GIF, HEIF, XML, EMAIL or ZIP."""
        self.container = container
        """For an e-mail or a zip. Its pages only show its text and the names of its files."""
        ocr = cache(lambda: ocr_engine(config))
        self.pages = tuple(Page(source, index + 1, self._use, ocr) for index in range(len(source)))
        self.findings: list[Finding] = []
        self.on_page: Callable[[int], None] = lambda number: None
        """Told when a page is taken up, so that a long scan is not mistaken for a hung one."""
        self._source, self._config = source, config
        self._recent: deque[Page] = deque()

    @property
    def first_page(self) -> Page:
        """The first that is not blank, which says whose the scan is."""
        if len(self.pages) == 1:  # spares the test for blankness
            return self.pages[0]
        return next((page for page in self.pages if not page.is_blank), self.pages[0])

    @property
    def text(self) -> str:
        """The full text, for an analyzer that needs "text"."""
        return full_text(self.findings)

    def best(self, key: str) -> Finding | None:
        """The most confident finding so far with this key."""
        return best(self.findings, key)

    def is_corrected(self, key: str) -> bool:
        """Whether a person has entered its value, or that it has none."""
        return is_corrected(self.findings, key)

    @property
    def obstacle(self) -> str | None:
        """Why a person must open this file, whatever is found on its pages."""
        return self._source.obstacle()

    @property
    def enclosures(self) -> list[Enclosure]:
        return self._source.enclosures()

    @cached_property
    def einvoice(self) -> EInvoice | None:
        """The structured invoice that the file is, or that a PDF carries."""
        return self._source.einvoice()

    @property
    def is_cover(self) -> bool:
        """Whether the pages only stand in for the contents, so that they can be neither cut nor compared."""
        return bool(self.obstacle or self.enclosures or self.einvoice)

    def portfolio(self) -> Iterator[Finding]:
        """For a PDF portfolio: the text of each page of its files, and a problem for each that is unread."""
        return Portfolio(self._config, open_scan, self).findings(self)

    def only(self, page: Page) -> Scan:
        """A view in which this page is the whole scan, with no findings yet."""
        view = copy.copy(self)
        view.pages, view.findings = (page,), []
        return view

    def check(self) -> None:
        """Raise UnreadableScan if any page is past a limit. No picture is decoded."""
        for page in self.pages:
            self.on_page(page.number)
            self._source.check(page.number - 1)

    def extract(self, numbers: list[int]) -> bytes:
        """A file of the same kind with only these pages, copied without recompression."""
        return self._source.extract([number - 1 for number in numbers])

    def remembered(self) -> dict[int, bytes]:
        """By page number, all that is known of each page about which this run has learnt something.

        That is its orientation and what OCR has read. Each value replaces the one stored for that page.
        """
        return {page.number: packed for page in self.pages if (packed := page.notebook.news())}

    def recall(self, stored: Mapping[int, bytes]) -> None:
        """Take back what `remembered` gave for the same file, before the analyzers run.

        Whatever is damaged, of another version, or read with other settings is worked out again.
        """
        for page in self.pages:
            if page.number in stored:
                page.notebook.recall(stored[page.number])

    def _use(self, page: Page) -> None:
        if page.number > 1 and page not in self._recent:
            self._recent.append(page)
            self.on_page(page.number)
            if len(self._recent) > PAGES_IN_MEMORY:
                self._recent.popleft().forget()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for page in self.pages:  # pages and scan refer to each other, so the pixels would linger
            page.forget()
        self._source.close()


def open_scan(path: str | Path, config: Config | None = None) -> Scan:
    """Open a file, to be used in a `with`. Raises UnreadableScan, or IncompleteScan if it is not whole."""
    config = config or Config()
    limits.check_size(Path(path), config.limits)
    with open(path, "rb") as file:
        kind = signatures.kind_of(file)
    if kind in signatures.UNPACKED:
        from sortroom.pages import messages, zips
        from sortroom.pages.typeset import ContainerSource

        container = (zips if kind == "ZIP" else messages).read(Path(path), config.limits)
        return Scan(Path(path), ContainerSource(container, kind, config), config, container)
    if kind == "XML":
        from sortroom.pages.typeset import XmlSource

        return Scan(Path(path), XmlSource(Path(path), config), config)
    if kind == "PDF":
        from sortroom.pages.pdf.source import PdfSource

        return Scan(Path(path), PdfSource(Path(path), config), config)
    from sortroom.pages.raster.source import RasterSource

    return Scan(Path(path), RasterSource(Path(path), kind, config.limits), config)
