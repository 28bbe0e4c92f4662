"""Which phrases look like a document's date before they are read.

The points only order the reading. They were set on the dated pages of the `letters` collection.
"""

from __future__ import annotations

from sortroom_timestamp.paper.layout import Layout
from sortroom_timestamp.paper.phrases import TALL, Phrase

# Lengths are in capital heights.
_SHORTEST = 3.0  # 4/7/92
_DATE_LENGTH = 20.0  # September 30, 1991 on a typewriter
_LONGEST = 45.0  # a place and a date, or a label and a date
_CLEAR = 1.2  # blank paper above or below that sets a line off from a block
_FEWEST_GLYPHS = 3
_NUMERIC_GLYPHS = 10  # 12/03/2020: a longer run of tall glyphs is a heading
_DIGIT_WIDTH = 0.8  # capitals are wider
_SAME_TYPE = (0.75, 1.45)  # of the size of the page's usual print
_LETTER_HEAD = 0.6  # of the page's height


def promising(layout: Layout) -> list[Phrase]:
    """Return the phrases worth reading, the likeliest first."""
    long_enough = (p for p in layout.phrases if p.length >= _SHORTEST and len(p.glyphs) >= _FEWEST_GLYPHS)
    if layout.is_slip:
        return sorted(long_enough, key=_slip_points, reverse=True)
    points = {
        p: _points(p, layout) for p in long_enough if p.length <= _LONGEST and not layout.in_paragraph(p)
    }
    return sorted((phrase for phrase in points if points[phrase] > 0), key=points.__getitem__, reverse=True)


def _slip_points(phrase: Phrase) -> float:
    """A till prints its date anywhere, so little counts but being long enough and all digits."""
    return float(phrase.tall.mean()) + (len(phrase.glyphs) >= _NUMERIC_GLYPHS - 4) - phrase.box.y


def _points(phrase: Phrase, layout: Layout) -> float:
    over, under = layout.clearance(phrase)
    _, _, widths, heights = phrase.glyphs.T
    size = min(phrase.size, layout.usual_size)  # slashes are taller than digits
    signs = (
        (3.0, (heights[-4:] >= TALL * size).mean()),  # ends in digits
        (0.7, over >= _CLEAR),
        (0.7, under >= _CLEAR),
        (1.0, phrase.length <= _DATE_LENGTH),
        (-1.5, not _SAME_TYPE[0] <= phrase.size / layout.usual_size <= _SAME_TYPE[1]),
        (-1.0, not phrase.is_regular),
        (
            -1.0,
            phrase.tall.all()
            and (len(widths) > _NUMERIC_GLYPHS or widths.mean() > _DIGIT_WIDTH * phrase.size),
        ),
        (-1.5, layout.prose_top is not None and phrase.top > layout.prose_top),
        (-1.5, phrase.box.y > _LETTER_HEAD),
        (-3.0, phrase.box.y),
    )
    return sum(points * float(sign) for points, sign in signs) - 0.5
