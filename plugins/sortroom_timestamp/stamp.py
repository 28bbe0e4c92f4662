"""A date that a machine or a rubber stamp put on a page."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, replace
from typing import Literal

from sortroom.findings import Box
from sortroom.ocr import Pixels, Reading, Region
from sortroom_timestamp.grammar.dates import WrittenDate, time_beside

Kind = Literal["camera", "film", "fax", "rubber"]

_OVERHANG = 0.8  # steps between characters, from the middle of the last one to a little past its edge


@dataclass(frozen=True)
class Stamp:
    """`text` and `box` cover the date and its time, and nothing else on their line."""

    kind: Kind
    text: str
    written: WrittenDate
    time: datetime.time | None
    box: Box
    confidence: float

    def with_time(self, time: datetime.time, text: str, box: Box) -> Stamp:
        """Add a time that stands apart from the date."""
        return replace(self, time=time, text=f"{self.text} {text}", box=self.box.union(box))


def stamp_in(kind: Kind, reading: Reading, written: WrittenDate, line: Region, image: Pixels) -> Stamp:
    """Make a stamp of a date in a line, and of the time beside it."""
    time = time_beside(reading.text, written)
    start, end = min(written.start, (time or written).start), max(written.end, (time or written).end)
    box = stretch(line, reading, start, end).box(image)
    return Stamp(
        kind, reading.text[start:end], written, time.value if time else None, box, reading.confidence
    )


def stretch(line: Region, reading: Reading, start: int, end: int) -> Region:
    """Return the part of a line that some of its characters take up."""
    offsets = reading.offsets
    overhang = _OVERHANG * (offsets[-1] - offsets[0]) / max(len(offsets) - 1, 1)
    return line.part(max(offsets[start] - overhang, 0), min(offsets[end - 1] + overhang, 1))
