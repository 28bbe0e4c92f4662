"""Rejoining l e t t e r - s p a c e d words, without fusing the cells of a table."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from sortroom.findings import Line, Word

SPACED = re.compile(r"(?<!\S)\S \S \S(?!\S)")
WIDEST_TRACKING = 0.75  # line heights between letters: a typewriter's space is 0.55, and cells lie wider
WORD_GAP = 1.3, 0.1  # times the gap between letters, plus line heights: a wider gap parts two words
FEWEST_LETTERS = 4  # in a word that shows a line to be letter-spaced: three may be sizes or initials
VOWELS = frozenset("aeiouyæøœıαεηιουωаеиоуыэюяіє")
VOWEL_SHARE = 1 / 8  # of a word's letters, as in "Schrifts": the initials of weekdays have fewer
GRADES = frozenset("abcdefxyno")  # marks, options and ticks, of which rows are made
NUMBER = re.compile(r"(?=.*\d\d)\D{0,3}\d+([.,:/-]\d+)+\D?")  # a date or an amount, which no row of cells is


def rejoined(lines: Sequence[Line], size: tuple[float, float]) -> tuple[Line, ...]:
    """`size` is the page's width and height, in any unit."""
    groups = {line: _groups(line, size) for line in lines if SPACED.search(line.text)}
    spaced = {line for line, each in groups.items() if any(map(_is_word, each))}
    if 2 * len(spaced) > len(lines):  # the whole page is set so, its numbers and short words too
        spaced |= {line for line, each in groups.items() if not _is_row(each)}
    return tuple(
        Line.of([_fused(group) for group in groups[line]], line.turns) if line in spaced else line
        for line in lines
    )


def _groups(line: Line, size: tuple[float, float]) -> list[list[Word]]:
    """The line's words, with the single characters that lie evenly close in one group."""
    gaps = [_gap(line, *pair, size) for pair in pairwise(line.words)]
    single = [len(word.text) == 1 for word in line.words]
    for n in range(2, len(single) - 2):  # a kerned pair or a ligature among them
        single[n] |= len(line.words[n].text) == 2 and all(single[n - 2 : n] + single[n + 1 : n + 3])
    links = [a and b and gap < WIDEST_TRACKING for gap, (a, b) in zip(gaps, pairwise(single), strict=True)]
    usual = median_low([gap for gap, link in zip(gaps, links, strict=True) if link] or [0])
    groups = [[word] for word in line.words[:1]]
    for word, gap, link in zip(line.words[1:], gaps, links, strict=True):
        if link and gap <= WORD_GAP[0] * max(usual, 0) + WORD_GAP[1]:
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _gap(line: Line, one: Word, other: Word, size: tuple[float, float]) -> float:
    """In line heights."""
    a, b = one.box, other.box
    if line.turns % 2:
        gap, height = max(b.y - a.bottom, a.y - b.bottom) * size[1], line.box.width * size[0]
    else:
        gap, height = max(b.x - a.right, a.x - b.right) * size[0], line.box.height * size[1]
    return gap / height if height else WIDEST_TRACKING


def _is_word(group: list[Word]) -> bool:
    if len(group) < FEWEST_LETTERS - 1:
        return False
    text = "".join(word.text for word in group)
    letters = [c for c in unicodedata.normalize("NFD", text.lower()) if c.isalpha()]
    if not any(c.islower() for c in letters):  # digits, or a script that has no capitals and shows no vowels
        return len(set(letters)) >= FEWEST_LETTERS - 1 or bool(NUMBER.fullmatch(text))
    is_alphabet = all(ord(b) - ord(a) == 1 for a, b in pairwise(letters))
    if len(letters) < FEWEST_LETTERS or len(set(letters)) < 3 or is_alphabet or GRADES.issuperset(letters):
        return False
    return sum(letter in VOWELS for letter in letters) >= VOWEL_SHARE * len(letters)


def _is_row(groups: list[list[Word]]) -> bool:
    """Whether nothing parts the characters into words: no wider gap, and no small letter."""
    return len(groups) == 1 and all(word.text.isupper() or word.text.isdigit() for word in groups[0])


def _fused(group: list[Word]) -> Word:
    whole = Line.of(group)
    return Word("".join(word.text for word in group), whole.box, whole.confidence)
