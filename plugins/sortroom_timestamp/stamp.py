"""A date that a machine or a rubber stamp put on a page."""

import datetime
from dataclasses import dataclass, replace
from typing import Literal

from sortroom import Box
from sortroom.dates import WrittenDate, time_beside
from sortroom.imaging import Pixels, Reading, Region

Kind = Literal["camera", "film", "fax", "rubber"]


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
    box = reading.place(line, start, end).box(image)
    return Stamp(
        kind, reading.text[start:end], written, time.value if time else None, box, reading.confidence
    )
