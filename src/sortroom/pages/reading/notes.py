"""What has been worked out about a page, and the form in which it is stored."""

import zlib
from contextlib import suppress
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from sortroom.findings import Line
from sortroom.imaging import Orientation, Reading, Region


class Band(NamedTuple):
    """The lines between two depths of the upright page, in fractions of its height."""

    top: float
    bottom: float
    lines: tuple[Line, ...]


class Strip(NamedTuple):
    """One line that PP-OCR was asked to read."""

    region: Region
    squeeze: float
    is_fine: bool


class Notes(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", allow_inf_nan=False)

    version: Literal[1]
    """Raise it whenever a page would be turned or read differently, so that stored notes are passed over."""
    orientation: Orientation | None = None
    engine: str = ""
    """The name of the engine that read the bands."""
    bands: list[Band] = []
    """From the top down, and none overlaps another."""
    second_readings: list[Band] = []
    """What OCR has read under a text layer."""
    strips: list[tuple[Strip, Reading]] = []


class Notebook:
    """Holds a page's notes, packed while the page is not in use, so that a long scan stays small."""

    def __init__(self) -> None:
        self._packed = b""
        self._notes: Notes | None = None
        self._is_edited = self._has_news = False

    def read(self) -> Notes:
        if self._notes is None:
            self._notes = Notes(version=1)
            with suppress(zlib.error, ValidationError):  # they can be worked out again
                self._notes = Notes.model_validate_json(zlib.decompress(self._packed))
        return self._notes

    def edit(self) -> Notes:
        """The notes, for adding what has been learnt."""
        self._is_edited = self._has_news = True
        return self.read()

    def close(self) -> None:
        if self._is_edited:
            self._packed = zlib.compress(self.read().model_dump_json(exclude_defaults=True).encode())
        self._notes, self._is_edited = None, False

    def news(self) -> bytes | None:
        """All the notes, packed, if any of them is new."""
        self.close()
        return self._packed if self._has_news else None

    def recall(self, packed: bytes) -> None:
        self._packed, self._notes = packed, None
        self._is_edited = self._has_news = False
