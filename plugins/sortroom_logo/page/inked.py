"""One page as the logo methods see it: upright, and as ink."""

from functools import cached_property
from math import sqrt

import cv2

from sortroom import Box, Page
from sortroom.imaging import Orientation, Upright, darkest_channel
from sortroom_logo import poses
from sortroom_logo.colours import on_white
from sortroom_logo.ink import Array, Rect
from sortroom_logo.page.background import page_ink, reverse_dark_panels
from sortroom_logo.page.pieces import Pieces
from sortroom_logo.page.zones import Zone, find_zones

# The working view. At this resolution a logo half an inch wide still fills most of a template.
DPI = 120
# Pixels: A4 and Legal fit. Larger paper, which is mostly a photo's guessed size, is reduced.
LARGEST_VIEW = 1_750_000


class InkedPage:
    def __init__(self, tones: Array, rgb: Array | None = None, upright: Upright | None = None) -> None:
        """`upright` is the view that the pixels come from, unless they were made up."""
        self.ink = page_ink(tones)
        self._dark_panels = reverse_dark_panels(self.ink)
        self.rgb = rgb
        self._upright = upright
        self.orientation = upright.orientation if upright else Orientation()

    @classmethod
    def of(cls, page: Page) -> InkedPage:
        dpi, upright = min(DPI, sqrt(LARGEST_VIEW / (page.inches[0] * page.inches[1]))), page.upright
        if not page.is_colour:
            return cls(upright.grey(dpi=dpi), None, upright)
        rgb = upright.colour(dpi=dpi)
        return cls(darkest_channel(rgb), rgb, upright)

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.ink)

    @cached_property
    def zones(self) -> list[Zone]:
        return find_zones(self.pieces)

    def box(self, rect: Rect) -> Box:
        """Where a rectangle lies on the page as displayed."""
        height, width = self.ink.shape
        box = Box.around([(rect.left / width, rect.top / height), (rect.right / width, rect.bottom / height)])
        return self._upright.to_displayed(box) if self._upright else box

    def is_reversed(self, rect: Rect) -> bool:
        """Whether the print there is white on a dark band."""
        return any(rect.share_in(panel) > 0.5 for panel in self._dark_panels)

    def picture(self, rect: Rect, pose: Array) -> Array:
        """What lies under `rect` of a template in this pose, in RGB on white paper."""
        pose = pose @ poses.similarity(1, 0, complex(rect.left, rect.top))
        place = poses.placed(rect.moved(-rect.left, -rect.top), pose)
        if self.rgb is None or self.is_reversed(place):
            return cv2.cvtColor(
                255 - poses.patch(self.ink, pose, (rect.height, rect.width)), cv2.COLOR_GRAY2RGB
            )
        around = place.grown(DPI // 8).within(Rect.of(self.ink)).cut(self.rgb)
        return on_white(poses.patch(self.rgb, pose, (rect.height, rect.width), paper=255), around[::2, ::2])
