"""The three analyzers and their settings.

Only their methods import the image libraries, so that commands which merely list plugins start fast.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field, field_validator

from sortroom import Analyzer, Config, Finding, Section

if TYPE_CHECKING:
    from sortroom import Scan
    from sortroom.imaging import Pixels
    from sortroom_timestamp.reading import Reader


class TimestampSettings(Section):
    """`settings.timestamp` in config.yaml."""

    method: Literal["default", "bayesian"] = "default"
    prior: Path | None = None
    languages: tuple[str, ...] = Field(("en", "de", "fr", "es", "nl", "it", "pt"), min_length=1)

    @field_validator("languages")
    @classmethod
    def _known_to_babel(cls, languages: tuple[str, ...]) -> tuple[str, ...]:
        from babel.localedata import exists

        if unknown := [language for language in languages if not exists(language)]:
            raise ValueError(f"{unknown[0]!r} is not a language code such as 'en' or 'pt_BR'")
        return languages


class Timestamp(Analyzer):
    """Reads the document's own date, and the stamps and credits laid over photographs."""

    name = "timestamp"
    version = "2"
    Settings = TimestampSettings
    provides = ("document_date", "date_candidate", "date_doubt", "stamp_date", "stamp_time", "overlay_text")
    follows = ("date_order",)

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        return _reader(self.settings, self.config).own_dates(scan)

    def draw(self, scan: Scan) -> Mapping[str, Pixels]:
        from sortroom_timestamp.drawing import figures

        return figures(scan.pages[0], _reader(self.settings, self.config).prior)


class PaperStamps(Analyzer):
    """Reads fax headers and rubber stamps, after filing. It follows `settings.timestamp`."""

    name = "paper_stamps"
    provides = ("stamp_date", "stamp_time")
    follows = ("date_order",)

    def __init__(self, settings: Section, config: Config) -> None:
        super().__init__(Timestamp.settings_in(config), config)

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        return _reader(self.settings, self.config).paper_stamps(scan)


class FileDates(Analyzer):
    """Reads the file's own time and the camera's EXIF time, after filing."""

    name = "file_dates"
    provides = ("file_time", "exif_time")

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        from sortroom_timestamp.metadata import file_dates

        return file_dates(scan)


def _reader(settings: TimestampSettings, config: Config) -> Reader:
    """Made for each scan, because a daemon outlives the day and a prior may be learned while it runs."""
    from sortroom.dates import Grammar
    from sortroom_timestamp.bayes.prior import BUILT_IN, Prior
    from sortroom_timestamp.reading import Reader

    prior = Prior.load(config.root / settings.prior if settings.prior else BUILT_IN)
    return Reader(Grammar(settings.languages, config.date_order), prior, settings.method == "bayesian")
