"""A PDF page's own text, and whether it can be trusted."""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache
from itertools import repeat

import pypdfium2 as pdfium
from pypdfium2 import raw

from sortroom.findings import Box, Line, Word
from sortroom.pages.pdf import ligatures

COLUMN_GAP = 1.5  # in line heights: a wider gap parts two runs of text
OVERLAY_WORDS = 30  # fewer over a scan are a watermark or a page label, not its text
SOUND_SHARE = 0.75  # of words that look like words; text with a wrong encoding reaches about half
GRID = 100_000  # PDFium maps page points to whole device pixels
BREAK = "\x02"  # PDFium's mark in place of a hyphen and the line's end after it

Edges = list[float]
"""Left, bottom, right and top, in the page's points."""


def _locator(page: pdfium.PdfPage) -> Callable[[Edges], Box]:
    """Maps to the page as displayed. PDFium is asked for three points, as there can be thousands of words."""
    place = pdfium.PdfPosConv(page, (0, 0, GRID, GRID, 0))
    origin, right, down = (complex(*place.to_page(*at)) for at in ((0, 0), (GRID, 0), (0, GRID)))
    across, downward = right - origin, down - origin

    def locate(edges: Edges) -> Box:
        one, other = complex(edges[0], edges[1]) - origin, complex(edges[2], edges[3]) - origin
        x, right = sorted(((one / across).real, (other / across).real))
        y, bottom = sorted(((one / downward).real, (other / downward).real))
        if min(x, y) < 0 or max(right, bottom) > 1:
            return Box.around([(x, y), (right, bottom)])
        return Box(x, y, right - x, bottom - y)

    return locate


def read(page: pdfium.PdfPage) -> tuple[Line, ...]:
    """Runs of words in the order of the layer, parted at line ends and column gaps."""
    runs: list[tuple[list[Word], int]] = []
    span: Edges = []
    locate, rotation = _locator(page), page.get_rotation()
    with closing(page.get_textpage()) as layer:
        codes = map(raw.FPDFText_GetUnicode, repeat(layer.raw), range(layer.count_chars()))
        text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        text = ligatures.marked(text, layer)
        for word in re.finditer(rf"[^\s{BREAK}]+{BREAK}?|{BREAK}", text):
            edges = _spanning(_edges(layer, word.start()), _edges(layer, word.end() - 1))
            if runs and text[word.start() - 1] not in f"\r\n{BREAK}" and _adjacent(span, edges):
                span = _spanning(span, edges)
            else:
                slant = math.degrees(raw.FPDFText_GetCharAngle(layer, word.start()))
                runs.append(([], round(-(slant + rotation) / 90) % 4))
                span = edges
            runs[-1][0].append(Word(_clean(word[0]), locate(edges)))
    return tuple(Line.of(words, turns) for words, turns in runs)


def _edges(layer: pdfium.PdfTextPage, character: int) -> Edges:
    raw.FPDFText_GetLooseCharBox(layer.raw, character, box := raw.FS_RECTF())
    return [box.left, box.bottom, box.right, box.top]


def _spanning(a: Edges, b: Edges) -> Edges:
    return [min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])]


def _adjacent(run: Edges, word: Edges) -> bool:
    gap = max(word[0] - run[2], run[0] - word[2], word[1] - run[3], run[1] - word[3])
    return gap < COLUMN_GAP * min(word[3] - word[1], max(word[2] - word[0], run[2] - run[0]))


def _clean(word: str) -> str:
    """Join surrogate pairs, undo ligatures and give a broken word its hyphen back."""
    if word.isascii() and word.isprintable():
        return word
    joined = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFKC", re.sub("\ufffe|\xad(?=.)", "", joined.replace(BREAK, "-")))


@lru_cache(4096)
def _looks_like_a_word(word: str) -> bool:
    if "\ufffd" in word or not word.isprintable():
        return False
    letters = [c for c in unicodedata.normalize("NFD", word) if c.isalpha()]
    scripts = {unicodedata.name(c, "?").split()[0] for c in letters}
    if "LATIN" not in scripts:
        return bool(letters)
    return len(scripts) == 1 and not set(letters).isdisjoint("aeiouyAEIOUY")


def is_sound(lines: tuple[Line, ...], *, over_scan: bool) -> bool:
    words = [word for line in lines for word in line.text.split()]
    if over_scan and len(words) < OVERLAY_WORDS:
        return False
    # Each word counts once, since a table may repeat an abbreviation in every row.
    judged = {w for w in words if len(w) >= 4 and not any(c.isdigit() for c in w) and len(set(w)) > 2}
    if not judged:
        return all(word.isprintable() and "\ufffd" not in word for word in words)
    return sum(map(_looks_like_a_word, judged)) >= SOUND_SHARE * len(judged)
