"""What every engine does."""

from typing import Protocol

from sortroom.config import Config
from sortroom.configfile import plugin_settings
from sortroom.engines import installation
from sortroom.engines.settings import TextSettings
from sortroom.findings import WHOLE, Box, Line
from sortroom.imaging import Upright


class Engine(Protocol):
    @property
    def name(self) -> str:
        """Differs between any two engines, or sets of settings, that would read a page differently."""

    def read(self, page: Upright, within: Box, wanted: Box = WHOLE) -> list[Line]:
        """The lines in a part of the page, with their words, in reading order. Boxes are on `page`.

        Those that do not touch `wanted` may be left out.
        """

    def glance(self, page: Upright, within: Box) -> list[Line] | None:
        """A rougher reading that is several times quicker, if the engine has one for this page."""


def ocr_engine(config: Config) -> Engine:
    """The engine for pages without a text layer. Only the one that is chosen is imported."""
    settings = plugin_settings(TextSettings, "text", config)
    if settings.engine == "ppocr" or (settings.engine == "auto" and not installation.language_folder()):
        from sortroom.engines.ppocr import PpOcr

        return PpOcr()
    from sortroom.engines.combined import Combined
    from sortroom.engines.tesseract import Tesseract

    return (Combined if settings.engine == "auto" else Tesseract)(settings.languages)
