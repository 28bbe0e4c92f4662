"""`settings.text` in config.yaml, which chooses how every analyzer's `page.text` is read."""

import re
from typing import Literal

from pydantic import field_validator

from sortroom.config import Section
from sortroom.engines import installation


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
