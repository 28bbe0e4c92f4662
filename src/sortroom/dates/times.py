"""Times of day in text."""

import re
from dataclasses import dataclass
from datetime import time

_CLOCK = re.compile(  # a small M is often read as H or N
    r"(?<![\d:])(?P<hour>\d{1,2}) ?[:\uff1a;h] ?(?P<minute>[0-5]\d)"
    r"(?: ?[:\uff1a;.] ?(?P<second>[0-5]\d))?(?:(?![\d:])|(?<=\d\d:\d\d)(?!:))"
    r"(?: ?(?P<half>[ap])(?:\.? ?m|[hn](?![a-z])|(?-i:(?<=\d[ap])(?![a-z]))|\b(?!\. ?\d)))?",  # not P.02
    re.IGNORECASE,
)


@dataclass(frozen=True)
class WrittenTime:
    """A time of day, and where it stands in its text."""

    value: time
    start: int
    end: int


def find_time(text: str, start: int = 0, end: int | None = None) -> WrittenTime | None:
    """Return the first time, on the 12 or the 24 hour clock, between two positions."""
    for match in _CLOCK.finditer(text[start:end]):
        hour = int(match["hour"])
        if match["half"] and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (match["half"].lower() == "p")
        if hour < 24:
            value = time(hour, int(match["minute"]), int(match["second"] or 0))
            return WrittenTime(value, start + match.start(), start + match.end())
    return None
