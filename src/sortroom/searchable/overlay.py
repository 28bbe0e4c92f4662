"""Putting invisible words on a PDF page."""

import itertools
from collections.abc import Callable, Sequence

import pikepdf
from pikepdf import Name

from sortroom.searchable.font import ADVANCE, DESCENT, EM, Font, packed
from sortroom.searchable.placing import Invisible

SMALLEST = 0.01  # points, of a word's height or length: less is a box that was cut off at the page's edge
MOST_RISE = 0.4  # points along one word. At 0.5, Poppler cuts it in two
LETTER = (0, 0, 612, 792)  # points: what viewers take for a page that states no size
# Says that all text up to the closing mark stands for one space.
MUTE, UNMUTE = b"/Span <</ActualText ( )>> BDC\n", b"\nEMC"


def add(pdf: pikepdf.Pdf, page: pikepdf.Page, words: Sequence[Invisible], font: Font, *, alone: bool) -> None:
    """`alone` keeps the page's own text, which is still drawn, from being found or copied."""
    fonts = page.resources.get(Name.Font, pikepdf.Dictionary())
    names = (Name(f"/Invisible{number}") for number in itertools.count())
    name = next(
        n for n in names if n not in fonts or fonts[n].objgen == font.object.objgen
    )  # pages share them
    page.add_resource(font.object, Name.Font, name)
    locate = _locator(page)
    shown = "".join(_shown(word, locate, font, name) for word in words)
    # It goes first, where nothing that the page leaves unbalanced can move it.
    page.contents_add(packed(pdf, f"q BT 3 Tr\n{shown}ET Q\n".encode() + MUTE * alone), prepend=True)
    if alone:
        page.contents_add(packed(pdf, UNMUTE))


def turn(page: pikepdf.Page, turns: int) -> None:
    if turns % 4:
        page.Rotate = 90 * ((_turns(page) + turns) % 4)


def _turns(page: pikepdf.Page) -> int:
    return int(int(page.get(Name.Rotate, 0)) / 90) % 4


def _edges(box: pikepdf.Array) -> tuple[float, ...]:
    left, bottom, right, top = map(float, box.as_list())
    return min(left, right), min(bottom, top), max(left, right), max(bottom, top)


def _locator(page: pikepdf.Page) -> Callable[[complex], complex]:
    """Maps from the page as displayed to its own points."""
    media, crop = _edges(page.mediabox), _edges(page.cropbox)
    overlap = (*map(max, media[:2], crop[:2], strict=False), *map(min, media[2:], crop[2:], strict=False))
    left, bottom, right, top = next(b for b in (overlap, media, LETTER) if b[0] < b[2] and b[1] < b[3])
    clockwise = [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]
    origin, across, down = (clockwise[(corner - _turns(page)) % 4] for corner in (0, 1, 3))
    return lambda at: origin + at.real * (across - origin) + at.imag * (down - origin)


def _shown(word: Invisible, locate: Callable[[complex], complex], font: Font, name: Name) -> str:
    """A word stretched over its print, and a space."""
    text, (top, start, end) = word.text, map(locate, word[1:])
    size, length = abs(top - start), abs(end - start)
    if min(size, length) < SMALLEST:
        return ""
    along, base = (end - start) / length, start - DESCENT / EM * (top - start)
    stretch = 100 * length / (size * len(text) * ADVANCE / EM)
    matrix = f"{along.real:.4f} {along.imag:.4f} {-along.imag:.4f} {along.real:.4f} {base.real:.2f}"
    place = f"{name} {size:.2f} Tf {stretch:.2f} Tz {matrix} {base.imag:.2f} Tm"
    if length * min(abs(along.real), abs(along.imag)) <= MOST_RISE:
        return f"{place} {font.encoded(f'{text} ')} Tj\n"
    whole = f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC"
    return f"{place} {whole} {font.encoded(text)} Tj EMC {font.encoded(' ')} Tj\n"
