"""The number that a page gives itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sortroom.findings import Line
from sortroom.neighbours import right_of
from sortroom.words import fold

HEAD, FOOT = 0.2, 0.85  # of the page's height, outside which a bare number counts
WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PAGE = r"(?:page|pg|seite|blatt|pagina|pag|blad|sida|side|strona|strana|sivu|sayfa|oldal|страница|стр)"
_OF = r"(?:o[fr]|von|sur|de|di|van|av|af|z|ze|из|/)"
_NUMBER = rf"(?:\d{{1,3}}|[il|](?= ?{_OF} ?[\dil|])|{'|'.join(WORDS)})"
_TOTAL = rf"(?: ?{_OF} ?(\d{{1,3}}|[il|]\b))?"
_NAMED = re.compile(rf"(?<![a-z]){_PAGE}\W{{0,3}}(?:n[or]\W{{0,2}})?({_NUMBER}){_TOTAL}(?![\d/]|[a-z]{{2}})")
_SHARE = re.compile(rf"\W*(\d\d?) ?{_OF} ?(\d\d?)\W*")
_BARE = re.compile(r"\W{0,2}(\d\d?)\W{0,2}")
_DASHED = re.compile(r"(?:^|\s)[-–—~] ?(\d\d?) ?[-–—~](?:\s|$)")
_REFERENCE = re.compile(r"\b(on|see|to|from|at|auf|siehe|voir|of|per|total|next)\W+$")


class Count(NamedTuple):
    page: int
    total: int | None = None
    is_plain: bool = True
    """A bare figure may be anything, and a fax machine counts all that it sends as one."""


def count_of(lines: list[Line]) -> Count | None:
    found = (count for count in _counts(lines) if 0 < count.page <= (count.total or count.page))
    return max(found, key=lambda count: (count.is_plain, bool(count.total)), default=None)


def _counts(lines: list[Line]) -> Iterator[Count]:
    for line in lines:
        text, is_outside = fold(line.text), not HEAD < line.box.y < FOOT
        if re.search(rf"{_PAGE}\W*$", text) and (beside := right_of(line, lines)):
            text = f"{text} {fold(beside.text)}"
        if (named := _NAMED.search(text)) and not _REFERENCE.search(text[: named.start()]):
            is_fax = named[1].startswith("0")
            if named[2] or is_outside or len(text) < 20:
                yield Count(_value(named[1]), _value(named[2]) if named[2] else None, not is_fax)
        elif is_outside and (share := _SHARE.fullmatch(text)):
            yield Count(int(share[1]), int(share[2]), "/" not in text)
        elif is_outside and (dashed := _DASHED.search(text)):
            yield Count(int(dashed[1]))
        elif is_outside and (bare := _BARE.fullmatch(text)) and int(bare[1]) < 10:
            yield Count(int(bare[1]), is_plain=False)


def _value(number: str) -> int:
    return int(number) if number.isdigit() else WORDS.index(number) + 1 if number in WORDS else 1
