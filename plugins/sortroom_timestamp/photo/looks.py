"""Where the detector is pointed: at the whole picture, at what saliency proposes, and along the edges."""

from collections.abc import Iterator

from sortroom.imaging import Pixels, Region
from sortroom_timestamp.photo.attention import Attention
from sortroom_timestamp.photo.film import glow
from sortroom_timestamp.windows import lines_in, view_of

# Lengths in pixels that the detector sees, which set what it costs.
_WHOLE_SIDE = 512
_PROPOSAL_SIDE = 384
_BAND_SIDE = 832
_MARGIN = 0.015  # of the picture's length: the detector misses text that touches the edge
_BAND = 0.06  # of the picture's length: trail and security cameras print within half of this
_PROPOSAL_SHAPE = 4  # length over height of the window round a proposal


def whole(image: Pixels, turns: int = 0) -> list[Region]:
    """Return the lines found in the whole picture, seen from some quarter turns round."""
    margin = _MARGIN * max(image.shape)
    window = _frame(image).grown(margin, margin).turned(turns)
    return next(_detections(image, window, _WHOLE_SIDE))


def closer(image: Pixels, attention: Attention) -> Iterator[list[Region]]:
    """Yield the lines found by each further look, the likeliest look first."""
    if attention.is_cutting:
        yield from _detections(image, _frame(image), _PROPOSAL_SIDE)
    for proposal in attention.proposals():
        length = max(2 * proposal.length, 0.3 * max(image.shape))  # the brightest digits may be only a part
        window = Region(proposal.x, proposal.y, length, length / _PROPOSAL_SHAPE, proposal.angle)
        yield from _detections(image, window, _PROPOSAL_SIDE)
    frame = _frame(image)
    is_portrait = frame.height > frame.length
    if is_portrait:  # it may be a print on its side, and the detector misses faint lines that stand on end
        yield whole(image, 1)
    for turns in (0, 1) if is_portrait else (0,):
        lying = frame.turned(turns)
        for side in (-1, 1):
            x, y = (frame.x, frame.y) + side * lying.axes[1] * (lying.height / 2 - _MARGIN * lying.length)
            band = Region(x, y, lying.length * (1 + 2 * _MARGIN), _BAND * lying.length, lying.angle)
            yield next(_detections(image, band, _BAND_SIDE))


def _frame(image: Pixels) -> Region:
    height, width = image.shape[:2]
    return Region(width / 2, height / 2, width, height)


def _detections(image: Pixels, window: Region, side: int) -> Iterator[list[Region]]:
    """Detect in a window in colour and then, if asked for more, by its glow."""
    view = view_of(image, window, side)
    yield lines_in(view, window)
    if (warm := glow(view)) is not None:
        yield lines_in(warm, window)
