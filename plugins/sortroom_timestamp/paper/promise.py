"""Which phrases look like a document's date before they are read.

The points are log odds, rounded from a logistic fit on about 400 dated letters and forms. They decide only
what is read and in which order, never which date wins.
"""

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
_BEST_PLACE = 2.7  # points: the most that `_place_points` gives
_WORTH_READING = 4.5  # points: 99 in 100 of the dates fitted have more


def promising(layout: Layout) -> list[Phrase]:
    """Return the phrases worth reading, the likeliest first."""
    phrases = [p for p in layout.phrases if p.length >= _SHORTEST and len(p.glyphs) >= _FEWEST_GLYPHS]
    if layout.is_slip:
        return sorted(phrases, key=_slip_points, reverse=True)
    shapes = ((phrase, _shape_points(phrase, layout)) for phrase in phrases if phrase.length <= _LONGEST)
    points = {
        phrase: shape + _place_points(phrase, layout)
        for phrase, shape in shapes
        if shape + _BEST_PLACE >= _WORTH_READING and not layout.in_paragraph(phrase)
    }
    # The head of a letter comes first, so that the search never stops at a date quoted in its body.
    worth_reading = (phrase for phrase in points if points[phrase] >= _WORTH_READING)
    return sorted(worth_reading, key=lambda phrase: (layout.is_in_body(phrase), -points[phrase]))


def _slip_points(phrase: Phrase) -> float:
    """A till prints its date anywhere, so little counts but being long enough and all digits."""
    return phrase.tall_share + (len(phrase.glyphs) > _NUMERIC_GLYPHS[0]) - phrase.box.y


def _shape_points(phrase: Phrase, layout: Layout) -> float:
    _, _, widths, heights = phrase.glyphs.T.tolist()
    size = min(phrase.size, layout.usual_size)  # slashes are taller than digits
    digits = sum(height >= TALL * size for height in heights[-4:]) / len(heights[-4:])
    all_tall = phrase.tall_share == 1
    return float(
        1.5 * digits
        + 1.0 * (digits == 1)
        + 1.8 * (min(heights[-2:]) >= TALL * size and abs(heights[-1] - heights[-2]) <= _EVEN * size)
        + 1.4 * (digits > 0.7 and _ends_in_a_year(phrase))
        + 1.0 * (digits > 0.7 and phrase.tall_share < 0.8)  # lower case, then digits
        + 1.9 * (digits == 1 and _has_two_slashes(phrase))
        + 3.0 * min((_LONGEST - phrase.length) / (_LONGEST - _DATE_LENGTH), 1)
        - 1.1 * (all_tall and len(widths) > _NUMERIC_GLYPHS[-1])
        - 1.7 * (all_tall and sum(widths) / len(widths) > _DIGIT_WIDTH * phrase.size)
        - 1.8 * (len(widths) < _NUMERIC_GLYPHS[0])
        - 2.3 * (phrase.size < _SMALL_PRINT)
    )


def _place_points(phrase: Phrase, layout: Layout) -> float:
    over, under = layout.clearance(phrase)
    return (
        1.0 * (over >= _CLEAR)
        + 0.8 * (under >= _CLEAR)
        + 0.9 * (phrase.box.x > _RIGHT)
        - 1.2 * (layout.stacked(phrase) > _LIST)
        - 2.1 * layout.is_in_body(phrase)
        - 2.5 * (phrase.box.y < _EDGE)
        - 1.0 * (phrase.box.y > _LETTER_HEAD)
        - 3.9 * phrase.box.y
    )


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
