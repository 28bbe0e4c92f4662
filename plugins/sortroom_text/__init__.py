"""The full text of every page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from pydantic import field_validator

from sortroom import Analyzer, Finding, Section, hookimpl
from sortroom.errors import UnreadableScan
from sortroom.findings import PROBLEM
from sortroom_text import installation

if TYPE_CHECKING:
    from sortroom import Scan


class TextSettings(Section):
    engine: Literal["auto", "tesseract", "ppocr"] = "auto"
    languages: str = "eng"
    """Tesseract's, such as `eng+deu`."""

    @field_validator("engine")
    @classmethod
    def _engine_is_installed(cls, engine: str) -> str:
        if engine == "tesseract" and not installation.language_folder():
            raise ValueError("Tesseract is not installed. Install it, or write `auto`")
        return engine

    @field_validator("languages", mode="before")
    @classmethod
    def _languages_are_installed(cls, value: object) -> str:
        wanted = "+".join(re.findall(r"[\w/]+", str(value)))  # a YAML list, or with plus signs or commas
        installation.require(wanted)
        return wanted


class Text(Analyzer):
    name = "text"
    Settings = TextSettings
    settings: TextSettings

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        from sortroom_text.reading import read_page

        for page in scan.pages:
            try:
                text = read_page(page, self.settings.engine, self.settings.languages)
            except UnreadableScan as error:  # the other pages can still be found, but no rule may trust them
                text, reason = "", f"the text of page {page.number} is missing: {error}"
                yield Finding(PROBLEM, reason, page=page.number, details={"keys": ["text"]})
            yield Finding("text", text, page=page.number)


@hookimpl
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    return [Text]
