"""From a sample's picture to the ways in which it may come out in print."""

from dataclasses import dataclass
from math import sqrt
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps

from sortroom.imaging import darkest_channel
from sortroom_logo import poses
from sortroom_logo.colours import colouring
from sortroom_logo.features import Keypoints, keypoints, outline
from sortroom_logo.ink import PRINTED, Array, Rect, blurred, inked_area, opened, resized, stretched
from sortroom_logo.template import MARGIN, PLAIN, SIZE, Template
from sortroom_logo.verify import likeness

# Pixels: pictures are reduced to this longest side, which is several times a template's.
LONGEST = 800
# Keypoints are taken at these multiples of a template's size, as the page's may be coarser or finer.
KEYPOINT_ZOOMS = (0.75, 1.2)
# Likeness above which another way to print the sample adds nothing.
SAME_RENDITION = 0.88
# Share of the print that must survive when light colours drop out.
LEAST_SURVIVING = 0.35
# Share of its intricacy that a mark must keep if it comes out plain, lest it match any outline.
LEAST_DETAIL = 0.8
# Ink level of a solid ground, and the shares of the mark that a drawing on it covers.
GROUND, FIGURE_SHARES = 205, (0.2, 0.6)
# Ornateness of a shaded drawing. Lettering cut out of a ground is less, and vanishes with it.
SHADED = 17.0
# A page may show the emblem or the word mark as a zone of its own. So many parts get an outline,
# if they cover this share of the mark.
MOST_PARTS, SMALLEST_PART = 3, 0.12


@dataclass(frozen=True)
class Rendition:
    """One way to print a sample, with its features in the pixels of its template."""

    template: Template
    keypoints: Keypoints
    parts: Array
    """Rectangles: the whole mark, then its main parts."""
    outlines: Array
    """One for each part."""
    colouring: Array

    def pack(self) -> list[Array]:
        points = self.keypoints
        return [
            self.template.ink,
            points.frames,
            points.descriptors,
            self.parts,
            self.outlines,
            self.colouring,
        ]

    @classmethod
    def unpack(cls, arrays: list[Array]) -> list[Rendition]:
        """The renditions whose packed arrays stand one after the other."""
        packs = (arrays[start : start + 6] for start in range(0, len(arrays), 6))
        return [cls(Template(ink), Keypoints(frames, bytes_), *rest) for ink, frames, bytes_, *rest in packs]


def read_picture(file: IO[bytes]) -> Array:
    """RGB on white paper. White artwork on a clear ground is taken as printed in black."""
    with Image.open(file) as opened:
        image = ImageOps.exif_transpose(opened)
        if image.mode.startswith("I"):  # 16 bits, which Pillow would clip
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA")
    image.thumbnail((LONGEST, LONGEST))
    pixels = np.asarray(image, np.float32)
    colour, cover = pixels[..., :3], pixels[..., 3:] / 255
    visible = np.sum(cover[..., 0] * (darkest_channel(colour) < 255 - PRINTED / 2))
    if cover.min() == 0 and visible < 0.1 * cover.sum():
        colour = np.zeros_like(colour)
    return np.asarray(colour * cover + 255 * (1 - cover), np.uint8)


def trimmed(rgb: Array) -> Array:
    """Without the paper around the mark."""
    area = inked_area(_ink(darkest_channel(rgb)))
    return area.cut(rgb) if area.area else rgb


def renditions(rgb: Array) -> list[Rendition]:
    """The sample as it is and, where that differs, in grey and on a black-and-white copier.

    Empty if the picture is featureless.
    """
    rgb = trimmed(rgb)
    inks = [_ink(darkest_channel(rgb))]
    if Template.of(inks[0]).is_featureless:
        return []
    if colouring(rgb).size:
        for ink in _without_colour(rgb, inks[0]):
            seen = Template.of(ink).ink
            if all(likeness(Template.of(known), seen) < SAME_RENDITION for known in inks):
                inks.append(ink)
    if (figure := _without_ground(inks[0])) is not None:
        inks.append(figure)
    whole, *others = (
        _rendition(area.cut(ink), area.cut(rgb)) for ink in inks if (area := inked_area(ink)).area
    )
    least = min(PLAIN, LEAST_DETAIL * whole.template.intricacy)
    return [whole, *(r for r in others if r.template.intricacy >= least and not r.template.is_featureless)]


def _ink(tones: Array) -> Array:
    paper = max(float(np.percentile(tones, 98)), 160.0)  # a close cut of a solid mark may show no paper
    return stretched(255 - cv2.convertScaleAbs(tones, alpha=255 / paper))


def _without_colour(rgb: Array, ink: Array) -> list[Array]:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    printed = ink > PRINTED
    copies = [mask for mask in (printed, grey < 150) if mask.sum() >= LEAST_SURVIVING * printed.sum()]
    return [_ink(grey), *(mask.astype(np.uint8) * 255 for mask in copies)]


def _without_ground(ink: Array) -> Array | None:
    """The shaded drawing on a solid ground, as a copier that does not see the ground's colour leaves it."""
    size = sqrt(ink.size)
    soft = blurred(ink, size / 40)
    lighter = opened((soft < GROUND).astype(np.uint8), size / 8, size / 8)
    rim = np.concatenate([side.ravel() for side in (soft[2], soft[-3], soft[:, 2], soft[:, -3])])
    contours, _ = cv2.findContours(lighter, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if np.median(rim) < 0.7 * GROUND or not contours:
        return None
    shape = cv2.fillConvexPoly(np.zeros_like(ink), cv2.convexHull(max(contours, key=cv2.contourArea)), (1,))
    if not FIGURE_SHARES[0] < shape.mean() < FIGURE_SHARES[1]:
        return None
    figure = np.asarray(ink * shape)
    return figure if Template.of(inked_area(figure).cut(figure)).ornateness >= SHADED else None


def _rendition(ink: Array, rgb: Array) -> Rendition:
    template = Template.of(ink)
    border = 4 * MARGIN
    double = np.pad(resized(ink, 2 * SIZE / sqrt(ink.size)), border)
    to_template = poses.onto(Rect.of(double).grown(-border), template.rect)
    points = Keypoints.joined([keypoints(double, Rect.of(double), zoom / 2) for zoom in KEYPOINT_ZOOMS])
    points.frames[:, :3] *= poses.scale_of(to_template)
    points.frames[:, :2] += to_template[:2, 2]
    parts = parts_of(template)
    outlines = np.stack([outline(part.cut(template.ink)).ravel() for part in parts])
    return Rendition(template, points, np.array(parts), outlines, colouring(rgb))


def parts_of(template: Template) -> list[Rect]:
    """The whole mark and its largest stretches between blank rows or columns."""
    printed, whole = template.ink > PRINTED, template.rect
    found: set[Rect] = set()
    for axis in (0, 1):
        lines = np.flatnonzero(printed.any(axis=axis))
        for gap in np.argsort(-np.diff(lines), kind="stable")[:1]:
            cut = int(lines[gap + 1])
            if cut - lines[gap] > 1:
                halves = (whole._replace(right=cut), whole._replace(left=cut))
                found.update((whole._replace(bottom=cut), whole._replace(top=cut)) if axis else halves)
    parts = [inked_area(rect.cut(template.ink)).moved(rect.left, rect.top) for rect in sorted(found)]
    parts = [part for part in parts if SMALLEST_PART < part.area / whole.area < 0.9]
    return [whole, *sorted(parts, key=lambda part: -part.area)[:MOST_PARTS]]
