"""Which phrases look like a document's date before they are read.

The points are log odds, from `python -m benchmarks.dates.fit`. They decide only what is read and in which
order, never which date wins.
"""

import json
from importlib.resources import files

import numpy as np

from sortroom.imaging import TALL, Layout, Phrase

# Lengths are in capital heights.
_SHORTEST = 3.0  # 4/7/92
_DATE_LENGTH = 20.0  # September 30, 1991 on a typewriter
_LONGEST = 45.0  # a place and a date, or a label and a date
_YEAR_LENGTHS = (2.2, 4.4)
_SPACE = 0.3  # the narrowest between words
_CLEAR = 1.2  # blank paper above or below that sets a line off from a block
_DIGIT_WIDTH = 0.8  # capitals are wider
_EVEN = 0.15  # between the heights of two digits
_SLASH_DROP = 0.08  # below the line

_FEWEST_GLYPHS = 3
_NUMERIC_GLYPHS = range(5, 11)  # from 4/7/92 to 12/03/2020: a longer run of tall glyphs is a heading
_SMALL_PRINT = 10  # pixels: seven points
_LIST = 4  # phrases that start one under another
_EDGE, _LETTER_HEAD = 0.06, 0.6  # of the page's height
_RIGHT = 0.4  # of its width
_FITTED = json.loads(files(__package__).joinpath("promise.json").read_bytes())


def promising(layout: Layout) -> list[Phrase]:
    """Return the phrases worth reading, the likeliest first."""
    if layout.is_slip:
        return sorted(filter(_is_long_enough, layout.phrases), key=_slip_points, reverse=True)
    # Its place is dear to work out, so a phrase must first have the shape.
    shapes = ((p, _points(shape_cues(p, layout))) for p in layout.phrases if could_be_date(p))
    points = {
        phrase: shape + _points(place_cues(phrase, layout))
        for phrase, shape in shapes
        if shape >= _FITTED["least shape"] and not layout.in_paragraph(phrase)
    }
    # The head of a letter comes first, so that the search never stops at a date quoted in its body.
    worth_reading = (phrase for phrase in points if points[phrase] >= _FITTED["least"])
    return sorted(worth_reading, key=lambda phrase: (layout.is_in_body(phrase), -points[phrase]))


def could_be_date(phrase: Phrase) -> bool:
    return _is_long_enough(phrase) and phrase.length <= _LONGEST


def _is_long_enough(phrase: Phrase) -> bool:
    return phrase.length >= _SHORTEST and len(phrase.glyphs) >= _FEWEST_GLYPHS


def _points(cues: dict[str, float]) -> float:
    return float(sum(_FITTED["weights"][name] * value for name, value in cues.items()))


def _slip_points(phrase: Phrase) -> float:
    """A till prints its date anywhere, so little counts but being long enough and all digits."""
    return phrase.tall_share + (len(phrase.glyphs) > _NUMERIC_GLYPHS[0]) - phrase.box.y


def shape_cues(phrase: Phrase, layout: Layout) -> dict[str, float]:
    _, _, widths, heights = phrase.glyphs.T.tolist()
    size = min(phrase.size, layout.usual_size)  # slashes are taller than digits
    digits = sum(height >= TALL * size for height in heights[-4:]) / len(heights[-4:])
    all_tall = phrase.tall_share == 1
    return {
        "ends tall": digits,
        "ends in four tall": digits == 1,
        "ends even": min(heights[-2:]) >= TALL * size and abs(heights[-1] - heights[-2]) <= _EVEN * size,
        "ends in a year": digits > 0.7 and _ends_in_a_year(phrase),
        "lower case, then digits": digits > 0.7 and phrase.tall_share < 0.8,
        "two slashes": digits == 1 and _has_two_slashes(phrase),
        "short": min((_LONGEST - phrase.length) / (_LONGEST - _DATE_LENGTH), 1),
        "heading": all_tall and len(widths) > _NUMERIC_GLYPHS[-1],
        "wide capitals": all_tall and sum(widths) / len(widths) > _DIGIT_WIDTH * phrase.size,
        "few glyphs": len(widths) < _NUMERIC_GLYPHS[0],
        "small print": phrase.size < _SMALL_PRINT,
    }


def place_cues(phrase: Phrase, layout: Layout) -> dict[str, float]:
    over, under = layout.clearance(phrase)
    return {
        "clear above": over >= _CLEAR,
        "clear below": under >= _CLEAR,
        "right": phrase.box.x > _RIGHT,
        "in a list": layout.stacked(phrase) > _LIST,
        "in the body": layout.is_in_body(phrase),
        "at the edge": phrase.box.y < _EDGE,
        "low": phrase.box.y > _LETTER_HEAD,
        "depth": phrase.box.y,
    }


def _ends_in_a_year(phrase: Phrase) -> bool:
    x, _, widths, _ = phrase.glyphs.T
    gaps = x[1:] - (x + widths)[:-1]
    spaces = np.flatnonzero(gaps >= max(_SPACE * phrase.size, 1.8 * np.sort(gaps)[len(gaps) // 2]))
    return bool(
        spaces.size
        and _YEAR_LENGTHS[0] <= (phrase.right - x[spaces[-1] + 1]) / phrase.size <= _YEAR_LENGTHS[1]
    )


def _has_two_slashes(phrase: Phrase) -> bool:
    _, y, widths, heights = phrase.glyphs[-_NUMERIC_GLYPHS[-1] :].T
    feet = y + heights
    hanging = feet > np.sort(feet)[len(feet) // 2] + _SLASH_DROP * phrase.size
    return bool(np.sum(hanging & (heights >= heights.mean()) & (widths < _DIGIT_WIDTH * heights)) == 2)
