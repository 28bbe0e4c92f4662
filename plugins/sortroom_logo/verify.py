"""The strict half of recognition: align a template with the page, then compare every part of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import cv2
import numpy as np

from sortroom_logo import poses
from sortroom_logo.ink import PRINTED, Array, band, blurred, opened
from sortroom_logo.template import MARGIN, Template, detail

# Alignment, coarse to fine: reduction, iterations, and the correlation below which it gives up.
STAGES = ((2, 15, 0.4), (1, 8, 0.35))
# Likeness from which a guess needs no coarse stage, which missing parts would lead astray.
NEAR = 0.25
# Sigmas in pixels of the band that is aligned. It is wider than the one compared, to pull from afar.
ALIGNED_BAND = (1.1, 4.4)
# Longer axis over shorter. A fax at normal resolution or a photo at 35 degrees stays under it.
MOST_STRETCH = 1.35
# Likeness needed by marks of these intricacies. Chance likeness falls as detail grows.
INTRICACIES, LIKENESS_NEEDED = (5.0, 9.0, 16.0, 24.0), (0.82, 0.65, 0.47, 0.42)
# Share of full ink within which two pixels agree, and the sigma in pixels of the area of one letter.
INK_TOLERANCE, LETTER = 0.25, 4.0
# Conflict above which a letter or figure has been replaced. Worn copies stay under it.
MOST_CONFLICT = 0.028
# Wear conflicts a little everywhere, so this many times the median is allowed on top, up to double.
WEAR = 3.0
# Pixels: the shortest stretch over which paper bends, and the farthest that it shifts the print.
BEND, MOST_BEND = 31, 2.0
# Share of a drawing that may conflict, by its ornateness. Crests are reissued with another monogram.
ORNATENESSES, LEEWAYS = (13.0, 21.0), (0.0, 0.14)
# Correlation from which it gets no such leeway: the very same drawing with another centre is a shared frame.
SHARP = 0.88
# Share of the rest's correlation that the same fine print reaches. Worn copies stay above 0.88.
SAME_FOOT = 0.8
# A piece is absent if less than this share of it is inked, and this share of a mark's ink may be absent.
TRACE, MOST_ABSENT = 0.2, 0.22
# Share of the agreement in one direction that the other must reach.
BOTH_WAYS = 0.5
# Pixels: twice the width of a streak. A solid mark keeps this likeness when streaks are filtered out.
STREAK, SOLID = 5, 0.9
# Pixels of solid print that may hang on a plain mark.
MOST_OVERRUN = 20
# Detail per pixel that is added to both sides of a correlation, so that two blank areas agree.
BLANK_DETAIL = 0.004


@dataclass(frozen=True)
class Fit:
    pose: Array
    likeness: float
    """Correlation of the detail, in the whole mark or in its core, whichever is lower."""
    close: bool
    """Whether the likeness is enough for a mark of this intricacy."""
    differs: bool
    """Whether it is close, and yet some part is absent or has been replaced."""
    exact: bool
    """Whether it needs no allowance for fine print or ornament."""

    @property
    def verified(self) -> bool:
        return self.close and not self.differs


def fit(template: Template, ink: Array, guess: Array) -> Fit | None:
    """Compare a template with the page near a guessed pose. None if they are nothing alike."""
    found = None
    if likeness(template, poses.patch(ink, guess, template.ink.shape)) >= NEAR:
        found = _compared(template, ink, _aligned(template, ink, guess, STAGES[-1:]))
    if found and found.verified:
        return found
    again = _compared(template, ink, _aligned(template, ink, guess, STAGES))
    return max(filter(None, (found, again)), key=lambda one: (one.verified, one.likeness), default=None)


def _compared(template: Template, ink: Array, pose: Array | None) -> Fit | None:
    if pose is None:
        return None
    seen = poses.patch(ink, pose, template.ink.shape)
    if template.is_plain and likeness(template, cv2.medianBlur(template.ink, STREAK)) > SOLID:
        seen = cv2.medianBlur(seen, STREAK)  # it has no detail to outweigh the streaks of a fax or a till
    alike = likeness(template, seen)
    close = alike >= np.interp(template.intricacy, INTRICACIES, LIKENESS_NEEDED)
    if not close:
        return Fit(pose, alike, close=False, differs=False, exact=False)
    if _conflict_share(template, seen, template.body):
        seen = _unbent(template, seen)
    strokes = detail(seen)
    exact = not _conflict_share(template, seen, template.body) and _has_same_foot(template, strokes)
    return Fit(pose, alike, close=True, differs=_differs(template, seen, strokes), exact=exact)


def _has_same_foot(template: Template, strokes: Array) -> bool:
    """Fine print is too thin to conflict, but another word there correlates less than the rest does."""
    parts = template.body & template.fine_print, template.body & ~template.fine_print
    foot, rest = (_correlation(template.detail[part], strokes[part]) for part in parts)
    return foot >= SAME_FOOT * rest


def _differs(template: Template, seen: Array, strokes: Array) -> bool:
    if _only_stripes_agree(template, strokes) or _lacks_pieces(template, seen):
        return True
    if template.is_plain and _runs_on(template, seen):
        return True
    is_sharp = _correlation(template.detail[template.body], strokes[template.body]) >= SHARP
    leeway = 0.0 if is_sharp else float(np.interp(template.ornateness, ORNATENESSES, LEEWAYS))
    return _conflict_share(template, seen, template.body & ~template.fine_print) > leeway


def _only_stripes_agree(template: Template, strokes: Array) -> bool:
    """Any two paragraphs agree down the page, and any two bar codes along their bars."""
    pictures = template.detail, strokes
    worse, better = sorted(
        _correlation(*(np.gradient(picture, axis=axis)[template.body] for picture in pictures))
        for axis in (0, 1)
    )
    return worse < BOTH_WAYS * better


def _lacks_pieces(template: Template, seen: Array) -> bool:
    """Whether whole words or emblems are absent, as where only a shared word is printed."""
    numbers = (template.pieces * ~template.fine_print).ravel()
    inked = cv2.dilate(seen, np.ones((3, 3), np.uint8)).ravel() > PRINTED / 2
    areas, present = np.bincount(numbers)[1:], np.bincount(numbers, inked)[1:]
    return bool(areas[present < TRACE * areas].sum() > MOST_ABSENT * areas.sum())


def _runs_on(template: Template, seen: Array) -> bool:
    """Whether the print goes on past a plain mark, which is then only a corner of another."""
    _, labels = cv2.connectedComponents(opened((seen > PRINTED).astype(np.uint8), 3, 3))
    joined = np.isin(labels, labels[template.pieces > 0]) & (labels > 0)
    return bool(np.count_nonzero(joined & ~template.body) > MOST_OVERRUN)


def likeness(template: Template, seen: Array) -> float:
    """How alike a template and a picture of the same shape are, up to 1."""
    strokes = detail(seen)
    return min(_correlation(template.detail[part], strokes[part]) for part in (template.body, template.core))


def _correlation(first: Array, second: Array) -> float:
    blank = BLANK_DETAIL * max(len(first), 1)
    return (float(first @ second) + blank) / sqrt((first @ first + blank) * (second @ second + blank))


def _conflict_share(template: Template, seen: Array, part: Array) -> float:
    """The share of a part where ink is missing and other ink has been added, in one place.

    Fading only takes ink away, and stamps, dirt and bold copies only add it. A different letter does both.
    """
    difference = blurred(template.ink.astype(np.float32) - seen, 0.6) / 255 * part
    missing, added = (
        blurred(np.maximum(side - INK_TOLERANCE, 0), LETTER) for side in (difference, -difference)
    )
    conflict = np.minimum(missing, added)[part]
    return float(np.mean(conflict > MOST_CONFLICT + min(WEAR * float(np.median(conflict)), MOST_CONFLICT)))


def _unbent(template: Template, seen: Array) -> Array:
    """Take out the bends of creased paper and perspective. They are too smooth to reshape a letter."""
    flow = cv2.calcOpticalFlowFarneback(template.ink, seen, np.empty(0), 0.5, 0, BEND, 2, 5, 1.1, 0)
    flow = np.clip(blurred(flow, BEND / 4), -MOST_BEND, MOST_BEND)
    rows, columns = np.indices(seen.shape, np.float32)
    return cv2.remap(seen, columns + flow[..., 0], rows + flow[..., 1], cv2.INTER_LINEAR)


def _aligned(
    template: Template, ink: Array, pose: Array, stages: Sequence[tuple[int, int, float]]
) -> Array | None:
    """Enhanced correlation coefficient maximisation (Evangelidis and Psarakis, 2008)."""
    for factor, iterations, needed in stages:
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
