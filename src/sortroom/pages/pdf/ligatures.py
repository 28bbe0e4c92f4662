"""Glyphs that a PDF's font maps to no letters. Most are ligatures, and only their picture tells which."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache

import pypdfium2 as pdfium
import regex
from pypdfium2 import raw

from sortroom import imaging
from sortroom.findings import Line, Word
from sortroom.imaging import Pixels, Region

UNKNOWN = "\ufffd"
BESIDE_LETTER = regex.compile(r"(?<=\p{Ll})[^a-z ]|[^a-z ](?=\p{Ll})")
NO_CHARACTER = regex.compile(r"(?![\t\r\n])[\p{Cc}\p{Co}\p{Cn}]")
SUBSTITUTE = regex.compile(r"(?<=\p{Ll})\?(?=\p{Ll}+\b(?!=))")  # a question mark in a word, not in a link
GARBLED_SHARE = 0.3  # of the words: ligatures are in under a tenth, so more is a wrong encoding
FEW_WORDS = 5  # with an unknown glyph, which are mended however short the page
MOST_READINGS = 60  # different words on a page, at about 20 ms each: more than dense prose has
MOST_FAILURES = 5  # after these, the glyphs are taken for symbols
LONGEST = 3  # letters in a ligature: ffi
MARGIN = 0.2  # line heights round a word that is read


def marked(text: str, layer: pdfium.PdfTextPage) -> str:
    """The page's characters, with UNKNOWN for each unmapped glyph in a word."""

    def mark(match: regex.Match[str]) -> str:
        at = match.start()
        if NO_CHARACTER.match(match[0]):
            return match[0] if raw.FPDFText_IsHyphen(layer, at) == 1 else UNKNOWN
        if SUBSTITUTE.match(text, at):
            return UNKNOWN
        if raw.FPDFText_HasUnicodeMapError(layer, at) != 1:
            return match[0]
        # PDFium gives the glyph's number instead, which is right in a font that maps nothing but is ASCII.
        letters = (n for n in (at - 1, at + 1) if 0 <= n < len(text) and text[n].islower())
        return match[0] if all(raw.FPDFText_HasUnicodeMapError(layer, n) for n in letters) else UNKNOWN

    return BESIDE_LETTER.sub(mark, text)


def mended(lines: tuple[Line, ...], draw: Callable[[], Pixels]) -> tuple[Line, ...]:
    """Each word with an unknown glyph is read from the page, which is drawn only then."""
    if not any(UNKNOWN in line.text for line in lines):
        return lines
    words = [(word, line.turns) for line in lines for word in line.words]
    broken = {word.text: (word, turns) for word, turns in words if _is_broken(word.text)}
    if len(broken) > max(FEW_WORDS, GARBLED_SHARE * len(words)):
        return lines
    spellings: dict[str, str] = {}
    draw = cache(draw)
    for text, (word, turns) in list(broken.items())[:MOST_READINGS]:
        spellings[text] = _filled(text, _read(word, turns, draw()))
        if sum(UNKNOWN in spelling for spelling in spellings.values()) >= MOST_FAILURES:
            break
    return tuple(
        Line.of([word._replace(text=spellings.get(word.text, word.text)) for word in line.words], line.turns)
        for line in lines
    )


def _is_broken(word: str) -> bool:
    return UNKNOWN in word and any(character.islower() for character in word)


def _read(word: Word, turns: int, page: Pixels) -> str:
    x, y, width, height = (share * side for share, side in zip(word.box, page.shape[1::-1] * 2, strict=True))
    region = Region(x + width / 2, y + height / 2, width, height).turned(-turns)
    region = region.grown(MARGIN * region.height, MARGIN * region.height / 2)
    return imaging.recognise(imaging.cut(page, region)).text.replace(" ", "")


def _filled(word: str, reading: str) -> str:
    """The layer's own letters stand, since OCR may misread those."""
    pieces = []
    for _, start, end, first, last in SequenceMatcher(None, word, reading).get_opcodes():
        own, seen = word[start:end], reading[first:last]
        pieces.append(seen if own == UNKNOWN and 0 < len(seen) <= LONGEST else own)
    return "".join(pieces)
