"""The names of months and weekdays, from the CLDR locale data in Babel."""

import re
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cache
from itertools import product

from babel import Locale

from sortroom.words import fold

type Languages = tuple[str, ...]

LANGUAGES = ("en", "de", "fr", "es", "nl", "it", "pt")
FURTHER_LANGUAGES = (
    "de_AT",
    "pl",
    "cs",
    "sk",
    "sv",
    "da",
    "nb",
    "fi",
    "tr",
    "hu",
    "ro",
    "el",
    "ru",
    "uk",
    "lv",
    "lt",
    "et",
    "sl",
    "ca",
)
"""Whose months count only before a year of four digits, since many are other words elsewhere."""
_UNLISTED = {"sept": 9, "mrz": 3, "maerz": 3}  # common, but not in CLDR for every region

_SHORTEST_NAME = 3  # letters
_SHORTEST_GUESS = 5  # letters: one slip in a shorter word makes too many other words
_LIKENESS = 0.82  # difflib's ratio: one wrong letter in six passes, one in five does not


def month_named(word: str, languages: Languages) -> int | None:
    """Return the month that a folded word names, allowing for the characters that look alike."""
    names = _names(languages)
    if word in names or (word.isalpha() and len(word) < _SHORTEST_GUESS):
        return names.get(word)
    pattern = re.compile(re.sub("[il1]", "[il]", re.escape(word).replace("0", "o")))
    return next((month for name, month in names.items() if pattern.fullmatch(name)), None)


def month_resembling(word: str, languages: Languages) -> int | None:
    """Return the month in a folded word that is misread or run together with the one before."""
    names = {name: month for name, month in _names(languages).items() if len(name) > _SHORTEST_NAME}
    if len(word) < _SHORTEST_GUESS:
        return None
    close = get_close_matches(word, names, cutoff=_LIKENESS)
    months = {names[name] for name in close or filter(word.endswith, names)}
    return months.pop() if len(months) == 1 else None


@cache
def weekdays(languages: Languages) -> dict[str, int]:
    """Map the folded names of the weekdays to their numbers, from Monday as 0."""
    return {
        word: day
        for language in reversed(languages)
        for width in ("wide", "abbreviated")
        for day, name in Locale.parse(language).days["format"][width].items()
        for word in _spellings(name)
        if len(word) >= _SHORTEST_NAME
    }


@cache
def _names(languages: Languages) -> dict[str, int]:
    """Map every spelling to its month, leaving out those that could be two (French "jui")."""
    meanings: defaultdict[str, set[int]] = defaultdict(set)
    for language in languages:
        months = Locale.parse(language).months
        for context, width in product(("format", "stand-alone"), ("wide", "abbreviated")):
            for month, name in months[context][width].items():
                for word in _spellings(name):
                    meanings[word].add(month)
                    meanings[word[:_SHORTEST_NAME]].add(month)
                    if language == "lv":  # which dates its letters in the locative
                        meanings[word[:-1] if word.endswith("is") else word[:-1] + "a"].add(month)
    names = {name: months.pop() for name, months in meanings.items() if len(months) == 1}
    return _UNLISTED | names


def _spellings(name: str) -> set[str]:
    """A name folded, and as its capitals fold: Greek ones carry no accent."""
    capitals = re.sub("[\u0301\u0308]", "", unicodedata.normalize("NFD", name.upper()))
    return {fold(spelling).rstrip(".") for spelling in (name, capitals)}
