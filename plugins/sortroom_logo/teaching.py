"""Cutting a sample out of a page or a logo picture."""

import io
from math import sqrt

import cv2
import numpy as np
from PIL import Image

from sortroom import Box, Page, Scan, SortroomError
from sortroom.imaging import channel_spread, darkest_channel, turned
from sortroom_logo import spotting
from sortroom_logo.colours import OTHER_COLOUR, on_white
from sortroom_logo.ink import PRINTED, Array, Rect, closed, inked_area, resized, stretched
from sortroom_logo.letterhead import head_zones
from sortroom_logo.page.inked import InkedPage
from sortroom_logo.page.pieces import LETTER_AREA
from sortroom_logo.samples import artwork
from sortroom_logo.samples.gallery import Gallery
from sortroom_logo.samples.wording import is_heading, wording

# Pixels: the longer side of the smallest picture in which a page could be read.
SMALLEST_PAGE = 600
# Pieces are counted at the area of a square with this side in pixels. A logo with a motto has fewer.
COUNTED_SIZE, MOST_LOGO_PIECES = 1100, 90
# Shares of a logo's box: what its ink covers, and what it fills once its gaps are closed.
# A letterhead and a footer on an otherwise empty page reach neither.
LEAST_COVER, CLUSTER_FILL = 0.07, 0.3
# Share of a logo's size that is looked at around it, to learn the colour of the paper.
PAPER_AROUND = 0.25
# Pixels: the size at which a new sample is tried against the others, as about an inch and a half on a page.
TRIAL_SIZE = 180


def cut_sample(scan: Scan, box: Box | None) -> tuple[Array, Box]:
    """The logo in RGB, upright on white paper, and where it was."""
    page = scan.first_page
    if box is None and _is_logo_picture(page):
        rgb, box = _whole_picture(scan, page), Box(0, 0, 1, 1)
    elif box is None:
        rgb, box = _letterhead(scan, page)
    else:
        rgb = _cut(page, InkedPage.of(page), box)
    if not artwork.renditions(rgb):
        raise SortroomError(
            f"{scan.path}: the sample is too featureless to recognise: blank, a line or a solid blob. "
            "Put a box around the whole logo, or use a clearer picture."
        )
    return rgb, box


def taught_as(rgb: Array, gallery: Gallery) -> str | None:
    """The sender that this sample is already recognised as, were it printed on an empty page."""
    rgb = resized(rgb, TRIAL_SIZE / sqrt(rgb.shape[0] * rgb.shape[1]))
    page = np.pad(rgb, ((TRIAL_SIZE,) * 2, (TRIAL_SIZE,) * 2, (0, 0)), constant_values=255)
    inked = InkedPage(darkest_channel(page), page)
    mark = Rect.of(page).grown(-TRIAL_SIZE)
    guesses = gallery.by_keypoints([spotting.view(inked, mark)]) + gallery.by_outline(inked.ink, [mark])
    for match in spotting.spot(inked, gallery, guesses):
        if match.fit.verified and (match.colour_distance or 0) < OTHER_COLOUR:
            return match.sender
    return None


def as_png(rgb: Array) -> bytes:
    file = io.BytesIO()
    Image.fromarray(rgb if channel_spread(rgb).any() else rgb[..., 0]).save(file, "PNG")
    return file.getvalue()


def _letterhead(scan: Scan, page: Page) -> tuple[Array, Box]:
    inked = InkedPage.of(page)
    for zone in head_zones(inked, 2):
        rgb = _cut(page, inked, box := inked.box(zone.rect.grown(1)))
        if not is_heading(wording(rgb)):
            return rgb, box
    raise SortroomError(f"{scan.path}: no logo was found in the letterhead. Point it out with --box.")


def _is_logo_picture(page: Page) -> bool:
    """Whether it is too small for a page, or all its print is one cluster of a few pieces."""
    grey = page.grey()
    if max(grey.shape) < SMALLEST_PAGE:
        return True
    grey = resized(grey, COUNTED_SIZE / sqrt(grey.size))
    ink = stretched(cv2.subtract(np.full_like(grey, np.percentile(grey, 98)), grey))
    printed = (inked_area(ink).cut(ink) > PRINTED).astype(np.uint8)
    if not printed.size:
        return True  # blank, or white on a clear ground
    sizes = cv2.connectedComponentsWithStats(printed)[2][1:, cv2.CC_STAT_AREA]
    reach = 0.4 * min(printed.shape)
    is_cluster = closed(printed, reach, reach).mean() > CLUSTER_FILL and printed.mean() > LEAST_COVER
    return bool(is_cluster and np.count_nonzero(sizes >= LETTER_AREA) <= MOST_LOGO_PIECES)


def _whole_picture(scan: Scan, page: Page) -> Array:
    try:
        with scan.path.open("rb") as file:  # the page has lost the transparency that white artwork needs
            rgb = artwork.read_picture(file)
    except OSError:  # a PDF
        rgb = page.colour()
    return _limited(artwork.trimmed(rgb))


def _cut(page: Page, inked: InkedPage, box: Box) -> Array:
    """Cut from the page as displayed, on which a box is tight, and then turned."""
    if inked.is_reversed(rect := _pixels(page.upright.from_displayed(box), inked.ink)):
        return cv2.cvtColor(~rect.cut(inked.ink), cv2.COLOR_GRAY2RGB)
    rgb = page.colour()
    rect = _pixels(box, rgb)
    if not rect.area:
        return np.full((1, 1, 3), 255, np.uint8)
    around = rect.grown(round(PAPER_AROUND * sqrt(rect.area))).within(Rect.of(rgb))
    turns = inked.orientation.turns if inked.orientation.is_sure else 0
    return turned(on_white(_limited(rect.cut(rgb)), around.cut(rgb)), turns)


def _pixels(box: Box, picture: Array) -> Rect:
    rows, columns = box.slices(picture.shape)
    return Rect(columns.start, rows.start, columns.stop, rows.stop).within(Rect.of(picture))


def _limited(rgb: Array) -> Array:
    return resized(rgb, min(1.0, artwork.LONGEST / max(rgb.shape)))
