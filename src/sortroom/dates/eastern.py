"""Dates in Chinese, Japanese and Korean, whose every number is followed by its unit."""

import re
from collections.abc import Iterator

ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}  # the year before each began
_NUMERALS = str.maketrans("〇零元一二三四五六七八九", "001123456789")
_NUMBER = r" ?([\d〇零元一二三四五六七八九十]{1,4}) ?"
_DATE = re.compile(rf"(?:({'|'.join(ERAS)}) ?|(?<!\d)(?! )){_NUMBER}[年년]{_NUMBER}[月월]{_NUMBER}[日号일]?")


def eastern_dates(text: str) -> Iterator[tuple[re.Match[str], str, int, int]]:
    """Each with its year, month and day."""
    for match in _DATE.finditer(text):
        year, month, day = map(_number, match.groups()[1:])
        yield match, f"{year + ERAS.get(match[1], 0):02}", month, day


def _number(written: str) -> int:
    tens, ten, ones = written.translate(_NUMERALS).rpartition("十")
    return 10 * int(tens.replace("十", "") or 1) + int(ones or 0) if ten else int(ones)
