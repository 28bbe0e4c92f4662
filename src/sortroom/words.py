"""Text as people type it: without regard to case or accents, and safe to store and print."""

import calendar
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from sortroom.errors import SortroomError


class _Plain(dict[int, str]):
    def __missing__(self, code: int) -> str:
        lower = chr(code).lower()[0]
        base = unicodedata.normalize("NFD", lower)[0]
        self[code] = base if base.isascii() else lower
        return self[code]


_PLAIN = _Plain()


def fold(text: str) -> str:
    """Lower case, with Latin accents removed. As long as the text's composed (NFC) form."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def name_key(name: str) -> str:
    """Equal for two spellings of one sender or department. Windows drops a folder's trailing dots."""
    return fold(name).strip().rstrip(". ")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def phrase_pattern(phrase: Sequence[str], *, prefix: bool = False) -> str:
    """A regular expression that finds these folded words, whole and in a row, in folded text."""
    first, *rest = phrase or ["(?!)"]
    start = rf"{first}(?<![^\W_]{first})"  # the literal comes first, which lets `re` skip ahead to it
    return r"[\W_]+".join([start, *rest]) + (r"[^\W_]*" if prefix else r"(?![^\W_])")


def iso_day(value: str | date, *, last: bool = False) -> str:
    """A day as YYYY-MM-DD. A year or a month stands for its first day, or its last."""
    parts = re.fullmatch(
        r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?",
        str(value.date() if isinstance(value, datetime) else value).strip(),
    )
    try:
        if parts:
            year, month = int(parts[1]), int(parts[2] or (12 if last else 1))
            return date(
                year, month, int(parts[3] or (calendar.monthrange(year, month)[1] if last else 1))
            ).isoformat()
    except ValueError:
        pass
    raise SortroomError(f"{str(value)!r} is not a date. Write it as 2024-03-14, 2024-03 or 2024.")


def storable(text: str) -> str:
    """Without what a database or a terminal cannot take: NUL, and bytes of a name that are not UTF-8."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def printable(text: str) -> str:
    """On one line, and without control characters that a terminal would obey."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]", " ", storable(text))


def ranges(numbers: Iterable[int]) -> str:
    """1, 2, 3, 5 as "1-3, 5"."""
    pages = set(numbers)
    firsts, lasts = (sorted(n for n in pages if n + step not in pages) for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
