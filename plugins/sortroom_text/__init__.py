"""The full text of every page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from pydantic import field_validator

from sortroom import Analyzer, Finding, Section, hookimpl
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
        wanted = re.findall(r"[\w/]+", str(value))  # a YAML list, or with plus signs or commas
        if folder := installation.language_folder():
            installed = installation.languages(folder)
            for language in set(wanted).difference(installed):
                raise ValueError(f"Tesseract has {', '.join(installed)}, but no `{language}`. Install it")
        return "+".join(wanted)


class Text(Analyzer):
    name = "text"
    Settings = TextSettings
    settings: TextSettings

    def analyze(self, scan: Scan) -> Iterator[Finding]:
        from sortroom_text.reading import read_page

        for page in scan.pages:
            yield Finding(
                "text", read_page(page, self.settings.engine, self.settings.languages), page=page.number
            )


@hookimpl
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    return [Text]
