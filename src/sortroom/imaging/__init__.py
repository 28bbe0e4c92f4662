"""The imaging API, for analyzers that work on pixels. docs/plugins.md describes each name.

Importing it loads NumPy and OpenCV, so a plugin does that inside its methods.
"""

from sortroom.imaging.evening import evened, printed_part
from sortroom.imaging.layout import Layout, lines_make_slip
from sortroom.imaging.orientation import Orientation, turned, turned_box
from sortroom.imaging.phrases import TALL, Phrase, find_glyphs, find_ink
from sortroom.imaging.pixels import Pixels, channel_spread, darkest_channel
from sortroom.imaging.ppocr import STRIP_HEIGHT, Reading, cut, detect, is_upside_down, recognise, strip_width
from sortroom.imaging.region import Region
from sortroom.imaging.upright import Upright

__all__ = [
    "STRIP_HEIGHT",
    "TALL",
    "Layout",
    "Orientation",
    "Phrase",
    "Pixels",
    "Reading",
    "Region",
    "Upright",
    "channel_spread",
    "cut",
    "darkest_channel",
    "detect",
    "evened",
    "find_glyphs",
    "find_ink",
    "is_upside_down",
    "lines_make_slip",
    "printed_part",
    "recognise",
    "strip_width",
    "turned",
    "turned_box",
]
