"""Dates as a film camera's date back or a plain overlay prints them: three numbers and little else."""

import re

from sortroom.dates import Grammar, WrittenDate

_GAP = r"(?:[.,] ?| )"
_TIME = r"(?: +\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)?"
_YEAR_FIRST = re.compile(rf"(?P<date>(?P<year>(?:' ?|19|20)\d\d){_GAP}(?P<a>\d\d?){_GAP}(?P<b>\d\d?)){_TIME}")
_YEAR_LAST = re.compile(
    rf"(?P<date>(?P<a>\d\d?){_GAP}(?P<b>\d\d?)(?:{_GAP}|(?='))(?P<year>(?:' ?|19|20)\d\d)){_TIME}"
)
_UNMARKED = re.compile(rf"(?P<a>\d\d?){_GAP}(?P<b>\d\d?){_GAP}(?P<c>\d\d?)")
_APOSTROPHES = str.maketrans('‘’`"*°', "''''''")
FIRST_STAMPS = 1970  # year; the first cameras that printed a date


def imprinted_date(text: str, grammar: Grammar, *, glows: bool) -> WrittenDate | None:
    """Read a text that is nothing but such a date.

    Three bare numbers could be anything, so they count only if they glow as an imprint on film does.
    """
    start = len(text) - len(text.lstrip(" .,:-"))
    plain = text[start:].rstrip(" .").translate(_APOSTROPHES)
    if match := _YEAR_FIRST.fullmatch(plain):
        readings = grammar.year_first(*match.group("year", "a", "b"))
    elif match := _YEAR_LAST.fullmatch(plain):
        readings = grammar.year_last(*match.group("a", "b", "year"))
    elif glows and (match := _UNMARKED.fullmatch(plain)):
        a, b, c = match.groups()
        # A date back pads no day or month with a zero, so "02" can only be the year.
        leads = len(a) == 2 and (len(c) == 1 or (a[0] == "0" and b[0] != "0" and c[0] != "0"))
        readings = grammar.year_first(a, b, c) if leads else grammar.year_last(a, b, c) if len(c) == 2 else {}
    else:
        return None
    readings = {order: day for order, day in readings.items() if day.year >= FIRST_STAMPS}
    end = start + len(match.groupdict().get("date", plain))
    year_is_full = bool(re.search(r"\d{4}", plain))
    return WrittenDate(text[start:end], start, end, readings, year_is_full=year_is_full) if readings else None
