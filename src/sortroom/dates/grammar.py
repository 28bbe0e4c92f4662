"""Find the dates in a line of text, with every reading that each allows."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from sortroom.dates.eastern import eastern_dates
from sortroom.dates.names import (
    FURTHER_LANGUAGES,
    LANGUAGES,
    Languages,
    month_named,
    month_resembling,
    weekdays,
)
from sortroom.dates.times import WrittenTime, find_time
from sortroom.words import fold

CERTAIN = ""
"""The order of a date that is no evidence about others: its month is a word, or its year leads."""

_YEARS = range(1900, 2100)  # four digits outside it are a street number, a postcode or a sum

# A date does not go on into more digits, unless they are a time that has lost its space.
_BEFORE = r"(?:(?<![\d])(?<!\d[./-])(?<!\d:)|(?<=\d:\d\d)|(?<=\d{3}/)(?=\d\d?\.\d\d?\.\d{4}))"
_AFTER = r"(?=\d\d? ?: ?\d\d|(?![\d%]|[./-]\d))"
_AFTER_SHORT = r"(?=\d\d:\d\d|(?![\d%]|[./,:-]\d))"
_SPACED_YEAR = r"(?:1 ?9 ?[1-9]|2 ?0 ?\d) ?\d(?!\d? ?:)"  # stamps and typewriters space digits unevenly
_LONG_YEAR = rf"(?:(?:19|20)\d\d(?!:\d\d(?!:))|{_SPACED_YEAR})"  # 2018:36 is a short year and a time
_YEAR = rf"(?P<year>{_LONG_YEAR}{_AFTER}|'? ?\d\d{_AFTER_SHORT}|'\d\d(?=\d:\d\d))"
_FULL_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>[0-3] ?\d|\d)(?: ?(?:st|nd|rd|th|er|ste|o\b|°))?"
_WORD = r"(?P<word>(?:0(?=[ck]t)|[^\W\d_])(?:[^\W\d_]|[01](?=[^\W\d_]|1? \d\d?,)){2,})"
_GAP = r"[ .,/-]{0,3}"
_MARK = r"(?: ?[./,-] ?)"

_NAMED = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_WORD} +{_DAY} +\d\d:\d\d:\d\d(?: [a-z]{{3,4}})? {_FULL_YEAR}",  # C's ctime
        rf"(?<![\d:]){_DAY}{_GAP}(?:day ?of ?|of |de ?(?![cz]))?{_WORD}{_GAP}(?:del? ?)?{_YEAR}",
        rf"{_WORD}[ .,/-]{{0,3}}{_DAY}[ .,;:/-]{{0,4}}(?={_SPACED_YEAR}){_YEAR}",
        rf"{_WORD}[ .,/-]{{0,3}}{_DAY}(?:[ .,/-]{{1,3}}|(?=')){_YEAR}",
        rf"(?<!\d){_FULL_YEAR}{_GAP}(?:m\. ?)?{_WORD}{_GAP}{_DAY}(?![\d:])",
        rf"(?<!\d){_FULL_YEAR}{_GAP}gada {_DAY}{_GAP}{_WORD}",  # Latvian
    )
)
_YEAR_FIRST = re.compile(
    rf"{_BEFORE}(?P<year>(?:19|20)\d\d|'\d\d){_MARK}(?P<month>\d\d?){_MARK}(?P<day>\d\d?){_AFTER}"
)
_YEAR_LAST = re.compile(
    rf"{_BEFORE}(?P<first>\d\d?)(?P<one>{_MARK}|:(?=\d\d[./]\d{{4}}))(?P<second>\d\d?)"
    rf"(?P<two>{_MARK}| ?(?=')){_YEAR}"
)
# "April 11, 19" and "11 April 19, 63" are what a smudge leaves of a longer year.
_CLIPPED_YEAR = re.compile(r".*(?:[a-z].*\d, ?(?:19|20)(?!.*\d:\d\d)|(?<!\d)(?:19|20)[ ,.]+\d\d(?![:.\d]))")
_SLIPS = re.compile(  # letters read for digits; old typewriters have no 1 at all
    r"(?<=[\d/])[oli|](?=[\d/])|(?<![a-z])[oli](?=\d)|(?<=\d\d\d)[oli](?![a-z])"
    r"|(?:(?<=[ \d])|(?<= l))l(?=l?, ?\d{4})"
)
_WORD_BEFORE = re.compile(r"([a-z]+(?:-feira)?)[., ]{0,3}(?:den |the )?$")
_DIGIT_FOR = {"o": "0", "l": "1", "i": "1", "|": "1"}
_VARIANTS = {  # one character for one, so that positions stay valid
    **str.maketrans("\u2018\u2019`~\u2013\u2014\u2212\xa0\u202f\u3000ºª", "''''---   oa"),
    **{0xFEE0 + code: code for code in range(0x21, 0x7F)},  # ASCII at full width
}


@dataclass(frozen=True)
class WrittenDate:
    """A date as it stands in a text. `readings` maps each order that fits to the day it gives."""

    text: str
    start: int
    end: int
    readings: Mapping[str, date]
    month_is_word: bool = False
    year_is_full: bool = True

    @property
    def days(self) -> frozenset[date]:
        """The days that it could mean."""
        return frozenset(self.readings.values())


@dataclass(frozen=True)
class Grammar:
    """What it takes to read dates: the month names, the day it is, and the user's usual order."""

    languages: Languages = LANGUAGES
    order: str | None = None
    today: date = field(default_factory=date.today)

    def dates(self, text: str) -> list[WrittenDate]:
        """Return the dates in a line, from left to right."""
        text = unicodedata.normalize("NFC", text)
        plain = fold(text.translate(_VARIANTS))
        repaired = _SLIPS.sub(lambda slip: _DIGIT_FOR[slip[0]], plain)
        found: list[WrittenDate] = []
        candidates = [] if plain.isascii() else [*self._eastern(text, plain)]
        if sum(map(str.isdigit, repaired)) >= 3:
            candidates += [*self._numeric(text, repaired), *self._named(text, repaired)]
        for written in sorted(candidates, key=lambda written: not written.year_is_full):
            apart = all(written.start >= other.end or written.end <= other.start for other in found)
            if written.readings and apart:
                found.append(written)
        in_order = sorted(found, key=lambda written: written.start)
        return [self._with_weekday(text, plain, written) for written in in_order]

    def day(self, year: str, month: int, day: int) -> date | None:
        """Return the day if there is one. A two-digit year never lands in the future."""
        digits = re.sub(r"\D", "", year)
        number = int(digits)
        if len(digits) == 2:
            number += self.today.year // 100 * 100
            if (number, month, day) > self.today.timetuple()[:3]:
                number -= 100
        try:
            return date(number, month, day) if number in _YEARS else None
        except ValueError:
            return None

    def year_last(self, first: str, second: str, year: str) -> dict[str, date]:
        """Read three numbers that end with a year, or may begin with one of two digits."""
        one, two = int(first), int(second)
        readings = _possible(DMY=self.day(year, two, one), MDY=self.day(year, one, two))
        could_lead = len(first) == len(year) == 2
        if could_lead and (self.order == "YMD" or not readings):
            readings |= _possible(YMD=self.day(first, two, int(year)))
        return readings

    def year_first(self, year: str, month: str, day: str) -> dict[str, date]:
        """Read three numbers that are known to begin with the year."""
        return _possible(**{CERTAIN: self.day(year, int(month), int(day))})

    def _with_weekday(self, text: str, plain: str, written: WrittenDate) -> WrittenDate:
        """Take in the weekday before a date. It rules out the readings that fall on another."""
        match = _WORD_BEFORE.search(plain, 0, written.start)
        weekday = weekdays(self.languages).get(match[1]) if match else None
        if match is None or weekday is None:
            return written
        readings = {order: day for order, day in written.readings.items() if day.weekday() == weekday}
        start = match.start()
        return replace(
            written, text=text[start : written.end], start=start, readings=readings or written.readings
        )

    def _eastern(self, text: str, plain: str) -> Iterator[WrittenDate]:
        for match, year, month, day in eastern_dates(plain):
            yield WrittenDate(
                text[slice(*match.span())], *match.span(), _possible(**{CERTAIN: self.day(year, month, day)})
            )

    def _numeric(self, text: str, plain: str) -> Iterator[WrittenDate]:
        for match in _YEAR_FIRST.finditer(plain):
            yield _written(text, match, self.year_first(*match.group("year", "month", "day")))
        for match in _YEAR_LAST.finditer(plain):
            marks = {match["one"].strip(), match["two"].strip()} - {""}
            # A full year is enough to trust misread marks: "1,20.45" is more likely a sum.
            if _is_full(match["year"]) or (len(marks) == 1 and marks != {","}):
                first, second, year = match.group("first", "second", "year")
                yield _written(text, match, self.year_last(first, second, year.strip()))

    def _named(self, text: str, plain: str) -> Iterator[WrittenDate]:
        for match in (match for pattern in _NAMED for match in pattern.finditer(plain)):
            word, is_full = match["word"], _is_full(match["year"])
            month = month_named(word, self.languages) or month_named(word.removesuffix("de"), self.languages)
            if month is None and is_full:
                month = month_named(word, FURTHER_LANGUAGES) or month_resembling(word, self.languages)
            if not is_full and _CLIPPED_YEAR.match(plain, match.start()):
                continue
            if month is not None:
                day = self.day(match["year"], month, int(match["day"].replace(" ", "")))
                yield _written(text, match, _possible(**{CERTAIN: day}))


def time_beside(text: str, written: WrittenDate) -> WrittenTime | None:
    """Return the time that follows a date, stands inside it, or else comes before it."""
    return (
        find_time(text, written.end)
        or find_time(text, written.start, written.end)
        or find_time(text, 0, written.start)
    )


def _written(text: str, match: re.Match[str], readings: dict[str, date]) -> WrittenDate:
    start, end = match.span()
    month_is_word = "word" in match.groupdict()
    return WrittenDate(text[start:end], start, end, readings, month_is_word, _is_full(match["year"]))


def _is_full(year: str) -> bool:
    return sum(map(str.isdigit, year)) == 4


def _possible(**readings: date | None) -> dict[str, date]:
    return {order: day for order, day in readings.items() if day is not None}
