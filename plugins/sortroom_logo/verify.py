"""The strict half of recognition: align a template with the page, then compare every part of it."""

from dataclasses import dataclass
from math import sqrt

import cv2
import numpy as np

from . import poses
from .ink import Array, band, blurred
from .template import MARGIN, Template, detail

# Alignment, coarse to fine: reduction, iterations, and the correlation below which it gives up.
STAGES = ((2, 15, 0.4), (1, 8, 0.35))
# Sigmas in pixels of the band that is aligned. It is wider than the one compared, to pull from afar.
ALIGNED_BAND = (1.1, 4.4)
# Longer axis over shorter. A fax at normal resolution or a photo at 35 degrees stays under it.
MOST_STRETCH = 1.35
# Likeness needed by marks of these intricacies. Chance likeness falls as detail grows.
INTRICACIES, LIKENESS_NEEDED = (5.0, 9.0, 16.0), (0.82, 0.65, 0.47)
# Share of full ink within which two pixels agree, and the sigma in pixels of the area of one letter.
INK_TOLERANCE, LETTER = 0.25, 4.0
# Conflict above which a letter or figure has been replaced. Worn copies stay under it.
MOST_CONFLICT = 0.028
# Share of an ornate drawing that may conflict. Crests are reissued with another monogram or motto.
ORNATE_LEEWAY = 0.12
# Detail per pixel that is added to both sides of a correlation, so that two blank areas agree.
BLANK_DETAIL = 0.004


@dataclass(frozen=True)
class Fit:
    pose: Array
    likeness: float
    """Correlation of the detail, in the whole mark or in its core, whichever is lower."""
    close: bool
    """Whether the likeness is enough for a mark of this intricacy."""
    conflicts: bool
    """Whether some part has been replaced by other print."""

    @property
    def verified(self) -> bool:
        return self.close and not self.conflicts


def fit(template: Template, ink: Array, guess: Array) -> Fit | None:
    """Compare a template with the page near a guessed pose. None if they are nothing alike."""
    pose = _aligned(template, ink, guess)
    if pose is None:
        return None
    seen = poses.patch(ink, pose, template.ink.shape)
    alike = likeness(template, seen)
    needed = float(np.interp(template.intricacy, INTRICACIES, LIKENESS_NEEDED))
    return Fit(pose, alike, alike >= needed, _conflicts(template, seen))


def likeness(template: Template, seen: Array) -> float:
    """How alike a template and a picture of the same shape are, up to 1."""
    strokes = detail(seen)
    return min(_correlation(template.detail[part], strokes[part]) for part in (template.body, template.core))


def _correlation(first: Array, second: Array) -> float:
    blank = BLANK_DETAIL * max(len(first), 1)
    return (float(first @ second) + blank) / sqrt((first @ first + blank) * (second @ second + blank))


def conflict(template: Template, seen: Array) -> Array:
    """Where ink is missing and other ink has been added in one place.

    Fading only takes ink away, and stamps, dirt and bold copies only add it. A different letter does both.
    """
    difference = blurred(template.ink.astype(np.float32) - seen, 0.6) / 255 * template.body
    missing, added = (
        blurred(np.maximum(side - INK_TOLERANCE, 0), LETTER) for side in (difference, -difference)
    )
    return np.asarray(np.minimum(missing, added))


def _conflicts(template: Template, seen: Array) -> bool:
    share = float(np.mean(conflict(template, seen)[template.body] > MOST_CONFLICT))
    return share > 0 and not (share < ORNATE_LEEWAY and template.is_ornate)


def _aligned(template: Template, ink: Array, pose: Array) -> Array | None:
    """Enhanced correlation coefficient maximisation (Evangelidis and Psarakis, 2008)."""
    for factor, iterations, needed in STAGES:
        wanted = _reduced(template.ink, factor)
        height, width = wanted.shape
        frame = poses.reduction(factor)
        around = pose @ frame @ poses.similarity(1, complex(MARGIN, MARGIN), 0)
        seen = poses.patch(ink, around, (height + 2 * MARGIN, width + 2 * MARGIN))
        start = np.array([[1, 0, MARGIN], [0, 1, MARGIN]], np.float32)
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, iterations, 2e-3)
        wanted, seen = band(wanted, *ALIGNED_BAND), band(seen, *ALIGNED_BAND)
        everywhere = np.ones(seen.shape, np.uint8)
        try:
            correlation, warp = cv2.findTransformECC(
                wanted, seen, start, cv2.MOTION_AFFINE, stop, everywhere, 1
            )
        except cv2.error:  # how OpenCV says that the pictures are unrelated
            return None
        pose = around @ np.vstack([warp, (0, 0, 1)]) @ np.linalg.inv(frame)
        if correlation < needed or not _is_plausible(pose):
            return None
    return pose


def _reduced(ink: Array, factor: int) -> Array:
    height, width = (side // factor for side in ink.shape)
    return cv2.resize(ink[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA)


def _is_plausible(pose: Array) -> bool:
    longer, shorter = np.linalg.svd(pose[:2, :2], compute_uv=False)
    return bool(longer < MOST_STRETCH * shorter and np.linalg.det(pose[:2, :2]) > 0)
